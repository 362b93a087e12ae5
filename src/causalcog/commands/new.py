"""`causalcog new` writes a commented study file, with a first guess at a data file's columns."""

import json
import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from causalcog.commands.guesses import USUAL_NAMES, columns_of, guess_columns, guess_factors
from causalcog.commands.wide_columns import families, structure_of
from causalcog.data.readers.sheet import NoRows, Sheet, read_sheet
from causalcog.data.spelling import header_key
from causalcog.errors import UserError
from causalcog.files import RESULTS, write_text
from causalcog.study.columns import EXPLANATION, LAYOUTS, PARAMETERS, per_node, per_pair
from causalcog.study.load import matching_files
from causalcog.study.sources import DataFile

OFFERED = {
    "ratings": (
        "participant",
        "judgment",
        "confidence",
        "choice",
        "vignette",
        "structure",
        "cause",
        "p_focal",
        "p_alternate",
    ),
    "learning": (
        *("participant", "condition", "set", "trial", "true", *per_pair("true", 3), "response"),
        *(
            *per_pair("response", 3),
            *per_node("active", 3),
            *per_node("forced", 3),
            "forced_on",
            *EXPLANATION,
        ),
    ),
}
HINTS = {
    **dict.fromkeys(("participant", "set", "trial"), "needed"),
    "judgment": "needed, unless people made a choice",
    **dict.fromkeys(
        ("true", "response"), "the whole graph in one cell, in place of a column for each pair"
    ),
    **dict.fromkeys(per_node("forced"), "interventions: on, off or empty"),
    "forced_on": "or one column that names the node that was turned on",
}
MAX_LISTED = 80
ADVICE = {
    "ratings": """
# The ends of each scale as the file has them. Without a line, a scale runs from 0 to 1.
# Probabilities that are in per cent need one too, such as p_focal: [0, 100].
# scales: {judgment: [0, 100], confidence: [1, 7]}
""",
    "learning": """
# What each condition saw: observations, explanations or both. By default, all that the file holds.
# conditions: {control: observations, told: both}
""",
}
LABELS = {
    "ratings": "structure: {AND: conjunctive, OR: disjunctive}",
    "learning": 'response_AB: {"1": forward, "-1": backward, "0": none}',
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
#   - {count: trials, at_least: 4}

# What you want to know. The report answers these first.
# questions:
#   - ask: Does breaking a norm matter when the agent knows?
#     effect: norm  # or an interaction, as norm:agent
#     where: {agent: knows}

# Columns to report as totals.
# describe: {age: Age, sex: Sex}
"""


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def template(kind: str, sheet: Sheet, name: str, path: str, table: str | None) -> str:
    """Return the text of a study file called `name`, for the `sheet` that was read from `path`."""
    columns = columns_of(sheet)
    header = list(columns)
    wide = families(header) if kind == "ratings" else []
    found = guess_columns(kind, columns, wide)
    lines = [f"name: {_quoted(name)}  # results go to results/{name}/", f"kind: {kind}", "files:"]
    lines += [
        f"  - path: {_quoted(path)}  # relative to this file",
        *[f"    table: {_quoted(table or '')}"] * bool(table),
    ]
    if kind == "learning" and PARAMETERS[0] not in found:
        lines.append("    # constants: {p_root: 0.5, p_nonroot: 0.1, p_edge: 0.9}  # or `unknown`")
    lines += ["", "# causalcog's name, then the file's.", "columns:" if found else "# columns:"]
    lines += [
        f"  {_quoted(ours) if ours == 'true' else ours}: {_quoted(theirs)}"
        + "  # a guess: check it" * (header_key(theirs) != header_key(ours))
        for ours, theirs in found.items()
    ]
    in_use = {
        brace: values
        for one in wide
        if one.pattern in found.values()
        for brace, values in one.values.items()
    }
    lines += [
        f"  # {ours}:  # {HINTS.get(ours, 'optional')}"
        for ours in OFFERED[kind]
        if ours not in (*found, *in_use)
    ]
    if wide:
        lines += [
            "",
            "# Families of columns. Each match of an answer's braces is a trial. A brace that is",
            "# not one of causalcog's names is a factor: rename it, call it {vignette} if it",
            "# names the story, or list it under `pooled`.",
        ]
        for family in wide[:10]:
            lines.append(f"#   {_quoted(family.pattern)}: {family.columns} columns")
            lines += [
                f"#     {{{brace}}}: {', '.join(values[:12])}"
                for brace, values in family.values.items()
            ]
    labels = ", ".join(
        f"{_quoted(value)}: {structure_of(value)}" for value in in_use.get("structure", [])
    )
    lines += ["", "# The file's words for ours."]
    lines += (
        ["labels:", f"  structure: {{{labels}}}  # a guess: check it"]
        if labels
        else ["# labels:", f"#   {LABELS[kind]}"]
    )
    factors = ", ".join(map(_quoted, guess_factors(columns, found.values())[:6]))
    lines += [
        "",
        "# Columns whose levels the experiment crossed."
        + " These have few values." * bool(factors),
    ]
    lines += [
        f"# factors: [{factors or 'norm, agent'}]",
        ADVICE[kind] + SHARED_ADVICE,
        "# The file's columns:",
    ]
    lines += [f"#   {_quoted(column[:100])}" for column in header[:MAX_LISTED]]
    lines += [f"#   and {len(header) - MAX_LISTED} more"] * bool(header[MAX_LISTED:])
    return "\n".join(lines) + "\n"


def _first_sheet(kind: str, files: list[Path], table: str | None) -> Sheet:
    """Read the first of the files that has any rows."""
    known = {
        one
        for ours in LAYOUTS[kind].names
        for one in (header_key(ours), *USUAL_NAMES.get(ours, ()))
    }
    for path in files[:-1]:
        with suppress(NoRows):
            return read_sheet(
                path, lambda name: header_key(name) in known, DataFile(path="", table=table)
            )
    return read_sheet(
        files[-1], lambda name: header_key(name) in known, DataFile(path="", table=table)
    )


def _free_name(base: Path) -> str:
    """Return a study name that has no results yet.

    It includes the names of folders, so that exp1/data and exp2/data differ.
    """
    base = base.resolve()
    inside = (
        base.relative_to(Path.cwd()).parts if base.is_relative_to(Path.cwd()) else base.parts[-2:]
    )
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", "_".join(inside))[-60:].strip("_-") or "study"
    options = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(one for one in options if one != RESULTS.name and not (RESULTS / one).exists())


def write_template(
    kind: str, given: str, output: Path | None = None, table: str | None = None
) -> Path:
    """Write a study file for the data file or pattern `given`, and return its path.

    It goes beside the data unless `output` is given, and never replaces a file. `table` names the
    sheet or table to read.
    """
    data = Path(given).expanduser()
    files = matching_files(given, Path()) if "*" in given else [data]
    if not files:
        raise UserError(f"No file matches {given!r}.")
    base = data.with_suffix("")
    if "*" in given:  # named for the folder that holds them
        folder = next(one for one in data.parents if "*" not in str(one))
        base = folder if folder.name else folder / "study"
    output = output or base.with_name(f"{base.name}.yaml")
    if output.exists():
        raise UserError(f"{output} exists already. Name another file with --output.")
    sheet, name = _first_sheet(kind, files, table), _free_name(output.with_suffix(""))
    try:
        write_text(template(kind, sheet, name, os.path.relpath(data, output.parent), table), output)
    except OSError as error:
        raise UserError(f"Cannot write {output}: {error.strerror}. Try --output.") from None
    return output
