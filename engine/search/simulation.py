"""The parts of a simulation that the Monte Carlo searches share: going down, growing a leaf and backing up."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from ..formats.notation import show_move
from ..wording import count
from ..world.state import Move, State
from .events import END_OF_STEP, Event, Expanded, Phase
from .puct import Puct, worth
from .requests import AskPolicy, AskWorld
from .task import Reason, Steps, Task
from .tree import Fate, Node

SIMULATIONS_PER_EXPANSION = 50
"""A simulation that meets a dead end expands nothing, so the budget alone would not end the search."""


def simulation_limit(task: Task) -> float:
    return task.options.simulations or SIMULATIONS_PER_EXPANSION * (task.last_expansion - task.tree.expansions)


def reason_to_stop(task: Task, root: Node, simulations: float) -> Reason | None:
    if task.budget_spent:
        return Reason.BUDGET
    return Reason.SIMULATIONS if root.visits >= simulations else Reason.EXHAUSTED if root.fate else None


def select(task: Task, node: Node, rule: Puct) -> Steps[Node]:
    """Follow the highest Q + U down to a new node or a dead end."""
    while (priors := node.priors) is not None and node.fate is None:
        rank = rule.choose(node)
        if rank < len(node.children):
            node = node.children[rank]
            continue
        move = priors.move(rank)
        (state,) = yield AskWorld([(node.state, move)])
        return grow(task, node, rank, move, state)
    return node


def grow(task: Task, node: Node, rank: int, move: Move, state: State) -> Node:
    """Add a child, closed if it repeats a state on its own path or is too deep."""
    child = task.tree.grow(node, rank, move, state)
    above: Node | None = node
    while above and above.state != state:
        above = above.parent
    if above:
        task.tree.close(child, Fate.REPEAT)
    elif child.depth >= task.max_depth and not task.is_goal(state):
        task.tree.close(child, Fate.TOO_DEEP)
    return child


def expand(task: Task, leaf: Node) -> Steps[None]:
    (priors,) = yield AskPolicy([leaf.state])
    task.tree.expand(leaf, priors)
    if not priors:
        task.tree.close(leaf, Fate.DEAD_END)
    yield Expanded(leaf)


def back_up(task: Task, leaf: Node, distance: float, gamma: float) -> Steps[None]:
    """End a simulation whose leaf was judged to be this far from the goal."""
    task.tree.back_up(leaf, reward := worth(distance, gamma), gamma)
    yield BackedUp(leaf, distance, reward)
    yield END_OF_STEP


@dataclass(slots=True)
class Descended(Event):
    rule: Puct
    phase = Phase.SELECT
    chose_move = True

    def describe(self, when: int) -> str:
        leaf, parent = self.node, self.node.parent
        if parent is None or parent.priors is None:
            return "The first simulation stops at the start, which has not been expanded."
        edges, digits = self.rule.edges(parent, when), self.rule.decimals
        chosen, runner_up = next(edges), next(edges, None)
        took = f"Took {show_move(leaf.move)} at depth {leaf.depth}: "
        if chosen.u == math.inf:
            took += "every move is tried once before any is tried twice"
        else:
            took += f"Q {chosen.q:.{digits}f} + U {chosen.u:.{digits}f}"
        if runner_up and chosen.u < math.inf:
            rival, lead = show_move(parent.priors.move(runner_up.rank)), chosen.score - runner_up.score
            took += (
                f" leads {rival} by {lead:.{digits}f}"
                if round(lead, digits)
                else f" {'edges out' if lead else 'ties'} {rival}"
            )
        fate = leaf.fate_at(when)
        return f"{took}, and ends there ({fate})." if fate else f"{took}."


@dataclass(slots=True)
class BackedUp(Event):
    distance: float
    """How far the leaf was judged to be from the goal."""
    reward: float
    phase = Phase.BACK_UP

    def touched(self, when: int) -> Iterable[Node]:
        return self.node.upwards()

    def describe(self, when: int) -> str:
        leaf = self.node
        worth = "0 for the dead end" if self.distance == math.inf else f"γ^{self.distance:.1f} = {self.reward:.2f}"
        if leaf.depth == 0:
            return f"The start is worth {worth}."
        return f"Backed up {worth} along {count(leaf.depth, 'move')}, discounted by γ at each one above the last."
