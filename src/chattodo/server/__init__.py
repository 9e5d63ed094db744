"""The HTTP server: the API, live events, MCP and the page."""

from chattodo.server.app import create_app

__all__ = ["create_app"]
