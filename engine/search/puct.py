"""The PUCT rule, for choosing a move and for showing why it was chosen."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from .rule import Edge, Working
from .task import Options
from .tree import Node

_SMALL_C = 0.01
_LEAST_DISTANCE = -100  # a wildly negative estimate must not overflow the power


def worth(distance: float, gamma: float) -> float:
    """Turn a distance into a return, γ^distance: 1 at the goal, nearer 0 further away, and 0 at a dead end."""
    if distance == math.inf:
        return 0.0
    return math.pow(gamma, max(distance, _LEAST_DISTANCE))


@dataclass(frozen=True, slots=True)
class Puct:
    """Choose the move with the highest Q + U. Q is what the move has returned, and U is a bonus for exploring it."""

    c: float
    gamma: float
    name = "PUCT"

    @classmethod
    def of(cls, options: Options) -> Self:
        assert options.c is not None
        assert options.gamma is not None
        return cls(options.c, options.gamma)

    @property
    def decimals(self) -> int:
        return 4 if 0 < self.c < _SMALL_C else 2

    def headings(self, node: Node, when: int) -> tuple[str, str, str] | None:
        return ("Q", "U", "Q+U") if node.priors and node.valued_at <= when else None

    def terms(self, prior: float, visits: int, total: float, node: Node, node_visits: int) -> tuple[float, float]:
        """Give Q and U for a move out of `node` (Rosin 2011, in the form of Silver et al. 2017):

            Q = total / N        U = c · P · √(ΣN + 1) / (1 + N)

        An untried move takes the node's own worth as its Q. The node's visits are ΣN + 1: one for each visit to a
        move, and one for its own expansion.
        """
        q = total / visits if visits else worth(node.value, self.gamma)
        u = self.c * prior * math.sqrt(node_visits) / (1 + visits)
        return q, u

    def choose(self, node: Node) -> int:
        """Give the rank of the move with the highest Q + U. The likelier move wins a tie."""
        assert node.priors is not None
        terms, node_visits = self.terms, node.visits
        best_rank, best_score = 0, -math.inf
        for child in node.children:
            q, u = terms(child.prior, child.visits, child.total, node, node_visits)
            if q + u > best_score:
                best_rank, best_score = child.rank, q + u

        # Untried moves differ only in their priors, so only the likeliest of them can win.
        untried = len(node.children)
        priors = node.priors.probabilities
        if untried < len(priors):
            q, u = terms(priors[untried], 0, 0.0, node, node_visits)
            if q + u > best_score:
                return untried
        return best_rank

    def edges(self, node: Node, when: int) -> Iterator[Edge]:
        """Give the moves out of an evaluated node as they stood at `when`, highest Q + U first."""
        assert node.priors is not None
        priors = node.priors.probabilities
        tried_count = node.child_count(when)
        node_visits = max(1, node.statistics_at(when)[0])

        def edge(rank: int) -> Edge:
            child = node.children[rank] if rank < tried_count else None
            visits, total = child.statistics_at(when) if child else (0, 0.0)
            q, u = self.terms(priors[rank], visits, total, node, node_visits)
            return Edge(rank, priors[rank], visits, q, u, child)

        tried = sorted(map(edge, range(tried_count)), key=_best_first)
        untried = map(edge, range(tried_count, len(priors)))  # in order already, and scored only when they are read
        return heapq.merge(tried, untried, key=_best_first)

    def formula(self, node: Node, when: int) -> Working:
        return Working("Q", "c·P·√(ΣN+1)/(1+N)")

    def working(self, node: Node, edge: Edge, when: int) -> Working:
        node_visits = max(1, node.statistics_at(when)[0])
        u = f"{self.c:g}·{edge.prior:.{self.decimals}f}·√{node_visits}/(1+{edge.visits})"
        return Working(f"{edge.q:.{self.decimals}f}", u)


def _best_first(edge: Edge) -> tuple[float, int]:
    return -edge.score, edge.rank
