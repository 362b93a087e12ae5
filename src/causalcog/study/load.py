"""Finding and loading study files, and locating the data files that they name."""

import glob
import json
from pathlib import Path

from causalcog.errors import UserError, suggestion
from causalcog.files import ROOT
from causalcog.study.schema import KINDS, DataFile, RatingsStudy, Study
from causalcog.validation import read_yaml, validate

BUNDLED = ROOT / "config" / "studies"
DATA = Path("data")


def find_study(given: str) -> Path:
    """A path to a study file, or the bare name of a bundled one."""
    bundled = {path.stem: path for path in sorted(BUNDLED.glob("*.yaml"))}
    path = bundled.get(given, Path(given).expanduser())
    if not path.is_file():
        raise UserError(
            f"There is no study file {given!r}.{suggestion(Path(given).stem, bundled)} "
            f"Give a path, or a bundled study: {', '.join(bundled)}."
        )
    return path


def parse_study(given: object, source: object = "The study") -> Study:
    keys = given if isinstance(given, dict) else {}
    kind = str(keys.get("kind")).casefold()
    if kind not in KINDS:
        raise UserError(f"{source} needs a line `kind: ratings` or `kind: learning`.")
    return validate(KINDS[kind], keys | {"kind": kind}, source)


def load_study(given: str | Path) -> Study:
    """A validated study, with every path in it made absolute."""
    path = find_study(str(given))
    study = parse_study(read_yaml(path), path)

    def beside(relative: str) -> str:
        return str((path.parent / Path(relative).expanduser()).resolve())

    files: list[DataFile] = []
    for file in study.files:
        if file.path is None:
            files.append(file)
            continue
        # The pattern is expanded from the study's folder, whose own name may hold brackets.
        found = sorted(glob.glob(file.path, root_dir=path.parent)) if "*" in file.path else []  # noqa: PTH207
        pattern = Path(file.path).name if found else None
        files += [
            file.model_copy(update={"path": beside(one), "pattern": pattern})
            for one in found or [file.path]
        ]
    study.files = files
    study.published = study.published and beside(study.published)
    if isinstance(study, RatingsStudy):
        study.models = {name: beside(file) for name, file in study.models.items()}
    return study


def study_from_json(text: str) -> Study:
    """The study as a rule receives it."""
    return parse_study(json.loads(text))


def data_path(study: Study, file: DataFile, position: int, folder: Path = DATA) -> Path:
    return Path(file.path) if file.path else folder / study.name / file.stored_name(position)


def data_paths(study: Study, folder: Path = DATA) -> list[Path]:
    return [data_path(study, file, position, folder) for position, file in study.numbered_files]
