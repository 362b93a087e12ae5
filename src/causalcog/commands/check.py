"""`causalcog check`: clean a study's data without writing anything, and say what was found."""

import tempfile
from pathlib import Path

import pandas as pd

from causalcog import prose
from causalcog.audit.published import load_published
from causalcog.causal.predict import predict_grid
from causalcog.causal.theories import with_own_models
from causalcog.data.obtain import obtain
from causalcog.learning import clean as learning
from causalcog.learning import simulate as learning_simulator
from causalcog.ratings import clean as ratings
from causalcog.ratings import simulate as ratings_simulator
from causalcog.report import summary
from causalcog.study.columns import AXES
from causalcog.study.load import data_path, data_paths, load_study
from causalcog.study.schema import RatingsStudy, Study
from causalcog.tables import write_table

SECTIONS = {
    "design": "Design",
    "exclusions": "Exclusions, in order",
    "demographics": "Participants",
    "left_out": "Left out",
}


def clean_study(study: Study) -> dict[str, pd.DataFrame]:
    """The tables that cleaning gives. Data not yet on disk go to a folder that is then removed."""
    with tempfile.TemporaryDirectory() as folder:
        paths = data_paths(study)
        for position, file in study.numbered_files:
            scratch = data_path(study, file, position, Path(folder))
            if file.simulate is not None:
                write_table(_simulate(study, position), scratch)
            elif file.url and file.sha256 and not paths[position].exists():
                obtain(file.url, file.sha256, scratch)
            else:
                continue
            paths[position] = scratch
        if isinstance(study, RatingsStudy):
            return ratings.clean(study, paths)
        return learning.clean(study, paths)


def _simulate(study: Study, position: int) -> pd.DataFrame:
    if isinstance(study, RatingsStudy):
        settings = study.files[position].simulate
        assert settings
        return ratings_simulator.simulate_file(settings, study)
    learners = study.files[position].simulate
    assert learners
    return learning_simulator.simulate(learners)


def check(given: str) -> str:
    study = load_study(given)
    if study.published:
        load_published(study.published)
    tables = clean_study(study)
    trials = tables["clean"]
    heading = f"{study.name}: a {study.kind} study{', on simulated data' * study.simulated}."
    parts = [f"{heading} {summary.sample(tables, 'It has')}"]
    if isinstance(study, RatingsStudy):
        levels = [sorted(trials[axis].unique()) for axis in AXES]
        parts.append(
            "\n".join(
                f"{axis}: {' '.join(f'{x:g}' for x in own)}" for axis, own in zip(AXES, levels)
            )
        )
        # One cell is enough to show that the user's own models run.
        structures = study.structures_named(trials["structure"].unique())
        predict_grid(structures, levels[0][:1], levels[1][:1], with_own_models(study.models))  # type: ignore[arg-type]
    for name, title in SECTIONS.items():
        if len(tables[name]):
            parts.append(f"{title}\n{tables[name].map(prose.cell).to_string(index=False)}")
    if len(tables["notes"]):
        parts.append("\n".join(["Notes", *tables["notes"]["note"]]))
    return "\n\n".join(parts)
