"""Errors that a user can act on. Any other exception is a bug."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flowstudio.core.remedies import Remedy


class UserError(Exception):
    """Says what is wrong, where, and what to do.

    `node` is a node's id, `field` a dotted path within it, and `line` counts from 1.
    """

    code = "error"
    remedy: "Remedy | None" = None

    def __init__(
        self,
        message: str,
        *,
        node: str | None = None,
        field: str | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.node = node
        self.field = field
        self.line = line


class Refused(UserError):
    """The request was turned down before anything ran or changed."""

    code = "refused"


class NotFound(Refused):
    code = "not_found"


class Conflict(Refused):
    """The edit was based on a state of the Flow that has changed since."""

    code = "conflict"


class Forbidden(UserError):
    """It was turned down for who asked. It is no `Refused`, since nothing is wrong with it."""

    code = "permission_denied"


class Broken(UserError):
    """A recipe's settings do not fit its inputs. It can be saved, but not run."""

    code = "broken"


class Unknown(Broken):
    """Whether a recipe fits cannot be told, since an input has no schema."""


class DataError(UserError):
    """Data could not be read or computed, or is not built."""

    code = "data_error"


class NoRoom(DataError):
    """A write failed for lack of space, which says nothing about the data."""


class Interrupted(Exception):
    """Work was stopped from outside: an abort, a lost lease or a time limit."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence to append to a message about an unknown name, or nothing."""
    by_folded = {each.casefold(): each for each in known}
    close = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.7)
    return f' Did you mean "{by_folded[close[0]]}"?' if close else ""
