"""The workflow's settings. config/config.yaml holds their defaults."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from causalcog.files import ROOT
from causalcog.study.sampler import Sampler
from causalcog.validation import Strict, Texts, read_yaml, validate

DEFAULTS = ROOT / "config" / "config.yaml"


def _split(given: object) -> object:
    return (
        [one.strip() for one in given.split(",") if one.strip()]
        if isinstance(given, str)
        else given
    )


class Calibration(Strict):
    datasets: int = Field(ge=20)
    batches: int = Field(ge=1, le=20)


class Config(Strict):
    studies: Annotated[Texts, BeforeValidator(_split)] = Field(min_length=1)
    seed: int = Field(ge=0, lt=2**31)
    resamples: int = Field(ge=100, le=100_000)
    sampler: Sampler
    calibration: Calibration


def default_config() -> Config:
    return validate(Config, read_yaml(DEFAULTS), DEFAULTS)
