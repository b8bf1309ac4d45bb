"""Which misplaced blocks wait for which. A cycle of waiting is a deadlock."""

from ..goal import Goal
from ..state import Block, State
from .digraph import Digraph


def waiting_graph(state: State, goal: Goal) -> tuple[list[Block], Digraph]:
    """The misplaced blocks, and a graph over their indices.

    `a` waits for `b` when `b` is now above some block that is below `a` in the goal.
    """
    index: dict[Block, int] = {}
    above_now: dict[Block, int] = {}
    for tower, placed in zip(state, goal.placed_heights(state), strict=True):
        covering = 0
        for height in reversed(range(len(tower))):
            above_now[tower[height]] = covering
            if height >= placed:
                covering |= 1 << len(index)
                index[tower[height]] = len(index)

    waits_for = dict.fromkeys(range(len(index)), 0)
    above_in_goal: dict[Block, int] = {}
    for tower in goal.towers:
        in_the_way = covering = 0
        for block in tower:
            if block in index:
                waits_for[index[block]] = in_the_way
            in_the_way |= above_now[block]
        for block in reversed(tower):
            above_in_goal[block] = covering
            if block in index:
                covering |= 1 << index[block]

    awaited_by = {}
    for tower in state:
        waiting = 0
        for block in tower:
            if block in index:
                awaited_by[index[block]] = waiting
            waiting |= above_in_goal.get(block, 0)
    return list(index), Digraph(waits_for, awaited_by)
