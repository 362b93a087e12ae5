"""The priors that a study file can set. The names follow the Stan programs' data."""

from pydantic import PositiveFloat

from causalcog.validation import Strict


class Priors(Strict):
    """The base class for the priors of a Stan program."""

    def stan_data(self) -> dict[str, float]:
        """Return the priors under their names in the Stan program's data."""
        return {f"prior_{name}": value for name, value in self}


class RatingsPriors(Priors):
    """These are a surface's priors. The defaults are wide enough for 200 ratings to prevail."""

    rho_shape: PositiveFloat = 2
    rho_scale: PositiveFloat = 0.8
    alpha_sd: PositiveFloat = 2
    omega_eta: PositiveFloat = 2
    phi_mean: float = 0
    phi_sd: PositiveFloat = 100
    low_mean: float = 0
    low_sd: PositiveFloat = 10
    gap_mean: float = 0
    gap_sd: PositiveFloat = 5
    step_sd: PositiveFloat = 3


class LearningPriors(Priors):
    """These are the priors of the learning curves."""

    intercept_sd: PositiveFloat = 2.5
    slope_sd: PositiveFloat = 1
    participant_sd: PositiveFloat = 1


class TheoryPriors(Strict):
    """Each prior of a theory's fit is an SD about zero. Defaults only keep estimates finite."""

    intercept_sd: PositiveFloat | None = None
    slope_sd: PositiveFloat | None = None
    log_precision_sd: PositiveFloat = 10
    cutpoint_sd: PositiveFloat = 20


class TheoryFit(Strict):
    """These keys, under `theory_fit`, say how theories are fitted to answers."""

    subjective_probabilities: bool = False
    by_structure: bool = False  # subjective probabilities, precisions and cutpoints
    priors: TheoryPriors = TheoryPriors()
