"""Fits every learner that applies to every person, in blocks that jobs can share."""

import zlib
from collections.abc import Mapping, Sequence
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
from causalcog.learning.trials import evidence_held, has_unknown_parameters, node_counts
from causalcog.progress import Progress
from causalcog.study.schema import LearningStudy, Study
from causalcog.user_code import load_function

BLOCK = 2**18  # trials times devices
MOST_AFFORDABLE_NODES = 4
TIE = 0.01  # in BIC: more than the search can leave between two fits of one learner


def with_own_learners(files: Mapping[str, str]) -> list[Learner]:
    """Return the built-in learners, then the user's. `files` maps each name to its Python file."""
    learners = [*judgments.LEARNERS, *choices.LEARNERS]
    for name, path in files.items():
        guarded = load_function(path, name)
        if not isinstance(declared := guarded.__wrapped__, Learner):  # type: ignore[attr-defined]
            raise UserError(f"{path}: put `@learner(...)`, from causalcog.api, above {name!r}.")
        guarded.__name__ = name
        learners.append(replace(declared, function=guarded))
    return learners


def _histories(trials: pd.DataFrame) -> list[History]:
    return list(histories(trials, trials["held"], trials["tested"]))


def _example_sets(trials: pd.DataFrame) -> pd.DataFrame:
    """Return the trials of one set of each kind in the design, which shows what learners apply.

    The longest set is taken, and among those one that forces a node on.
    """
    marked = trials.assign(
        nodes=node_counts(trials),
        length=trials.groupby(["participant", "set"])["trial"].transform("max"),
        forced_on=trials.filter(regex="^forced_.$").eq("on").any(axis=1),
        has_candidates=trials.get("candidates", "") != "",
    )
    kind = marked.columns.intersection(["nodes", "held", "has_candidates", "tests"])
    ranked = marked.sort_values(["length", "forced_on"], ascending=False, kind="stable")
    return trials.merge(ranked.drop_duplicates(kind)[["participant", "set"]].drop_duplicates())


@dataclass(frozen=True)
class LearnerComparison:
    """Holds a study's trials, the learners to fit to them, and why others were left out."""

    trials: pd.DataFrame  # those with evidence, with its kind (`held`) and `tested` added
    learners: Sequence[Learner]
    left_out: Mapping[tuple[Any, str], str]  # by task and learner, with the reason

    @classmethod
    def of(
        cls,
        trials: pd.DataFrame,
        learners: Sequence[Learner],
        asked: str | Sequence[str] = "affordable",
    ) -> LearnerComparison:
        """Choose the learners that were asked for and that apply to these trials.

        `asked` is a list of names, "all", or "affordable", which leaves out those that would be
        slow on five nodes.
        """
        names = [one.name for one in learners]
        wanted = names if isinstance(asked, str) else asked
        if len({(one.task, one.name) for one in learners}) < len(learners):
            raise UserError("Each learner needs a name of its own.")
        if unknown := [name for name in wanted if name not in names]:
            hint = suggestion(unknown[0], names)
            raise UserError(f"`fit_learners` names {unknown[0]!r}, which is unknown.{hint}")

        held = trials["condition"].map(evidence_held(trials))
        trials = trials.assign(held=held, tested=chose_tests(trials))[held != ""]
        examples = _histories(_example_sets(trials))
        large = trials[node_counts(trials) > MOST_AFFORDABLE_NODES]
        asked_for = (one for one in learners if one.name in wanted and one.simpler)
        wanted = [*wanted, *(one.simpler for one in asked_for if one.reason_to_leave_out(examples))]
        kept, left_out = [], {}
        for one in learners:
            if one.name not in wanted or (one.task == "test" and not trials["tested"].any()):
                continue
            slow = len(large) and (one.costly or has_unknown_parameters(large))
            if slow and asked == "affordable":
                left_out[one.task, one.name] = (
                    "it is slow on five nodes. Ask for it under `fit_learners`"
                )
            elif reason := one.reason_to_leave_out(examples):
                left_out[one.task, one.name] = reason
            else:
                kept.append(one)
        return cls(trials, kept, left_out)

    def blocks(self, part: int = 0, parts: int = 1) -> list[pd.DataFrame]:
        """Return the blocks of whole people that fall to job `part`, from 0, of `parts`.

        The blocks, and so the results, are the same however many jobs share them.
        """
        person = pd.factorize(self.trials["participant"])[0]
        sizes = np.bincount(person, np.take(DEVICE_COUNTS, node_counts(self.trials)))
        block = ((np.cumsum(sizes) - sizes) // BLOCK).astype(int)[person]
        every = [own for _, own in self.trials.groupby(block)] if self.learners else []
        return every[part * len(every) // parts : (part + 1) * len(every) // parts]

    def _fit(
        self, seen: Sequence[History], people: Sequence[str], task: str | None = None
    ) -> pd.DataFrame:
        """Fit the learners of one task, or of both, to a block, and mark each person's best."""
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
        """Return a row for each learner and each person in this job's blocks."""
        blocks, tables = self.blocks(part, parts), []
        progress = Progress("fitting learners", len(blocks))
        for block in blocks:
            tables.append(self._fit(_histories(block), block["participant"].unique()))
            progress.advance()
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()

    def recover(
        self, fits: pd.DataFrame, datasets: int, seed: int, part: int = 0, parts: int = 1
    ) -> pd.DataFrame:
        """Return which learner is best for each person, once a known one has answered for them.

        Each learner answers `datasets` times, with that person's parameters in `fits`.
        """
        blocks, tables = self.blocks(part, parts), []
        progress = Progress(
            "refitting simulated learners", len(blocks) * len(self.learners) * datasets
        )
        for block in blocks:
            seen, people = _histories(block), block["participant"].unique()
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


def fits_for(study: Study, trials: pd.DataFrame) -> pd.DataFrame:
    """Fit only the learners whose parameters a study's questions name, outside the workflow."""
    named = {name.partition(".")[0] for one in study.questions for name in one.parameters}
    if not isinstance(study, LearningStudy) or not named:
        return pd.DataFrame()
    comparison = LearnerComparison.of(trials, with_own_learners(study.learners), study.fit_learners)
    asked = [learner for learner in comparison.learners if learner.name in named]
    return replace(comparison, learners=asked).fit().rename(columns={"lambda_": "lambda"})
