"""Gets a data file by its address and SHA-256 checksum, or from a mirror."""

import os
import shutil
from itertools import chain
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from causalcog.errors import UserError
from causalcog.files import atomic, sha256

MIRROR = "CAUSALCOG_DATA_MIRROR"
TIMEOUTS = (4, 30)  # seconds to connect, and between bytes
# A server that is busy is asked again, after what it says or else 0, 1, 2 and 4 seconds. One that
# cannot be reached gets one more try, so that an offline machine soon knows.
RETRY = Retry(
    total=4,
    connect=1,
    backoff_factor=0.5,
    status_forcelist=(408, 429, 500, 502, 503, 504),
    retry_after_max=120,
    raise_on_status=False,
)


def obtain(url: str, checksum: str, target: Path) -> None:
    """Put the file at `target`, which ends in <study>/<file>, whole or not at all.

    A file that is there already is never replaced. Cleaning checks it against its checksum.
    """
    if target.exists():
        return
    place = Path(target.parent.name, target.name)
    advice = (
        f"Download {url} on a machine that can reach it, save it as FOLDER/{place}, and set "
        f"{MIRROR}=FOLDER. To try the pipeline on simulated data, run `make example`."
    )
    with atomic(target) as scratch:
        if mirror := os.environ.get(MIRROR):
            origin = str(_in_mirror(Path(mirror), place, checksum))
            if not Path(origin).is_file():
                raise UserError(f"{MIRROR} is set, but there is no {origin}. {advice}")
            shutil.copyfile(origin, scratch)
        else:
            origin = url
            try:
                _download(url, scratch)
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


def _in_mirror(mirror: Path, place: Path, checksum: str) -> Path:
    """Return the mirror's file that has the checksum, or else where it would usually be."""
    usual = mirror / place
    files = chain([usual], mirror.glob(f"*/{place.name}"), mirror.glob("*"), mirror.glob("*/*"))
    readable = (one for one in files if one.is_file() and os.access(one, os.R_OK))
    return next((one for one in readable if sha256(one) == checksum.lower()), usual)


def _download(url: str, path: Path) -> None:
    with requests.Session() as session, path.open("wb") as file:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=RETRY))
        response = session.get(url, timeout=TIMEOUTS, stream=True)
        response.raise_for_status()
        file.writelines(response.iter_content(2**16))


def _cause(error: requests.RequestException) -> str:
    if error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the download was cut off"
    return f"no answer from the server ({type(error).__name__})"
