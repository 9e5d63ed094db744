"""What the commands share. Nothing heavy is imported until a command runs, so that `--help` is quick."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from chattodo.settings import Settings
    from chattodo.workspace import Workspace

Profile = Annotated[
    str | None, typer.Option("--profile", metavar="NAME", help="Read settings from NAME.env instead of .env.")
]


def read_settings(profile: str | None) -> "Settings":
    from chattodo.settings import load_settings

    return load_settings(profile)


@contextmanager
def open_workspace(profile: str | None) -> Iterator["Workspace"]:
    from chattodo.workspace import Workspace

    with closing(Workspace(read_settings(profile))) as workspace:
        yield workspace


def say(message: str) -> None:
    """Tell the person something, leaving standard output to the command's result."""
    typer.echo(message, err=True)
