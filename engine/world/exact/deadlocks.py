"""Which misplaced blocks wait for which. A cycle of waiting is a deadlock."""

from collections.abc import Sequence
from typing import NamedTuple

from ..goal import Goal
from ..state import Block, State
from .digraph import Digraph, bit_set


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


class Wait(NamedTuple):
    """`block` belongs above `base`, and `obstacle` is above `base` now."""

    block: Block
    base: Block
    obstacle: Block


def deadlocks_broken_by(state: State, goal: Goal, detours: Sequence[Block], most: int) -> list[list[Wait]]:
    """For each of the first detours, a shortest deadlock that no other detour breaks."""
    misplaced, graph = waiting_graph(state, goal)
    index = {block: vertex for vertex, block in enumerate(misplaced)}
    others = bit_set(graph.after) ^ bit_set(index[block] for block in detours)
    under_now, under_in_goal = (
        {block: tower for tower in towers for block in tower} for towers in (state, goal.towers)
    )

    def wait(block: Block, obstacle: Block) -> Wait:
        now, wanted = under_now[obstacle], under_in_goal[block]
        covered = set(now[: now.index(obstacle)])
        return Wait(block, next(base for base in reversed(wanted[: wanted.index(block)]) if base in covered), obstacle)

    deadlocks = []
    for detour in detours[:most]:
        if cycle := graph.lightest_cycle(index[detour], others, dict.fromkeys(graph.after, 1), len(graph) + 1):
            blocks = [misplaced[vertex] for vertex in reversed(cycle)]
            deadlocks.append([wait(*pair) for pair in zip(blocks, [*blocks[1:], detour], strict=True)])
    return deadlocks
