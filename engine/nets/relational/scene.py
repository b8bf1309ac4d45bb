"""States as the relational networks see them: which block is where relative to which, now and in the goal."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...world.state import State

FEATURES, LINKS, SWEEPS = 7, 8, 4
Indices = NDArray[np.int64]


class Scenes(NamedTuple):
    """Many scenes as one list of blocks, each scene's in the order of its state. Index `blocks` stands for none."""

    features: NDArray[np.float32]
    """blocks × FEATURES: on the table and clear, now and in the goal; same support; two marks."""
    links: Indices  # blocks × LINKS: the next block below and above, now and in the goal, then the four joint ones
    order: Indices  # SWEEPS × blocks: up and down the towers, now and in the goal
    tower: Indices  # SWEEPS × blocks: the count of towers passed, along each order
    scene: Indices  # blocks


BELOW_NOW, ABOVE_NOW, BELOW_IN_GOAL, ABOVE_IN_GOAL = range(4)


def make_scenes(pairs: Sequence[tuple[State, State]], marks: Sequence[tuple[int, int]] = ()) -> Scenes:
    """Each pair is a state and a goal state over the same blocks. A mark is a block's index and a flag, 0 or 1."""
    goal_order: list[int] = []
    sizes = []
    for state, goal in pairs:
        index = {block: number for number, block in enumerate(chain.from_iterable(state), len(goal_order))}
        goal_order += map(index.__getitem__, chain.from_iterable(goal))
        sizes.append(len(index))
    count = len(goal_order)
    orders = [np.arange(count), np.array(goal_order)]
    towers = [_tower_numbers([pair[side] for pair in pairs]) for side in (0, 1)]

    links = np.full((count, LINKS), count)
    for side, (order, tower) in enumerate(zip(orders, towers, strict=True)):
        stacked = np.flatnonzero(tower[1:] == tower[:-1])
        lower, upper = order[stacked], order[stacked + 1]
        links[upper, 2 * side], links[lower, 2 * side + 1] = lower, upper
    goal_place = np.argsort(orders[1])
    links[:, 4:] = _joint_links(towers[0] * count + towers[1][goal_place], goal_place)

    features = np.zeros((count, FEATURES), np.float32)
    features[:, :4] = links[:, :4] == count
    features[:, 4] = links[:, BELOW_NOW] == links[:, BELOW_IN_GOAL]
    for block, flag in marks:
        features[block, 5 + flag] = 1
    sweep_orders = np.stack([*orders, *(order[::-1] for order in orders)])
    sweep_towers = np.stack([*towers, *(tower[-1] - tower[::-1] for tower in towers)])
    scene = np.repeat(np.arange(len(pairs)), sizes)
    return Scenes(features, links, sweep_orders, sweep_towers, scene)


def _tower_numbers(states: Sequence[State]) -> Indices:
    heights = [len(tower) for state in states for tower in state]
    return np.repeat(np.arange(len(heights)), heights)


def _joint_links(cell: Indices, goal_place: Indices) -> Indices:
    """Two blocks that share a tower in both states are related in one of four ways: below or above now, and below
    or above in the goal. For each block and way, this gives the nearest such block, in linear time."""
    count = len(cell)
    order = np.argsort(cell, kind="stable")
    shared = cell[order[1:]] == cell[order[:-1]]
    order = order[np.append(shared, False) | np.insert(shared, 0, False)]
    blocks, cells = order.tolist(), cell[order].tolist()
    columns = []
    for sign in (1, -1):
        place = (sign * goal_place).tolist()
        earlier, later, current = [count] * count, [count] * count, -1
        stack: list[int] = []
        for block, its_cell in zip(blocks, cells, strict=True):
            if its_cell != current:
                stack, current = [], its_cell
            while stack and place[stack[-1]] > place[block]:
                later[stack.pop()] = block
            if stack:
                earlier[block] = stack[-1]
            stack.append(block)
        columns += [earlier, later]
    return np.array(columns).T
