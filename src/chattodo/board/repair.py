"""Turns text from other programs into text that a node may hold."""

import re

from chattodo.board.fields import INVISIBLE
from chattodo.board.limits import MAX_TITLE_LENGTH

_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


def repair_text(text: str) -> str:
    """Replaces NUL and halves of surrogate pairs with U+FFFD."""
    return _UNSTORABLE.sub("\ufffd", text)


def repair_title(text: str, placeholder: str) -> tuple[str, str | None]:
    """Returns a valid title, and the whole text if the title had to be shortened."""
    text = repair_text(text)
    if INVISIBLE.fullmatch(text):
        return placeholder, None
    if len(text) > MAX_TITLE_LENGTH:
        return text[: MAX_TITLE_LENGTH - 1] + "…", text
    return text, None
