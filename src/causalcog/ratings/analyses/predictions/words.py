"""Says how the theories' predictions were computed. This analysis has no findings of its own."""

from causalcog.analyses.inputs import Inputs

TITLE = "Predictions"
TABLES: dict[str, str] = {}


def methods(inputs: Inputs) -> str:
    """Return the sentences of Methods on the predictions and their stability."""
    stability = inputs.settings["stability"]
    by_structure = any(
        keys.stability is not None for keys in inputs.settings["structures"].values()
    )
    has_own = bool(inputs.settings.get("models"))
    value = "as stated for each theory" if isinstance(stability, dict) else f"{stability or 0:g}"
    return (
        f"Predictions of {inputs['predictions']['model'].nunique()} theories came from exact "
        f"enumeration of counterfactual worlds. For correlations, their stability was {value}"
        f"{', or the one stated for a structure' * by_structure}."
        f"{' Any parameter of a theory was at the middle of its bounds.' * has_own}"
    )
