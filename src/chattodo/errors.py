"""The one error that every part of the workspace raises for a refusal that a caller can act on."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pydantic import ValidationError


class BoardError(Exception):
    """A refused call: a stable `code`, a `message` for people, and the HTTP `status` that goes with it.

    `details` holds further plain data for programs, such as the fields that clashed.
    """

    def __init__(self, code: str, message: str, status: int = 400, details: dict[str, Any] | None = None) -> None:
        super().__init__(code, message, status, details)
        self.code = code
        self.message = message
        self.status = status
        self.details = details or {}

    def __str__(self) -> str:
        return self.message


def invalid(message: str) -> BoardError:
    return BoardError("invalid_input", message)


def not_found(message: str) -> BoardError:
    return BoardError("not_found", message, 404)


def over_limit(message: str) -> BoardError:
    return BoardError("limit_exceeded", message, 413)


def bad_settings(message: str) -> BoardError:
    return BoardError("invalid_settings", message)


def first_fault(error: "ValidationError") -> tuple[str, str]:
    """The first field that Pydantic refused, and the reason, worded to follow the field's name."""
    fault = error.errors()[0]
    reason = "is not a setting" if fault["type"] == "extra_forbidden" else fault["msg"]
    return str(fault["loc"][0]), reason.removeprefix("Value error, ").removeprefix("Input ")
