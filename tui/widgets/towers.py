"""Towers as a picture. When they do not all fit, the picture follows one block and counts what it leaves out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...engine.world.goal import Goal
from ...engine.world.state import Block, Tower
from ..ink import BLOCK_COLOURS, NAMED_COLOURS, Line, centred, clipped, fitted, width_of

_LONGEST_NAME = 10


@lru_cache(maxsize=8)
def _looks(blocks: tuple[Block, ...]) -> tuple[dict[Block, int], int]:
    """A block keeps its colour when others are added, if its name is a letter or a colour."""

    def colour(index: int, block: Block) -> int:
        by_name = ord(block) - ord("a") if len(block) == 1 else NAMED_COLOURS.get(block, index)
        return by_name % len(BLOCK_COLOURS)

    colours = {block: colour(index, block) for index, block in enumerate(blocks)}
    return colours, min(_LONGEST_NAME, max(map(width_of, blocks)))


@dataclass(frozen=True)
class Picture:
    towers: Sequence[Tower]
    blocks: tuple[Block, ...]
    focus: Block | None = None
    """The block to keep in view."""
    pointer: bool = False
    """Whether to point at the focus."""
    wrong: Collection[Block] = ()
    floating: Collection[Block] = ()
    clear: Collection[Block] = ()
    hand: int | None = None
    """The editor's column, which may be an empty tower."""
    held: Block | None = None
    large: bool = False
    """Whether blocks may be drawn wider, where there is room."""

    @classmethod
    def of_goal(
        cls, goal: Goal, blocks: tuple[Block, ...], focus: Block | None = None, large: bool = False
    ) -> "Picture":
        return cls(goal.towers, blocks, focus, floating=goal.floating, clear=goal.clear, large=large)

    def layout(self, width: int) -> tuple[int, range, int]:
        """The width of a column, the towers that are shown, and the left margin."""
        count = max(len(self.towers), 1)
        narrowest = max([_looks(self.blocks)[1], *(2 for block in self.wrong if block.startswith("?"))]) + 2
        column = min(narrowest + (8 if self.large else 4), max(narrowest, width // count))
        column -= (column - narrowest) % 2
        shown = max(1, min(count, width // column))
        centre = self.hand if self.hand is not None else self._find_focus()[0]
        first = min(max(centre - shown // 2, 0), count - shown)
        return column, range(first, min(first + shown, len(self.towers))), max(0, (width - shown * column) // 2)

    def draw(self, width: int, height: int) -> list[Line]:
        """`height` lines of `width` cells. The last is the table."""
        column, shown, margin = self.layout(width)
        rows = height - 1
        towers = [self.towers[index] for index in shown]
        tallest = max(map(len, towers), default=0)
        level = self._find_focus()[1] if self.hand is None else len(self.towers[self.hand]) + 1
        floor = max(0, min(level - rows // 2, max(tallest, level) + 1 - rows)) if max(tallest, level + 1) > rows else 0
        lines = []
        for row in reversed(range(floor, floor + rows)):
            line: Line = [(" " * margin, "")]
            for index, tower in zip(shown, towers, strict=True):
                if row == floor + rows - 1 and len(tower) > row + 1:
                    line += centred([(f"↑{len(tower) - row}", "dim")], column)
                else:
                    line += self._cell(tower, row, column, index == self.hand)
            lines.append(fitted(line, width))
        return [*lines, self._table(towers, shown, floor, column, margin, width)]

    def _find_focus(self) -> tuple[int, int]:
        found = ((index, tower.index(self.focus)) for index, tower in enumerate(self.towers) if self.focus in tower)
        return next(found, (0, 0))

    def _cell(self, tower: Tower, row: int, column: int, under_hand: bool) -> Line:
        if row < len(tower):
            return self._block(tower[row], column)
        mark: Line = []
        if under_hand and self.held and row == len(tower) + 1:
            return self._block(self.held, column)
        if under_hand and row == len(tower) + (2 if self.held else 1):
            mark = [("▼", "primary bold")]
        elif tower and row == len(tower):
            if tower[-1] in self.clear:
                mark = [("∘", "dim")]
            elif self.pointer and tower[-1] == self.focus:
                mark = [("▾", "primary")]
        return centred(mark, column) if mark else [(" " * column, "")]

    def _block(self, block: Block, column: int) -> Line:
        colour = _looks(self.blocks)[0].get(block, NAMED_COLOURS["grey"])
        name = clipped(block, column - 2)
        spare = column - 2 - width_of(name)
        face = (" " * (spare // 2) + name + " " * (spare - spare // 2), f"block{colour}")
        if block in self.wrong:
            return [("►", "bad bold"), face, ("◄", "bad bold")]
        return [("▐", f"edge{colour}"), face, ("▌", f"edge{colour}")]

    def _table(self, towers: Sequence[Tower], shown: range, floor: int, column: int, margin: int, width: int) -> Line:
        surface = "┄" if floor else "▔"
        cells = surface * margin
        for tower in towers:
            cells += "*".center(column) if tower and tower[0] in self.floating and not floor else surface * column
        beyond = len(self.towers) - shown.stop
        left = f"←{shown.start} " * bool(shown.start) + f"↓{floor} " * bool(floor)
        right = f" {beyond}→" * (beyond > 0)
        return fitted(
            [(left, "dim"), (cells.ljust(width, surface)[len(left) : width - len(right)], "dim"), (right, "dim")], width
        )


def captioned(picture: Picture, caption: Line, width: int, height: int) -> list[Line]:
    return [*picture.draw(width, height - 1), centred(caption, width)]
