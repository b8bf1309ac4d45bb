"""A dialog of typed fields."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Label

from ...engine.errors import InputError
from ...engine.wording import printable
from ..kit.view import View, key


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
            keys = "enter accept   esc cancel"
            if len(self.fields) > 1:
                keys += "   tab next field"
            yield Label(Content(keys), id="keys")

    def on_input_submitted(self) -> None:
        try:
            result = self.parse(*(field.value for field in self.query(Input)))
        except InputError as error:
            self.query_one("#complaint", Label).update(Content(f"✗ {printable(str(error))}"))
        else:
            self.dismiss(result)
