class DatabaseError(Exception):
    """A call to the storage kit was refused or failed. The driver's own error, if any, is the `__cause__`."""
