"""Getting a data file by address and SHA-256, or from a mirror."""

import os
import shutil
from pathlib import Path

import pooch
import requests

from causalcog.errors import UserError
from causalcog.files import atomic, sha256

MIRROR = "CAUSALCOG_DATA_MIRROR"
TIMEOUT_SECONDS = 8


def obtain(url: str, checksum: str, target: Path) -> None:
    """Put the file at `target`, which ends in <study>/<file>, whole or not at all."""
    place = Path(target.parent.name, target.name)
    advice = (
        f"Download {url} on a machine that can reach it, save it as FOLDER/{place}, and set "
        f"{MIRROR}=FOLDER. To try the pipeline on simulated data, run `make example`."
    )
    with atomic(target) as scratch:
        if mirror := os.environ.get(MIRROR):
            origin = str(Path(mirror, place))
            if not Path(origin).is_file():
                raise UserError(f"{MIRROR} is set, but there is no {origin}. {advice}")
            shutil.copyfile(origin, scratch)
        else:
            origin = url
            try:
                pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)(url, str(scratch), None)
            except requests.RequestException as error:
                raise UserError(
                    f"Could not download {place}: {_cause(error)}. Try again. Or: {advice}"
                ) from None
        if (found := sha256(scratch)) != checksum.lower():
            raise UserError(
                f"{origin} has the SHA-256 checksum {found}, but the study file expects "
                f"{checksum}. If the file was cut off or damaged, fetch it again. If it was "
                "changed on purpose, put the new checksum in the study file."
            )


def _cause(error: requests.RequestException) -> str:
    if error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the download was cut off"
    return f"no answer from the server ({type(error).__name__})"
