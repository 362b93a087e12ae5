"""Cleans a study of either kind outside the workflow, and leaves nothing on disk."""

import tempfile
from pathlib import Path

from causalcog.data.screening import Cleaned
from causalcog.learning.cleaning import clean as learning
from causalcog.ratings.cleaning import clean as ratings
from causalcog.study.load import data_paths
from causalcog.study.schema import RatingsStudy, Study
from causalcog.study.sources import DataFile
from causalcog.tables import write_csv


def clean_study(study: Study) -> Cleaned:
    """Read and check a study's data. What must be downloaded or simulated is not kept."""
    with tempfile.TemporaryDirectory() as folder:
        files: list[DataFile] = study.files
        paths = data_paths(study)
        for position, (file, path) in enumerate(zip(files, paths)):
            if file.simulate or (file.url and not path.exists()):
                paths[position] = Path(folder, study.name, path.name)
                _download_or_simulate(study, file, paths[position])
        return (
            ratings.clean(study, paths)
            if isinstance(study, RatingsStudy)
            else learning.clean(study, paths)
        )


def _download_or_simulate(study: Study, file: DataFile, path: Path) -> None:
    # Imported here, so that checking a file of one's own does not wait for them.
    from causalcog.data.obtain import obtain
    from causalcog.learning.simulate import simulate
    from causalcog.ratings.simulation.simulate import simulate_file

    if file.url and file.sha256:
        obtain(file.url, file.sha256, path)
    elif isinstance(study, RatingsStudy) and file.simulate:
        write_csv(
            simulate_file(file.simulate, study.structures, study.models, study.stability), path
        )
    elif file.simulate:
        write_csv(simulate(file.simulate), path)
