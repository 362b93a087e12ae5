"""A question in the design's own terms, and plain refusals of what the study does not have."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from causalcog.analyses.model.measures import Measure, by_name, response_of
from causalcog.data.spelling import as_number, value_key
from causalcog.errors import UserError, suggestion
from causalcog.grammar import listed
from causalcog.stats.factorial import Levels
from causalcog.study.design import Design, Level
from causalcog.study.questions import Question, terms_of

MAX_OPTIONS = 30  # that are tested together
# Columns of an answer that a sentence needs, and that a report's tables leave out.
FOR_SENTENCES = [
    *("of_means", "highest", "highest_mean", "lowest", "lowest_mean", "p_logit", "reverses_in"),
    *("within_people", "fewest"),
]


@dataclass(frozen=True)
class Slopes:
    """A model's covariates. `powers` holds those of the effect, whose slopes vary with `by`."""

    powers: tuple[tuple[str, int], ...] = ()
    by: tuple[str, ...] = ()
    adjust_for: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return [*dict(self.powers), *self.adjust_for]


@dataclass(frozen=True)
class Query:
    """One test: the effect of `factors` on a measure, or on its slopes, among some `levels`."""

    measure: Measure
    effect: str  # as tables give it
    factors: tuple[str, ...]
    levels: Levels = field(default_factory=dict)  # of any factor that is fixed or cut down
    slopes: Slopes = field(default_factory=Slopes)
    weights: tuple[float, ...] = ()  # over the levels of its one factor
    of_spread: bool = False


def is_numeric(levels: Sequence[Level]) -> bool:
    """Say whether a factor's levels are all numbers."""
    return all(as_number(str(level)) is not None for level in levels)


def focus_of(design: Design, factors: list[str]) -> str:
    """Pick the factor whose simple effects best describe an interaction."""
    return min(reversed(factors), key=lambda name: (len(design.factors[name]), name == "structure"))


def _unknown(what: str, name: str, known: Iterable[str], advice: str = "") -> UserError:
    known = list(known)
    has = f"There {'are' if known[1:] else 'is'} {listed(map(repr, known[:20]))}." if known else ""
    return UserError(
        f"there is no {what} {name!r}.{suggestion(name, known)} {has} {advice}".strip()
    )


def _unknown_term(name: str, design: Design, numbers: Iterable[str]) -> UserError:
    """Return the error for a name in an effect that the study does not have."""
    if "*" in name:
        return UserError(f"write an interaction with a colon, as {name.replace('*', ':')!r}.")
    for factor in (one for one, tied in design.tied.items() if name in tied):
        return UserError(
            f"{name} changes exactly as {factor} does, so their effects are one. Ask about "
            f"{factor}, or list {name} first under `factors`."
        )
    known, advice = sorted({*design.factors, *numbers}), "List it under `factors` or `covariates`."
    return _unknown("factor, covariate or rating", name, known, advice)


def _levels(design: Design, factor: str, names: Iterable[str]) -> list[Level]:
    """Return the levels that a question names, in its order."""
    if factor not in design.factors:
        raise _unknown("factor that varies called", factor, design.factors, "`factors` lists them.")
    known = {value_key(str(one)): one for one in design.factors[factor]}
    known |= {str(one): one for one in design.factors[factor]}
    codes = design.codes.get(factor, {}).items()
    known = {code: known[one] for code, one in codes if one in known} | known
    found = [known.get(name, known.get(value_key(name))) for name in names]
    for name in (name for name, one in zip(names, found) if one is None):
        raise _unknown(f"level of {factor} called", name, map(str, design.factors[factor]))
    if not found or len(set(found)) < len(found):
        raise UserError(f"list each level of {factor} once.")
    return [one for one in found if one is not None]


def resolve(question: Question, design: Design, parameters: Sequence[str] = ()) -> Query:
    """Check a question against a design. `parameters` names the learners' fitted ones."""
    measures = by_name(design) | {name: Measure(name, name) for name in parameters}
    if (name := question.response or next(iter(design.responses))) not in measures:
        advice = "Use the name on the left under `columns`, or list it under `responses`."
        raise _unknown("response", name, measures, advice)
    measure = measures[name]
    numbers = [
        *design.covariates,
        *design.axes,
        *(n for n, one in measures.items() if not one.options),
    ]
    numbers += [name for name, own in design.factors.items() if is_numeric(own)]

    terms = terms_of(question.effect)
    factors = tuple(name for name, power in terms if name in design.factors and not power)
    slopes = Slopes(tuple((name, power or 1) for name, power in terms if name not in factors))
    for name in (*slopes.names, *question.adjust_for):
        if name in design.factors and (name in question.adjust_for or name not in numbers):
            raise UserError(f"{name} is a factor, which has no slope and is always allowed for.")
        if name == measure.column:
            raise UserError(f"{name} is the response, and cannot explain itself.")
        if name not in numbers:
            raise _unknown_term(name, design, numbers)

    levels = {name: _levels(design, name, own) for name, own in question.where.items()}
    if question.weights:
        if len(factors) != 1 or factors[0] in levels:
            raise UserError("`weights` need an effect of one factor, which `where` does not name.")
        levels[factors[0]] = _levels(design, factors[0], question.weights)
    for name in (name for name, _ in terms if name in levels):
        if len(levels[name]) < 2 or name not in factors:
            raise UserError(f"`where` fixes {name}, whose effect is what is asked for.")

    traits = response_of(design, measure).traits
    if question.of == "spread" and traits.is_share:
        raise UserError("`of: spread` needs a rating. The spread of a share follows from its mean.")
    if not traits.bounded and (within := set(design.within) & {name for name, _ in terms}):
        raise UserError(
            f"{measure.name} is one for each person, and {min(within)} varies within people."
        )
    if len(measure.options) > MAX_OPTIONS:
        raise UserError(
            f"{measure.name} has over {MAX_OPTIONS} options. Name one under `response`."
        )
    by = (
        tuple(name for name in design.factors if name in (*factors, *levels))
        if slopes.powers
        else ()
    )
    return Query(
        measure,
        question.effect,
        factors,
        levels,
        Slopes(slopes.powers, by, tuple(question.adjust_for)),
        tuple(question.weights.values()),
        question.of == "spread",
    )
