"""Puts the application together."""

import pkgutil
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, closing
from functools import partial
from importlib import import_module

from fastapi import FastAPI
from starlette.middleware import Middleware
from starlette.routing import Route

from chattodo.server import errors, openapi, page, routes
from chattodo.server.headers import SecurityHeaders
from chattodo.server.lazy_mcp import LazyMcp
from chattodo.server.live import Live
from chattodo.settings import Settings
from chattodo.workspace import Workspace


def create_app(settings: Settings) -> FastAPI:
    """Open the workspace and return its ASGI application, which closes it at shutdown."""
    workspace = Workspace(settings)
    live, mcp = Live(workspace), LazyMcp(workspace)

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        with closing(workspace):
            async with live.running(), aclosing(mcp):
                yield

    features = [import_module(f"{routes.__name__}.{module.name}") for module in pkgutil.iter_modules(routes.__path__)]
    features.sort(key=lambda module: not module.__name__.endswith(".boards"))
    app = FastAPI(
        routes=[
            *(route for module in (*features, openapi, page) for route in module.router.routes),
            Route("/mcp", mcp),
        ],
        lifespan=lifespan,
        middleware=[Middleware(SecurityHeaders)],
        exception_handlers=errors.HANDLERS,
        openapi_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.openapi = partial(openapi.describe, app)  # type: ignore[method-assign]
    app.state.workspace, app.state.live = workspace, live
    return app
