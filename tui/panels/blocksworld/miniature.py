"""A whole state, drawn small: a tower is a column, and each half of a cell is a block or several."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import batched, groupby, pairwise, repeat
from operator import itemgetter

from ....engine.world.state import Block, Tower
from ...kit.text import Line, Span, fitted
from .closeup import tower_of
from .kinds import DIFFERENT, MOVED, UNJUDGED, Kind, Kinds

TABLE, SHARED_TABLE, HEIGHT = "▔═↕"
_WIDEST_TOWER = 4
_MOST_STRIPED = 150
"""Blocks."""
_BLANK: Span = (" ", "")


def draw_miniature(
    towers: Sequence[Tower], kinds: Kinds, moved: Block | None, tallest: int, width: int, height: int
) -> list[Line]:
    """Give `height` lines of `width` cells, the last of which is the table. `tallest` sets the scale."""
    if height < 2 or width < 1:
        return [fitted([("…", "warn bold")], width)] * max(0, height)
    columns = share_columns(towers, width)
    pitch = max(1, min(_WIDEST_TOWER + 1, width // max(1, len(columns))))
    thickness = max(1, pitch - 1)
    margin = (width - pitch * len(columns) + pitch - thickness) // 2
    levels = _levels(tallest, height - 1)
    # Towers that touch are told apart by tone. Among many, the stripes would only be noise, and slow to paint.
    is_striped = pitch == 1 and len(kinds) <= _MOST_STRIPED
    home = tower_of(moved, towers)

    rows = [[_BLANK] * width for _ in range(height - 1)]
    table = [TABLE] * width
    for index, column in enumerate(columns):
        left = margin + index * pitch
        tone = "-alt" if is_striped and index % 2 else ""
        stacks = tuple([tuple(map(kinds.get, tower, repeat(UNJUDGED))) for tower in column])
        for row, cell in zip(rows, _column_cells(stacks, levels, tone), strict=False):
            row[left : left + thickness] = [cell] * thickness
        if home in column and moved and kinds.get(moved) is not DIFFERENT:
            level = home.index(moved)
            half = next(half for half, blocks in enumerate(levels) if level < blocks.stop)
            rows[half // 2][left + (thickness - 1) // 2] = (MOVED, "pointer")
        if len(column) > 1:
            table[left] = SHARED_TABLE
    return [*map(_joined, reversed(rows)), [("".join(table), "dim")]]


def share_columns(towers: Sequence[Tower], width: int) -> list[list[Tower]]:
    """Give each tower a column. If there are too many, they go in order of height, and the low ones share."""
    if len(towers) <= width:
        return [[tower] for tower in towers]
    waiting = sorted(towers, key=len)
    blocks_left = sum(map(len, towers))
    columns = []
    for columns_left in range(width, 0, -1):
        column = [waiting.pop()]
        load = len(column[0])
        while len(waiting) >= columns_left and (load + len(waiting[-1])) * columns_left <= blocks_left:
            column.append(waiting.pop())
            load += len(column[-1])
        blocks_left -= load
        columns.append(column)
    return columns


@lru_cache(maxsize=8)
def _levels(tallest: int, rows: int) -> tuple[slice, ...]:
    """Give the part of a tower that each half of a cell shows, from the table up."""
    halves = 2 * rows
    if tallest <= rows:
        return tuple(slice(half // 2, half // 2 + 1) for half in range(halves))
    span = max(tallest, halves)
    return tuple(slice(low, high) for low, high in pairwise(half * span // halves for half in range(halves + 1)))


@lru_cache(maxsize=1024)
def _column_cells(stacks: tuple[tuple[Kind, ...], ...], levels: tuple[slice, ...], tone: str) -> list[Span]:
    """Give a column's cells from the table up. Cached, because a move leaves most columns as they were."""
    halves = []
    for level in levels:
        here = [*stack[level] for stack in stacks]
        if not here:
            break
        halves.append(_prevailing(here))
    return [_cell(pair, tone) for pair in batched(halves, 2, strict=False)]


def _prevailing(kinds: list[Kind]) -> Kind:
    """Give the commonest kind, except that a single wrong block always shows."""
    if kinds.count(kinds[0]) == len(kinds):
        return kinds[0]
    if DIFFERENT in kinds:
        return DIFFERENT
    return max(set(kinds), key=lambda kind: (kinds.count(kind), kind.rank))


def _cell(halves: Sequence[Kind], tone: str) -> Span:
    """Draw a lower half and the one above it, if there is one. Without colour, the higher rank fills the cell."""
    lower, upper = halves[0], halves[-1]
    if DIFFERENT in halves:
        return DIFFERENT.fill, f"label-{DIFFERENT.colour}"
    if len(halves) == 1:
        return lower.fill, f"paint-{lower.colour}{tone} lower-half"
    if lower is upper:
        return lower.fill, f"fill-{lower.colour}{tone}"
    return max(halves).fill, f"fill-{lower.colour}{tone} paint-{upper.colour}{tone} upper-half"


def _joined(cells: Sequence[Span]) -> Line:
    return [("".join(map(itemgetter(0), run)), ink) for ink, run in groupby(cells, key=itemgetter(1))]
