"""The best-first searches: always expand the waiting node with the least score f. They differ only in f.

g is the number of moves so far, and h is the value: the estimated moves to go.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ..puzzle.protocol import State
from .events import END_OF_STEP, Evaluated, Event, Expanded, FrontierChanged, Phase, Started, name_of
from .queue import Queue
from .requests import AskPolicy
from .task import Outcome, Reason, Steps, Task, appraise, successors
from .tree import Fate, Node


def astar(task: Task) -> Steps[Outcome]:
    """A* (Hart, Nilsson and Raphael 1968): f = g + h. If h never overestimates, the plan is a shortest one."""
    return search_by(task, Queue(), use_policy=False)


def best_first(task: Task) -> Steps[Outcome]:
    """Weighted best-first search (Pohl 1970): f = g + w·h.

    If h never overestimates and every move is tried, the plan is at most w times as long as a shortest one.
    """
    assert task.options.weight is not None
    return search_by(task, Queue(value_weight=task.options.weight))


def greedy_best_first(task: Task) -> Steps[Outcome]:
    """Greedy best-first search (Doran and Michie 1966): f = h, however long the path."""
    return search_by(task, Queue(depth_weight=0))


def search_by(task: Task, queue: Queue, use_policy: bool = True) -> Steps[Outcome]:
    """Search in the order of the given empty queue."""
    root = task.tree.root(task.start)
    yield Started(root, task.executed)
    queue = yield from _enqueue(task, queue, root, [root])

    shortest = {root.state: root}
    last_expanded = root
    reason_if_empty = Reason.EXHAUSTED
    while True:
        node, queue = queue.pop()
        if node is None:
            return Outcome(reason_if_empty, last_expanded)
        if task.is_goal(node.state):
            yield FrontierChanged(queue)
            return Outcome.found(node)
        if task.budget_spent:
            return Outcome(Reason.BUDGET, last_expanded)
        yield FrontierChanged(queue)
        yield Popped(node, queue)

        yield from expand(task, node, shortest, use_policy)
        last_expanded = node
        if node.depth + 1 >= task.max_depth:
            for child in filter(task.is_too_deep, node.children):
                task.tree.close(child, Fate.TOO_DEEP)
                reason_if_empty = Reason.DEPTH
        queue = yield from _enqueue(task, queue, node, node.children)
        yield END_OF_STEP


def expand(task: Task, node: Node, shortest: dict[State, Node], use_policy: bool = True) -> Steps[None]:
    """Add the children that are the shortest way to their states so far, and note them in `shortest`.

    The policy orders siblings, which settles ties and says which are among the top b.
    """
    if use_policy or node.state in task.forced:
        (priors,) = yield AskPolicy([node.state])
        results = yield from successors(task, node, priors.moves(), task.tried(len(priors)))
    else:
        priors = None
        moves = task.puzzle.moves(node.state)
        results = yield from successors(task, node, moves, len(moves))
    task.tree.expand(node, priors)

    for rank, (move, state) in enumerate(results):
        rival = shortest.get(state)
        if rival is None or node.depth + 1 < rival.depth:
            shortest[state] = task.tree.grow(node, rank, move, state)
            if rival:
                task.tree.close(rival, Fate.SUPERSEDED)
    yield Expanded(node, dropped=len(results) - len(node.children))


def _enqueue(task: Task, queue: Queue, expanded: Node, nodes: Sequence[Node]) -> Steps[Queue]:
    """Value the nodes, and give the queue with the open ones added."""
    if nodes:
        yield from appraise(task, nodes)
        queue = queue.push(nodes)
        yield FrontierChanged(queue)
        yield Evaluated(expanded, nodes)
    return queue


@dataclass(slots=True)
class Popped(Event):
    """The node was taken from the front of the queue."""

    rest: Queue
    phase = Phase.SELECT

    def describe(self, when: int) -> str:
        node, queue = self.node, self.rest
        score = queue.score(node)
        working = queue.formula(f"g {node.depth}", f"value {node.value:.1f}")
        if queue.depth_weight:
            working += f" = {score:.1f}"
        took = f"Took {name_of(node)} from the frontier: {working}"

        runner_up = next(queue.candidates(when), None)
        if runner_up is None or runner_up.score is None:
            return f"{took}."
        if runner_up.score == score:
            return f"{took}, first among equals."
        margin = runner_up.score - score
        if margin < 0.005:
            return f"{took}, the lowest by less than 0.01."
        return f"{took}, the lowest by {margin:.2f}."
