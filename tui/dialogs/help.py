"""The help: the keys of the screen that asked for it, and what its symbols mean."""

from typing import Any

from ..kit.text import Line, hanging
from ..kit.view import View
from .reader import Reader

_KEY_WIDTH = 12


class Help(Reader[None]):
    def __init__(self, about: View[Any]) -> None:
        super().__init__()
        self.about = about

    def text(self, width: int) -> tuple[str, list[Line]]:
        keys = [
            (binding.key_display or "", binding.tooltip) for binding in self.about.own_bindings() if binding.tooltip
        ]
        keys.append(("ctrl+p", "Find any of these by name, in the command palette"))
        lines: list[Line] = []
        for heading, entries, ink in (
            ("Keys", keys, "primary bold"),
            ("Reading the screen", self.about.LEGEND, "accent bold"),
        ):
            lines += [[(f" {heading}", "bold")]] if entries else []
            for name, meaning in entries:
                lines += hanging((name, ink), _KEY_WIDTH, [(meaning, "")], width)
            lines.append([])
        return "Help", lines[:-1]
