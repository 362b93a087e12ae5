"""Words the section "Predictions" from its tables."""

from causalcog.analyses.inputs import Inputs

TITLE = "Predictions"
TABLES: dict[str, str] = {}


def methods(inputs: Inputs) -> str:
    stability = inputs.settings["stability"]
    own = any(keys.stability is not None for keys in inputs.settings["structures"].values())
    value = (
        f"{stability or 0:g}" if not isinstance(stability, dict) else "as stated for each theory"
    )
    return (
        f"Predictions of {inputs['predictions']['model'].nunique()} theories came from exact "
        f"enumeration of counterfactual worlds. For correlations, their stability was {value}"
        f"{', or the one stated for a structure' * own}."
    )
