"""Applies the exclusion rules in order, and accounts for every input row."""

import numpy as np
import pandas as pd

from causalcog.data.extract import PREVIEW, ROW, SELECTED, WIDE
from causalcog.data.qualtrics import NOT_A_RESPONSE
from causalcog.data.raw import Raw, alias, origin
from causalcog.data.scales import flag_ambiguous_commas
from causalcog.data.spelling import TRUTH, value_key
from causalcog.study.columns import RATINGS
from causalcog.study.sources import Keep, Sources


class Ledger:
    """A ledger tracks the rows that remain, and the people and input rows each reason removed."""

    def __init__(self, raw: Raw) -> None:
        self.remaining = np.ones(len(raw.cells), dtype=bool)
        self.lines = [(reason, *counts) for reason, counts in raw.dropped.items()]
        people = raw.cells["participant"].mask(raw.blank("participant"))
        rows = raw.cells[ROW].mask(raw.cells[ROW] < 0)
        self._codes = [pd.factorize(values)[0] for values in (people, rows)]
        self.participants_read, self.rows_read = map(sum, zip(self.counts(), *raw.dropped.values()))

    def counts(self) -> tuple[int, int]:
        """Return how many participants, and how many rows of the input files, remain."""
        people, rows = (
            int(np.count_nonzero(np.bincount(codes[self.remaining] + 1)[1:]))
            for codes in self._codes
        )
        return people, rows

    def drop(self, where: pd.Series, reason: str, always_list: bool = False) -> None:
        """Remove the chosen rows. With `always_list`, a reason is listed even if none go."""
        if always_list or (self.remaining & where).any():
            people, rows = self.counts()
            self.remaining &= ~where.to_numpy()
            people_left, rows_left = self.counts()
            self.lines.append((reason, people - people_left, rows - rows_left))

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.lines, columns=["reason", "participants", "rows"])


def exclude(raw: Raw, study: Sources) -> tuple[pd.DataFrame, dict[str, int], Raw, Raw]:
    """Leave in `raw` only the trials to analyse.

    Return the table of exclusions, the totals, and every row of the people who stay, trial or not.
    """
    cells, ledger = raw.cells, Ledger(raw)
    # Rules judge a person: a row of a wide file, or all rows with one id in a long one.
    person = pd.Series(pd.factorize(cells["participant"])[0], cells.index)
    person = pd.Series(pd.factorize(person.mask(cells[WIDE], -1 - cells[ROW]))[0], cells.index)

    def for_any_row(where: pd.Series) -> pd.Series:
        return pd.Series(np.bincount(person, where)[person] > 0, cells.index)

    answers = [name for name in study.layout.answers if name in raw and name not in raw.ignored]
    answered = pd.Series(not answers, cells.index)  # an absent column is reported already
    for name in answers:
        answered |= ~raw.blank(name)
    in_trial_file = cells[ROW] >= 0

    # Or the rules would judge all rows with no id as one person.
    raw.require("participant", answered & cells[SELECTED] & ~cells[PREVIEW])

    _flag_absent_answers(raw, answers, person, for_any_row(answered & cells[SELECTED]))

    ledger.drop(cells[PREVIEW], NOT_A_RESPONSE)
    ledger.drop(in_trial_file & ~cells[SELECTED], "not chosen by `rows`")
    ledger.drop(in_trial_file & ~for_any_row(answered & cells[SELECTED]), "gave no response")
    responded = cells.loc[ledger.remaining & in_trial_file, "participant"].nunique()
    responders = cells[ledger.remaining & in_trial_file & answered].drop_duplicates("participant")
    took_part = for_any_row(pd.Series(ledger.remaining, cells.index))

    for rule in study.keep:
        reason = rule.reason or _default_reason(rule)
        if rule.column is None:
            completed = np.bincount(person, answered & ledger.remaining)[person]
            ledger.drop(~pd.Series(completed).between(*_bounds(rule)), reason, always_list=True)
        if rule.column is None or rule.column not in raw:
            continue
        given = ~raw.blank(rule.column) & for_any_row(pd.Series(ledger.remaining, cells.index))
        if rule.unique:
            given = ~raw.blank(rule.column) & took_part  # a first try counts even if it failed
            values = raw.convert(rule.column, str.casefold, object)
            first = person[given].groupby(values[given]).transform("first")
            ledger.drop(for_any_row(given & (person != first.reindex(cells.index))), reason, True)
            if rule.column == "participant" and not cells[WIDE].any():
                raw.problems.append(
                    "`unique` needs a column other than participant in a long file, such as a "
                    "recruitment id: rows with one id are taken as one sitting"
                )
            continue
        failed = given & ~_passes(raw, rule, rule.column, given)
        ledger.drop(for_any_row(failed), reason, always_list=True)
        if "" not in (rule.one_of or ()):
            ledger.drop(~for_any_row(given), f"{reason} (no answer)")
        if given.any() and not ledger.remaining.any():
            example = raw.point_at(rule.column, given)[0]
            raw.problems.append(f"{example} is an example of what the rule {reason!r} was given")
            break

    ledger.drop(~in_trial_file, "in a joined file only")
    if study.kind == "ratings":  # a learner still saw the evidence on an unanswered trial
        only_ratings = set(answers) <= set(RATINGS)
        ledger.drop(~answered, f"trial without {'a rating' if only_ratings else 'an answer'}")
    if not ledger.remaining.any():
        counts = "; ".join(f"{why}: {rows:,} rows" for why, _, rows in ledger.lines)
        raw.problems.append(f"{raw.places[0][0]}: everyone is excluded ({counts})")
        raw.stop_if_problems()

    raw.cells = cells if ledger.remaining.all() else cells[ledger.remaining].reset_index(drop=True)
    raw.require("participant")
    analysed, rows_kept = ledger.counts()
    about_people = {"participant", *study.describe.values(), *study.covariates}
    described = cells.columns.intersection(
        [*about_people, *map(origin, about_people), *map(alias, about_people)]
    )
    totals = {
        "rows_read": ledger.rows_read,
        "rows_kept": rows_kept,
        "participants_read": ledger.participants_read,
        "participants_responded": responded,
        "responders_excluded": responded - analysed,
        "participants": analysed,
        "trials": len(raw.cells),
    }
    return (
        ledger.table(),
        totals,
        raw.part(cells.loc[for_any_row(pd.Series(ledger.remaining, cells.index)), described]),
        raw.part(responders),
    )


def _flag_absent_answers(
    raw: Raw, answers: list[str], person: pd.Series, responded: pd.Series
) -> None:
    """Flag people who have as many rows as most others, but no column of answers in any.

    Someone who left early has fewer rows, and someone who skipped has empty cells.
    """
    cells = raw.cells
    chosen = cells[SELECTED] & ~cells[PREVIEW] & ~cells[WIDE] & ~raw.blank("participant")
    if not (answers and (chosen & responded).any()):
        return
    has_column = (cells[list(map(origin, answers))] >= 0).any(axis=1)
    rows, with_column = (np.bincount(person, one & chosen)[person] for one in (chosen, has_column))
    lacking = chosen & (with_column == 0) & (rows >= np.median(rows[chosen & responded]))
    why = (
        f"is someone whose rows have no column or key for {answers[0]}, which others have. Give "
        "its other name under that file's `columns`, or rename or drop it in `prepare`"
    )
    raw.flag("participant", lacking & ~person.where(lacking).duplicated(), why)


def _default_reason(rule: Keep) -> str:
    if rule.unique:
        return f"repeated {rule.column}"
    if rule.one_of is not None:
        return f"{rule.column} is not {' or '.join(one or 'empty' for one in rule.one_of)}"
    bounds = {"under": rule.at_least, "over": rule.at_most}
    limits = (f"{side} {bound:.12g}" for side, bound in bounds.items() if bound is not None)
    return f"{rule.column or 'the number of trials completed'} is {' or '.join(limits)}"


def _bounds(rule: Keep) -> tuple[float, float]:
    """Return the lowest and highest values that a rule allows, which may be infinite."""
    low, high = rule.at_least, rule.at_most
    return -np.inf if low is None else low, np.inf if high is None else high


def _passes(raw: Raw, rule: Keep, name: str, given: pd.Series) -> pd.Series:
    """Return which rows pass a rule on the column `name`. Only `given` rows are meaningful."""
    if rule.one_of is not None:
        # Exports write true as yes or 1, but the code 1 of a labelled cell may well mean no.
        meant = {TRUTH[word] for word in map(value_key, rule.one_of) if word in ("true", "false")}
        in_other_words = raw.convert(name, lambda cell: TRUTH.get(value_key(cell)) in meant, bool)
        return raw.matches(name, rule.one_of) | in_other_words
    low, high = _bounds(rule)
    raw.flag_codes_within(name, low, high)
    judged = raw.part(raw.cells[given])
    flag_ambiguous_commas(judged, name)
    numbers = judged.numbers(name).reindex(raw.cells.index)
    return ~((numbers < low) | (numbers > high))
