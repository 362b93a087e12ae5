"""Where a study's results go, as Snakemake patterns."""

from causalcog.files import RECORDS

FOLDER = "results/{study}"
TRIALS = f"{FOLDER}/clean.csv"
DESIGN = f"{FOLDER}/{RECORDS}/design.json"
POSTERIOR = f"{FOLDER}/posterior.nc"
FIGURES = f"{FOLDER}/{RECORDS}/figures"  # their captions, and copies for Snakemake's own report
ANSWER = f"{FOLDER}/{RECORDS}/answer.txt"
LEARNER_FITS = f"{FOLDER}/{RECORDS}/parts/fits-{{part}}-of-{{parts}}.feather"
LEARNER_PICKS = f"{FOLDER}/{RECORDS}/parts/learner-picks-{{part}}-of-{{parts}}.feather"
THEORY_PICKS = f"{FOLDER}/{RECORDS}/parts/theory-picks-{{participants}}.feather"
RECOVERY = f"{FOLDER}/recovery/recovery.csv"
REPORT = f"{FOLDER}/report.html"
INDEX = "results/index.html"
CALIBRATION = "_calibration"  # its folder in results/. No study can have this name.
FROM_CLEANING = ("design", "exclusions", "sample", "demographics", "notes", "inputs")


def tables(*names: str) -> list[str]:
    return [TRIALS if name == "clean" else f"{FOLDER}/tables/{name}.csv" for name in names]


def sections(job: str) -> str:
    return f"{FOLDER}/{RECORDS}/sections/{job}.json"


def log_of(job: str) -> str:
    return f"{FOLDER}/logs/{job}.log"
