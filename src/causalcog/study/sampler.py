"""Defines the sampler's settings. config/config.yaml holds their defaults."""

from pydantic import Field

from causalcog.validation import Strict


class Sampler(Strict):
    """These keys set how many chains Stan runs, and the warm-up and draws of each."""

    chains: int = Field(ge=2)
    warmup: int = Field(ge=20)
    draws: int = Field(ge=10)
