"""The list of examples, with a picture of the one chosen."""

from functools import partial
from typing import ClassVar

from textual.binding import BindingType

from ...engine.run.gallery import GALLERY, Example
from ...engine.world.exact import distance
from ..kit.panel import Click, Drawing, with_more
from ..kit.text import Line, beside, fitted, paragraph, shortened, tinted
from ..kit.view import key
from ..panels.blocksworld.towers import Picture, captioned
from .base import CANCEL, DrawnDialog

_LIST_WIDTH = 26


class Gallery(DrawnDialog[Example]):
    HEIGHT = 19
    BINDINGS: ClassVar[list[BindingType]] = [
        key("up,k", "scroll(-1)", "", "Previous example"),
        key("down,j", "scroll(1)", "choose", "Next example", shown="↑↓", bar=True),
        key("enter,space", "open", "open", "Open the example", bar=True),
        CANCEL,
    ]

    def __init__(self) -> None:
        super().__init__()
        self.index = 0

    def draw(self, width: int, height: int) -> Drawing:
        example, room = GALLERY[self.index], max(4, width - _LIST_WIDTH - 1)
        problem, half, rows = example.problem, room // 2, max(2, height - 4)
        names: list[Line] = []
        first = max(0, self.index + 1 - height)
        for index in range(first, first + height):
            name = fitted(
                [(f" {'▶' if index == self.index else ' '} {GALLERY[index].name}", "")] if index < len(GALLERY) else [],
                _LIST_WIDTH,
            )
            names.append(tinted(name, "cursor bold") if index == self.index else name)
        start = captioned(
            Picture(problem.start, problem.blocks, partner=problem.goal.towers), [("start", "bold")], half, rows
        )
        goal = captioned(Picture.of_goal(problem, partner=problem.start), [("goal", "bold")], half, rows)
        summary = paragraph([(example.summary, "")], room)
        preview = shortened([*beside([start, goal], []), [], *summary, *[[]] * height], room, height)
        clicks: dict[int, Click] = {index - first: partial(self._click, index) for index in range(first, len(GALLERY))}
        subtitle = f"{example.settings.info.title} · optimum {distance(problem.start, problem.goal)}"
        subtitle = with_more(subtitle, first > 0, first + height < len(GALLERY))
        return Drawing(beside([names, preview], [("│", "faint")]), "Examples", subtitle, clicks)

    def _click(self, index: int, column: int) -> None:
        if index == self.index:
            self.action_open()
        else:
            self.action_scroll(index - self.index)

    def action_scroll(self, rows: int) -> None:
        self.index = (self.index + rows) % len(GALLERY)
        self.redraw()

    def action_open(self) -> None:
        self.dismiss(GALLERY[self.index])
