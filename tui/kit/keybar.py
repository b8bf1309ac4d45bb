"""The bottom row: the main keys, which can also be clicked."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from .panel import Drawing
from .text import Line, fitted, length, tinted


class Button(NamedTuple):
    line: Line
    press: Callable[[], object]


def draw_buttons(buttons: Sequence[Button], width: int, ink: str = "") -> Drawing:
    ends = list(accumulate(length(button.line) for button in buttons))

    def click(column: int) -> None:
        if button := next((button for button, end in zip(buttons, ends, strict=True) if column < end), None):
            button.press()

    return Drawing(
        [tinted(fitted([span for button in buttons for span in button.line], width), ink)], clicks={0: click}
    )


def draw_keys(buttons: Sequence[Button], width: int) -> Drawing:
    """Draw the key bar. Where room is short, keys go from the right, except the last two: help and the way out."""
    shown = list(buttons)
    while len(shown) > 2 and sum(length(button.line) for button in shown) > width:
        del shown[-3]
    return draw_buttons(shown, width, "bar")
