"""Small screens that float over another: the frame that they share, a line of typing, and a yes or no."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Label

from ...engine.errors import InputError
from ...engine.wording import printable
from ..kit.panel import Click, Drawing, with_more
from ..kit.text import Line, fitted, paragraph, tinted
from ..kit.view import View, key

CANCEL = key("escape,q", "cancel", "cancel", "Close without a change", shown="esc", bar=True)
CLOSE = key("escape,q,enter,question_mark,w", "cancel", "close", "Close", shown="esc", bar=True)
SCROLLING = (
    key("up,k", "scroll(-1)", "", "Scroll up"),
    key("down,j", "scroll(1)", "scroll", "Scroll down", shown="↑↓", bar=True),
    key("pageup", "scroll(-10)", "", "Scroll up a page"),
    key("pagedown,space", "scroll(10)", "", "Scroll down a page"),
)


class Dialog[T](View[T | None], ModalScreen[T | None]):
    HEIGHT = 22

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as frame:
            frame.styles.height = self.HEIGHT
            yield self.panel(self.draw, classes="box active", scroll=self.action_scroll)
            yield self.key_bar()

    def draw(self, width: int, height: int) -> Drawing:
        raise NotImplementedError

    def action_scroll(self, rows: int) -> None:
        """For the wheel, and for the arrow keys where they are bound."""

    def action_cancel(self) -> None:
        self.dismiss(None)


class Reader[T](Dialog[T]):
    """Text that scrolls."""

    BINDINGS: ClassVar[list[BindingType]] = [*SCROLLING, CLOSE]

    def __init__(self) -> None:
        super().__init__()
        self._top = 0

    def text(self, width: int) -> tuple[str, list[Line]]:
        """The title and every line."""
        raise NotImplementedError

    def draw(self, width: int, height: int) -> Drawing:
        title, lines = self.text(width)
        self._top = max(0, min(self._top, len(lines) - height))
        self.query_one(".dialog").styles.height = len(lines) + 3
        subtitle = with_more("", self._top > 0, self._top + height < len(lines))
        return Drawing(lines[self._top : self._top + height], title, subtitle)

    def action_scroll(self, rows: int) -> None:
        self._top += rows
        self.redraw()


def draw_list(
    title: str,
    count: int,
    chosen: int | None,
    row: Callable[[int], Line],
    click: Callable[[int], object],
    width: int,
    height: int,
) -> Drawing:
    """Only the visible rows are built."""
    first = max(0, min((chosen or 0) - height // 2, count - height))
    shown, lines = range(first, min(count, first + height)), []
    for index in shown:
        line = fitted([(" ▶ " if index == chosen else "   ", "primary"), *row(index)], width)
        lines.append(tinted(line, "cursor") if index == chosen else line)
    clicks: dict[int, Click] = {index - first: partial(lambda index, _: click(index), index) for index in shown}
    return Drawing(lines, title, with_more("", first > 0, shown.stop < count), clicks)


class Menu(Dialog[int]):
    """One of a list. `other` names a second use for it, on the key c."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("up,k", "scroll(-1)", "", "Previous"),
        key("down,j", "scroll(1)", "choose", "Next", shown="↑↓", bar=True),
        key("enter,space", "accept", "accept", "Take this one", bar=True),
        key("c", "other", "", "", bar=True),
        CANCEL,
    ]

    def __init__(
        self, title: str, count: int, row: Callable[[int], Line], other: tuple[str, Callable[[int], None]] | None = None
    ) -> None:
        super().__init__()
        self.heading, self.count, self.row, self.other, self.index = title, count, row, other, 0
        self.HEIGHT = min(count, 16) + 3

    def key_label(self, binding: Binding) -> str:
        return self.other[0] if binding.action == "other" and self.other else binding.description

    def draw(self, width: int, height: int) -> Drawing:
        return draw_list(self.heading, self.count, self.index, self.row, self.dismiss, width, height)

    def action_scroll(self, rows: int) -> None:
        self.index = (self.index + rows) % self.count
        self.redraw()

    def action_accept(self) -> None:
        self.dismiss(self.index)

    def action_other(self) -> None:
        if self.other:
            self.dismiss(None)
            self.other[1](self.index)


class Confirm(Dialog[bool]):
    HEIGHT = 6
    BINDINGS: ClassVar[list[BindingType]] = [
        key("y", "yes", "yes", "Go ahead", bar=True),
        key("n,escape,q", "cancel", "no", "Leave things as they are", bar=True),
    ]

    def __init__(self, question: str) -> None:
        super().__init__()
        self.question = printable(question)

    def draw(self, width: int, height: int) -> Drawing:
        return Drawing(paragraph([(self.question, "")], width))

    def action_yes(self) -> None:
        self.dismiss(True)


class Prompt[T](View[T | None], ModalScreen[T | None]):
    """Typed fields that stay open, with the reason, until `parse` accepts them."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("escape", "dismiss", "", "Cancel"),
        key("up", "app.focus_previous", "", "Previous field"),
        key("down", "app.focus_next", "", "Next field"),
    ]

    def __init__(self, fields: dict[str, str], hint: str, parse: Callable[..., T], *, select: bool = True) -> None:
        super().__init__()
        self.fields, self.hint, self.parse, self.select = fields, hint, parse, select

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog prompt"):
            for name, text in self.fields.items():
                field = Input(text, select_on_focus=self.select)
                field.border_title, field.cursor_blink = Content(name), False
                yield field
            yield Label(Content(self.hint), id="hint")
            yield Label(id="complaint")
            yield Label(Content("enter accept   esc cancel" + "   tab next field" * (len(self.fields) > 1)), id="keys")

    def on_input_submitted(self) -> None:
        try:
            result = self.parse(*(field.value for field in self.query(Input)))
        except InputError as error:
            self.query_one("#complaint", Label).update(Content(f"✗ {printable(str(error))}"))
        else:
            self.dismiss(result)
