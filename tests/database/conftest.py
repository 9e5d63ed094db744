import pytest
from sqlalchemy.ext.asyncio import async_sessionmaker, create_async_engine

from tests.database.models import Base


@pytest.fixture
async def sessions(async_database_url):
    """Sessions as an integrator makes them, with no option set."""
    engine = create_async_engine(async_database_url)
    async with engine.begin() as connection:
        await connection.run_sync(Base.metadata.create_all, checkfirst=False)
    yield async_sessionmaker(engine)
    await engine.dispose()


@pytest.fixture
async def session(sessions):
    async with sessions() as session:
        yield session
