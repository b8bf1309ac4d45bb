"""A grid of cells on which the map is painted. Each cell remembers its node, for the mouse."""

from itertools import groupby
from operator import itemgetter

from ....engine.search.tree import Node
from ...kit.text import Line, Span

_BLANK: Span = (" ", "")


class Canvas:
    def __init__(self, columns: int, rows: int) -> None:
        self.columns = columns
        self.cells = [[_BLANK] * columns for _ in range(rows)]
        self.nodes: list[list[Node | None]] = [[None] * columns for _ in range(rows)]

    def fill(self, row: int, left: int, right: int, cell: Span, node: Node | None) -> None:
        self.cells[row][left:right] = [cell] * (right - left)
        self.nodes[row][left:right] = [node] * (right - left)

    def write(self, row: int, left: int, text: str, ink: str) -> None:
        """Write over what is there, a character to a cell. The cells keep their nodes."""
        self.cells[row][left : left + len(text)] = [(character, ink) for character in text]

    def clear_below(self, row: int, column: int) -> None:
        for below in range(row + 1, len(self.cells)):
            self.fill(below, column, column + 1, _BLANK, None)

    def end_of(self, row: int) -> int:
        """Give the column after the last one that is painted."""
        cells = self.cells[row]
        return next((column for column in range(self.columns, 0, -1) if cells[column - 1] is not _BLANK), 0)

    def line(self, row: int) -> Line:
        runs = groupby(self.cells[row], key=itemgetter(1))
        return [("".join(map(itemgetter(0), cells)), ink) for ink, cells in runs]
