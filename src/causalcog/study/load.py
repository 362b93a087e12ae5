"""Finds and loads study files, and locates the data files that they name."""

import glob
import os
from pathlib import Path

from causalcog.errors import UserError, suggestion
from causalcog.files import DATA, RECORDS, RESULTS, ROOT, shortened
from causalcog.study.schema import DATA_KEYS, KINDS, RatingsStudy, Study
from causalcog.study.sources import DataFile, Sources
from causalcog.validation import read_yaml, validate

BUNDLED = {path.stem: path for path in sorted((ROOT / "config" / "studies").glob("*.yaml"))}


def find_study(given: str) -> Path:
    """Return the path of a study file, given a path or the bare name of a bundled one."""
    path = BUNDLED.get(given, Path(given).expanduser())
    if not path.is_file():
        near = suggestion(given, map(str, path.parent.glob("*.y*ml")))
        raise UserError(
            f"There is no study file {given!r}.{near or suggestion(Path(given).stem, BUNDLED)} "
            f"Give a path, or a bundled study: {', '.join(BUNDLED)}."
        )
    return path


def is_collection(path: Path) -> bool:
    """Say whether a file is of the kind `collection`, and so lists studies."""
    keys = read_yaml(path)
    return isinstance(keys, dict) and str(keys.get("kind")).casefold() == "collection"


def beside(study_file: Path, relative: str) -> str:
    """Return a path that a study file gives, as it leads from the folder of the run."""
    return str(shortened(study_file.parent / Path(relative).expanduser()))


def parse_study(given: object, source: object = "The study") -> Study:
    """Validate a study file's keys as the kind of study they name. Errors mention `source`."""
    keys = given if isinstance(given, dict) else {}
    kind = str(keys.get("kind")).casefold()
    if kind not in KINDS:
        raise UserError(f"{source} needs a line `kind: ratings`, `learning` or `collection`.")
    return validate(KINDS[kind], keys | {"kind": kind}, source)


def matching_files(pattern: str, folder: Path) -> list[Path]:
    """Return the files that a pattern matches from `folder`, except Excel's lock files.

    `**` reaches into folders, but not into results.
    """
    # From the folder, whose own name may hold brackets.
    names = glob.glob(os.path.expanduser(pattern), root_dir=folder, recursive=True)  # noqa: PTH111, PTH207
    return [
        path
        for name in sorted(set(names))
        if (path := folder / name).is_file()
        and not path.name.startswith("~$")
        and not ("**" in pattern and any((above / RECORDS).is_dir() for above in path.parents))
    ]


def load_study(given: str | Path) -> Study:
    """Read and validate a study, and make its paths lead from the folder of the run."""
    path = find_study(str(given))
    study = parse_study(read_yaml(path), path)

    files: list[DataFile] = []
    for file in study.files:
        file.prepare = file.prepare and beside(path, file.prepare)
        if file.path and "*" in file.path and (found := matching_files(file.path, path.parent)):
            update = {"pattern": Path(file.path).name}
            files += [
                file.model_copy(update=update | {"path": str(shortened(one))}) for one in found
            ]
        else:
            files.append(file.model_copy(update={"path": file.path and beside(path, file.path)}))
    study.files = files
    study.published = study.published and beside(path, study.published)
    if isinstance(study, RatingsStudy):
        study.models = {name: beside(path, file) for name, file in study.models.items()}
    else:
        study.learners = {name: beside(path, file) for name, file in study.learners.items()}
    return study


def data_keys(study: Study) -> Sources:
    """Return the part of a study that cleaning reads."""
    part = DATA_KEYS[study.kind]
    return part.model_construct(**{name: getattr(study, name) for name in part.model_fields})


def data_paths(study: Sources) -> list[Path]:
    """Return where each of a study's files is, or will be once downloaded or simulated."""
    return [
        Path(file.path)
        if file.path
        else DATA / study.name / file.download_name
        if file.url
        else RESULTS / study.name / f"simulated-{number}.csv"
        for number, file in enumerate(study.files, 1)
    ]
