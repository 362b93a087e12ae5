"""Computes the tables of the section "Predictions"."""

from causalcog.analyses.inputs import Inputs, Results
from causalcog.causal.predict import prediction_table
from causalcog.causal.scenario import scenarios
from causalcog.causal.theories import with_own_models
from causalcog.ratings.surface.grid import Grid
from causalcog.stats.conditions import Conditions

REQUIRES = ("theories", "predictions")


def analyse(inputs: Inputs) -> Results:
    design, settings = inputs.design, inputs.settings
    cells = Grid.of(inputs["clean"], design).cells.table if design.axes else inputs["clean"]
    conditions = Conditions.of(cells, design.scenario).table
    judged, models = (
        scenarios(conditions, settings["structures"]),
        with_own_models(settings["models"]),
    )
    return {"predictions": prediction_table(conditions, judged, models, settings["stability"])}
