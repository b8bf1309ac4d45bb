"""Beam search (Lowerre 1976): expand a whole layer, and keep only its best few children.

Ranked by value, it is the breadth-first search of Tree of Thoughts (Yao et al. 2023, algorithm 1).
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter

from ..guides.priors import LEAST_PRIOR
from ..puzzle.protocol import State
from ..wording import count
from .events import END_OF_STEP, Evaluated, Expanded, FrontierChanged, Pruning, Started
from .frontier import Candidate
from .requests import AskPolicy
from .task import Outcome, Reason, Steps, Task, appraise, successors
from .tree import Fate, Node

type Scored = tuple[float, Node]
"""A node with its value, or with the log-probability of its path."""


def beam(task: Task) -> Steps[Outcome]:
    root = task.tree.root(task.start)
    yield Started(root, task.executed)
    if task.is_goal(root.state):
        return Outcome.found(root)

    by_value = task.options.by == "value"
    layer: list[Scored] = [(0.0, root)]
    ever_kept = {root.state}
    leader = root
    for _ in range(task.max_depth):
        candidates = yield from _expand_layer(task, layer, ever_kept)
        children = [child for _, child in candidates]
        for child in children:
            if task.is_goal(child.state):
                return Outcome.found(child)
        if task.budget_spent:
            return Outcome(Reason.BUDGET, leader)

        log_probability = {child: score for score, child in candidates}
        if by_value and children:
            yield from appraise(task, children)
            yield Evaluated(leader, children)
            candidates = [(child.value, child) for child in children]
        # The lowest value is best, and so is the highest probability.
        candidates.sort(key=itemgetter(0), reverse=not by_value)

        kept = _keep_best(task, candidates, ever_kept)
        if not kept:
            return Outcome(Reason.EXHAUSTED, leader)
        leader = kept[0]
        layer = [(log_probability[node], node) for node in kept]
        pruned = [child for child in children if child.fate is Fate.PRUNED]
        ranking = Ranking(candidates, len(layer), len(pruned), "value" if by_value else "log P")
        yield FrontierChanged(ranking)
        yield Pruned(leader, pruned, ranking)
        yield END_OF_STEP
    return Outcome(Reason.DEPTH, leader)


def _expand_layer(task: Task, layer: Sequence[Scored], ever_kept: set[State]) -> Steps[list[Scored]]:
    """Expand as much of the layer as the budget allows. Each child's score is its parent's plus its own ln P."""
    affordable = layer[: int(min(len(layer), task.expansions_left))]
    answers = yield AskPolicy([node.state for _, node in affordable])
    candidates: list[Scored] = []
    for (score, node), priors in zip(affordable, answers, strict=True):
        results = yield from successors(task, node, priors.moves(), task.tried(len(priors)))
        task.tree.expand(node, priors)
        for rank, (move, state) in enumerate(results):
            if state not in ever_kept:
                child = task.tree.grow(node, rank, move, state)
                log_prior = math.log(max(child.prior, LEAST_PRIOR))
                candidates.append((score + log_prior, child))
        if node is affordable[-1][1]:
            yield FrontierChanged(Unranked(tuple(candidates)))
        yield Expanded(node, dropped=len(results) - len(node.children))
        yield END_OF_STEP
    return candidates


def _keep_best(task: Task, ranked: Sequence[Scored], ever_kept: set[State]) -> list[Node]:
    """Keep the best distinct states, and close the rest. A pruned state may come back by another path."""
    kept: list[Node] = []
    for _, node in ranked:
        if node.state in ever_kept:
            task.tree.close(node, Fate.REPEAT)
        elif len(kept) == task.options.width:
            task.tree.close(node, Fate.PRUNED)
        elif node.fate is None:
            ever_kept.add(node.state)
            kept.append(node)
    return kept


@dataclass(frozen=True, slots=True)
class Ranking:
    """The beam's frontier: one layer's candidates, best first."""

    ranked: Sequence[Scored]
    kept: int
    pruned: int
    score_name: str

    @property
    def caption(self) -> str:
        return f"{self.kept} kept, {self.pruned:,} pruned"

    def candidates(self, when: int) -> Iterator[Candidate]:
        """Yield the kept nodes that are still to be expanded, then the closed ones, then those already expanded."""
        for score, node in self.ranked:
            if node.fate is None and node.expanded_at > when:
                yield Candidate(node.parent, node.move, node, score, "kept")
        for score, node in self.ranked:
            if node.fate:
                yield Candidate(node.parent, node.move, node, score, node.fate)
        for score, node in self.ranked:
            if node.expanded_at <= when:
                yield Candidate(node.parent, node.move, node, score, "expanded")


@dataclass(frozen=True, slots=True)
class Unranked:
    """The beam's frontier once a whole layer is expanded: the children, before they are ranked."""

    children: Sequence[Scored]
    score_name = "log P"

    @property
    def caption(self) -> str:
        return f"{count(len(self.children), 'candidate')} to rank"

    def candidates(self, when: int) -> Iterator[Candidate]:
        for score, node in self.children:
            yield Candidate(node.parent, node.move, node, score)


@dataclass(slots=True)
class Pruned(Pruning):
    """A layer was cut down to the beam's width. The event's node is the best that was kept."""

    ranking: Ranking

    def describe(self, when: int) -> str:
        ranking = self.ranking
        best = next(score for score, node in ranking.ranked if node is self.node)
        return (
            f"Kept {ranking.kept} of {count(len(ranking.ranked), 'candidate')} at depth {self.node.depth}; "
            f"{self.node.move_name} leads with {ranking.score_name} {best:.2f}."
        )
