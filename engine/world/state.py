"""States and moves: the simulator."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import overload

Block = str
Tower = tuple[Block, ...]
"""Blocks from bottom to top."""
State = tuple[Tower, ...]
"""Towers in sorted order, so that equal arrangements are equal tuples."""
Move = tuple[Block, Block | None]
"""A block and what it is put on."""
Plan = Sequence[Move]

TABLE = None
MAX_BLOCKS = 5000
_LISTED_TOWERS = 5


def make_state(towers: Iterable[Iterable[Block]]) -> State:
    return tuple(sorted(filter(None, map(tuple, towers))))


def blocks_of(state: State) -> list[Block]:
    return [block for tower in state for block in tower]


def supports(state: State) -> dict[Block, Block | None]:
    """What each block stands on."""
    return {block: below for tower in state for block, below in zip(tower, (TABLE, *tower), strict=False)}


class LegalMoves(Sequence[Move]):
    """Tower by tower: to the table, then onto each other tower. A doubled block's moves are listed once.

    A move is built only when it is read, because a state of many towers has tens of thousands.
    """

    def __init__(self, state: State) -> None:
        stacked = {tower[-1] for tower in state if len(tower) > 1}
        self.tops = tops = list({tower[-1]: None for tower in state})
        self._starts = [0, *accumulate([len(tops) - (top not in stacked) for top in tops])]

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Move]:
        for block, (start, end) in zip(self.tops, pairwise(self._starts), strict=True):
            if end - start == len(self.tops):
                yield block, TABLE
            yield from [(block, target) for target in self.tops if target != block]

    def index(self, move: Move, start: int = 0, stop: int | None = None) -> int:
        """Give a legal move's index, without going through the moves before it."""
        block, target = move
        source = self.tops.index(block)
        if target is TABLE:
            return self._starts[source]
        other = self.tops.index(target)
        return self._starts[source + 1] - len(self.tops) + other + (other < source)

    @overload
    def __getitem__(self, index: int) -> Move: ...
    @overload
    def __getitem__(self, index: slice) -> list[Move]: ...
    def __getitem__(self, index: int | slice) -> Move | list[Move]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(self._starts[-1])[index]
        source = bisect_right(self._starts, index) - 1
        other = len(self.tops) - 1 - (self._starts[source + 1] - index)
        return self.tops[source], TABLE if other < 0 else self.tops[other + (other >= source)]


def legal_moves(state: State) -> Sequence[Move]:
    """The same moves as `LegalMoves`. For a few towers they are a tuple, which states with the same tops share."""
    if len(state) > _LISTED_TOWERS:
        return LegalMoves(state)
    return _listed(tuple([(tower[-1], len(tower) > 1) for tower in state]))


@lru_cache(maxsize=16_384)
def _listed(tops: tuple[tuple[Block, bool], ...]) -> tuple[Move, ...]:
    return tuple(LegalMoves(tuple((top,) * (1 + stacked) for top, stacked in tops)))


def why_illegal(state: State, move: Move) -> str | None:
    """What forbids the move, or None if it is legal."""
    block, target = move
    if block == target:
        return f"{block} cannot go on itself"
    tops = {tower[-1] for tower in state}
    for name in (block, target):
        if name is not None and name not in tops:
            covers = (tower[tower.index(name) + 1] for tower in state if name in tower)
            cover = next(covers, None)
            return f"there is no block {name}" if cover is None else f"{name} is under {cover}"
    if target is TABLE and not any(len(tower) > 1 and tower[-1] == block for tower in state):
        return f"{block} is already on the table"
    return None


def apply_move(state: State, move: Move) -> State:
    """The state after a legal move."""
    block, target = move
    towers: list[Tower] = [(block,)] if target is TABLE else []
    for tower in state:
        top = tower[-1]
        if top == target:
            towers.append((*tower, block))
        elif top != block:
            towers.append(tower)
        elif len(tower) > 1:
            towers.append(tower[:-1])
    towers.sort()
    return tuple(towers)
