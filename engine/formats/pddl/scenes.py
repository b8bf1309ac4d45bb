"""The simulator's side of a comparison with a domain: arrangements of a few blocks, and the steps between them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...world.state import TABLE, Block, State, legal_moves, make_state, supports, why_illegal
from .actions import Spot
from .dialect import Place

type Hop = tuple[Block, Spot, Spot]
"""What one action does: a block, its source and its target. With an arm, a move is two hops."""


class Scene(NamedTuple):
    """An arrangement of blocks. As in the simulator, a held block is kept on the table in `towers`."""

    towers: State
    held: Block | None = None
    lost: tuple[Block, ...] = ()
    """Blocks that were put on themselves, which takes them out of play."""

    def spots(self) -> dict[Block, Spot]:
        spots: dict[Block, Spot] = {block: below or Place.TABLE for block, below in supports(self.towers).items()}
        if self.held:
            spots[self.held] = Place.ARM
        return spots | {block: block for block in self.lost}

    def hops(self, has_arm: bool) -> list[Hop]:
        """The hops that standard Blocksworld allows."""
        spots, moves = self.spots(), legal_moves(self.towers)
        if not has_arm:
            return [(block, spots[block], target or Place.TABLE) for block, target in moves]
        if self.held is None:
            return [(tower[-1], spots[tower[-1]], Place.ARM) for tower in self.towers]
        targets = [target for block, target in moves if block == self.held]
        return [(self.held, Place.ARM, target or Place.TABLE) for target in (TABLE, *targets)]

    def why_not(self, hop: Hop) -> str:
        """Why standard Blocksworld does not allow the hop."""
        block, source, target = hop
        spots = self.spots()
        for name in hop:
            if isinstance(name, str) and name not in spots:
                return f"{name[:40]} is not a block that is in play"
            if name in self.lost:
                return f"{name} is on itself"
        if spots[block] != source:
            return f"{block} is not {show_spot(source)}"
        if self.held not in (None, block):
            return f"the arm already holds {self.held}"
        if target is Place.ARM:
            target = Place.TABLE
        reason = why_illegal(self.towers, (block, target if isinstance(target, str) else TABLE))
        return reason or "other moves go through the arm"


def show_spot(spot: Spot) -> str:
    if spot is Place.ARM:
        return "in the arm"
    return "on the table" if spot is Place.TABLE else "on a block"


def scenes(blocks: Sequence[Block], is_holding: bool, has_lost: bool) -> Iterator[Scene]:
    """Every arrangement, apart from those that differ only in the blocks' names. The first block is the held one."""
    held = blocks[0] if is_holding else None
    rest = blocks[1:] if is_holding else blocks
    for lost in range(1, len(rest) + 1) if has_lost else [0]:
        for towers in _towers(tuple(rest[lost:]), len(rest)):
            if held:
                towers.append((held,))
            yield Scene(make_state(towers), held, tuple(rest[:lost]))


def _towers(blocks: tuple[Block, ...], tallest: int) -> Iterator[list[tuple[Block, ...]]]:
    """Each way to cut a row of blocks into towers that never get taller."""
    if not blocks:
        yield []
    for height in range(1, min(tallest, len(blocks)) + 1):
        for others in _towers(blocks[height:], height):
            yield [blocks[:height], *others]
