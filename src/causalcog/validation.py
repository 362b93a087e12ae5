"""Reads users' YAML into Pydantic models, with errors in plain words."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError

from causalcog.errors import UserError, suggestion

# What Pydantic adds to a location for each branch of a union.
UNION_BRANCH = re.compile(r"^(constrained-|function-|(dict|list)\[)")
QUOTES = "Put quotes around a value that starts with one of { [ * & ! % @ or holds a colon or #."


class _DatesAsText(SafeConstructor):
    """No key takes a date, so 2024-05-02 is a label like any other."""


_DatesAsText.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_yaml_str)


def _as_text(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if value is None:
        return ""
    return value if isinstance(value, dict | list) else str(value)


def as_list(value: object) -> list | tuple:
    """Return a list or tuple as it is, and anything else as a list of one."""
    return value if isinstance(value, list | tuple) else [value]


# Anything that a cell can hold. YAML reads some of it as numbers, dates or truth values.
Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[list[Text], BeforeValidator(as_list)]
Probability = Annotated[float, Field(ge=0, le=1)]


class Strict(BaseModel):
    """This model refuses an unknown key, and suggests the nearest known one."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, serialize_by_alias=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if isinstance(given, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            unknown = [
                f"unknown key {key!r}."
                + (suggestion(str(key), known) or f" The keys are: {', '.join(known)}.")
                for key in given
                if key not in known
            ]
            if unknown:
                raise ValueError(" ".join(unknown))
        return given


def read_yaml(path: Path, typed: bool = True) -> Any:
    """Read YAML 1.2, where `yes` and `on` are words and a repeated key is an error.

    Untyped, every scalar is kept as written, so that 0.10 keeps its last digit.
    """
    yaml = YAML(typ="safe" if typed else "base", pure=True)
    if typed:
        yaml.Constructor = _DatesAsText
    try:
        return yaml.load(path.read_bytes())
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        cause = str(error.problem).partition(" with value")[0]
        raise UserError(f"{path}{line} is not valid YAML: {cause}. {QUOTES}") from None
    except YAMLError:
        raise UserError(f"{path} is not text in UTF-8. Save it in that encoding.") from None
    except (ValueError, TypeError, RecursionError) as error:  # from building a number or a key
        raise UserError(f"{path} is not valid YAML: {error}. {QUOTES}") from None


def validate[Model: BaseModel](model: type[Model], given: object, source: object) -> Model:
    """Return `given` as a `model`, or raise a `UserError` that names `source` and every fault."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        lines = []
        for problem in error.errors():
            where = " > ".join(
                f"item {step + 1}" if isinstance(step, int) else step
                for step in problem["loc"]
                if not UNION_BRANCH.search(str(step))
            )
            what = problem["msg"].removeprefix("Value error, ")
            if problem["type"] == "model_type":
                what = "expected keys with values"
            elif problem["type"] == "string_type" and isinstance(problem["input"], dict | list):
                what = f"expected text. {QUOTES}"
            elif problem["type"] != "value_error" and not isinstance(problem["input"], dict):
                what += f", not {problem['input']!r}"
            lines.append(f"  - {where}: {what}" if where else f"  - {what}")
        raise UserError("\n".join([f"{source} cannot be used:", *lines])) from None
