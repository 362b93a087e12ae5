"""The one kind of error that users see without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """Something that the user can put right. The message says what, and how."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, if any is near.

    >>> suggestion("colums", ["columns", "files"])
    " Did you mean 'columns'?"
    """
    spelled = {name.casefold(): name for name in known}
    nearest = get_close_matches(word.casefold(), spelled, n=1)
    return f" Did you mean {spelled[nearest[0]]!r}?" if nearest else ""
