"""The files that the library must know by name. workflow/rules/common.smk names the rest."""

from causalcog.files import RECORDS

REPORT = "results/{study}/report.html"
RECOVERY = "results/{study}/recovery/recovery.csv"
RECOVERY_REPORT = "results/{study}/recovery/report.html"
RECOVERY_ANSWER = f"results/{{study}}/{RECORDS}/recovery-answer.txt"
DESIGN = f"results/{{study}}/{RECORDS}/design.json"
ANSWER = f"results/{{study}}/{RECORDS}/answer.txt"
INDEX = "results/index.html"
CALIBRATION = "_calibration"  # its folder in results/. No study can have this name.
