"""Closed-loop greedy search: show the policy the current state, and make the move that it likes best."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

from ..guides.priors import ForcedMove, Priors
from ..puzzle.protocol import State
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
    """Make the favourite move again and again. With `memory`, a move back to a visited state is passed over."""
    visited: set[State] = set()
    while not task.is_goal(node.state):
        if node.depth >= task.max_depth:
            return Outcome(Reason.DEPTH, node)
        if task.budget_spent:
            return Outcome(Reason.BUDGET, node)
        if memory:
            visited.add(node.state)

        (priors,) = yield AskPolicy([node.state])
        task.tree.expand(node, priors)
        yield FrontierChanged(RankedMoves(node))
        yield Expanded(node)

        child = yield from _first_unvisited(task, node, priors, visited)
        if child is None:
            return Outcome(Reason.EXHAUSTED, node)
        yield Took(child)
        yield END_OF_STEP
        node = child
    return Outcome.found(node)


def _first_unvisited(task: Task, node: Node, priors: Priors, visited: Container[State]) -> Steps[Node | None]:
    """Try the moves from the likeliest down, until one leads to a state that is not in `visited`."""
    for rank, move in enumerate(priors.moves()):
        (state,) = yield AskWorld([(node.state, move)])
        child = task.tree.grow(node, rank, move, state)
        if state not in visited:
            return child
        task.tree.close(child, Fate.REPEAT)
    return None


@dataclass(slots=True)
class Took(Event):
    """The move to this node was made."""

    phase = Phase.SELECT
    chose_move = True

    def describe(self, when: int) -> str:
        node = self.node
        assert node.parent is not None
        priors = node.parent.priors
        assert priors is not None
        if isinstance(priors, ForcedMove):
            return f"Took {node.move_name}, which is forced here."
        took = f"Took {node.move_name} (P {node.prior:.2f})"
        if node.rank:
            return f"{took}, passing over {count(node.rank, 'move')} back to where it has been."
        if priors.tied_for_first() > 1:
            return f"{took}, the first of the policy's equal favourites."
        return f"{took}, the policy's favourite."


@dataclass(frozen=True, slots=True)
class RankedMoves:
    """Greedy search's frontier: the move that was taken, and then the state's others, likeliest first."""

    node: Node
    score_name = "P"
    caption = "this state's moves"

    def candidates(self, when: int) -> Iterator[Candidate]:
        priors = self.node.priors
        assert priors is not None
        tried = self.node.children[: self.node.child_count(when)]
        for child in sorted(tried, key=lambda child: child.fate is not None):
            yield Candidate(self.node, child.move, child, child.prior, child.fate or "taken")
        for rank in range(len(tried), len(priors)):
            yield Candidate(self.node, priors.move(rank), None, priors.probabilities[rank])
