"""Why a file is not imported, and the bounds that keep a refusal quick."""

from chattodo.board.limits import DEFAULT_LIMITS
from chattodo.errors import BoardError, over_limit

MAX_FILE_BYTES = 256 * 1024 * 1024
# XML, Markdown, text and CSV are copied more while they are read, and hold no more than a board does.
MAX_TEXT_BYTES = 128 * 1024 * 1024
# Lines, tags, cells or JSON values. A parser needs up to 300 bytes for each, so they are counted before it runs.
_PIECES_PER_NODE = 100


def unreadable(message: str) -> BoardError:
    # A message may quote the file, and may be shown in a terminal.
    return BoardError("bad_import", "".join(char if char.isprintable() else "\ufffd" for char in message))


def check_size(size: int, most: int) -> None:
    if size > most:
        raise over_limit(f"The file is larger than {most >> 20} MiB, the most that can be imported in its format.")


def piece_budget(max_nodes: int, per_node: int = _PIECES_PER_NODE) -> int:
    return per_node * max(max_nodes, DEFAULT_LIMITS.max_nodes)


def check_pieces(count: int, what: str, max_nodes: int, per_node: int = _PIECES_PER_NODE) -> None:
    if count > (budget := piece_budget(max_nodes, per_node)):
        raise over_limit(
            f"The file has more than {budget:,} {what}, too many for a board of at most "
            f"{max_nodes:,} nodes. Split it into smaller files."
        )
