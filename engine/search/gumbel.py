"""Gumbel search (Danihelka et al. 2022): sample a few moves at the root, halve them round by round, make the last."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..wording import count
from .events import END_OF_STEP, Evaluated, Event, Expanded, FrontierChanged, Phase, Pruning, Started
from .frontier import Candidate, Frontier
from .gumbel_rule import Gumbel, Noise
from .requests import AskPolicy
from .simulation import back_up, grow
from .task import Outcome, Reason, Steps, Task, appraise, successors
from .tree import Fate, Node


def gumbel(task: Task) -> Steps[Outcome]:
    assert task.options.gamma is not None
    rule = Gumbel(task.options.gamma)
    rng = random.Random(f"gumbel|{task.seed}")
    root = task.tree.root(task.start)
    yield Started(root, task.executed, rule)
    if task.is_goal(root.state):
        return Outcome.found(root)

    while True:
        if root.priors is None and (ending := (yield from _simulate_each(task, rule, root, [root]))):
            return ending
        live = yield from sample_moves(task, rule, root, rng)
        if len(live) > 1 and (ending := (yield from _halve(task, rule, root, live))):
            return ending
        live = [child for child in live if child.fate is None]
        if not live:
            return out_of_moves(task, root)
        root = live[0]


def _halve(task: Task, rule: Gumbel, root: Node, live: list[Node]) -> Steps[Outcome | None]:
    """Prune the sampled moves down to one, by sequential halving (Karnin, Koren and Somekh 2013).

    As in mctx, it rounds down, keeps at least two moves until the end, and spends exactly n simulations.
    """
    rounds = math.ceil(math.log2(len(live)))
    left = task.options.per_move
    while len(live) > 1:
        visits_each = max(1, task.options.per_move // (rounds * len(live)))
        last_visited = live
        for _ in range(visits_each):
            if left == 0:
                break
            # If too few simulations are left for every move, the best moves get them.
            last_visited = _open_children(task, rule, root)[:left]
            if ending := (yield from _simulate_each(task, rule, root, last_visited)):
                return ending
            left -= len(last_visited)

        if left:
            live = yield from keep_best(task, rule, root, max(2, len(live) // 2))
        else:
            live = yield from keep_best(task, rule, root, 1, preferred=last_visited)
    return None


def sample_moves(task: Task, rule: Gumbel, root: Node, rng: random.Random) -> Steps[list[Node]]:
    """Sample m of the root's moves without replacement: add Gumbel noise to each ln P, and keep the top m."""
    samples = [-math.log(rng.expovariate(1)) for _ in root.children]
    rule.noise[root.id] = Noise(task.tree.now, samples)
    return (yield from keep_best(task, rule, root, task.options.sampled))


def keep_best(task: Task, rule: Gumbel, root: Node, most: int, preferred: Sequence[Node] = ()) -> Steps[list[Node]]:
    """Keep the root's best open children, the preferred ones first, and prune the rest."""
    ranked = sorted(_open_children(task, rule, root), key=lambda child: child not in preferred)
    kept, pruned = ranked[:most], ranked[most:]
    for child in pruned:
        task.tree.close(child, Fate.PRUNED)
    if kept:
        yield FrontierChanged(Turns(root, rule))
        yield Halved(kept[0], pruned, len(kept))
        yield END_OF_STEP
    return kept


def simulate(task: Task, rule: Gumbel, root: Node, turns: Sequence[Node]) -> Steps[Outcome | None]:
    """Descend by way of the first of `turns` to a leaf, expand it and back its value up.

    Gives an outcome if the search should end.
    """
    first = turns[0]
    leaf = rule.leaf_below(first, task.tree.now)
    if task.is_goal(leaf.state):
        return Outcome.found(leaf)
    if task.budget_spent:
        return Outcome(Reason.BUDGET, root)
    yield FrontierChanged(Turns(root, rule, turns[1:]))
    yield Visited(leaf, first)

    if leaf.fate is None:
        yield from _expand(task, leaf)
        yield from appraise(task, [leaf])
        yield Evaluated(leaf, (leaf,))

    distance = math.inf if leaf.fate else leaf.value
    yield from back_up(task, leaf, distance, rule.gamma)
    return None


def out_of_moves(task: Task, root: Node) -> Outcome:
    """End a search whose root has no open move. It never goes back on a move that it has made."""
    reason = Reason.DEPTH if root.depth + 1 >= task.max_depth else Reason.EXHAUSTED
    return Outcome(reason, root)


def _simulate_each(task: Task, rule: Gumbel, root: Node, firsts: Sequence[Node]) -> Steps[Outcome | None]:
    """Run one simulation by way of each node. A goal ends the search as soon as it is in the tree."""
    for done in range(len(firsts)):
        nodes_before = len(task.tree.nodes)
        if ending := (yield from simulate(task, rule, root, firsts[done:])):
            return ending
        for node in task.tree.nodes[nodes_before:]:
            if task.is_goal(node.state):
                return Outcome.found(node)
    return None


def _expand(task: Task, leaf: Node) -> Steps[None]:
    (priors,) = yield AskPolicy([leaf.state])
    results = yield from successors(task, leaf, priors.moves(), task.tried(len(priors)))
    task.tree.expand(leaf, priors)
    for rank, (move, state) in enumerate(results):
        grow(task, leaf, rank, move, state)
    if not results:
        task.tree.close(leaf, Fate.DEAD_END)
    yield Expanded(leaf)


def _open_children(task: Task, rule: Gumbel, root: Node) -> list[Node]:
    """Give the root's children that are still in the running, best first."""
    ranked = [root.children[edge.rank] for edge in rule.edges(root, task.tree.now)]
    return [child for child in ranked if child.fate is None]


@dataclass(frozen=True, slots=True)
class Turns:
    """Gumbel search's frontier: for each of the root's moves in turn, the leaf that its next simulation would reach."""

    root: Node
    rule: Gumbel
    waiting: Sequence[Node] = ()
    """The moves that are still to have their turn in this pass. The others follow, best first."""
    score_name = "sum"
    caption = "the root's moves, in turn"

    def candidates(self, when: int) -> Iterator[Candidate]:
        if not self.rule.headings(self.root, when):
            return
        scores = {self.root.children[edge.rank]: edge.score for edge in self.rule.edges(self.root, when)}
        in_turn = dict.fromkeys(child for child in self.waiting if child in scores) | scores
        for child in in_turn:
            leaf = self.rule.leaf_below(child, when)
            note = "" if leaf is child else f"by way of {child.move_name}"
            yield Candidate(leaf.parent, leaf.move, leaf, scores[child], child.fate_at(when) or "kept", note)


@dataclass(slots=True)
class Visited(Event):
    """A simulation came down to this node, by way of the root's child `first`."""

    first: Node
    phase = Phase.SELECT
    chose_move = True

    def describe(self, when: int) -> str:
        if self.node.parent is None:
            return "The first simulation stops at the start, which has not been expanded."
        turn = f"It is the turn of {self.first.move_name}"
        if self.node is self.first:
            return f"{turn}."
        return f"{turn}, and below it π′ leads to {self.node.move_name} at depth {self.node.depth}."


@dataclass(slots=True)
class Halved(Pruning):
    """The root's worse moves were pruned. The event's node is the best that was kept."""

    kept: int

    def survivors(self, frontier: Frontier, when: int) -> Iterator[Node]:
        assert self.node.parent is not None
        return (child for child in self.node.parent.children if child.fate_at(when) is None)

    def describe(self, when: int) -> str:
        move = self.node.move_name
        if self.kept == 1:
            return f"Only {move} is left, so it is made, and its state becomes the root."
        return f"Kept {self.kept} of {count(self.kept + len(self.pruned), 'move')} by σ(Q) + g + ln P; {move} leads."
