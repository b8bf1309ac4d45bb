"""UCT (Kocsis and Szepesvári 2006): choose by UCB1, and judge a leaf by playing on from it with the policy."""

import math
import random
from dataclasses import dataclass

from ..wording import count
from ..world.state import LegalMoves, Move, State
from .events import Event, FrontierChanged, Phase, Started
from .puct import Puct, UntriedEdges
from .requests import AskPolicy, AskValue, AskWorld
from .simulation import Descended, back_up, expand, reason_to_stop, select, simulation_limit
from .task import Outcome, Steps, Task
from .tree import Node

Rollout = list[tuple[Move, State]]


@dataclass(frozen=True, slots=True)
class Ucb1(Puct):
    """U = c·√(ln ΣN / N). The prior only says which of the untried moves comes first."""

    name = "UCB1"

    def terms(self, prior: float, visits: int, total: float, node: Node, node_visits: int) -> tuple[float, float]:
        if visits == 0:
            return 0.0, math.inf
        return total / visits, self.c * math.sqrt(math.log(node_visits - 1) / visits)

    def headings(self, node: Node, when: int) -> tuple[str, str, str] | None:
        return ("Q", "U", "Q+U") if node.priors and node.expanded_at <= when else None


def uct(task: Task) -> Steps[Outcome]:
    rule, rng = Ucb1.of(task.options), random.Random(f"uct|{task.seed}")
    leaf = root = task.tree.root(task.start)
    yield FrontierChanged(UntriedEdges(root, rule))
    yield Started(root, task.executed, rule)
    if task.is_goal(root.state):
        return Outcome.found(root)
    simulations = simulation_limit(task)
    while not (reason := reason_to_stop(task, root, simulations)):
        leaf = yield from select(task, root, rule)
        yield Descended(leaf, rule)
        if task.is_goal(leaf.state):
            return Outcome.found(leaf)

        distance = math.inf
        if leaf.fate is None:
            rollout = yield from _roll_out(task, leaf, rng)
            end = rollout[-1][1] if rollout else leaf.state
            if task.is_goal(end):
                return Outcome.found(_graft(task, leaf, rollout))
            (value,) = yield AskValue([end])
            distance = len(rollout) + value
            yield from expand(task, leaf)
            yield RolledOut(leaf, len(rollout), value)

        yield from back_up(task, leaf, distance, rule.gamma)
    return Outcome(reason, leaf)


def _roll_out(task: Task, leaf: Node, rng: random.Random) -> Steps[Rollout]:
    """Moves drawn from the policy, until the goal, a state seen on the way, or the length limit."""
    assert task.options.rollout is not None
    rollout: Rollout = []
    state, seen = leaf.state, {node.state for node in leaf.upwards()}
    while len(rollout) < min(task.options.rollout, task.max_depth - leaf.depth) and not task.is_goal(state):
        (priors,) = yield AskPolicy([state])
        if not priors:
            break
        move = priors.move(rng.choices(range(len(priors)), priors.probabilities)[0])
        (state,) = yield AskWorld([(state, move)])
        if state in seen:
            break
        seen.add(state)
        rollout.append((move, state))
    return rollout


def _graft(task: Task, node: Node, rollout: Rollout) -> Node:
    """A rollout that reaches the goal is the plan, so it joins the tree."""
    task.tree.expand(node, None)
    for move, state in rollout:
        node = task.tree.grow(node, LegalMoves(node.state).position(move), move, state)
    return node


@dataclass(slots=True)
class RolledOut(Event):
    moves: int
    value: float
    phase = Phase.EVALUATE

    def describe(self, when: int) -> str:
        return f"A rollout of {count(self.moves, 'move')} ended where the value says {self.value:.1f} remain."
