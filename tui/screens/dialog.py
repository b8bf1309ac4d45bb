"""Small screens that float over another: the frame that they share, a line of typing, and a yes or no."""

from collections.abc import Callable
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Label

from ...engine.errors import InputError
from ...engine.wording import printable
from ..ink import Line, wrapped
from ..widgets.panel import Drawing
from .base import View, key

T = TypeVar("T")
CANCEL = key("escape,q", "cancel", "cancel", "Close without a change", shown="esc", bar=True)
CLOSE = key("escape,q,enter,question_mark,w", "cancel", "close", "Close", shown="esc", bar=True)


class Dialog(View[T | None], ModalScreen[T | None], Generic[T]):
    HEIGHT: ClassVar[int] = 22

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


class Reader(Dialog[None]):
    """Text that scrolls."""

    HEIGHT = 50
    BINDINGS: ClassVar[list[BindingType]] = [
        key("up,k", "scroll(-1)", "", "Scroll up"),
        key("down,j", "scroll(1)", "scroll", "Scroll down", shown="↑↓", bar=True),
        key("pageup", "scroll(-10)", "", "Scroll up a page"),
        key("pagedown,space", "scroll(10)", "", "Scroll down a page"),
        CLOSE,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._top = 0

    def text(self, width: int) -> tuple[str, list[Line]]:
        """The title and every line."""
        raise NotImplementedError

    def draw(self, width: int, height: int) -> Drawing:
        title, lines = self.text(width)
        self._top = max(0, min(self._top, len(lines) - height))
        return Drawing(lines[self._top : self._top + height], title, "more ↓" * (self._top + height < len(lines)))

    def action_scroll(self, rows: int) -> None:
        self._top += rows
        self.redraw()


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
        return Drawing([[(" ", ""), *line] for line in wrapped([(self.question, "")], width - 2)])

    def action_yes(self) -> None:
        self.dismiss(True)


class Prompt(ModalScreen[T | None], Generic[T]):
    """Typed fields that stay open, with the reason, until `parse` accepts them."""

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
