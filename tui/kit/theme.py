"""The dark and the light theme, and the colours that each gives to the words of an ink."""

from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.color import Color
from textual.content import Content
from textual.strip import Strip
from textual.theme import Theme

from .text import BLOCK_COLOURS, Line, fitted

DARK = Theme(
    "blockstep-dark",
    primary="#7aa2f7",
    secondary="#bb9af7",
    accent="#7dcfff",
    warning="#e8b45e",
    error="#ff7a93",
    success="#8fd67a",
    foreground="#d5daf0",
    background="#16181f",
    surface="#16181f",
    panel="#242837",
)
LIGHT = Theme(
    "blockstep-light",
    primary="#2456c4",
    secondary="#7a3fc0",
    accent="#00708f",
    warning="#9a5b00",
    error="#c8203f",
    success="#1e7a2e",
    foreground="#20242e",
    background="#fcfbf7",
    surface="#fcfbf7",
    panel="#e9e8e2",
    dark=False,
)


class Palette:
    """Turns lines into what Textual paints, in one theme's colours."""

    def __init__(self, theme: Theme) -> None:
        colours = {name: Color.parse(value) for name, value in _theme_colours(theme).items()}
        text, ground = colours["foreground"], colours["background"]
        foregrounds = {name: colours[name] for name in ("primary", "secondary", "accent")} | {
            "good": colours["success"],
            "bad": colours["error"],
            "warn": colours["warning"],
            "dim": ground.blend(text, 0.62),
            "faint": ground.blend(text, 0.3),
        }
        self._base = Style(color=text.rich_color, bgcolor=ground.rich_color)
        self._words = {name: Style(color=colour.rich_color) for name, colour in foregrounds.items()} | {
            "bold": Style(bold=True),
            "cursor": Style(bgcolor=ground.blend(colours["primary"], 0.22).rich_color),
            "bar": Style(bgcolor=colours["panel"].rich_color),
            "chosen": Style(color=ground.rich_color, bgcolor=colours["primary"].rich_color, bold=True),
        }
        for index, colour in enumerate(BLOCK_COLOURS):
            self._words[f"edge{index}"] = Style(color=colour)
            self._words[f"block{index}"] = Style(color="#14161c", bgcolor=colour, bold=True)
        self._styles: dict[str, Style] = {}

    def style(self, ink: str) -> Style:
        if ink not in self._styles:
            self._styles[ink] = Style.chain(self._base, *(self._words[word] for word in ink.split()))
        return self._styles[ink]

    def strip(self, line: Line, width: int) -> Strip:
        return Strip([Segment(text, self.style(ink)) for text, ink in fitted(line, width)], width)

    def content(self, line: Line) -> Content:
        """Give the line for one of Textual's own widgets, which supplies the background."""
        text = Text()
        for words, ink in line:
            text.append(words, Style.chain(Style(), *(self._words[word] for word in ink.split())))
        return Content.from_rich_text(text)


def _theme_colours(theme: Theme) -> dict[str, str]:
    names = ("foreground", "background", "panel", "primary", "secondary", "accent", "success", "error", "warning")
    return {name: getattr(theme, name) for name in names}


@lru_cache
def palette(dark: bool) -> Palette:
    return Palette(DARK if dark else LIGHT)
