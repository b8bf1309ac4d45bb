"""The one kind of widget: it asks a function for its visible rows, and repaints those that changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from textual import events
from textual.content import Content
from textual.filter import LineFilter
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from ...engine.errors import PuzzleError
from ...engine.wording import printable
from .text import Line, paragraph, shortened
from .theme import palette

Click = Callable[[int], object]
"""Takes the column that was clicked."""


@dataclass
class Drawing:
    lines: Sequence[Line]
    title: str = ""
    subtitle: str = ""
    clicks: dict[int, Click] = field(default_factory=dict)
    """By row."""


def with_more(subtitle: str, above: bool, below: bool) -> str:
    """A list's subtitle, with arrows towards the rows that are out of sight."""
    arrows = "".join(arrow for arrow, is_hidden in (("↑", above), ("↓", below)) if is_hidden)
    parts = [subtitle, f"more {arrows}" if arrows else ""]
    return " · ".join(part for part in parts if part)


class Panel(Widget):
    ALLOW_SELECT = False

    def __init__(
        self,
        draw: Callable[[int, int], Drawing],
        *,
        id: str | None = None,
        classes: str | None = None,
        scroll: Callable[[int], object] | None = None,
        drags: bool = False,
    ) -> None:
        super().__init__(id=id, classes=classes)
        self._draw, self._scroll, self._drags = draw, scroll, drags
        self.drawing = Drawing([])

    def redraw(self) -> None:
        width, height = self.size
        if not (width and height and self.display and self.is_attached):
            return
        old = self.drawing
        try:
            new = self._draw(width, height)
        except PuzzleError as error:  # a fault in the user's own puzzle, which they can mend and reload
            new = Drawing(paragraph([(f"✗ {printable(str(error))}", "bad")], width), old.title)
        if len(new.lines) > height:
            new.lines = shortened(new.lines, width, height)
        self.drawing = new
        # Setting `border_title` or `border_subtitle` would repaint the whole panel, and they change at most steps.
        if new.title != old.title:
            self._border_title = Content(printable(new.title))
            self._refresh_outer_row(0)
        if new.subtitle != old.subtitle:
            self._border_subtitle = Content(printable(new.subtitle))
            self._refresh_outer_row(self.outer_size.height - 1)
        changed = [row for row in range(height) if old.lines[row : row + 1] != new.lines[row : row + 1]]
        if changed:
            self.refresh(*(Region(0, row, width, 1) for row in changed))

    def _refresh_outer_row(self, row: int) -> None:
        self.refresh(Region(0, row, self.outer_size.width, 1).translate(-self.content_offset))

    def get_line_filters(self) -> Sequence[LineFilter]:
        """The palette has no ANSI colours to convert, so only a terminal without colour needs a filter."""
        return super().get_line_filters() if self.app.no_color else ()

    def render_line(self, y: int) -> Strip:
        lines = self.drawing.lines
        return palette(self.app.current_theme.dark, self.app.no_color).strip(
            lines[y] if y < len(lines) else [], self.size.width
        )

    def on_resize(self) -> None:
        self.redraw()

    def on_click(self, event: events.MouseEvent) -> None:
        if (offset := event.get_content_offset(self)) is not None and (click := self.drawing.clicks.get(offset.y)):
            click(offset.x)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._drags and event.button:
            self.on_click(event)

    def on_mouse_scroll_down(self) -> None:
        if self._scroll:
            self._scroll(1)

    def on_mouse_scroll_up(self) -> None:
        if self._scroll:
            self._scroll(-1)
