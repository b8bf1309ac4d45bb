"""A policy's answer for one state, ranked and normalised."""

import math
from array import array
from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..world.state import LegalMoves, Move, State

_ALWAYS_KEPT = 1024
_NEGLIGIBLE = math.log(1e-6)


class Priors:
    """The legal moves, likeliest first; ties keep the simulator's order.

    Past the first 1,024, moves a million times less likely than the best are left out. Otherwise a long run among
    hundreds of towers would spend gigabytes on them.
    """

    __slots__ = ("legal_mass", "order", "probabilities", "state")

    def __init__(self, state: State, log_probabilities: ArrayLike) -> None:
        scores = np.asarray(log_probabilities, np.float64)
        if len(scores) <= _ALWAYS_KEPT:
            order = (-scores).argsort(kind="stable")
        else:
            likely = scores >= scores.max() + _NEGLIGIBLE
            likely[np.argpartition(-scores, _ALWAYS_KEPT)[:_ALWAYS_KEPT]] = True
            order = np.flatnonzero(likely)
            order = order[(-scores[order]).argsort(kind="stable")]
        # Normalising in log space keeps the ranking when every legal move's probability underflows to zero.
        best = scores.item(order[0]) if len(scores) else -math.inf
        weights = np.exp(scores - best) if best > -math.inf else np.ones(len(scores))
        total = float(weights.sum())
        self.state = state
        self.order = array("i", order.astype(np.intc).tobytes())
        """For each rank, the move's index among the legal moves."""
        self.probabilities = array("d", (weights[order] / (total or 1)).tobytes())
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
        return LegalMoves(self.state)[self.order[rank]]

    def moves(self) -> Iterator[Move]:
        return map(LegalMoves(self.state).__getitem__, self.order)
