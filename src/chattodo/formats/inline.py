"""Markdown within one title."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from chattodo.formats.outline import Outline, Topic

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Text with nothing in it but escapes and line breaks, which is all that `escape` writes.
_SIMPLE = re.compile(r"(?:[^\\`*_~\[<&]++|\\.|<br>|&(?![#\w])|(?<=[^\W_])_(?=[^\W_]))*+")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|<br>")
_SPECIAL = re.compile(r"[\\`*~\[\]<$]|&(?=[#\w])|(?<![^\W_])_|_(?![^\W_])|(?<!\S)@")
_WIKI_LINK = re.compile(r"(?<![\\`])\[\[([^\[\]]+)\]\](?!\()")
# A longer line is shortened anyway, and reaches the note as the Markdown that it is.
_LONGEST_PARSED = 4000


def escape(title: str) -> str:
    title = _SPECIAL.sub(r"\\\g<0>", title)
    if "📅" in title:
        title = re.sub(r"(📅\s*\d{4})-", r"\1\\-", title)
    return title.replace("\n", "<br>")


def inline_text(source: str, topic: Topic, outline: Outline, references: dict[str, Any] | None = None) -> str:
    """`source` without its markup. Its links go to `topic`."""
    if len(source) > _LONGEST_PARSED and len(source := outline.without_images(source)) > _LONGEST_PARSED:
        return source
    source = _WIKI_LINK.sub(r"\1", source)
    if _SIMPLE.fullmatch(source):
        return _ESCAPE.sub(lambda match: match[1] or "\n", source)
    from chattodo.formats.markup import mixed_text

    return mixed_text(_parser().renderInline(source, references or {}), topic, outline)


def read_references(definitions: list[str]) -> dict[str, Any]:
    """What `inline_text` needs to resolve `[text][label]`, from the `[label]: address` lines of a document."""
    references: dict[str, Any] = {}
    for definition in definitions:
        _parser().parse(definition, references)
    return references


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class KeepsAddresses(MarkdownIt):
        def normalizeLink(self, url: str) -> str:
            return url

    return KeepsAddresses("commonmark", {"maxNesting": 8}).enable("strikethrough")
