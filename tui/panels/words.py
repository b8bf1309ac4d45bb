"""A model's answer as it was written, with some of its words marked."""

import re
import textwrap
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rich.cells import chop_cells

from ...engine.wording import printable
from ..kit.panel import Drawing, with_more
from ..kit.text import Line, width_of

_MARGIN = 3
_LINE = re.compile(r"([^\r\n]*)(?:\r\n|[\r\n]|\Z)")


class Mark(NamedTuple):
    """A slice of the text. Where marks meet, the first gives the ink."""

    start: int
    end: int
    sign: str
    """Stands in the margin, so that colour is not the only signal."""
    ink: str


class Words:
    """The text, and how far it is scrolled."""

    def __init__(self, text: str) -> None:
        self.text = text.replace("\t", " ").rstrip()
        self._top = 0
        self._wanted: Mark | None = None
        self._width = 0
        self._rows: list[tuple[int, int]] = []

    def scroll(self, rows: int) -> None:
        self._top += rows

    def reveal(self, mark: Mark) -> None:
        """Bring these words into sight at the next drawing."""
        self._wanted = mark

    def draw(self, marks: Sequence[Mark], width: int, height: int) -> Drawing:
        if not self.text:
            return Drawing([[(" There is no text.", "dim")]], "The answer")
        if width != self._width:
            self._width, self._rows = width, _wrap(self.text, max(2, width - _MARGIN))
        if mark := self._wanted:
            first, last = self._row_of(mark.start), self._row_of(mark.end - 1)
            if first < self._top or last >= self._top + height:
                self._top = first - height // 3
            self._wanted = None
        self._top = max(0, min(self._top, len(self._rows) - height))
        lines = [self._line(start, end, marks) for start, end in self._rows[self._top : self._top + height]]
        return Drawing(lines, "The answer", with_more("", self._top > 0, self._top + height < len(self._rows)))

    def _row_of(self, place: int) -> int:
        return bisect_right(self._rows, place, key=lambda row: row[0]) - 1

    def _line(self, start: int, end: int, marks: Sequence[Mark]) -> Line:
        here = [mark for mark in marks if mark.start < end and start < mark.end]
        signs = "".join(dict.fromkeys(mark.sign for mark in here))
        line: Line = [(signs[: _MARGIN - 1].ljust(_MARGIN), "bold")]
        cuts = {start, end, *[*(max(start, mark.start), min(end, mark.end)) for mark in here]}
        for left, right in pairwise(sorted(cuts)):
            ink = next((mark.ink for mark in here if mark.start <= left < mark.end), "")
            line.append((printable(self.text[left:right]), ink))
        return line


def _wrap(text: str, width: int) -> list[tuple[int, int]]:
    """Give each row as a slice of the text."""
    wrapper = textwrap.TextWrapper(width, expand_tabs=False, replace_whitespace=False, drop_whitespace=False)
    rows = []
    for line in _LINE.finditer(text):
        if not line[0]:
            break
        start = line.start()
        for piece in wrapper.wrap(line[1]) or [""]:
            for row in chop_cells(piece, width) if width_of(piece) > width else [piece]:
                is_continued = start > line.start()
                spaces = len(row) - len(row.lstrip(" ")) if is_continued else 0
                rows.append((start + spaces, start + len(row)))
                start += len(row)
    return rows
