from datetime import datetime
from typing import NamedTuple

from chattodo.database import orm_crud
from nonebot_plugin_chattodo.models import Job
from nonebot_plugin_chattodo.repositories import Session


class Digest(NamedTuple):
    chat: str
    target: str
    time_of_day: str
    language: str
    next_run_at: datetime


def _values(job: Job) -> Digest:
    return Digest(*(getattr(job, field) for field in Digest._fields))


async def put(session: Session, digest: Digest) -> None:
    await orm_crud.upsert(session, Job, digest._asdict(), conflict_fields=["chat"])


async def get(session: Session, chat: str) -> Digest | None:
    job = await orm_crud.get_one(session, Job, {"chat": chat})
    return _values(job) if job else None


async def drop(session: Session, chat: str) -> None:
    await orm_crud.delete(session, Job, {"chat": chat})


async def due(session: Session, now: datetime) -> list[Digest]:
    jobs = await orm_crud.async_iterate_safe(session, Job, conditions=[Job.next_run_at <= now], collect=True)
    return [_values(job) for job in jobs]


async def advance(session: Session, digest: Digest, next_run_at: datetime) -> bool:
    """Moves a job on to its next run. Of all who try to move it from one run, one is answered True."""
    filters = {"chat": digest.chat, "next_run_at": digest.next_run_at}
    count, _ = await orm_crud.update(session, Job, filters, {"next_run_at": next_run_at})
    return count == 1
