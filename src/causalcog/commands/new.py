"""`causalcog new`: a commented study file, with a first guess at the columns of a data file."""

import json
import os
import re
from pathlib import Path

from causalcog.data.readers.sheet import read_sheet
from causalcog.data.spelling import header_key
from causalcog.errors import UserError
from causalcog.files import write_text
from causalcog.study.columns import EXPLANATION, LAYOUTS, PARAMETERS, per_node, per_pair

# Other names that a column often has. Recruitment ids are never offered as the participant.
USUAL_NAMES = {
    "participant": ("responseid", "participant_id", "subject_id", "subject", "subj", "id", "pid"),
    "judgment": ("judgement", "causal_rating", "cause", "rating"),
    "confidence": ("conf",),
    "p_focal": ("p_c", "pc", "prob_c", "probc", "focal"),
    "p_alternate": ("p_a", "pa", "prob_a", "proba", "alternate"),
    "vignette": ("scenario", "story", "item"),
    "set": ("setindex", "block", "problem"),
    "trial": ("obsindex", "trial_number"),
}
OFFERED = {
    "ratings": LAYOUTS["ratings"].names,
    "learning": (
        *("participant", "condition", "set", "trial", *per_pair("true", 3)),
        *(*per_pair("response", 3), *per_node("active", 3), *EXPLANATION),
    ),
}
MAX_LISTED = 80

ADVICE = {
    "ratings": """
# The ends of each scale as the file has them. Without a line, a scale runs from 0 to 1.
# scales: {judgment: [0, 100], confidence: [1, 7], p_focal: [0, 100], p_alternate: [0, 100]}

# The file's words for ours.
# labels:
#   structure: {AND: conjunctive, OR: disjunctive}

# A wide file has a column for each trial. Put what varies in braces, under `columns`:
#   judgment: "{vignette}_{structure}_cause"
#   p_focal: "{vignette}_probC"
""",
    "learning": """
# The file's words for ours: forward, backward or none for an edge, and A, B, ... for a node.
# labels:
#   response_AB: {"1": forward, "-1": backward, "0": none}

# What each condition saw: observations, explanations or both. By default, all that the file holds.
# conditions: {control: observations, told: both}
""",
}
CONSTANTS = {
    "ratings": ("structure", "{structure: conjunctive}"),
    "learning": (PARAMETERS[0], "{p_root: 0.5, p_nonroot: 0.1, p_edge: 0.9}"),
}
SHARED_ADVICE = """
# Codes that stand for no answer. Empty cells and NA always do.
# missing: [-99]

# Who stays. Rules apply in order, and each is counted.
# keep:
#   - {column: Finished, is: true}
#   - {column: attention, is: "Yes"}
#   - {column: Duration (in seconds), at_least: 60}
#   - {column: PROLIFIC_PID, unique: true}

# Columns to report as totals.
# describe: {age: Age, sex: Sex}
"""


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def template(kind: str, data: Path, folder: Path) -> str:
    layout = LAYOUTS[kind]
    options = {ours: (header_key(ours), *USUAL_NAMES.get(ours, ())) for ours in layout.names}
    known = {name for names in options.values() for name in names}
    header = [
        name for name in read_sheet(data, lambda name: header_key(name) in known).header if name
    ]
    by_key = {header_key(name): name for name in header}

    columns = []
    for ours, names in options.items():
        if theirs := next((by_key[name] for name in names if name in by_key), None):
            guess = "" if header_key(theirs) == names[0] else "  # a guess: check it"
            columns.append(f"  {ours}: {_quoted(theirs)}{guess}")
        elif ours in OFFERED[kind]:
            columns.append(f"  # {ours}:  # {'needed' if ours in layout.required else 'optional'}")
    constant, constants = CONSTANTS[kind]
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", data.stem).strip("_-")[:64] or "study"
    lines = [
        f"name: {_quoted(name)}  # results go to results/{name}/",
        f"kind: {kind}",
        "files:",
        f"  - path: {_quoted(os.path.relpath(data, folder))}  # relative to this file",
        *([] if constant in by_key else [f"    # constants: {constants}  # the same in every row"]),
        "",
        "# causalcog's name, then the file's.",
        "columns:" if any(not line.lstrip().startswith("#") for line in columns) else "# columns:",
        *columns,
        ADVICE[kind] + SHARED_ADVICE,
        "# The file's columns:",
        *(f"#   {_quoted(column[:100])}" for column in header[:MAX_LISTED]),
        *([f"#   and {len(header) - MAX_LISTED} more"] if header[MAX_LISTED:] else []),
    ]
    return "\n".join(lines) + "\n"


def write_template(kind: str, data: Path, output: Path | None = None) -> Path:
    output = output or data.with_suffix(".yaml")
    if output.exists():
        raise UserError(f"{output} exists already. Name another file with --output.")
    text = template(kind, data, output.parent)
    try:
        write_text(text, output)
    except OSError as error:
        raise UserError(f"Cannot write {output}: {error.strerror}. Try --output.") from None
    return output
