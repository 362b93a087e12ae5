"""Models responses that mostly repeat the last one, and at times follow a belief or are random."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalcog.learning.devices.graphs import STATES
from causalcog.learning.measures.responses import NO_EDGE, belief_in, draw_states, with_lapses
from causalcog.stats.optimise import minimise, within

CHANCE = 1 / len(STATES)


@dataclass(frozen=True)
class Responders:
    """Records who gave each row of a table of edge responses, and which row it follows.

    In its methods, `beliefs` is (rows, states) and an array of responses is (runs, rows).
    """

    person: np.ndarray
    turn: np.ndarray  # how many of its person's rows come before a row
    earlier: np.ndarray  # the row of the same edge's last response in the set, or -1
    depth: np.ndarray  # how many such rows there are

    @classmethod
    def of(cls, edges: pd.DataFrame) -> Responders:
        """Read the layout of a table from `edge_responses`."""
        person = pd.Series(pd.factorize(edges["participant"])[0])
        same_edge = [person, edges["set"].to_numpy(), edges["pair"].to_numpy()]
        by_edge = pd.Series(person.index).groupby(same_edge)
        return cls(
            person=person.to_numpy(),
            turn=person.groupby(person).cumcount().to_numpy(),
            earlier=by_edge.shift(fill_value=-1).to_numpy(),
            depth=by_edge.cumcount().to_numpy(),
        )

    @property
    def people(self) -> int:
        """Return the number of people."""
        return self.person.max() + 1

    def fit(
        self, beliefs: np.ndarray, responses: np.ndarray, persist: bool = True
    ) -> dict[str, np.ndarray]:
        """Return the best `lapse` and `persistence` and their `log_likelihood`, as (runs, people).

        Persistence is held at 0 unless `persist`. The log likelihood is concave in the mixture, so
        one start is enough.
        """
        kept = responses == np.where(self.earlier < 0, NO_EDGE, responses[:, self.earlier])
        chance = np.stack([belief_in(beliefs, one) for one in responses])
        # A row of padding is certain, and so counts for nothing.
        parts = np.ones((3, len(responses), self.people, self.turn.max() + 1))
        parts[:, :, self.person, self.turn] = kept, chance, np.full(kept.shape, CHANCE)
        repeats, believed, guessed = parts.reshape(3, -1, parts.shape[-1])

        def objective(u: np.ndarray, which: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            lapse, stay = within(u[:, :1]), within(u[:, 1:]) * persist
            gain = guessed[which] - believed[which]
            fresh = believed[which] + lapse * gain
            lift = repeats[which] - fresh
            total = (fresh + stay * lift).clip(1e-300)
            slopes = [
                (1 - stay[:, 0]) * (gain / total).sum(axis=1),
                persist * (lift / total).sum(axis=1),
            ]
            return -np.log(total).sum(axis=1), -np.stack(slopes, axis=1) * np.sin(2 * u)

        u, cost, _ = minimise(
            objective, np.full((len(repeats), 2), 0.8), np.eye(2) / repeats.shape[1]
        )
        found = {
            "log_likelihood": -cost,
            "lapse": within(u[:, 0]),
            "persistence": within(u[:, 1]) * persist,
        }
        return {name: one.reshape(len(responses), -1) for name, one in found.items()}

    def simulate(
        self,
        beliefs: np.ndarray,
        lapse: float,
        persistence: np.ndarray,
        runs: int,
        rng: np.random.Generator,
    ) -> np.ndarray:
        """Draw responses, as (runs, rows). `persistence` is each person's chance of repeating."""
        fresh = draw_states(
            np.broadcast_to(with_lapses(beliefs, lapse), (runs, *beliefs.shape)), rng
        )
        stays = rng.random(fresh.shape) < persistence[self.person]
        responses = np.column_stack([fresh, np.full(runs, NO_EDGE)])  # row -1 is the empty display
        for depth in range(self.depth.max() + 1):
            rows = np.flatnonzero(self.depth == depth)
            responses[:, rows] = np.where(
                stays[:, rows], responses[:, self.earlier[rows]], fresh[:, rows]
            )
        return responses[:, :-1]
