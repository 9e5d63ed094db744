from datetime import datetime

from chattodo.database import orm_crud, utc_now
from nonebot_plugin_chattodo.models import Block
from nonebot_plugin_chattodo.repositories import Session

EVERYWHERE = ""


async def upsert_block(
    session: Session,
    *,
    platform_id: str,
    adapter_id: str,
    subject_id: str,
    chat: str = EVERYWHERE,
    blocked_by: str | None = None,
    expires_at: datetime | None = None,
) -> Block:
    """Blocks a person, or replaces their block. It holds through any adapter to the same platform."""
    key = {"platform_id": platform_id, "subject_id": subject_id, "chat": chat}
    values = {"adapter_id": adapter_id, "blocked_by": blocked_by, "expires_at": expires_at, "created_at": utc_now()}
    return await orm_crud.upsert(session, Block, key | values, conflict_fields=list(key))


async def remove_block(session: Session, *, platform_id: str, subject_id: str, chat: str = EVERYWHERE) -> bool:
    count, _ = await orm_crud.delete(
        session, Block, {"platform_id": platform_id, "subject_id": subject_id, "chat": chat}
    )
    return count > 0


async def delete_expired(session: Session) -> None:
    await orm_crud.delete(session, Block, {}, conditions=[Block.expires_at <= utc_now()])
