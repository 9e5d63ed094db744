"""Boards of task trees: the rules, and the store that keeps them."""
