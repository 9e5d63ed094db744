"""Bytes to text, and text to lines or JSON values."""

import codecs
import json
from typing import Any

from chattodo.errors import BoardError, over_limit
from chattodo.formats.refusals import check_pieces, piece_budget, unreadable

# Python codecs that turn bytes into text but that no file is saved in.
_NOT_FOR_FILES = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined"}


def decode(data: bytes, encoding: str | None) -> str:
    """Decode as `encoding`, or else as the Unicode encoding that the first bytes mark, or else as UTF-8."""
    name = encoding or json.detect_encoding(data)
    try:
        if codecs.lookup(name).name in _NOT_FOR_FILES:
            raise LookupError(name)
        return data.decode(name).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BoardError(
            "bad_encoding",
            f"The file is not {name.removesuffix('-sig').upper()} text (line {line}). Save it as UTF-8, "
            "or name its encoding, such as gb18030, big5, shift_jis or cp1252.",
        ) from None
    except (LookupError, ValueError):
        raise BoardError("bad_encoding", f"{name[:40]!r} is not a known text encoding.") from None


def split_lines(text: str, max_nodes: int) -> list[str]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    check_pieces(text.count("\n"), "lines", max_nodes)
    return text.split("\n")


def load_json(text: str, max_nodes: int) -> Any:
    if _punctuation(text) > piece_budget(max_nodes):
        # Commas and brackets within strings cost nothing, so count again without them.
        bare = text.replace("\\\\", "").replace('\\"', "")
        check_pieces(bare.count('"') // 2, "values", max_nodes)
        check_pieces(_punctuation("".join(bare.split('"')[::2])), "values", max_nodes)
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise unreadable(
            f"The JSON is cut short or damaged at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except ValueError:
        raise unreadable("The JSON holds a number that is too long.") from None
    except RecursionError:
        raise over_limit("The file is nested too many levels deep.") from None


def _punctuation(text: str) -> int:
    return text.count(",") + text.count("[") + text.count("{")


def pick(value: object, *path: str) -> object:
    """What lies at `path` in nested JSON objects, or None."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def pick_text(value: object, *path: str) -> str:
    found = pick(value, *path)
    return str(found) if isinstance(found, str | int | float) and not isinstance(found, bool) else ""


def pick_list(value: object, *path: str) -> list[object]:
    """The list at `path`; a lone object counts as a list of one."""
    found = pick(value, *path)
    return found if isinstance(found, list) else [found] if isinstance(found, dict) else []
