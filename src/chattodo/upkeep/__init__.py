"""Keeps a workspace's database usable over the years: migrations, backup and restore, and 0.1's data."""

from chattodo.upkeep.startup import start

__all__ = ["start"]
