"""Goals: conditions on what stands on what, which may leave blocks free."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from ..errors import UnsolvableError
from .state import TABLE, Block, State, make_state, supports


@dataclass(frozen=True)
class Goal:
    """A goal that can be met, as the towers that it asks for. A block in none of them is free to stand anywhere."""

    towers: State
    floating: frozenset[Block] = frozenset()
    """Bottom blocks that may stand anywhere. The other bottom blocks must be on the table."""
    clear: frozenset[Block] = frozenset()
    """Top blocks that must have nothing on them."""

    @classmethod
    def from_conditions(cls, on: Iterable[tuple[Block, Block | None]], clear: Iterable[Block] = ()) -> Self:
        """Build a goal from (block, support) pairs. Raises UnsolvableError if they contradict each other."""
        below, above = _neighbours(on)
        tops = frozenset(clear)
        if covered := tops & above.keys():
            block = min(covered)
            raise UnsolvableError(f"the goal wants {block} clear and puts {above[block]} on it")

        bottoms = {block for block in (*below, *above, *tops) if below.get(block) is None}
        towers = make_state([_tower_from(bottom, above) for bottom in bottoms])
        # A loop has no bottom block, so its blocks are in none of the towers.
        if looped := below.keys() - supports(towers).keys():
            loop = _tower_from(min(looped), above)
            raise UnsolvableError(f"the goal is a loop: {' on '.join([loop[0], *reversed(loop)])}")
        return cls(towers, floating=frozenset(bottoms - below.keys()), clear=tops)

    @cached_property
    def support(self) -> dict[Block, Block | None]:
        """What a block must stand on, for the blocks where the goal says."""
        return {block: below for block, below in supports(self.towers).items() if block not in self.floating}

    @cached_property
    def reserved(self) -> frozenset[Block]:
        """The blocks that a free block may not stand on."""
        return self.clear | {block for tower in self.towers for block in tower[:-1]}

    def placed_heights(self, state: State) -> list[int]:
        """Count, for each tower, the blocks from the bottom up that never need to move."""
        support, reserved = self.support, self.reserved
        heights = []
        for tower in state:
            height = 0
            below: Block | None = TABLE
            for block in tower:
                if block in support:
                    if support[block] != below:
                        break
                elif below in reserved:  # a free block, which stands in the way
                    break
                height += 1
                below = block
            heights.append(height)
        return heights

    def misplaced(self, state: State) -> int:
        """Count the blocks that must move at least once."""
        return sum(map(len, state)) - sum(self.placed_heights(state))

    def completion(self, state: State) -> State:
        """Give the goal state that is nearest to `state`. Free blocks stay if they can, or else go to the table."""
        wanted: dict[Block, Block | None] = {}
        for tower, height in zip(state, self.placed_heights(state), strict=True):
            staying, moving = tower[:height], tower[height:]
            wanted |= supports((staying,))
            wanted |= dict.fromkeys(moving, TABLE)
        wanted |= self.support
        return Goal.from_conditions(wanted.items()).towers

    def first_unmet(self, state: State) -> str | None:
        """Name a condition that does not hold. None if they all do."""
        below = supports(state)
        for block, support in self.support.items():
            if below[block] != support:
                return f"{block} is on {_place(below[block])}, not on {_place(support)}"
        for block, support in below.items():
            if support in self.clear:
                return f"{support} is under {block}, not clear"
        return None


def _neighbours(on: Iterable[tuple[Block, Block | None]]) -> tuple[dict[Block, Block | None], dict[Block, Block]]:
    """Give what is below each block, and what is above it. Raises UnsolvableError if there are two of either."""
    below: dict[Block, Block | None] = {}
    above: dict[Block, Block] = {}
    for block, support in on:
        first_support = below.setdefault(block, support)
        if first_support != support:
            raise UnsolvableError(f"the goal puts {block} on both {_place(first_support)} and {_place(support)}")
        if support is not None:
            first_block = above.setdefault(support, block)
            if first_block != block:
                raise UnsolvableError(f"the goal puts both {first_block} and {block} on {support}")
    return below, above


def _tower_from(bottom: Block, above: Mapping[Block, Block]) -> list[Block]:
    """Go up from a block, to the top or once round a loop."""
    tower = [bottom]
    while tower[-1] in above and above[tower[-1]] != bottom:
        tower.append(above[tower[-1]])
    return tower


def _place(support: Block | None) -> str:
    return "the table" if support is None else support
