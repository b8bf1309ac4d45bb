"""Playing a fixed list of moves in the chosen world, without looking at what happens on the way."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..puzzle.distance import ENDLESS
from ..puzzle.protocol import Plan
from ..wording import count
from .events import END_OF_STEP, Event, FrontierChanged, Phase, Started
from .frontier import NEXT, Candidate
from .requests import AskSolver, AskWorld
from .task import Outcome, Reason, Steps, Task
from .tree import Node

_MOVES_SHOWN = 12


def rollout(task: Task) -> Steps[Outcome]:
    """Play the given moves, or else a shortest plan. In a world model, this shows how its errors compound."""
    if task.options.moves is None:
        outcome = yield from exact(task)
        return replace(outcome, lower_bound=None)
    root = task.tree.root(task.start)
    yield Started(root, task.executed)
    plan = task.puzzle.read_plan(task.options.moves)
    return (yield from play(task, root, plan, "You gave"))


def exact(task: Task) -> Steps[Outcome]:
    """Play the exact solver's plan."""
    root = task.tree.root(task.start)
    yield Started(root, task.executed)
    ((plan, lower_bound),) = yield AskSolver([root.state])
    if lower_bound == ENDLESS:
        return Outcome(Reason.UNSOLVABLE, root)
    outcome = yield from play(task, root, plan, "The exact solver found")
    return replace(outcome, lower_bound=lower_bound)


def play(task: Task, node: Node, plan: Plan, source: str) -> Steps[Outcome]:
    """Make the plan's moves one by one. `source` begins the sentence that says where the plan came from."""
    puzzle = task.puzzle
    yield FrontierChanged(MovesToCome(node, plan))
    yield Proposed(node, plan, source)
    yield END_OF_STEP

    for number, move in enumerate(plan, 1):
        if number > task.max_depth:
            return Outcome(Reason.DEPTH, node, detail=f"the plan has {count(len(plan), 'move')}")
        if reason := puzzle.why_illegal(node.state, move):
            detail = f"move {number}, {puzzle.show_move(move)}: {reason}"
            return Outcome(Reason.ILLEGAL, node, detail=detail, attempted=plan)
        if task.budget_spent:
            return Outcome(Reason.BUDGET, node)

        (state,) = yield AskWorld([(node.state, move)])
        task.tree.expand(node, None)
        rank = puzzle.moves(node.state).index(move)
        node = task.tree.grow(node, rank, move, state)
        yield FrontierChanged(MovesToCome(node, plan))
        yield Played(node, len(plan))
        yield END_OF_STEP

    if task.is_goal(node.state):
        return Outcome.found(node)
    return Outcome(Reason.SHORT, node, attempted=plan)


@dataclass(slots=True)
class Proposed(Event):
    """A whole plan is about to be played."""

    plan: Plan
    source: str
    phase = Phase.EXPAND

    def describe(self, when: int) -> str:
        opening = f"{self.source} a plan of {count(len(self.plan), 'move')}"
        if not self.plan:
            return f"{opening}."
        names = [self.node.puzzle.show_move(move) for move in self.plan[:_MOVES_SHOWN]]
        if len(self.plan) > _MOVES_SHOWN:
            names.append("…")
        return f"{opening}: {' '.join(names)}."


@dataclass(slots=True)
class Played(Event):
    """The plan's next move was made."""

    length: int
    phase = Phase.ACT
    chose_move = True

    def describe(self, when: int) -> str:
        return f"Played move {self.node.depth} of {self.length}, {self.node.move_name}."


@dataclass(frozen=True, slots=True)
class MovesToCome:
    """A fixed plan's frontier: the moves after this node."""

    node: Node
    plan: Plan
    score_name = ""

    @property
    def caption(self) -> str:
        return f"{count(len(self.plan) - self.node.depth, 'move')} to come"

    def candidates(self, when: int) -> Iterator[Candidate]:
        for index in range(self.node.depth, len(self.plan)):
            if index == self.node.depth:
                yield Candidate(self.node, self.plan[index], None, None, NEXT)
            else:
                yield Candidate(None, self.plan[index], None, None)
