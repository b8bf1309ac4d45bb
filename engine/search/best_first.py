"""Best-first search and A*: always expand the node with the least moves so far plus estimated moves to go."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..world.state import State, legal_moves
from .events import END_OF_STEP, Evaluated, Event, Expanded, FrontierChanged, Phase, Started, name_of
from .queue import Queue
from .requests import AskPolicy
from .task import Outcome, Reason, Steps, Task, appraise, successors
from .tree import Fate, Node


def best_first(task: Task) -> Steps[Outcome]:
    assert task.options.weight is not None
    return search_by(task, Queue(value_weight=task.options.weight))


def astar(task: Task) -> Steps[Outcome]:
    """The same loop without a policy. The plan is a shortest one if the value never overestimates."""
    return search_by(task, Queue(), use_policy=False)


def search_by(task: Task, queue: Queue, use_policy: bool = True) -> Steps[Outcome]:
    last = root = task.tree.root(task.start)
    yield Started(root, task.executed)
    queue = yield from _enqueue(task, queue, root, [root])
    shortest = {root.state: root}
    while True:
        node, queue = queue.pop()
        if node is None:
            return Outcome(Reason.EXHAUSTED, last)
        if task.is_goal(node.state):
            yield FrontierChanged(queue)
            return Outcome.found(node)
        if task.budget_spent:
            return Outcome(Reason.BUDGET, last)
        yield FrontierChanged(queue)
        yield Popped(last := node, queue)
        yield from expand(task, node, shortest, use_policy)
        queue = yield from _enqueue(task, queue, node, node.children)
        yield END_OF_STEP


def expand(task: Task, node: Node, shortest: dict[State, Node], use_policy: bool = True) -> Steps[None]:
    """Add the children that are the shortest way to their states so far.

    The policy orders siblings, which settles ties and says which are among the top b.
    """
    if use_policy or node.state in task.forced:
        (priors,) = yield AskPolicy([node.state])
        results = yield from successors(task, node, priors.moves(), task.tried(len(priors)))
    else:
        priors, moves = None, legal_moves(node.state)
        results = yield from successors(task, node, moves, len(moves))
    task.tree.expand(node, priors)
    for rank, (move, state) in enumerate(results):
        rival = shortest.get(state)
        if rival is None or node.depth + 1 < rival.depth:
            shortest[state] = task.tree.grow(node, rank, move, state)
            if rival:
                task.tree.close(rival, Fate.SUPERSEDED)
    yield Expanded(node, len(results) - len(node.children))


def _enqueue(task: Task, queue: Queue, about: Node, nodes: Sequence[Node]) -> Steps[Queue]:
    if nodes:
        yield from appraise(task, nodes)
        queue = queue.push(nodes)
        yield FrontierChanged(queue)
        yield Evaluated(about, nodes)
    return queue


@dataclass(slots=True)
class Popped(Event):
    rest: Queue
    phase = Phase.SELECT

    def describe(self, when: int) -> str:
        node = self.node
        f, terms = self.rest.score(node), self.rest.formula(f"g {node.depth}", f"value {node.value:.1f}")
        took = f"Took {name_of(node)} from the frontier: {terms}{f' = {f:.1f}' if self.rest.depth_weight else ''}"
        runner_up = next(self.rest.candidates(when), None)
        if runner_up is None or runner_up.score is None:
            return f"{took}."
        lead = runner_up.score - f
        return f"{took}, the lowest by {lead:.2f}." if lead else f"{took}, first among equals."
