"""Where a study's results go, as Snakemake patterns."""

from causalcog.files import RECORDS

FOLDER = "results/{study}"
TRIALS = f"{FOLDER}/clean.csv"
POSTERIOR = f"{FOLDER}/posterior.nc"
RECOVERY = f"{FOLDER}/recovery/recovery.csv"
REPORT = f"{FOLDER}/report.html"
INDEX = "results/index.html"
CALIBRATION = "_calibration"  # its folder in results/. No study can have this name.

# What passes between rules, and is not for readers.
DESIGN = f"{FOLDER}/{RECORDS}/design.json"
CAPTIONS = f"{FOLDER}/{RECORDS}/captions.json"
GALLERY = f"{FOLDER}/{RECORDS}/figures"
ANSWER = f"{FOLDER}/{RECORDS}/answer.txt"
LEARNER_FITS = f"{FOLDER}/{RECORDS}/parts/fits-{{part}}-of-{{parts}}.feather"
LEARNER_PICKS = f"{FOLDER}/{RECORDS}/parts/learner-picks-{{part}}-of-{{parts}}.feather"
THEORY_PICKS = f"{FOLDER}/{RECORDS}/parts/theory-picks-{{participants}}.feather"
RANKS = f"results/{CALIBRATION}/{RECORDS}/parts/{{model}}-{{batch}}.feather"

# Empty files that say that a step has been taken.
TIDIED = ".snakemake/stamps/_tidied"
DESIGN_READ = f"{FOLDER}/{RECORDS}/design-read"
COMPILED = "results/_stan/{program}-for-{user}"


def tables(*names: str) -> list[str]:
    """Return the files of the tables with these names."""
    return [f"{FOLDER}/tables/{name}.csv" for name in names]


def outcomes(rule: str) -> str:
    """Return the file in which a rule says which of its analyses ran, and why any did not."""
    return f"{FOLDER}/{RECORDS}/outcomes/{rule}.json"


def log_of(job: str) -> str:
    """Return the log file of one of a study's jobs."""
    return f"{FOLDER}/logs/{job}.log"
