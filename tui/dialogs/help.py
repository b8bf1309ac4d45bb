"""The help: the keys of the screen that asked for it, and what its symbols mean."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, groupby, pairwise
from operator import attrgetter
from typing import Any, ClassVar

from textual.binding import Binding, BindingType

from ..kit.text import Line, beside, fitted, hanging, paragraph
from ..kit.view import View
from .reader import Reader

_KEY_WIDTH = 12
_COLUMN_WIDTH, _SHORT_KEY_WIDTH = 26, 6
_ROOMY_FROM = 28
"""The terminal's height from which the overview has a blank line between its groups."""

type Entries = Iterable[tuple[str, str]]


class Help(Reader[None]):
    """If the screen's keys are grouped, an overview of them all comes first, and each is then described in full."""

    def __init__(self, about: View[Any]) -> None:
        super().__init__()
        self.about = about

    def text(self, width: int) -> tuple[str, list[Line]]:
        groups = self.about.key_groups()
        lines: list[Line] = []
        if len(groups) > 1:
            lines += [*overview(groups, width, is_roomy=self.app.size.height >= _ROOMY_FROM), []]
        for title, keys in groups.items():
            lines += _section(title or "Keys", [(key.key_display or "", key.tooltip) for key in keys], "primary", width)
        lines += _section("", [("ctrl+p", "Find any of these by name, in the command palette")], "primary", width)
        lines += _section("Reading the screen", self.about.LEGEND, "accent", width)
        return "Help", lines[:-1]


class Terms(Reader[None]):
    """Explains one panel: a sentence on what it shows, and then its terms under headings."""

    BINDINGS: ClassVar[list[BindingType]] = [*Reader.BINDINGS, Binding("H", "cancel", show=False)]

    def __init__(self, title: str, purpose: str, sections: Mapping[str, Entries]) -> None:
        super().__init__()
        self._title, self._purpose, self._sections = title, purpose, sections

    def text(self, width: int) -> tuple[str, list[Line]]:
        lines = [*paragraph([(self._purpose, "")], width), []]
        for heading, entries in self._sections.items():
            lines += _section(heading, entries, "accent", width)
        return self._title, lines[:-1]


def _section(heading: str, entries: Entries, colour: str, width: int) -> list[Line]:
    """Give the entries under their heading, and a blank line. Without entries there is nothing."""
    lines = [*hanging((name, f"{colour} bold"), _KEY_WIDTH, [(meaning, "")], width) for name, meaning in entries]
    if not lines:
        return []
    if heading:
        lines.insert(0, [(f" {heading}", "bold")])
    return [*lines, []]


def overview(groups: Mapping[str, Sequence[Binding]], width: int, *, is_roomy: bool) -> list[Line]:
    """Lay every key out in columns, with a word or two for each. A group is never split."""
    blocks = [_brief(title, keys) for title, keys in groups.items()]
    if is_roomy:
        blocks = [[*block, []] for block in blocks]
    count = max(1, min(len(blocks), width // _COLUMN_WIDTH))
    ways = [_cut(blocks, cuts) for cuts in combinations(range(1, len(blocks)), count - 1)]
    columns = min(ways, key=lambda way: max(map(len, way)))
    height = max(map(len, columns))
    padded = [column + [[]] * (height - len(column)) for column in columns]
    return beside([[fitted(line, width // count) for line in column] for column in padded], [])


def _cut(blocks: Sequence[list[Line]], cuts: Sequence[int]) -> list[list[Line]]:
    """Join the blocks into columns. A new column begins at each cut."""
    return [[*block for block in blocks[first:end]] for first, end in pairwise((0, *cuts, len(blocks)))]


def _brief(title: str, keys: Sequence[Binding]) -> list[Line]:
    lines: list[Line] = [[(f" {title}", "accent bold")]]
    for label, alike in groupby(keys, key=attrgetter("description")):
        names = " ".join(key.key_display or "" for key in alike)
        lines.append([(f"  {names:{_SHORT_KEY_WIDTH}} ", "primary bold"), (label, "")])
    return lines
