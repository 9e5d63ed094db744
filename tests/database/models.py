import uuid
from datetime import datetime

from sqlalchemy import CheckConstraint, UniqueConstraint, text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, validates

from chattodo.database import CompatBoolean, CompatDateTimeTZ, CompatText, compat_string, utc_now


class Base(DeclarativeBase):
    pass


class Person(Base):
    __tablename__ = "person"
    __table_args__ = (UniqueConstraint("name", name="one_name"), CheckConstraint("score >= 0", name="sane_score"))

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(compat_string(20))
    email: Mapped[str | None] = mapped_column("mail", compat_string(40), unique=True)
    score: Mapped[int] = mapped_column(default=0)
    level: Mapped[int] = mapped_column(server_default=text("7"))
    active: Mapped[bool] = mapped_column(CompatBoolean, default=True)
    note: Mapped[str | None] = mapped_column(CompatText)
    seen: Mapped[datetime] = mapped_column(CompatDateTimeTZ, default=utc_now, onupdate=utc_now)


class Seat(Base):
    """A key of two columns."""

    __tablename__ = "seat"

    room: Mapped[str] = mapped_column(compat_string(20), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    price: Mapped[int] = mapped_column(server_default=text("7"))


class Tag(Base):
    """A key made in Python, and code of its own."""

    __tablename__ = "tag"

    id: Mapped[uuid.UUID] = mapped_column(primary_key=True, default=uuid.uuid4)
    label: Mapped[str] = mapped_column(compat_string(20), unique=True)
    level: Mapped[int] = mapped_column(server_default=text("7"))

    @validates("label")
    def lower(self, _, label):
        if not label:
            raise ValueError("a label cannot be empty")
        return label.lower()
