"""Measurements of speed and behaviour, beside ChatTodo 0.1 where it has the feature."""
