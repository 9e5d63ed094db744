"""What the running plugin holds: the workspace, its settings, and the threads that call it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar
from zoneinfo import ZoneInfo

from chattodo.workspace import Workspace
from nonebot_plugin_chattodo.config import Preferences, load_preferences

P = ParamSpec("P")
T = TypeVar("T")

# A chat runs one board call at a time, so this many chats can wait on locked boards before another is held up.
_threads = ThreadPoolExecutor(32, thread_name_prefix="chattodo")


class Runtime:
    workspace: Workspace
    preferences: Preferences
    is_open = False

    def open(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.preferences = load_preferences()
        self.is_open = True

    def close(self) -> None:
        self.is_open = False
        self.workspace.close()

    def zone(self, name: str | None) -> ZoneInfo:
        return ZoneInfo(name or self.preferences.timezone)


runtime = Runtime()


async def in_thread(function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    return await asyncio.get_running_loop().run_in_executor(_threads, partial(function, *args, **kwargs))
