"""Holds the one kind of error that users see without a traceback, and its wording."""

import errno
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

WARNED = " warned: "  # in a note, between a user's script and its warning


class UserError(Exception):
    """This error is one that the user can put right. The message says what, and how."""


def in_plain_words(error: OSError) -> str | None:
    """Return a message for a disk that is full or may not be written to, and otherwise None."""
    written = error.filename2 or error.filename
    place = Path(written).absolute().parent if written else "these results"
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The disk that holds {place} is full. Free some space and run again."
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return f"Cannot write to {place}: {error.strerror}."
    if error.errno in (errno.EEXIST, errno.ENOTDIR):
        return (
            f"Cannot write to {written}: a file, or a link to nowhere, is in the place of a folder."
        )
    return None


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the nearest known word, or "" if none is near.

    >>> suggestion("colums", ["columns", "files"])
    " Did you mean 'columns'?"
    """
    spelled = {name.casefold(): name for name in known}
    nearest = get_close_matches(word.casefold(), spelled, n=1)
    return f" Did you mean {spelled[nearest[0]]!r}?" if nearest else ""
