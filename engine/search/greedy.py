"""Closed-loop greedy search: show the policy the current state, and make the move that it likes best."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..formats.notation import show_move
from ..wording import count
from .events import END_OF_STEP, Event, Expanded, FrontierChanged, Phase, Started
from .frontier import Candidate
from .requests import AskPolicy, AskWorld
from .task import Outcome, Reason, Steps, Task
from .tree import Fate, Node


def greedy(task: Task) -> Steps[Outcome]:
    root = task.tree.root(task.start)
    yield Started(root, task.executed)
    return (yield from follow_policy(task, root, task.options.memory))


def follow_policy(task: Task, node: Node, memory: bool) -> Steps[Outcome]:
    """With `memory`, a move that leads back to a visited state is passed over for the next best."""
    visited = {node.state}
    while not task.is_goal(node.state):
        if node.depth >= task.max_depth:
            return Outcome(Reason.DEPTH, node)
        if task.budget_spent:
            return Outcome(Reason.BUDGET, node)
        (priors,) = yield AskPolicy([node.state])
        task.tree.expand(node, priors)
        yield FrontierChanged(RankedMoves(node))
        yield Expanded(node)
        for rank, move in enumerate(priors.moves()):
            (state,) = yield AskWorld([(node.state, move)])
            child = task.tree.grow(node, rank, move, state)
            if not (memory and state in visited):
                break
            task.tree.close(child, Fate.REPEAT)
        else:
            return Outcome(Reason.EXHAUSTED, node)
        node = child
        visited.add(node.state)
        yield Took(node)
        yield END_OF_STEP
    return Outcome.found(node)


@dataclass(slots=True)
class Took(Event):
    phase = Phase.SELECT
    chose_move = True

    def describe(self, when: int) -> str:
        node = self.node
        took = f"Took {show_move(node.move)} (P {node.prior:.2f})"
        if node.rank:
            return f"{took}, passing over {count(node.rank, 'likelier move')} back to where it has been."
        return f"{took}, the policy's favourite."


@dataclass(frozen=True, slots=True)
class RankedMoves:
    node: Node
    score_name = "P"
    caption = "this state's moves"

    def candidates(self, when: int) -> Iterator[Candidate]:
        priors = self.node.priors
        assert priors is not None
        for rank, move in enumerate(priors.moves()):
            child = self.node.child_by_rank(rank, when)
            status = (child.fate_at(when) or "taken") if child else ""
            yield Candidate(self.node, move, child, priors.probabilities[rank], status)
