"""Boards to and from the files of other programs. Nothing here touches a database."""

from chattodo.formats.building import Imported
from chattodo.formats.grafting import graft, with_fresh_ids
from chattodo.formats.importing import ImportResult, as_export, as_new_board, into_board
from chattodo.formats.native import read_board
from chattodo.formats.reading import parse, read, read_outline
from chattodo.formats.refusals import MAX_FILE_BYTES
from chattodo.formats.writing import FORMATS, Exported, write

__all__ = [
    "FORMATS",
    "MAX_FILE_BYTES",
    "Exported",
    "ImportResult",
    "Imported",
    "as_export",
    "as_new_board",
    "graft",
    "into_board",
    "parse",
    "read",
    "read_board",
    "read_outline",
    "with_fresh_ids",
    "write",
]
