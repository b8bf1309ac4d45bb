"""A policy's answer for one state, ranked and normalised."""

import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

from ..world.state import Move, State, legal_moves

LEAST_PRIOR = 1e-300
"""Stands in for a prior of zero, which has no logarithm."""
_ALWAYS_KEPT = 1024
_NEGLIGIBLE = math.log(1e-6)


def _shortlist(scores: Any) -> tuple[list[int], list[float], float]:
    """The indices (none, if all are kept) and scores of the moves to keep, and the others' weight beside the best."""
    if len(scores) <= _ALWAYS_KEPT:
        return (
            [],
            scores if isinstance(scores, list) else scores.tolist() if hasattr(scores, "tolist") else list(scores),
            0.0,
        )
    import numpy as np  # only here, so that small problems start without it

    scores = np.asarray(scores, np.float64)
    if not (best := scores.max()) < math.inf:
        raise ValueError(best)
    likely = scores >= best + _NEGLIGIBLE
    likely[np.argpartition(-scores, _ALWAYS_KEPT)[:_ALWAYS_KEPT]] = True
    return np.flatnonzero(likely).tolist(), scores[likely].tolist(), float(np.exp(scores[~likely] - best).sum())


class Priors:
    """The legal moves, likeliest first; ties keep the simulator's order.

    Past the first 1,024, moves a million times less likely than the best are left out. Otherwise a long run among
    hundreds of towers would spend gigabytes on them.
    """

    __slots__ = ("legal_mass", "order", "probabilities", "state")

    def __init__(self, state: State, log_probabilities: Sequence[float]) -> None:
        """Raises ValueError for a log-probability that is NaN or infinitely large."""
        indices, scores, left_out = _shortlist(log_probabilities)
        # Normalising in log space keeps the ranking when every legal move's probability underflows to zero.
        best = max(scores, default=-math.inf)
        weights = [math.exp(score - best) for score in scores] if best != -math.inf else [1.0] * len(scores)
        total = sum(weights) + left_out
        if math.isnan(total) or (best == -math.inf and math.isnan(sum(scores))):
            raise ValueError(next(score for score in scores if not score < math.inf))
        order = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
        self.state = state
        self.order = array("i", [indices[place] for place in order] if indices else order)
        """For each rank, the move's index among the legal moves."""
        self.probabilities = array("d", [weights[place] / total for place in order])
        self.legal_mass = min(1.0, math.exp(min(best, 0)) * total)
        """The probability that the policy gave to legal moves before they were normalised."""

    @classmethod
    def ranked(cls, state: State, order: Iterable[int], probabilities: Iterable[float], legal_mass: float) -> Self:
        """From figures that are already ranked and normalised."""
        self = cls.__new__(cls)
        self.state, self.legal_mass = state, legal_mass
        self.order, self.probabilities = array("i", order), array("d", probabilities)
        return self

    def __len__(self) -> int:
        return len(self.order)

    def move(self, rank: int) -> Move:
        return legal_moves(self.state)[self.order[rank]]

    def moves(self) -> Iterator[Move]:
        return map(legal_moves(self.state).__getitem__, self.order)
