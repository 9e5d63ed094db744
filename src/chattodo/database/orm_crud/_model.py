"""A model's columns, and callers' names and values checked against them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar

from sqlalchemy import (
    JSON,
    Boolean,
    ColumnElement,
    ColumnExpressionArgument,
    Enum,
    Float,
    Integer,
    Select,
    String,
    and_,
    false,
    inspect,
    or_,
    select,
)
from sqlalchemy.orm import Mapper, Session
from sqlalchemy.orm.attributes import instance_state

from chattodo.database.errors import DatabaseError
from chattodo.database.types import ExactString, LongText

M = TypeVar("M")
Values = Mapping[str, Any]
Conditions = Sequence[ColumnExpressionArgument[bool]]
SortKey = str | ColumnExpressionArgument[Any]
OrderBy = SortKey | Sequence[SortKey]
Key = tuple[Any, ...]

SEVERAL = (list, tuple, set, frozenset)
NOT_TEXT = (Integer, Float, Boolean)


class Model(Generic[M]):
    def __init__(self, model: type[M]) -> None:
        mapper = inspect(model, raiseerr=False)
        if not isinstance(mapper, Mapper):
            raise DatabaseError(f"{model!r} is not an ORM model")
        self.model = model
        self.mapper: Mapper[M] = mapper
        self.columns: dict[str, Any] = {each.key: each.columns[0] for each in mapper.column_attrs}
        self.key_names = [mapper.get_property_by_column(column).key for column in mapper.primary_key]
        self.key = [getattr(model, name) for name in self.key_names]
        self._settable = set(mapper.attrs.keys())
        self._lengths: list[tuple[str, int | None]] = [
            (name, column.type.length)
            for name, column in self.columns.items()
            if isinstance(column.type, ExactString | LongText)
        ]
        self._not_text = [
            name
            for name, column in self.columns.items()
            if isinstance(column.type, NOT_TEXT) and name not in mapper.validators
        ]

    def error(self, message: str) -> DatabaseError:
        return DatabaseError(f"{self.model.__name__}: {message}")

    def column(self, name: str) -> Any:
        if name not in self.columns:
            raise self.error(f"unknown column {name!r}; the columns are {', '.join(self.columns)}")
        return self.columns[name]

    def check(self, values: Values) -> None:
        """Refuse on every engine the text that only some would refuse, or cut short."""
        if not values.keys() <= self._settable:
            self.column(next(name for name in values if name not in self._settable))
        for name, length in self._lengths:
            if isinstance(text := values.get(name), str):
                if length is not None and len(text) > length:
                    raise self.error(f"{name} has {len(text)} characters, and may have {length}")
                if "\0" in text:
                    raise self.error(f"{name} holds a NUL character")
            elif isinstance(text, SEVERAL) and name not in self.mapper.validators:
                raise self.error(f"{name} holds text, and cannot hold a {type(text).__name__}")
        for name in self._not_text:
            if isinstance(values.get(name), str):
                raise self.error(f"{name} cannot hold text")

    def by_column(self, values: Values) -> dict[str, Any]:
        """The values under their columns' keys, which need not be their attributes' names."""
        self.check(values)
        return {self.column(name).key: value for name, value in values.items()}

    def where(self, filters: Values | None, conditions: Conditions | None) -> list[ColumnExpressionArgument[bool]]:
        return [*(self._matches(name, value) for name, value in (filters or {}).items()), *(conditions or ())]

    def _matches(self, name: str, value: Any) -> ColumnElement[bool]:
        kind = self.column(name).type
        many = isinstance(value, SEVERAL) and not isinstance(kind, JSON)
        choices = [each for each in (value if many else [value]) if each is not None]
        # To MySQL a word equals 0, so a filter of the wrong type would match rows that it does not name.
        text = isinstance(kind, ExactString | LongText | String) and not isinstance(kind, Enum)
        for each in choices:
            if isinstance(each, int | float) if text else isinstance(kind, NOT_TEXT) and isinstance(each, str):
                raise self.error(f"{name} holds {'text' if text else 'no text'}, and cannot match {each!r}")
        attribute: ColumnElement[Any] = getattr(self.model, name)
        # No row holds NUL, and PostgreSQL refuses even to look for it.
        possible = [each for each in choices if not (text and isinstance(each, str) and "\0" in each)]
        if not many:
            return attribute.is_(None) if value is None else attribute == value if possible else false()
        matches = attribute.in_(possible)
        return matches if len(choices) == len(value) else matches | attribute.is_(None)

    def order(self, session: Session, order_by: OrderBy | None) -> list[Any]:
        """The same order on every engine: NULL is least, and the primary key settles ties."""
        keys = [] if order_by is None else order_by if isinstance(order_by, list | tuple) else [order_by]
        postgresql = session.get_bind(self.model).dialect.name == "postgresql"
        terms = []
        for key in keys:
            if isinstance(key, str):
                name, descending = key.removeprefix("-"), key.startswith("-")
                nullable = getattr(self.column(name), "nullable", True)
                key = getattr(self.model, name).desc() if descending else getattr(self.model, name).asc()
                if postgresql and nullable:
                    key = key.nulls_last() if descending else key.nulls_first()
            terms.append(key)
        return [*terms, *self.key]

    def one(self, session: Session, where: Conditions, *, lock: bool = False) -> M | None:
        """With `lock`, it is the newest committed row even where the transaction's snapshot is older."""
        query = select(self.model).where(*where).limit(2)
        if lock:
            query = query.with_for_update(of=self.model).execution_options(populate_existing=True)
        found = session.scalars(query).unique().all()
        if len(found) > 1:
            raise self.error("several rows match where one was meant")
        return found[0] if found else None

    def load(self, session: Session, keys: Sequence[Key], where: Conditions = ()) -> list[M]:
        """The objects that have these primary keys and still exist, in the same order."""
        found = {
            instance_state(each).identity: each
            for query in self._queries(keys)
            for each in session.scalars(query.where(*where)).unique().all()
        }
        return [found[key] for key in keys if key in found]

    def _queries(self, keys: Sequence[Key]) -> Iterator[Select[M]]:
        # SQLite scans the whole table for `(a, b) IN (…)`, and nests at most 1,000 ORs.
        step = 5000 if len(self.key) == 1 else 200
        for start in range(0, len(keys), step):
            some = keys[start : start + step]
            if len(self.key) == 1:
                yield select(self.model).where(self.key[0].in_([key[0] for key in some]))
            else:
                pairs = (zip(self.key, key, strict=True) for key in some)
                yield select(self.model).where(or_(*(and_(*(a == b for a, b in pair)) for pair in pairs)))

    def fill_in(self, session: Session, objects: Iterable[M]) -> None:
        """Load the values that the database computed: async code cannot load them on first use."""
        states = map(instance_state, objects)
        self.load(session, [s.identity for s in states if s.identity and s.expired_attributes and not s.expired])
