"""Limits the size of file that is read, whatever its format."""

from pathlib import Path

from causalcog.errors import UserError

MAX_BYTES = 500 * 2**20


def require_size(path: Path, unpacked_bytes: int) -> None:
    """Refuse a file whose content is over the limit."""
    if unpacked_bytes > MAX_BYTES:
        raise UserError(
            f"{path}: its content is over the limit of {MAX_BYTES // 2**20} MB. Remove the "
            "columns that the study does not use"
        )


def require_cells(path: Path, cells: int) -> None:
    """Refuse a table with too many cells. As text, each takes a character and a separator."""
    require_size(path, 2 * cells)
