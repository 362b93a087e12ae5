"""Records what made a result: the versions and the commit."""

import json
import platform
import shutil
import subprocess
from importlib.metadata import distribution, version

from causalcog.files import ROOT

PACKAGES = (
    "causalcog",
    "snakemake",
    "cmdstanpy",
    "arviz-stats",
    "numpy",
    "pandas",
    "scipy",
    "matplotlib",
)


def commit() -> str:
    """Return the git commit of this copy of causalcog, or words that say it is not recorded."""
    if (ROOT / ".git").exists() and shutil.which("git"):
        command = ["git", "describe", "--always", "--abbrev=40", "--dirty= with changes"]
        found = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.strip()
    else:  # pip records the commit when it installs from a git address (PEP 610)
        origin = json.loads(distribution("causalcog").read_text("direct_url.json") or "{}")
        found = origin.get("vcs_info", {}).get("commit_id")
    return found or "not recorded in this installation"


def provenance(seed: int) -> dict[str, str]:
    """Return the seed, the commit and the versions, under the labels that a report shows."""
    versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    return {
        "Seed": str(seed),
        "Commit": commit(),
        "Versions": f"Python {platform.python_version()}, {versions}",
    }
