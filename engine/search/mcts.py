"""Monte Carlo tree search with PUCT. In a learned world, it is RAP (Hao et al. 2023)."""

from dataclasses import dataclass

from ..formats.notation import show_move
from ..wording import count
from .events import END_OF_STEP, Evaluated, Event, Expanded, FrontierChanged, Phase, Started
from .puct import Puct, UntriedEdges
from .requests import AskPolicy, AskWorld
from .task import Outcome, Reason, Steps, Task, appraise
from .tree import Fate, Node

SIMULATIONS_PER_EXPANSION = 50
"""A simulation that meets a dead end expands nothing, so the budget alone would not end the search."""


def mcts(task: Task) -> Steps[Outcome]:
    assert task.options.c is not None
    assert task.options.gamma is not None
    tree, puct = task.tree, Puct(task.options.c, task.options.gamma)
    leaf = root = tree.root(task.start)
    yield FrontierChanged(UntriedEdges(root, puct))
    yield Started(root, task.executed, puct)
    if task.is_goal(root.state):
        return Outcome.found(root)
    simulations = task.options.simulations or SIMULATIONS_PER_EXPANSION * (task.last_expansion - tree.expansions)
    while not task.budget_spent:
        if root.visits >= simulations:
            return Outcome(Reason.SIMULATIONS, leaf)
        if root.fate:
            return Outcome(Reason.EXHAUSTED, root)

        leaf = yield from _select(task, root, puct)
        yield Descended(leaf, puct)
        if task.is_goal(leaf.state):
            return Outcome.found(leaf)

        if leaf.fate is None:
            (priors,) = yield AskPolicy([leaf.state])
            tree.expand(leaf, priors)
            if not priors:
                tree.close(leaf, Fate.DEAD_END)
            yield Expanded(leaf)
            yield from appraise(task, [leaf])
            yield Evaluated(leaf, (leaf,))

        reward = discounted = 0.0 if leaf.fate else puct.worth(leaf)
        for node in leaf.upwards():
            tree.visit(node, discounted)
            discounted *= puct.gamma
        yield BackedUp(leaf, reward)
        yield END_OF_STEP
    return Outcome(Reason.BUDGET, leaf)


def _select(task: Task, node: Node, puct: Puct) -> Steps[Node]:
    """Follow the highest Q + U down to a new node or a dead end."""
    while (priors := node.priors) and node.fate is None:
        rank = puct.choose(node)
        if rank < len(node.children):
            node = node.children[rank]
            continue
        move = priors.move(rank)
        (state,) = yield AskWorld([(node.state, move)])
        child = task.tree.grow(node, rank, move, state)
        if any(state == ancestor.state for ancestor in node.upwards()):
            task.tree.close(child, Fate.REPEAT)
        elif child.depth >= task.max_depth and not task.is_goal(state):
            task.tree.close(child, Fate.TOO_DEEP)
        return child
    return node


@dataclass(slots=True)
class Descended(Event):
    puct: Puct
    phase = Phase.SELECT
    chose_move = True

    def describe(self, when: int) -> str:
        leaf, parent = self.node, self.node.parent
        if parent is None or parent.priors is None:
            return "The first simulation stops at the start, which has not been expanded."
        edges = self.puct.edges(parent, when)
        chosen, runner_up = next(edges), next(edges, None)
        took = f"Took {show_move(leaf.move)} at depth {leaf.depth}: Q {chosen.q:.2f} + U {chosen.u:.2f}"
        if runner_up:
            rival, lead = show_move(parent.priors.move(runner_up.rank)), chosen.score - runner_up.score
            took += f" leads {rival} by {lead:.2f}" if lead >= 0.005 else f" {'edges out' if lead else 'ties'} {rival}"
        fate = leaf.fate_at(when)
        return f"{took}, and ends there ({fate})." if fate else f"{took}."


@dataclass(slots=True)
class BackedUp(Event):
    reward: float
    phase = Phase.BACK_UP

    def describe(self, when: int) -> str:
        leaf = self.node
        worth = "0 for the dead end" if leaf.fate_at(when) else f"γ^{leaf.value:.1f} = {self.reward:.2f}"
        if leaf.depth == 0:
            return f"The start is worth {worth}, which is the Q of its moves until they are tried."
        return f"Backed up {worth} along {count(leaf.depth, 'move')}, discounted by γ at each one above the last."
