"""Turning a set of detours into a plan."""

from collections import deque
from collections.abc import Container

from ..goal import Goal
from ..state import TABLE, Block, Move, State, supports


def plan_with_detours(state: State, goal: Goal, detours: Container[Block]) -> list[Move]:
    """Put a block in its final place whenever one can go; otherwise put one of `detours` on the table.

    The detours must break every deadlock. Takes time linear in the blocks.
    """
    below = supports(state)
    wanted_on = {support: block for block, support in goal.support.items() if support is not None}
    heights = goal.placed_heights(state)
    misplaced = {block for tower, placed in zip(state, heights, strict=True) for block in tower[placed:]}
    clear = {tower[-1] for tower in state}
    to_check = deque(tower[-1] for tower in state)
    blocked: deque[Block] = deque()
    plan: list[Move] = []

    def move(block: Block, target: Block | None) -> None:
        plan.append((block, target))
        source, below[block] = below[block], target
        if target is not None:
            clear.remove(target)
        if source is not None:
            clear.add(source)
            to_check.append(source)
        to_check.extend(wanted_on[freed] for freed in (source, block) if freed in wanted_on)

    while misplaced:
        if to_check:
            block = to_check.popleft()
            if block in misplaced and block in clear:
                target = goal.support.get(block, TABLE)
                if target is TABLE or (target in clear and target not in misplaced):
                    misplaced.remove(block)
                    move(block, target)
                elif block in detours:
                    blocked.append(block)
        elif (block := blocked.popleft()) in misplaced and below[block] is not TABLE:
            move(block, TABLE)
    return plan
