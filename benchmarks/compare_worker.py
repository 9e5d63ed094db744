"""Makes calls on whichever `chattodo.board` is installed, and reports each outcome as JSON."""

import copy
from typing import Any

from benchmarks.harness import answer_calls
from chattodo import board


class Calls:
    def open(self, path: str) -> None:
        self.store = board.BoardStore(path)

    def call(self, name: str, arguments: list[Any], options: dict[str, Any]) -> dict[str, Any]:
        given = copy.deepcopy(arguments)
        try:
            outcome = {"result": (getattr(self.store, name, None) or getattr(board, name))(*arguments, **options)}
        except board.BoardError as error:
            outcome = {"error": [error.code, error.status]}
        return outcome | {"arguments_changed": repr(given) != repr(arguments)}


if __name__ == "__main__":
    answer_calls(Calls())
