"""A collection, as its file gives it, and the studies that it comes to."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from causalcog.errors import UserError
from causalcog.study.load import BUNDLED, beside, find_study, is_collection, load_study
from causalcog.study.questions import Question
from causalcog.study.schema import RatingsStudy, Study
from causalcog.study.sources import Name
from causalcog.validation import Strict, Text, Texts, read_yaml, validate

MAX_STUDIES = 100


class Collection(Strict):
    """A whole file of the kind `collection`. docs/study-file.md describes each key."""

    name: Name
    kind: Literal["collection"]
    studies: Texts = Field(min_length=1)  # once loaded, the name of each study, with none twice
    title: Text | None = None
    credit: Text | None = None
    models: dict[str, str] = {}
    questions: Annotated[list[Question], Field(max_length=100)] = []

    def with_models(self, study: Study) -> Study:
        """Return one of its studies, with the collection's theories beside the study's own."""
        if not isinstance(study, RatingsStudy):
            return study
        return study.model_copy(update={"models": study.models | self.models})


def _read(path: Path) -> Collection:
    return validate(Collection, read_yaml(path) | {"kind": "collection"}, path)


def _study_files(path: Path, seen: set[Path]) -> Iterator[Path]:
    """Yield the studies of a collection and of those that it lists, unless they were `seen`."""
    for given in _read(path).studies:
        try:
            member = find_study(given if given in BUNDLED else beside(path, given)).resolve()
        except UserError as error:
            raise UserError(f"{path}: {error}") from None
        if member not in seen:
            seen.add(member)
            yield from _study_files(member, seen) if is_collection(member) else [member]


def _refuse_namesakes(owners: list[Collection | Study]) -> None:
    """Stop if two different theories have one name, which the scoreboard would take for one."""
    first: dict[str, tuple[str, str]] = {}
    for one in owners:
        columns = dict.fromkeys(getattr(one, "predictions", ()), "a column")
        for name, source in (getattr(one, "models", {}) | columns).items():
            owner, its_source = first.setdefault(name, (one.name, source))
            if its_source != source:
                raise UserError(
                    f"{owner} and {one.name} each have a different theory called {name!r}. Rename "
                    "one, or have both name the same file."
                )


def load_collection(path: Path) -> tuple[Collection, dict[Path, Study]]:
    """Read and validate a collection. Also return each of its studies, by its file."""
    collection, files = _read(path), list(_study_files(path, {path.resolve()}))
    if not 0 < len(files) <= MAX_STUDIES:
        raise UserError(f"{path} comes to {len(files)} studies, and needs 1 to {MAX_STUDIES}.")
    studies = {file: load_study(file) for file in files}
    collection.studies = [study.name for study in studies.values()]
    collection.models = {name: beside(path, file) for name, file in collection.models.items()}
    _refuse_namesakes([collection, *studies.values()])
    return collection, studies
