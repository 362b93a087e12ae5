"""The interface for notebooks. docs/python.md describes it."""

from causalcog.api.fitting import ask, compare_theories, fit_learners
from causalcog.api.ideal import Posterior, posterior
from causalcog.api.strength import predict
from causalcog.causal.declaration import theory
from causalcog.causal.worlds import Worlds
from causalcog.errors import UserError
from causalcog.learning.learners.declaration import learner
from causalcog.learning.learners.history import History

__all__ = [
    "History",
    "Posterior",
    "UserError",
    "Worlds",
    "ask",
    "compare_theories",
    "fit_learners",
    "learner",
    "posterior",
    "predict",
    "theory",
]
