"""How Gumbel search scores moves. The equations are those of Danihelka et al. 2022."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..guides.priors import LEAST_PRIOR
from .puct import worth
from .rule import Edge, Working
from .tree import Node

C_VISIT, C_SCALE = 50, 0.1
_LEAST_SPREAD = 1e-8  # as in mctx, so that rounding error between equal values is not stretched to the whole range


class Noise(NamedTuple):
    """One Gumbel sample, g, for each of a root's moves."""

    drawn_at: int
    samples: Sequence[float]


@dataclass(frozen=True, slots=True)
class Gumbel:
    """At a root, a move scores σ(Q) + g + ln P. Below it, the improved policy π′ less the move's share of visits."""

    gamma: float
    noise: dict[int, Noise] = field(default_factory=dict)
    """By the id of each node that has become the root."""
    name = "Gumbel"
    decimals = 2

    def headings(self, node: Node, when: int) -> tuple[str, str, str] | None:
        if node.valued_at > when or not node.children:
            return None
        if self._noise_at(node, when):
            return "σ(Q)", "g+lnP", "sum"
        return "π′", "−N/ΣN", "sum"

    def edges(self, node: Node, when: int) -> Iterator[Edge]:
        """Give the node's moves as they stood at `when`, best first, with the closed ones last."""
        statistics = [child.statistics_at(when) for child in node.children]
        visits = [tried for tried, _ in statistics]
        logits = [math.log(max(child.prior, LEAST_PRIOR)) for child in node.children]
        sigmas = self._sigmas(self._completed_q(node, statistics), visits)

        if noise := self._noise_at(node, when):
            # At the root, the best move has the highest g + logit + σ(Q) (algorithm 2).
            first_terms = sigmas
            second_terms = [g + logit for g, logit in zip(noise, logits, strict=True)]
        else:
            # Below it, π′ = softmax(logit + σ(Q)) (equation 11), and the best has the highest π′ − N / (1 + ΣN)
            # (equation 14).
            first_terms = _softmax([sigma + logit for sigma, logit in zip(sigmas, logits, strict=True)])
            all_visits = sum(visits)
            second_terms = [-tried / (1 + all_visits) for tried in visits]

        edges = [
            Edge(rank, child.prior, visits[rank], first_terms[rank], second_terms[rank], child)
            for rank, child in enumerate(node.children)
        ]
        edges.sort(key=lambda edge: (node.children[edge.rank].closed_at <= when, -edge.score))
        return iter(edges)

    def formula(self, node: Node, when: int) -> Working:
        if self._noise_at(node, when):
            return Working("σ(Q)", "g + ln P")
        return Working("π′", "N/(1+ΣN)", "−")

    def working(self, node: Node, edge: Edge, when: int) -> Working:
        if noise := self._noise_at(node, when):
            return Working(f"{edge.q:.2f}", f"{noise[edge.rank]:.2f} + ln {edge.prior:.2g}")
        all_visits = sum(child.statistics_at(when)[0] for child in node.children)
        return Working(f"{edge.q:.2f}", f"{edge.visits}/(1+{all_visits})", "−")

    def leaf_below(self, node: Node, when: int) -> Node:
        """Follow the best move down from the node, to where a simulation by way of it would end."""
        while node.child_count(when) and node.valued_at <= when and node.fate_at(when) is None:
            best = next(self.edges(node, when))
            node = node.children[best.rank]
        return node

    def spread(self, low: float, high: float) -> float:
        """Give the divisor that scales Q from `low`…`high` to 0…1."""
        return max(high - low, _LEAST_SPREAD)

    def _noise_at(self, node: Node, when: int) -> Sequence[float] | None:
        noise = self.noise.get(node.id)
        return noise.samples if noise and noise.drawn_at <= when else None

    def _completed_q(self, node: Node, statistics: Sequence[tuple[int, float]]) -> list[float]:
        """Give each move's mean return. Untried moves share a mix of the node's value and the others' (appendix D)."""
        means = {rank: total / tried for rank, (tried, total) in enumerate(statistics) if tried}
        priors = {rank: max(node.children[rank].prior, LEAST_PRIOR) for rank in means}
        expected = 0.0
        if means:
            expected = sum(priors[rank] * means[rank] for rank in means) / sum(priors.values())

        # Q is counted after the move, so the node's own estimate is brought one move nearer to compare with it.
        own = worth(node.value - 1, self.gamma)
        all_visits = sum(tried for tried, _ in statistics)
        mixed = (own + all_visits * expected) / (1 + all_visits)
        return [means.get(rank, mixed) for rank in range(len(statistics))]

    def _sigmas(self, completed_q: Sequence[float], visits: Sequence[int]) -> list[float]:
        """Give σ(Q) = (c_visit + max N) · c_scale · Q (equation 8), with Q first scaled to 0…1."""
        if not completed_q:
            return []
        low = min(completed_q)
        spread = self.spread(low, max(completed_q))
        weight = (C_VISIT + max(visits)) * C_SCALE
        return [weight * (q - low) / spread for q in completed_q]


def _softmax(scores: Sequence[float]) -> list[float]:
    best = max(scores, default=0)
    weights = [math.exp(score - best) for score in scores]
    total = sum(weights)
    return [weight / total for weight in weights]
