"""A question that is answered yes or no."""

from typing import ClassVar

from textual.binding import BindingType

from ...engine.wording import printable
from ..kit.panel import Drawing
from ..kit.text import paragraph
from ..kit.view import key
from .base import DrawnDialog


class Confirm(DrawnDialog[bool]):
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
