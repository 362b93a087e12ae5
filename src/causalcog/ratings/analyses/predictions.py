"""Every theory's predictions, at the study's own stability."""

from causalcog.analyses.declaration import Analysis
from causalcog.analyses.given import Given, Results
from causalcog.causal.predict import prediction_table
from causalcog.causal.scenario import scenarios
from causalcog.causal.theories import with_own_models
from causalcog.ratings.surface.grid import Grid
from causalcog.stats.conditions import Conditions

ANALYSIS = Analysis(
    title="Predictions",
    job="predictions",
    requires=("theories", "predictions"),
    needs=("clean",),
    settings=("structures", "stability", "models"),
    tables={"predictions": ""},
)


def analyse(given: Given) -> Results:
    design, settings = given.design, given.settings
    cells = Grid.of(given["clean"], design).cells.table if design.axes else given["clean"]
    conditions = Conditions.of(cells, design.scenario).table
    judged, models = (
        scenarios(conditions, settings["structures"]),
        with_own_models(settings["models"]),
    )
    return {"predictions": prediction_table(conditions, judged, models, settings["stability"])}


def methods(given: Given) -> str:
    stability = given.settings["stability"]
    own = any(keys.stability is not None for keys in given.settings["structures"].values())
    value = (
        f"{stability or 0:g}" if not isinstance(stability, dict) else "as stated for each theory"
    )
    return (
        f"Predictions of {given['predictions']['model'].nunique()} theories came from exact "
        f"enumeration of counterfactual worlds. For correlations, their stability was {value}"
        f"{', or the one stated for a structure' * own}."
    )
