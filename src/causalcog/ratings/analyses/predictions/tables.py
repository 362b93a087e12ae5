"""Computes what each theory predicts in each scenario, with nothing fitted."""

from causalcog.analyses.inputs import Inputs, Results
from causalcog.causal.predict import prediction_table
from causalcog.causal.scenario import scenarios
from causalcog.causal.theories import with_own_models
from causalcog.ratings.surface.grid import Grid
from causalcog.stats.conditions import Conditions

REQUIRES = ("theories", "predictions")


def analyse(inputs: Inputs) -> Results:
    """Return the table `predictions`. With a surface, it covers cells that have no data too."""
    design, settings = inputs.design, inputs.settings
    cells = Grid.of(inputs["clean"], design).cells.table if design.axes else inputs["clean"]
    conditions = Conditions.of(cells, design.scenario).table
    judged = scenarios(conditions, settings["structures"])
    theories = with_own_models(settings["models"])
    return {"predictions": prediction_table(conditions, judged, theories, settings["stability"])}
