"""Priors, as a study file sets them. The names follow the Stan programs' data."""

from pydantic import PositiveFloat

from causalcog.validation import Strict


class Priors(Strict):
    def stan_data(self) -> dict[str, float]:
        return {f"prior_{name}": value for name, value in self}


class RatingsPriors(Priors):
    """The defaults are wide enough for a study of 200 ratings to speak for itself."""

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
    intercept_sd: PositiveFloat = 2.5
    slope_sd: PositiveFloat = 1
    participant_sd: PositiveFloat = 1


class TheoryPriors(Strict):
    """Each is an SD about zero. The defaults only keep estimates finite."""

    intercept_sd: PositiveFloat | None = None
    slope_sd: PositiveFloat | None = None
    log_precision_sd: PositiveFloat = 10
    cutpoint_sd: PositiveFloat = 20


class TheoryFit(Strict):
    subjective_probabilities: bool = False
    by_structure: bool = False  # subjective probabilities, precisions and cutpoints
    priors: TheoryPriors = TheoryPriors()
