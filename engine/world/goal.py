"""Goals: conditions on what stands on what, which may leave blocks free."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from ..errors import UnsolvableError
from .state import TABLE, Block, State, make_state, supports


@dataclass(frozen=True)
class Goal:
    """A satisfiable goal, as the towers that it asks for. A block in none of them is free."""

    towers: State
    floating: frozenset[Block] = frozenset()
    """Bottom blocks that may stand anywhere. The other bottom blocks must be on the table."""
    clear: frozenset[Block] = frozenset()
    """Top blocks that must have nothing on them."""

    @classmethod
    def from_conditions(cls, on: Iterable[tuple[Block, Block | None]], clear: Iterable[Block] = ()) -> Self:
        """Build a goal from (block, support) pairs. Raises UnsolvableError if they contradict each other."""
        below: dict[Block, Block | None] = {}
        above: dict[Block, Block] = {}
        for block, support in on:
            if (other := below.setdefault(block, support)) != support:
                raise UnsolvableError(f"the goal puts {block} on both {_place(other)} and {_place(support)}")
            if support is not None and (rival := above.setdefault(support, block)) != block:
                raise UnsolvableError(f"the goal puts both {rival} and {block} on {support}")
        tops = frozenset(clear)
        if covered := tops & above.keys():
            block = min(covered)
            raise UnsolvableError(f"the goal wants {block} clear and puts {above[block]} on it")

        def upwards(bottom: Block) -> list[Block]:
            tower = [bottom]
            while above.get(tower[-1], bottom) != bottom:
                tower.append(above[tower[-1]])
            return tower

        bottoms = {block for block in (*below, *above, *tops) if below.get(block) is None}
        towers = make_state(map(upwards, bottoms))
        if looped := below.keys() - supports(towers).keys():
            loop = upwards(min(looped))
            raise UnsolvableError(f"the goal is a loop: {' on '.join([loop[0], *reversed(loop)])}")
        return cls(towers, frozenset(bottoms - below.keys()), tops)

    @cached_property
    def support(self) -> dict[Block, Block | None]:
        """What a block must stand on, for the blocks where the goal says."""
        return {block: below for block, below in supports(self.towers).items() if block not in self.floating}

    @cached_property
    def reserved(self) -> frozenset[Block]:
        """The blocks that a free block may not stand on."""
        return self.clear | {block for tower in self.towers for block in tower[:-1]}

    def placed_heights(self, state: State) -> list[int]:
        """For each tower, how many blocks from the bottom never need to move."""
        support, reserved = self.support, self.reserved
        heights = []
        for tower in state:
            height = 0
            below: Block | None = TABLE
            for block in tower:
                if support[block] != below if block in support else below in reserved:
                    break
                height, below = height + 1, block
            heights.append(height)
        return heights

    def misplaced(self, state: State) -> int:
        """How many blocks must move at least once."""
        return sum(map(len, state)) - sum(self.placed_heights(state))

    def completion(self, state: State) -> State:
        """The nearest state to `state` that satisfies the goal: free blocks stay if they can, or go to the table."""
        wanted: dict[Block, Block | None] = {}
        for tower, height in zip(state, self.placed_heights(state), strict=True):
            wanted |= supports((tower[:height],)) | dict.fromkeys(tower[height:], TABLE)
        return Goal.from_conditions((wanted | self.support).items()).towers

    def first_unmet(self, state: State) -> str | None:
        """A condition that does not hold, in words."""
        below = supports(state)
        for block, support in self.support.items():
            if below[block] != support:
                return f"{block} is on {_place(below[block])}, not on {_place(support)}"
        for block, support in below.items():
            if support in self.clear:
                return f"{support} is under {block}, not clear"
        return None


def _place(support: Block | None) -> str:
    return "the table" if support is None else support
