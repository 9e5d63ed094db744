"""The plugin's queries. Each takes the caller's session first, and leaves the commit to the caller."""

from sqlalchemy.ext.asyncio import AsyncSession, async_scoped_session

Session = AsyncSession | async_scoped_session[AsyncSession]
