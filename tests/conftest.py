"""What every test gets: a private home, no settings from outside, and the shared fixtures."""

import os

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.support.databases", "tests.support.model", "tests.support.server"]

settings.register_profile(
    "quick", max_examples=50, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=2000, derandomize=False)
settings.load_profile("quick")  # --hypothesis-profile=thorough overrides it

OUTSIDE_SETTINGS = ("CHATSITE_", "SQLALCHEMY_", "ALEMBIC_", "LOCALSTORE_", "OPENAI_")


def pytest_addoption(parser):
    parser.addoption("--kill-rounds", type=int, default=3, help="how often tests/faults kills the server")


@pytest.fixture(scope="session", autouse=True)
def _no_outside_settings(tmp_path_factory):
    """Keep fixtures of any scope, and the processes that they start, away from the developer's own workspace."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.upper().startswith(OUTSIDE_SETTINGS)]:
            patch.delenv(name)
        patch.setenv("CHATARCH_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def chatarch_home(_no_outside_settings, tmp_path_factory):
    """This test's own `CHATARCH_HOME`."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHATARCH_HOME", str(home))
        yield home
