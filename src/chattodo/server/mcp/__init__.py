"""The Model Context Protocol door, over HTTP and standard streams. Importing this loads the `mcp` SDK."""

from chattodo.server.mcp.transports import serve, serve_stdio

__all__ = ["serve", "serve_stdio"]
