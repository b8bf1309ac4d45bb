"""The PUCT rule (Silver et al. 2017), for choosing a move and for showing why it was chosen."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .frontier import Candidate
from .tree import Node

_LEAST_DISTANCE = -100  # a wildly negative estimate must not overflow the power


class Edge(NamedTuple):
    rank: int
    prior: float
    visits: int
    q: float
    u: float
    child: Node | None

    @property
    def score(self) -> float:
        return self.q + self.u


@dataclass(frozen=True, slots=True)
class Puct:
    c: float
    gamma: float

    def worth(self, node: Node) -> float:
        """γ to the power of the estimated distance: 1 at the goal, nearer 0 further away."""
        return math.pow(self.gamma, max(node.value, _LEAST_DISTANCE))

    def terms(self, prior: float, visits: int, total: float, node: Node, node_visits: int) -> tuple[float, float]:
        """Q and U for a move out of `node`. An untried move takes the node's own worth as its Q.

        A node's visits are one more than its moves', so this is U = c·P·√(ΣN + 1) / (1 + N).
        """
        return total / visits if visits else self.worth(node), self.c * prior * math.sqrt(node_visits) / (1 + visits)

    def choose(self, node: Node) -> int:
        """The rank of the move with the highest Q + U; the likelier move wins a tie.

        Untried moves differ only in their priors, so they are tried in order of rank and only the next can win.
        """
        assert node.priors is not None
        best, best_score = 0, -math.inf
        for child in node.children:
            q, u = self.terms(child.prior, child.visits, child.total, node, node.visits)
            if q + u > best_score:
                best, best_score = child.rank, q + u
        if (untried := len(node.children)) < len(node.priors):
            q, u = self.terms(node.priors.probabilities[untried], 0, 0.0, node, node.visits)
            if q + u > best_score:
                return untried
        return best

    def edges(self, node: Node, when: int) -> Iterator[Edge]:
        """The moves out of an evaluated node as they stood at `when`, highest Q + U first."""
        assert node.priors is not None
        priors, known = node.priors.probabilities, node.child_count(when)
        node_visits = max(1, node.statistics_at(when)[0])

        def edge(rank: int) -> Edge:
            child = node.children[rank] if rank < known else None
            visits, total = child.statistics_at(when) if child else (0, 0.0)
            return Edge(rank, priors[rank], visits, *self.terms(priors[rank], visits, total, node, node_visits), child)

        tried = sorted(map(edge, range(known)), key=_best_first)
        return heapq.merge(tried, map(edge, range(known, len(priors))), key=_best_first)


def _best_first(edge: Edge) -> tuple[float, int]:
    return -edge.score, edge.rank


@dataclass(frozen=True, slots=True)
class UntriedEdges:
    """Depth first, by Q + U at each node: the order in which selection prefers them on the present figures."""

    root: Node
    puct: Puct
    score_name = "Q+U"
    caption = "unexpanded edges"

    def candidates(self, when: int) -> Iterator[Candidate]:
        stack = [(self.root, self.puct.edges(self.root, when))] if self.root.valued_at <= when else []
        while stack:
            node, edges = stack[-1]
            edge = next(edges, None)
            if edge is None:
                stack.pop()
            elif edge.child is None:
                assert node.priors is not None
                yield Candidate(node, node.priors.move(edge.rank), None, edge.score)
            elif edge.child.valued_at <= when and edge.child.fate_at(when) is None:
                stack.append((edge.child, self.puct.edges(edge.child, when)))
