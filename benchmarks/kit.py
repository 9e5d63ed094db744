"""The storage kit beside bare SQLAlchemy."""

import asyncio
import random
import statistics
import time
from collections.abc import Awaitable, Callable, Iterator
from datetime import datetime
from typing import Any

import psutil
from sqlalchemy import insert, select
from sqlalchemy.ext.asyncio import AsyncSession, async_sessionmaker, create_async_engine
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from benchmarks.harness import Row
from chattodo.database import CompatBoolean, CompatDateTimeTZ, CompatText, compat_string, utc_now
from chattodo.database.orm_crud import async_iterate_safe, bulk_create
from tests.support.databases import ASYNC_DRIVERS, SERVERS, with_driver

ROWS = 10_000
STREAMED = 1_000_000


class Base(DeclarativeBase):
    pass


class Message(Base):
    __tablename__ = "message"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(compat_string(64), unique=True)
    body: Mapped[str] = mapped_column(CompatText)
    read: Mapped[bool] = mapped_column(CompatBoolean, default=False)
    created_at: Mapped[datetime] = mapped_column(CompatDateTimeTZ, default=utc_now)


def messages(start: int, count: int) -> list[dict[str, Any]]:
    return [{"name": f"m{number}", "body": f"Message number {number}"} for number in range(start, start + count)]


async def inserting(sessions: async_sessionmaker[AsyncSession], engine: str) -> list[Row]:
    good = messages(0, ROWS)
    bad = set(random.Random(1).sample(range(1, ROWS), ROWS // 100))
    mixed = [good[0] if index in bad else row for index, row in enumerate(good)]

    async def bare(session: AsyncSession) -> None:
        if session.get_bind().dialect.insert_returning:
            (await session.scalars(insert(Message).returning(Message), good)).all()
        else:
            await session.execute(insert(Message), good)
            (await session.scalars(select(Message))).all()

    async def partial(session: AsyncSession) -> None:
        _, failures = await bulk_create(session, Message, mixed, partial=True)
        assert {index for index, _ in failures} == bad

    steps: list[Callable[[AsyncSession], Awaitable[object]]]
    steps = [bare, lambda session: bulk_create(session, Message, good), partial]
    times: list[list[float]] = [[] for _ in steps]
    for _ in range(5):
        for step, taken in zip(steps, times, strict=True):
            async with sessions() as session:
                start = time.perf_counter()
                await step(session)
                taken.append((time.perf_counter() - start) * 1000)
    baseline, whole, sifted = map(statistics.median, times)
    return [
        Row(f"bulk_create, 10,000 rows, {engine}", whole, baseline, against="a bare insert", within=3),
        Row(f"bulk_create, 1% bad, {engine}", sifted, baseline, against="a bare insert", within=25),
    ]


async def streaming(sessions: async_sessionmaker[AsyncSession]) -> list[Row]:
    async with sessions() as session:
        for start in range(0, STREAMED, ROWS):
            await session.execute(insert(Message), messages(start, ROWS))
        process = psutil.Process()
        sizes = [process.memory_info().rss]

        def visit(message: Message) -> None:
            if message.id % ROWS == 0:
                sizes.append(process.memory_info().rss)

        began = time.perf_counter()
        await async_iterate_safe(session, Message, callback=visit)
        return [
            Row(f"async_iterate_safe, {STREAMED:,} rows", time.perf_counter() - began, unit="s"),
            Row("async_iterate_safe, growth in memory", (max(sizes) - sizes[0]) / 1e6, unit="MB"),
        ]


async def measure(url: str, name: str) -> list[Row]:
    engine = create_async_engine(url)
    try:
        async with engine.begin() as connection:
            await connection.run_sync(Base.metadata.create_all)
        sessions = async_sessionmaker(engine)
        return await inserting(sessions, name) + (await streaming(sessions) if engine.name == "sqlite" else [])
    finally:
        await engine.dispose()


def run() -> Iterator[Row]:
    for server in SERVERS:
        for driver in ASYNC_DRIVERS[server.backend]:
            with server.database() as url:
                yield from asyncio.run(measure(with_driver(url, driver), f"{server.name} ({driver})"))
