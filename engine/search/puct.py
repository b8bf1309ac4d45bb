"""The PUCT rule (Silver et al. 2017), for choosing a move and for showing why it was chosen."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from .frontier import Candidate
from .rule import Edge
from .task import Options
from .tree import Node

_SMALL_C = 0.01
_LEAST_DISTANCE = -100  # a wildly negative estimate must not overflow the power


def worth(distance: float, gamma: float) -> float:
    """γ to the power of the distance: 1 at the goal, nearer 0 further away, and 0 at a dead end."""
    return math.pow(gamma, max(distance, _LEAST_DISTANCE)) if distance < math.inf else 0.0


@dataclass(frozen=True, slots=True)
class Puct:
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
        """Q and U for a move out of `node`. An untried move takes the node's own worth as its Q.

        A node's visits are one more than its moves', so this is U = c·P·√(ΣN + 1) / (1 + N).
        """
        q = total / visits if visits else worth(node.value, self.gamma)
        return q, self.c * prior * math.sqrt(node_visits) / (1 + visits)

    def choose(self, node: Node) -> int:
        """The rank of the move with the highest Q + U; the likelier move wins a tie.

        Untried moves differ only in their priors, so they are tried in order of rank and only the next can win.
        """
        assert node.priors is not None
        best, best_score, terms, node_visits = 0, -math.inf, self.terms, node.visits
        for child in node.children:
            q, u = terms(child.prior, child.visits, child.total, node, node_visits)
            if q + u > best_score:
                best, best_score = child.rank, q + u
        if (untried := len(node.children)) < len(priors := node.priors.probabilities):
            q, u = terms(priors[untried], 0, 0.0, node, node_visits)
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
        stack = [(self.root, self.puct.edges(self.root, when))] if self.puct.headings(self.root, when) else []
        while stack:
            node, edges = stack[-1]
            edge = next(edges, None)
            if edge is None:
                stack.pop()
            elif edge.child is None:
                assert node.priors is not None
                yield Candidate(node, node.priors.move(edge.rank), None, edge.score)
            elif self.puct.headings(edge.child, when) and edge.child.fate_at(when) is None:
                stack.append((edge.child, self.puct.edges(edge.child, when)))
