"""`chattodo backup` and `chattodo restore`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chattodo.cli.common import Profile, read_settings, say
from chattodo.cli.db import open_database

if TYPE_CHECKING:
    from chattodo.upkeep.backup_file import Header, Progress

app = typer.Typer()


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace FILE if it exists.")] = False,
    profile: Profile = None,
) -> None:
    """Copy the whole database to one file, while the server runs."""
    from chattodo.upkeep.backup import back_up

    settings = read_settings(profile)
    with open_database(settings) as database, _progress_bar("Backing up") as progress:
        header = back_up(database, file, folder=settings.data_dir, overwrite=overwrite, progress=progress)
    say(f"Backed up {_contents(header)} to {file}.")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file that `chattodo backup` wrote.")],
    profile: Profile = None,
) -> None:
    """Fill an empty database, on any engine, from a backup."""
    from chattodo.upkeep import restore

    settings = read_settings(profile)
    with open_database(settings) as database, _progress_bar("Restoring") as progress:
        header = restore.restore(database, file, admin_email=settings.admin_email, progress=progress)
    say(f"Restored {_contents(header)}, as of {header.created_at:%Y-%m-%d %H:%M} UTC.")


@contextmanager
def _progress_bar(title: str) -> Iterator["Progress | None"]:
    if not sys.stderr.isatty():
        yield None
        return
    import rich.console
    import rich.progress

    with rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=None)
        yield lambda rows, total: bar.update(task, advance=rows, total=total)


def _contents(header: "Header") -> str:
    counts = {"board": header.rows_of("chattodo_boards"), "account": header.rows_of("chattodo_users")}
    return " and ".join(f"{count:,} {noun}{'' if count == 1 else 's'}" for noun, count in counts.items())
