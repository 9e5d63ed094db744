"""Engines and column types for four databases. Knows nothing of boards."""
