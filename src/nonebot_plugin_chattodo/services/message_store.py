"""Keeps the commands sent to the bot, and the audit log.

Rows are written in batches just after the reply, so that no reply waits for the database's write lock. If the process
dies in between, a board edit is still made once: its `request_id` is the message's key.
"""

import asyncio
from datetime import timedelta
from typing import Any

from nonebot import logger
from nonebot_plugin_orm import get_session
from sqlalchemy.exc import SQLAlchemyError

from chattodo.database import utc_now
from chattodo.database.errors import DatabaseError
from nonebot_plugin_chattodo.models import AuditRecord, StoredMessage
from nonebot_plugin_chattodo.repositories import blocklist, questions, records
from nonebot_plugin_chattodo.runtime import runtime

BATCH_SECONDS = 0.5

# The keys of messages that are being handled, or are not stored yet.
in_flight: set[str] = set()
_waiting: list[tuple[records.Log, dict[str, Any]]] = []
_writers: set[asyncio.Task[None]] = set()
_flushing = asyncio.Lock()


def keep(log: records.Log, **row: str | None) -> None:
    _waiting.append((log, {**row, "created_at": utc_now()}))
    if not _writers:
        _writers.add(asyncio.create_task(_write_soon()))


async def _write_soon() -> None:
    try:
        while _waiting:
            await asyncio.sleep(BATCH_SECONDS)
            await flush()
    finally:
        _writers.clear()


async def flush() -> None:
    async with _flushing:
        if not (batch := _waiting.copy()):
            return
        try:
            async with get_session() as session:
                for log in (StoredMessage, AuditRecord):
                    await records.append(session, log, [row for each, row in batch if each is log])
                await session.commit()
        except (DatabaseError, SQLAlchemyError, OSError) as error:
            logger.warning("Could not store {} records yet: {}", len(batch), type(error).__name__)
            return
        del _waiting[: len(batch)]
        in_flight.difference_update(row["id"] for _, row in batch)


async def clean_up() -> None:
    now, preferences = utc_now(), runtime.preferences
    async with get_session() as session:
        await records.delete_before(session, StoredMessage, now - timedelta(days=preferences.message_retention_days))
        await records.delete_before(session, AuditRecord, now - timedelta(days=preferences.audit_retention_days))
        await blocklist.delete_expired(session)
        await questions.delete_expired(session)
        await session.commit()
