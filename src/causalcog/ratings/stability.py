"""The stability that fits each model's judgments best, scored on held-out participants."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from causalcog.causal.predict import NEGLIGIBLE, predict_cells
from causalcog.causal.structure import Structure
from causalcog.causal.theories import Model
from causalcog.ratings.comparison import overall_r
from causalcog.ratings.surface.grid import Grid

STABILITIES = np.arange(20) / 20
FOLDS = 5


def stability_tables(
    trials: pd.DataFrame,
    structures: Mapping[str, Structure],
    models: Mapping[str, Model],
    seed: int,
) -> dict[str, pd.DataFrame]:
    """The score is the overall r with the raw cell means."""
    grid = Grid.of(trials)
    person, people = pd.factorize(trials["participant"])
    fold = (np.random.default_rng(seed).permutation(len(people)) % FOLDS)[person]
    parts = [
        trials,
        *(trials[fold != k] for k in range(FOLDS)),
        *(trials[fold == k] for k in range(FOLDS)),
    ]
    means = np.stack([grid.means(part)[:, 0] for part in parts])
    focal, alternate = (
        a.ravel() for a in np.meshgrid(grid.p_focal, grid.p_alternate, indexing="ij")
    )

    def scores(stability: float | None) -> np.ndarray:
        """(models, parts), at one stability or, for None, at the study's own."""
        update = {} if stability is None else {"stability": stability}
        changed = (structures[name].model_copy(update=update) for name in grid.structures)
        predictions = [predict_cells(one, focal, alternate, models)[:, 0] for one in changed]
        return np.stack([overall_r(means, one) for one in np.stack(predictions, axis=1)])

    profiles, as_given = np.stack([scores(one) for one in STABILITIES], axis=1), scores(None)
    held_out = np.arange(FOLDS) + 1 + FOLDS
    best_rows, profile_rows = [], []
    for model, profile, given in zip(models, profiles, as_given):
        chosen = (profile >= profile.max(axis=0) - NEGLIGIBLE).argmax(axis=0)  # the least of a tie
        flat = np.ptp(profile[:, 0]) < NEGLIGIBLE
        best_rows.append(
            {
                "model": model,
                "stability": np.nan if flat else STABILITIES[chosen[0]],
                "r": profile[chosen[0], 0],
                "held_out_r": profile[chosen[1 : FOLDS + 1], held_out].mean(),
                "held_out_r_unfitted": given[held_out].mean(),
                "note": "r does not depend on the stability" if flat else "",
            }
        )
        profile_rows += [(model, *one) for one in zip(STABILITIES, profile[:, 0])]
    return {
        "stability": pd.DataFrame(best_rows),
        "stability_profile": pd.DataFrame(profile_rows, columns=["model", "stability", "r"]),
    }
