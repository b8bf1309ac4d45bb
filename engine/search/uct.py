"""UCT (Kocsis and Szepesvári 2006): choose by UCB1, and judge a leaf by playing on from it with the policy."""

import math
import random
from dataclasses import dataclass

from ..puzzle.protocol import Move, State
from ..wording import count
from .events import Event, FrontierChanged, Phase, Started
from .leaves import Leaves
from .puct import Puct
from .requests import AskPolicy, AskValue, AskWorld
from .rule import Edge, Working
from .simulation import Descended, back_up, expand, reason_to_stop, select, simulation_limit
from .task import Outcome, Steps, Task
from .tree import Node

type Rollout = list[tuple[Move, State]]
"""Moves, each with the state that it led to."""


def uct(task: Task) -> Steps[Outcome]:
    rule = Ucb1.of(task.options)
    rng = random.Random(f"uct|{task.seed}")
    root = task.tree.root(task.start)
    yield FrontierChanged(Leaves(root, rule))
    yield Started(root, task.executed, rule)
    if task.is_goal(root.state):
        return Outcome.found(root)

    leaf = root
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


@dataclass(frozen=True, slots=True)
class Ucb1(Puct):
    """PUCT with another U. The prior only says which of the untried moves comes first."""

    name = "UCB1"

    def terms(self, prior: float, visits: int, total: float, node: Node, node_visits: int) -> tuple[float, float]:
        """Give Q and U for a move out of `node` (Auer, Cesa-Bianchi and Fischer 2002):

        Q = total / N        U = c · √(ln ΣN / N), which is infinite for an untried move
        """
        if visits == 0:
            return 0.0, math.inf
        all_moves_visits = node_visits - 1
        return total / visits, self.c * math.sqrt(math.log(all_moves_visits) / visits)

    def headings(self, node: Node, when: int) -> tuple[str, str, str] | None:
        return ("Q", "U", "Q+U") if node.priors and node.expanded_at <= when else None

    def formula(self, node: Node, when: int) -> Working:
        return Working("Q", "c·√(ln ΣN/N)")

    def working(self, node: Node, edge: Edge, when: int) -> Working:
        if edge.visits == 0:
            return Working("0", "∞ (untried)")
        all_moves_visits = node.statistics_at(when)[0] - 1
        return Working(f"{edge.q:.{self.decimals}f}", f"{self.c:g}·√(ln {all_moves_visits}/{edge.visits})")


def _roll_out(task: Task, leaf: Node, rng: random.Random) -> Steps[Rollout]:
    """Draw moves from the policy, until the goal, a state seen on the way, or the length limit."""
    assert task.options.rollout is not None
    longest = min(task.options.rollout, task.max_depth - leaf.depth)
    seen = {node.state for node in leaf.upwards()}
    state = leaf.state
    rollout: Rollout = []
    while len(rollout) < longest and not task.is_goal(state):
        (priors,) = yield AskPolicy([state])
        if not priors:
            break
        (rank,) = rng.choices(range(len(priors)), priors.probabilities)
        move = priors.move(rank)
        (state,) = yield AskWorld([(state, move)])
        if state in seen:
            break
        seen.add(state)
        rollout.append((move, state))
    return rollout


def _graft(task: Task, node: Node, rollout: Rollout) -> Node:
    """Add a rollout that reached the goal to the tree, since it is the plan. Gives its last node."""
    task.tree.expand(node, None)
    for move, state in rollout:
        rank = task.puzzle.moves(node.state).index(move)
        node = task.tree.grow(node, rank, move, state)
    return node


@dataclass(slots=True)
class RolledOut(Event):
    """A rollout from this node ended short of the goal, and the value judged where it stopped."""

    moves: int
    value: float
    phase = Phase.EVALUATE

    def describe(self, when: int) -> str:
        rollout = f"A rollout of {count(self.moves, 'move')}"
        if self.value == math.inf:
            return f"{rollout} ended in a state that the value cannot score."
        return f"{rollout} ended where the value says {self.value:.1f} remain."
