"""What each field may hold. Every check takes a value and its name, and returns a clean copy or raises."""

import re
from collections.abc import Callable, Collection
from datetime import date
from typing import Any, cast, get_args

from chattodo.board.limits import MAX_BLOCKERS, MAX_BODY_BYTES, MAX_ORDER, MAX_TITLE_LENGTH
from chattodo.board.shapes import Node, Status
from chattodo.errors import BoardError, invalid, over_limit
from chattodo.schema.base import EMAIL_LENGTH

STATUSES: tuple[Status, ...] = get_args(Status)
OPEN_STATUSES: tuple[Status, ...] = ("pending", "in_progress")
PLANNING_FIELDS = ("due", "assignee", "blocked_by")

ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,127}")
# White space, control characters, the blank Braille cell and Unicode's default-ignorable code points.
INVISIBLE = re.compile(
    r"[\s\x00-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    r"\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    r"\U000e0000-\U000e0fff]*"
)


def quoted(value: object) -> str:
    """A caller's value, made short and safe enough to stand in a message."""
    if not isinstance(value, str):
        return f"a value of type {type(value).__name__}"
    shown = "".join(character if character.isprintable() else "\ufffd" for character in value[:60])
    return f'"{shown}…"' if len(value) > 60 else f'"{shown}"'


def located(error: BoardError, where: str) -> BoardError:
    """Adds the place of a fault, such as `operations[3]`, to its message."""
    error.message = f"{where}: {error.message}"
    return error


def byte_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode())


def text_bytes(node: Node) -> int:
    """What a node counts towards its board's size. It bounds the largest export, which must import."""
    size = byte_length(node["title"] + node["body"] + node.get("assignee", ""))
    return size + sum(map(len, node["blocked_by"])) if "blocked_by" in node else size


def check_object(value: object, name: str, allowed: Collection[str], required: Collection[str] = ()) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise invalid(f"{name} must be an object")
    for key in value:
        if key not in allowed:
            raise invalid(f"{name} has no field {quoted(key)}; it takes {', '.join(allowed)}")
    for key in required:
        if key not in value:
            raise invalid(f'{name} needs "{key}"')
    return value


def check_list(value: object, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise invalid(f"{name} must be a list")
    return value


def check_flag(value: object, name: str) -> bool:
    if not isinstance(value, bool):
        raise invalid(f"{name} must be true or false")
    return value


def check_count(value: object, name: str) -> int:
    if type(value) is not int or value < 0:
        raise invalid(f"{name} must be a whole number, 0 or more")
    return value


def check_id(value: object, name: str) -> str:
    if not isinstance(value, str) or not ID.fullmatch(value):
        raise invalid(
            f'{name} must be 1 to 128 letters, digits, "_" or "-", starting with a letter or digit, not {quoted(value)}'
        )
    return value


def check_text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise invalid(f"{name} must be text")
    if "\0" in value:
        raise invalid(f"{name} contains a NUL character")
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            raise invalid(f"{name} contains half of a surrogate pair") from None
    return value


def check_label(value: object, name: str, longest: int = MAX_TITLE_LENGTH) -> str:
    text = check_text(value, name)
    if len(text) > longest:
        raise invalid(f"{name} is {len(text):,} characters long; the most is {longest}")
    if not "!" <= text[:1] <= "~" and INVISIBLE.fullmatch(text):
        raise invalid(f"{name} needs at least one visible character")
    return text


def check_person(value: object, name: str) -> str:
    return check_label(value, name, EMAIL_LENGTH)


def fold(person: str) -> str:
    """What all spellings of a name or an email have in common."""
    return person.strip().lower()


def check_date(value: object, name: str) -> str:
    try:
        if isinstance(value, str) and date.fromisoformat(value).isoformat() == value:
            return value
    except ValueError:
        pass
    raise invalid(f"{name} must be a date written YYYY-MM-DD, not {quoted(value)}")


def _check_body(value: object, name: str) -> str:
    text = check_text(value, name)
    if len(text) > MAX_BODY_BYTES // 4 and byte_length(text) > MAX_BODY_BYTES:
        raise over_limit(f"{name} is longer than {MAX_BODY_BYTES >> 10} KiB")
    return text


def _check_status(value: object, name: str) -> object:
    if value not in STATUSES:
        raise invalid(f"{name} must be one of {', '.join(STATUSES)}, not {quoted(value)}")
    return value


def _check_order(value: object, name: str) -> int:
    if type(value) is not int or not 0 <= value <= MAX_ORDER:
        raise invalid(f"{name} must be a whole number from 0 to {MAX_ORDER}")
    return value


def _check_blockers(value: object, name: str) -> list[str] | None:
    if len(listed := check_list(value, name)) > MAX_BLOCKERS:
        raise over_limit(f"{name} names more than {MAX_BLOCKERS} nodes")
    return list(dict.fromkeys(check_id(each, f"each of {name}") for each in listed)) or None


def _optional(check: Callable[[object, str], object]) -> Callable[[object, str], object]:
    return lambda value, name: None if value is None else check(value, name)


CHECKS: dict[str, Callable[[object, str], Any]] = {
    "id": check_id,
    "parent_id": _optional(check_id),
    "title": check_label,
    "status": _check_status,
    "body": _check_body,
    "order": _check_order,
    "due": _optional(check_date),
    "assignee": _optional(check_person),
    "blocked_by": _optional(_check_blockers),
}
UPDATABLE = ("title", "status", "body", "order", *PLANNING_FIELDS)
_BLANK = cast(Node, {"id": "", "parent_id": None, "title": "", "status": "pending", "body": "", "order": 0})


def check_update(value: object) -> dict[str, Any]:
    return {key: CHECKS[key](given, key) for key, given in check_object(value, "fields", UPDATABLE).items()}


def check_node(value: object) -> Node:
    node: Any = _BLANK.copy()
    for key, given in check_object(value, "node", CHECKS, ("id", "title")).items():
        if (checked := CHECKS[key](given, key)) is not None:
            node[key] = checked
    return cast(Node, node)


def with_fields(node: Node, fields: dict[str, Any]) -> Node:
    """A copy of the node with other values. A planning field set to `None` is left out."""
    merged = {**node, **fields}
    if len(merged) > len(_BLANK):
        for name in PLANNING_FIELDS:
            if merged.get(name) is None:
                merged.pop(name, None)
    return cast(Node, merged)
