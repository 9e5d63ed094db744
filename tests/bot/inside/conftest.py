"""A host bot with the plugin loaded, its tables beside the workspace's. Each test has people and chats of its own."""

import os
import tempfile
from pathlib import Path

import nonebot
import pytest
from hypothesis import HealthCheck, settings
from nonebot.adapters.onebot import v11

from tests.bot.inside.people import SUPERUSER, World
from tests.support.model import ScriptedModel

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _nonebot_init():
    """Replaces nonebug's: NoneBot must be ready before the test modules import the plugin."""


MODEL = pytest.StashKey[ScriptedModel]()


def pytest_configure(config):
    from nonebot.matcher import matchers
    from nonebug.provider import NoneBugProvider

    temporary = tempfile.TemporaryDirectory()
    config.add_cleanup(temporary.cleanup)
    folder = Path(temporary.name)
    model = config.stash[MODEL] = ScriptedModel().__enter__()
    config.add_cleanup(lambda: model.__exit__(None, None, None))
    for name in [name for name in os.environ if name.startswith(("CHATSITE_", "SQLALCHEMY_", "ALEMBIC_"))]:
        del os.environ[name]
    os.environ["CHATARCH_HOME"] = str(folder)
    url = os.environ.get("CHATTODO_TEST_BOT_DATABASE", f"sqlite+aiosqlite:///{folder / 'boards.sqlite3'}")
    nonebot.init(
        driver="~none",
        log_level="WARNING",
        superusers={str(SUPERUSER)},
        sqlalchemy_database_url=url,
        alembic_startup_check=False,
        uninfo_cache=False,
        chatsite_todo_database_url=url,
        chatsite_todo_api_base=model.url,
        chatsite_todo_model="scripted",
        **{f"localstore_{kind}_dir": folder / kind for kind in ("cache", "config", "data")},
    )
    nonebot.get_driver().register_adapter(v11.Adapter)
    matchers.set_provider(NoneBugProvider)
    assert nonebot.load_plugin("nonebot_plugin_chattodo")


@pytest.fixture(scope="session", autouse=True)
async def after_nonebot_init():
    """Ends after the bot has shut down."""
    yield
    from nonebot_plugin_orm import get_session

    await get_session().bind.dispose()


@pytest.fixture(scope="session", autouse=True)
def _no_background_jobs(nonebug_init):
    """The tests run the jobs when they want them. tests/bot proves that the scheduler does."""
    from nonebot_plugin_apscheduler import scheduler

    scheduler.pause()


@pytest.fixture
def model(pytestconfig):
    return pytestconfig.stash[MODEL]


@pytest.fixture
async def session():
    from nonebot_plugin_orm import get_session

    async with get_session() as session:
        yield session


@pytest.fixture
def world(app):
    from nonebot_plugin_chattodo.runtime import runtime

    return World(app, runtime.workspace)


@pytest.fixture
async def team(world):
    """Ada's board "Launch" (#1), in a group. Bob is a linked editor, Vic a linked viewer, and Gus has no account."""
    return await world.team()
