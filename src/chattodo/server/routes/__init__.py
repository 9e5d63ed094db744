"""A file of routes for each feature. Each exports `router`."""
