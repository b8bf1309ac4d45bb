"""Gumbel search (Danihelka et al. 2022): sample a few moves at the root, halve them round by round, make the last."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..formats.notation import show_move
from ..guides.priors import LEAST_PRIOR
from ..wording import count
from .events import END_OF_STEP, Evaluated, Event, Expanded, FrontierChanged, Phase, Pruning, Started
from .frontier import Candidate
from .puct import worth
from .requests import AskPolicy
from .rule import Edge
from .simulation import back_up, grow
from .task import Outcome, Reason, Steps, Task, appraise, successors
from .tree import NEVER, Fate, Node

C_VISIT, C_SCALE = 50, 0.1


def gumbel(task: Task) -> Steps[Outcome]:
    assert task.options.gamma is not None
    rule, rng = Gumbel(task.options.gamma), random.Random(f"gumbel|{task.seed}")
    root = task.tree.root(task.start)
    yield Started(root, task.executed, rule)
    while not task.is_goal(root.state):
        if root.priors is None and (ending := (yield from _simulate(task, rule, root, root))):
            return ending
        rule.noise[root.id] = task.tree.now, [-math.log(rng.expovariate(1)) for _ in root.children]
        live = yield from _keep_best(task, rule, root, task.options.sampled)
        rounds = math.ceil(math.log2(len(live) or 1))
        while len(live) > 1:
            for child in live * max(1, task.options.per_move // (rounds * len(live))):
                if ending := (yield from _simulate(task, rule, root, child)):
                    return ending
            live = yield from _keep_best(task, rule, root, (len(live) + 1) // 2)
        if not live:
            return Outcome(Reason.DEPTH if root.depth + 1 >= task.max_depth else Reason.EXHAUSTED, root)
        root = live[0]
    return Outcome.found(root)


def _simulate(task: Task, rule: Gumbel, root: Node, first: Node) -> Steps[Outcome | None]:
    """One descent by way of `first`. Gives an outcome if the search should end."""
    leaf = first
    while leaf.children and leaf.fate is None:
        leaf = leaf.children[next(rule.edges(leaf, task.tree.now)).rank]
    if task.is_goal(leaf.state):
        return Outcome.found(leaf)
    if task.budget_spent:
        return Outcome(Reason.BUDGET, root)
    yield Visited(leaf, first)
    if leaf.fate is None:
        (priors,) = yield AskPolicy([leaf.state])
        results = yield from successors(task, leaf, priors.moves(), task.tried(len(priors)))
        task.tree.expand(leaf, priors)
        for rank, (move, state) in enumerate(results):
            grow(task, leaf, rank, move, state)
        if not results:
            task.tree.close(leaf, Fate.DEAD_END)
        yield Expanded(leaf)
        yield from appraise(task, [leaf])
        yield Evaluated(leaf, (leaf,))
    yield from back_up(task, leaf, math.inf if leaf.fate else leaf.value, rule.gamma)
    return None


def _keep_best(task: Task, rule: Gumbel, root: Node, most: int) -> Steps[list[Node]]:
    ranked = [root.children[edge.rank] for edge in rule.edges(root, task.tree.now)]
    live = [child for child in ranked if child.fate is None]
    for child in live[most:]:
        task.tree.close(child, Fate.PRUNED)
    if live:
        yield FrontierChanged(RootMoves(root, rule))
        yield Halved(live[0], live[most:], len(live[:most]))
        yield END_OF_STEP
    return live[:most]


@dataclass(frozen=True, slots=True)
class Gumbel:
    """At a root, a move scores σ(Q) + g + ln P. Below it, the improved policy π′ less the move's share of visits."""

    gamma: float
    noise: dict[int, tuple[int, list[float]]] = field(default_factory=dict)
    """For each node that became the root: when, and each move's g."""
    name = "Gumbel"
    decimals = 2

    def _noise_at(self, node: Node, when: int) -> list[float] | None:
        since, noise = self.noise.get(node.id, (NEVER, None))
        return noise if since <= when else None

    def headings(self, node: Node, when: int) -> tuple[str, str, str] | None:
        if node.valued_at > when or not node.children:
            return None
        return ("σ(Q)", "g+lnP", "sum") if self._noise_at(node, when) else ("π′", "−N/ΣN", "sum")

    def edges(self, node: Node, when: int) -> Iterator[Edge]:
        statistics = [child.statistics_at(when) for child in node.children]
        visits = [tried for tried, _ in statistics]
        logits = [math.log(max(child.prior, LEAST_PRIOR)) for child in node.children]
        sigmas = self._sigmas(node, statistics)
        if noise := self._noise_at(node, when):
            terms = [(sigma, g + logit) for sigma, g, logit in zip(sigmas, noise, logits, strict=True)]
        else:
            improved = _softmax([sigma + logit for sigma, logit in zip(sigmas, logits, strict=True)])
            terms = [(share, -tried / (1 + sum(visits))) for share, tried in zip(improved, visits, strict=True)]
        edges = [Edge(each.rank, each.prior, visits[each.rank], *terms[each.rank], each) for each in node.children]
        return iter(sorted(edges, key=lambda edge: (node.children[edge.rank].closed_at <= when, -edge.score)))

    def _sigmas(self, node: Node, statistics: Sequence[tuple[int, float]]) -> list[float]:
        """Each move's completed Q, scaled to 0…1 and then by the most visits. Untried moves share a mixed value."""
        means = {rank: total / tried for rank, (tried, total) in enumerate(statistics) if tried}
        priors = {rank: max(node.children[rank].prior, LEAST_PRIOR) for rank in means}
        expected = sum(priors[rank] * means[rank] for rank in means) / (sum(priors.values()) or 1)
        visits = [tried for tried, _ in statistics]
        # Q is counted after the move, so the node's own estimate is brought one move nearer to compare with it.
        mixed = (worth(node.value - 1, self.gamma) + sum(visits) * expected) / (1 + sum(visits))
        completed = [means.get(rank, mixed) for rank in range(len(statistics))]
        low, high = min(completed, default=0), max(completed, default=0)
        return [(C_VISIT + max(visits)) * C_SCALE * (q - low) / ((high - low) or 1) for q in completed]


def _softmax(scores: Sequence[float]) -> list[float]:
    best = max(scores, default=0)
    weights = [math.exp(score - best) for score in scores]
    total = sum(weights)
    return [weight / total for weight in weights]


@dataclass(frozen=True, slots=True)
class RootMoves:
    root: Node
    rule: Gumbel
    score_name = "sum"
    caption = "the root's moves"

    def candidates(self, when: int) -> Iterator[Candidate]:
        for edge in self.rule.edges(self.root, when):
            child = self.root.children[edge.rank]
            yield Candidate(self.root, child.move, child, edge.score, child.fate_at(when) or "kept")


@dataclass(slots=True)
class Visited(Event):
    first: Node
    phase = Phase.SELECT
    chose_move = True

    def describe(self, when: int) -> str:
        if self.node.parent is None:
            return "The first simulation stops at the start, which has not been expanded."
        turn = f"It is the turn of {show_move(self.first.move)}"
        if self.node is self.first:
            return f"{turn}."
        return f"{turn}, and below it π′ leads to {show_move(self.node.move)} at depth {self.node.depth}."


@dataclass(slots=True)
class Halved(Pruning):
    kept: int

    def describe(self, when: int) -> str:
        move = show_move(self.node.move)
        if self.kept == 1:
            return f"Only {move} is left, so it is made, and its state becomes the root."
        return f"Kept {self.kept} of {count(self.kept + len(self.pruned), 'move')} by σ(Q) + g + ln P; {move} leads."
