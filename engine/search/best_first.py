"""Best-first search and A*: always expand the node with the least moves so far plus estimated moves to go."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..world.state import LegalMoves
from .events import END_OF_STEP, Evaluated, Event, Expanded, FrontierChanged, Phase, Started, name_of
from .queue import Queue
from .requests import AskPolicy, AskWorld
from .task import Outcome, Reason, Steps, Task, appraise
from .tree import Fate, Node


def astar(task: Task) -> Steps[Outcome]:
    """The same loop without a policy. The plan is a shortest one if the value never overestimates."""
    return best_first(task, use_policy=False)


def best_first(task: Task, use_policy: bool = True) -> Steps[Outcome]:
    """The policy only orders siblings, which settles ties."""
    tree = task.tree
    last = root = tree.root(task.start)
    yield Started(root, task.executed)
    queue = yield from _enqueue(task, Queue(), root, [root])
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

        priors = (yield AskPolicy([node.state]))[0] if use_policy else None
        moves = list(LegalMoves(node.state) if priors is None else priors.moves())
        states = yield AskWorld([(node.state, move) for move in moves])
        tree.expand(node, priors)
        for rank, (move, state) in enumerate(zip(moves, states, strict=True)):
            rival = shortest.get(state)
            if rival is None or node.depth + 1 < rival.depth:
                shortest[state] = tree.grow(node, rank, move, state)
                if rival:
                    tree.close(rival, Fate.SUPERSEDED)
        yield Expanded(node, len(moves) - len(node.children))

        queue = yield from _enqueue(task, queue, node, node.children)
        yield END_OF_STEP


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
        f = node.depth + node.value
        took = f"Took {name_of(node)} from the frontier: g {node.depth} + value {node.value:.1f} = {f:.1f}"
        runner_up = next(self.rest.candidates(when), None)
        if runner_up is None or runner_up.score is None:
            return f"{took}."
        lead = runner_up.score - f
        return f"{took}, the lowest by {lead:.2f}." if lead else f"{took}, first among equals."
