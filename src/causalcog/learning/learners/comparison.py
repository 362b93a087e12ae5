"""Fitting every learner that applies to every person, in blocks that jobs can share."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from causalcog.errors import UserError, suggestion
from causalcog.learning.devices.graphs import DEVICE_COUNTS
from causalcog.learning.learners import choices, judgments
from causalcog.learning.learners.declaration import Learner
from causalcog.learning.learners.fitting import Fitter, simulate
from causalcog.learning.learners.history import History, histories
from causalcog.learning.measures.interventions import chose_tests
from causalcog.learning.trials import evidence_held, node_counts
from causalcog.progress import Progress
from causalcog.study.columns import PARAMETERS
from causalcog.user_code import load_function

BLOCK = 2**18  # trials times devices
MOST_AFFORDABLE_NODES = 4
TIE = 0.01  # in BIC: more than the search can leave between two fits of one learner


def with_own_learners(files: Mapping[str, str]) -> list[Learner]:
    """The built-in ones, then the user's: each is the learner of that name in a Python file."""
    learners = [*judgments.LEARNERS, *choices.LEARNERS]
    for name, path in files.items():
        guarded = load_function(path, name)
        if not isinstance(declared := guarded.__wrapped__, Learner):  # type: ignore[attr-defined]
            raise UserError(f"{path}: put `@learner(...)`, from causalcog.api, above {name!r}.")
        guarded.__name__ = name
        learners.append(replace(declared, function=guarded))
    return learners


@dataclass(frozen=True)
class LearnerComparison:
    trials: pd.DataFrame  # with evidence
    learners: Sequence[Learner]
    left_out: Mapping[tuple[Any, str], str]  # by task and learner, with the reason

    @classmethod
    def of(
        cls,
        trials: pd.DataFrame,
        learners: Sequence[Learner],
        asked: str | Sequence[str] = "affordable",
    ) -> "LearnerComparison":
        trials = trials.assign(
            held=trials["condition"].map(evidence_held(trials)), tested=chose_tests(trials)
        )
        trials, names = trials[trials["held"] != ""], [one.name for one in learners]
        if len({(one.task, one.name) for one in learners}) < len(learners):
            raise UserError("Each learner needs a name of its own.")
        for name in () if isinstance(asked, str) else set(asked) - set(names):
            raise UserError(
                f"`fit_learners` names {name!r}, which is unknown.{suggestion(name, names)}"
            )
        # What applies depends on the design, which one set of each kind shows.
        first = trials.assign(
            nodes=node_counts(trials),
            long=trials.groupby(["participant", "set"])["trial"].transform("max"),
        )
        kinds = first.assign(
            on=first.filter(regex="^forced_.$").eq("on").any(axis=1),
            shown=first.get("candidates", "") != "",
        )
        sample = kinds.sort_values(["long", "on"], ascending=False, kind="stable").drop_duplicates(
            kinds.columns.intersection(["nodes", "held", "shown", "tests"])
        )
        examples = list(
            cls(trials, [], {})._histories(
                trials.merge(sample[["participant", "set"]].drop_duplicates())
            )
        )
        five = first[first["nodes"] > MOST_AFFORDABLE_NODES]
        unknown = five[list(PARAMETERS)].astype(str).eq("unknown").any(axis=None)
        left_out, wanted = {}, []
        for learner in learners:
            if (learner.task == "test" and not trials["tested"].any()) or not (
                isinstance(asked, str) or learner.name in asked
            ):
                continue
            reasons = [
                learner.why_not(one)
                for one in examples
                if learner.task == "judgment" or (one.test >= 0).any()
            ]
            if asked == "affordable" and len(five) and (learner.costly or unknown):
                reasons = ["it is slow on five nodes. Ask for it under `fit_learners`"]
            if (
                reason := next(filter(None, reasons), None)
                if all(reasons) or any("candidate" in (r or "") for r in reasons)
                else None
            ):
                left_out[learner.task, learner.name] = reason
            else:
                wanted.append(learner)
        return cls(trials, wanted, left_out)

    def _histories(self, trials: pd.DataFrame) -> Iterator[History]:
        return histories(trials, trials["held"], trials["tested"])

    def blocks(self, part: int = 0, parts: int = 1) -> list[pd.DataFrame]:
        """Whole people. Blocks, and so results, are the same however many parts share them."""
        person = pd.factorize(self.trials["participant"])[0]
        sizes = np.bincount(person, np.take(DEVICE_COUNTS, node_counts(self.trials)))
        block = ((np.cumsum(sizes) - sizes) // BLOCK).astype(int)[person]
        every = [own for _, own in self.trials.groupby(block)] if self.learners else []
        return every[part * len(every) // parts : (part + 1) * len(every) // parts]

    def _fit(
        self, seen: Sequence[History], people: Sequence[str], task: str | None = None
    ) -> pd.DataFrame:
        fits = (
            pd.DataFrame(
                {
                    "task": one.task,
                    "model": one.name,
                    "participant": people,
                    **Fitter(one, seen, len(people)).fit(),
                }
            )
            for one in self.learners
            if task in (None, one.task)
        )
        table = pd.concat(fits, ignore_index=True).query("trials > 0")
        # Learners that tie share the person.
        best = table["bic"] <= table.groupby(["task", "participant"])["bic"].transform("min") + TIE
        table.insert(
            6, "best", best / best.groupby([table["task"], table["participant"]]).transform("sum")
        )
        return table

    def fit(self, part: int = 0, parts: int = 1) -> pd.DataFrame:
        """A row for each person and learner."""
        blocks, tables = self.blocks(part, parts), []
        progress = Progress("fitting learners", len(blocks))
        for block in blocks:
            tables.append(self._fit(list(self._histories(block)), block["participant"].unique()))
            progress.advance()
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()

    def recover(
        self, fits: pd.DataFrame, datasets: int, seed: int, part: int = 0, parts: int = 1
    ) -> pd.DataFrame:
        """Each person's best learner, once each fitted learner has answered their trials."""
        blocks, tables = self.blocks(part, parts), []
        progress = Progress(
            "refitting simulated learners", len(blocks) * len(self.learners) * datasets
        )
        for block in blocks:
            seen, people = list(self._histories(block)), block["participant"].unique()
            for truth in self.learners:
                own = fits[(fits["task"] == truth.task) & (fits["model"] == truth.name)].set_index(
                    "participant"
                )
                values = {
                    name: one.to_numpy()
                    for name, one in own.select_dtypes(float).reindex(people).fillna(1).items()
                }
                rng = np.random.default_rng(
                    [seed, zlib.crc32(f"{truth.task} {truth.name} {people[0]}".encode())]
                )
                for _ in range(datasets):
                    refits = self._fit(
                        [simulate(truth, one, values, rng) for one in seen], people, truth.task
                    )
                    tables.append(refits[["task", "model", "best"]].assign(truth=truth.name))
                    progress.advance()
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
