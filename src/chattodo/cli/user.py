"""`chattodo user`."""

import sys
from typing import Annotated

import typer

from chattodo.cli.common import Profile, open_workspace, say

app = typer.Typer(name="user", help="Manage accounts.")

Email = Annotated[str, typer.Argument(metavar="EMAIL", show_default=False)]
PasswordStdin = Annotated[
    bool, typer.Option("--password-stdin", help="Read the password from standard input, instead of making a link.")
]


@app.command()
def add(
    email: Email,
    password_stdin: PasswordStdin = False,
    admin: Annotated[bool, typer.Option("--admin", help="Make an admin. The first account always is one.")] = False,
    profile: Profile = None,
) -> None:
    """Add an account, and print a one-time link for choosing its password."""
    with open_workspace(profile) as workspace:
        admin = admin or not workspace.accounts.list()
        if password_stdin:
            say(f"Added {workspace.accounts.add(email, _read_password(), admin=admin)['email']}.")
        else:
            _print_link(workspace.invitations.invite(email, admin=admin))


@app.command("list")
def list_users(profile: Profile = None) -> None:
    """List the accounts."""
    with open_workspace(profile) as workspace:
        for user in workspace.accounts.list():
            state = "disabled" if user["disabled"] else "active" if user["has_password"] else "invited"
            typer.echo(f"{user['email']}\t{'admin' if user['admin'] else 'member'}\t{state}")


@app.command()
def passwd(email: Email, password_stdin: PasswordStdin = False, profile: Profile = None) -> None:
    """Print a one-time link for choosing a new password. A new password ends the account's sessions."""
    with open_workspace(profile) as workspace:
        if password_stdin:
            workspace.accounts.set_password(email, _read_password())
            say("Changed the password.")
        else:
            _print_link(workspace.invitations.reset(email))


@app.command()
def disable(email: Email, profile: Profile = None) -> None:
    """Disable an account. Its sessions and tokens end at once; its boards stay."""
    with open_workspace(profile) as workspace:
        say(f"Disabled {workspace.accounts.set_disabled(email, True)['email']}.")


@app.command()
def enable(email: Email, profile: Profile = None) -> None:
    """Let a disabled account log in again."""
    with open_workspace(profile) as workspace:
        say(f"Enabled {workspace.accounts.set_disabled(email, False)['email']}.")


def _read_password() -> str:
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().removeprefix("\ufeff").rstrip("\r\n")


def _print_link(link: str) -> None:
    say("This link sets the account's password. It works once, within 7 days:")
    typer.echo(link)
