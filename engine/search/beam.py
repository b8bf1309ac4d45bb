"""Beam search: expand a whole layer, and keep only its best few children. By value, it is Tree of Thoughts' BFS."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter

from ..formats.notation import show_move
from ..guides.priors import LEAST_PRIOR
from ..wording import count
from ..world.state import State
from .events import END_OF_STEP, Evaluated, Expanded, FrontierChanged, Pruning, Started
from .frontier import Candidate
from .requests import AskPolicy
from .task import Outcome, Reason, Steps, Task, appraise, successors
from .tree import Fate, Node

Scored = tuple[float, Node]


def beam(task: Task) -> Steps[Outcome]:
    by_value = task.options.by == "value"
    root = task.tree.root(task.start)
    yield Started(root, task.executed)
    if task.is_goal(root.state):
        return Outcome.found(root)
    layer: list[Scored] = [(0.0, root)]
    kept = {root.state}
    for _ in range(task.max_depth):
        candidates: list[Scored] = []
        affordable = layer[: int(min(len(layer), task.last_expansion - task.tree.expansions))]
        answers = yield AskPolicy([node.state for _, node in affordable])
        for (score, node), priors in zip(affordable, answers, strict=True):
            results = yield from successors(task, node, priors.moves(), task.tried(len(priors)))
            task.tree.expand(node, priors)
            for rank, (move, state) in enumerate(results):
                if state not in kept:
                    child = task.tree.grow(node, rank, move, state)
                    candidates.append((score + math.log(max(child.prior, LEAST_PRIOR)), child))
            yield Expanded(node, len(results) - len(node.children))
            yield END_OF_STEP
        children = [child for _, child in candidates]
        for child in children:
            if task.is_goal(child.state):
                return Outcome.found(child)
        if task.budget_spent:
            return Outcome(Reason.BUDGET, layer[0][1])
        if by_value and children:
            yield from appraise(task, children)
            yield Evaluated(layer[0][1], children)
            candidates = [(child.value, child) for child in children]
        candidates.sort(key=itemgetter(0), reverse=not by_value)
        last_best, layer = layer[0][1], _prune(task, candidates, kept)
        if not layer:
            return Outcome(Reason.EXHAUSTED, last_best)
        ranking = Ranking(candidates, len(layer), "value" if by_value else "log P")
        yield FrontierChanged(ranking)
        yield Pruned(layer[0][1], [node for node in children if node.fate is Fate.PRUNED], ranking)
        yield END_OF_STEP
    return Outcome(Reason.DEPTH, layer[0][1])


def _prune(task: Task, ranked: Sequence[Scored], kept: set[State]) -> list[Scored]:
    """The best distinct states. A pruned state may come back by another path; a kept one may not."""
    layer: list[Scored] = []
    for score, node in ranked:
        if node.state in kept:
            task.tree.close(node, Fate.REPEAT)
        elif len(layer) == task.options.width:
            task.tree.close(node, Fate.PRUNED)
        elif node.fate is None:
            kept.add(node.state)
            layer.append((score, node))
    return layer


@dataclass(frozen=True, slots=True)
class Ranking:
    ranked: Sequence[Scored]
    kept: int
    score_name: str

    @property
    def caption(self) -> str:
        return f"{self.kept} kept, {len(self.ranked) - self.kept:,} pruned"

    def candidates(self, when: int) -> Iterator[Candidate]:
        for score, node in self.ranked:
            yield Candidate(node.parent, node.move, node, score, node.fate or "kept")


@dataclass(slots=True)
class Pruned(Pruning):
    ranking: Ranking

    def describe(self, when: int) -> str:
        ranking = self.ranking
        best = next(score for score, node in ranking.ranked if node is self.node)
        return (
            f"Kept {ranking.kept} of {count(len(ranking.ranked), 'candidate')} at depth {self.node.depth}; "
            f"{show_move(self.node.move)} leads with {ranking.score_name} {best:.2f}."
        )
