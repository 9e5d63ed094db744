"""The `chattodo` command."""

import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

from chattodo import __version__
from chattodo.cli.common import say
from chattodo.errors import BoardError

app = typer.Typer(name="chattodo", rich_markup_mode=None, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"chattodo {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """ChatTodo Workspace: plan on boards of task trees."""


for _module in pkgutil.iter_modules(__path__):
    if _commands := getattr(import_module(f"{__name__}.{_module.name}"), "app", None):
        app.add_typer(_commands)


def main() -> None:
    """Run a command. A refusal is one line on standard error, and exit status 1."""
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], standalone_mode=False))
    except typer.Abort:
        _fail("Stopped")
    except typer.TyperException as error:
        _fail(error.format_message())
    except BoardError as error:
        _fail(error.message)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def _fail(message: str) -> None:
    say(f"Error: {' '.join(message.splitlines())}")
    sys.exit(1)
