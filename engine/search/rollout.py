"""Playing a fixed list of moves in the chosen world, without looking at what happens on the way."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..formats.notation import Notation, show_move
from ..wording import count
from ..world.state import LegalMoves, Plan, blocks_of, why_illegal
from .events import END_OF_STEP, Event, FrontierChanged, Phase, Started
from .frontier import Candidate
from .requests import AskSolver, AskWorld
from .task import Outcome, Reason, Steps, Task
from .tree import Node


def rollout(task: Task) -> Steps[Outcome]:
    """Play the given moves, or else a shortest plan. In a world model, this shows how its errors compound."""
    if task.options.moves is None:
        return replace((yield from exact(task)), lower_bound=None)
    root = task.tree.root(task.start)
    yield Started(root, task.executed)
    plan = Notation.for_blocks(blocks_of(task.start)).read_plan(task.options.moves)
    return (yield from play(task, root, plan, "You gave"))


def exact(task: Task) -> Steps[Outcome]:
    """Play the exact solver's plan."""
    root = task.tree.root(task.start)
    yield Started(root, task.executed)
    ((plan, lower_bound),) = yield AskSolver([root.state])
    outcome = yield from play(task, root, plan, "The exact solver found")
    return replace(outcome, lower_bound=lower_bound)


def play(task: Task, node: Node, plan: Plan, source: str) -> Steps[Outcome]:
    yield FrontierChanged(MovesToCome(node, plan))
    yield Proposed(node, plan, source)
    yield END_OF_STEP
    for number, move in enumerate(plan, 1):
        if reason := why_illegal(node.state, move):
            return Outcome(Reason.ILLEGAL, node, detail=f"move {number}, {show_move(move)}: {reason}", attempted=plan)
        if task.budget_spent:
            return Outcome(Reason.BUDGET, node)
        (state,) = yield AskWorld([(node.state, move)])
        task.tree.expand(node, None)
        node = task.tree.grow(node, LegalMoves(node.state).position(move), move, state)
        yield FrontierChanged(MovesToCome(node, plan))
        yield Played(node, len(plan))
        yield END_OF_STEP
    return Outcome.found(node) if task.is_goal(node.state) else Outcome(Reason.SHORT, node, attempted=plan)


@dataclass(slots=True)
class Proposed(Event):
    plan: Plan
    source: str
    phase = Phase.EXPAND

    def describe(self, when: int) -> str:
        moves = " ".join(map(show_move, self.plan[:12])) + " …" * (len(self.plan) > 12)
        return f"{self.source} a plan of {count(len(self.plan), 'move')}{': ' + moves if moves else ''}."


@dataclass(slots=True)
class Played(Event):
    length: int
    phase = Phase.ACT
    chose_move = True

    def describe(self, when: int) -> str:
        return f"Played move {self.node.depth} of {self.length}, {show_move(self.node.move)}."


@dataclass(frozen=True, slots=True)
class MovesToCome:
    node: Node
    plan: Plan
    score_name = ""

    @property
    def caption(self) -> str:
        return f"{count(len(self.plan) - self.node.depth, 'move')} to come"

    def candidates(self, when: int) -> Iterator[Candidate]:
        for index in range(self.node.depth, len(self.plan)):
            is_next = index == self.node.depth
            yield Candidate(self.node if is_next else None, self.plan[index], None, None, "next" * is_next)
