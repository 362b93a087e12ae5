"""Run `snakemake --lint`, and fail on any warning but those that are set aside here."""

import re
import subprocess
import sys

SET_ASIDE = {
    "Specify a conda environment or container for each rule.": (
        "jobs import causalcog, and so run in the one environment that runs Snakemake, which "
        "environment.yml pins"
    ),
}

# As text, since Snakemake 9.27 ignores `--lint json`.
linted = subprocess.run(["snakemake", "--lint"], stderr=subprocess.PIPE, text=True)
warnings = set(re.findall(r"^    \* (.*):$", linted.stderr, re.MULTILINE))
if warnings - SET_ASIDE.keys() or (linted.returncode and not warnings):
    sys.exit(linted.stderr)
for title, reason in SET_ASIDE.items():
    print(f"Set aside: {title!r}, since {reason}.")
