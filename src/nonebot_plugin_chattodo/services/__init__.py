"""Work that runs outside a handler, in sessions of its own."""
