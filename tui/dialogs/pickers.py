"""Choosing the search, its options and its parts. Every choice is on show, with a line on the one selected."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.binding import BindingType

from ...engine.errors import InputError
from ...engine.puzzle.protocol import Puzzle
from ...engine.run import parts
from ...engine.run.options import spell, whole_number
from ...engine.run.parts import NO_WATCHER
from ...engine.run.searches import SEARCHES
from ...engine.run.settings import Settings
from ...engine.wording import printable
from ..kit.keybar import Button, draw_buttons
from ..kit.panel import Click, Drawing, with_more
from ..kit.text import Line, length, paragraph, wrapped
from ..kit.view import key
from ..panels.status import short_name
from .base import CANCEL, DrawnDialog
from .prompt import Prompt

_LABEL_WIDTH = 16


@dataclass(frozen=True)
class Field:
    label: str
    current: Any
    choices: Sequence[Any]
    summary: str
    change: Callable[[Any], Settings]
    show: Callable[[Any], str] = spell
    parse: Callable[[str], Any] = str

    @property
    def offered(self) -> list[Any]:
        return [*self.choices, *[self.current] * (self.current not in self.choices)]


class Picker(DrawnDialog[Settings]):
    HEIGHT = 24
    HEADING: ClassVar[str]
    BINDINGS: ClassVar[list[BindingType]] = [
        key("up,k,shift+tab", "scroll(-1)", "", "Previous setting"),
        key("down,j,tab", "scroll(1)", "setting", "Next setting", shown="↑↓", bar=True),
        key("left,h", "change(-1)", "", "Previous choice"),
        key("right,l,space", "change(1)", "choice", "Next choice", shown="←→", bar=True),
        key("equals_sign", "type", "type a value", "Type any value", shown="=", bar=True),
        key("enter", "accept", "run", "Start a clean run with these settings", bar=True),
        CANCEL,
    ]

    def __init__(self, problem: Puzzle, settings: Settings) -> None:
        super().__init__()
        self.problem, self.settings = problem, settings
        self.row = 0

    def fields(self) -> list[Field]:
        raise NotImplementedError

    @property
    def complaint(self) -> str:
        try:
            self.shell.hook.check_consent(vars(self.settings))
            self.settings.resolved(self.problem)
        except InputError as error:
            return printable(str(error))
        return ""

    def draw(self, width: int, height: int) -> Drawing:
        fields = self.fields()
        blocks = [self._draw_field(row, field, width) for row, field in enumerate(fields)]
        gap = sum(map(len, blocks)) + len(blocks) < height
        rows = [row for block in blocks for row in (*block, *[([], None)] * gap)]
        complaint = paragraph([(f"✗ {self.complaint}", "bad")], width) if self.complaint else []
        room = height - len(complaint)
        top = max(0, sum(len(block) + gap for block in blocks[: self.row + 1]) - room)
        subtitle = with_more("", top > 0, any(line for line, _ in rows[top + room :]))
        rows = rows[top : top + room]
        lines = [line for line, _ in rows] + complaint
        return Drawing(lines, self.HEADING, subtitle, clicks={y: click for y, (_, click) in enumerate(rows) if click})

    def _draw_field(self, row: int, field: Field, width: int) -> list[tuple[Line, Click | None]]:
        is_active, indent = row == self.row, " " * _LABEL_WIDTH
        label = (
            f" {'▶' if is_active else ' '} {field.label}".ljust(_LABEL_WIDTH),
            "primary bold" if is_active else "bold",
        )
        rows = [[Button([label], partial(self._choose, row, field.current))]]
        for choice in field.offered:
            text = printable(field.show(choice))
            span = (
                (f"[{text}]", "chosen" if is_active else "cursor bold")
                if choice == field.current
                else (f" {text} ", "")
            )
            if sum(length(button.line) for button in rows[-1]) + length([span]) > width:
                rows.append([Button([(indent, "")], bool)])
            rows[-1].append(Button([span], partial(self._choose, row, choice)))
        drawn = [draw_buttons(buttons, width) for buttons in rows]
        summary = wrapped([(printable(field.summary), "dim")], width - _LABEL_WIDTH - 2)
        return [
            *((each.lines[0], each.clicks[0]) for each in drawn),
            *(([(indent + " ", ""), *line], None) for line in summary),
        ]

    def _choose(self, row: int, choice: Any) -> None:
        self.row = row
        self._use(self.fields()[row].change(choice))

    def _use(self, settings: Settings | None) -> None:
        self.settings = settings or self.settings
        self.redraw()

    def on_key(self, event: events.Key) -> None:
        if event.character and event.character in "0123456789" and self.fields()[self.row].parse is not str:
            self.action_type(event.character)

    def action_scroll(self, rows: int) -> None:
        self.row = (self.row + rows) % len(self.fields())
        self.redraw()

    def action_change(self, direction: int) -> None:
        field = self.fields()[self.row]
        self._choose(self.row, field.offered[(field.offered.index(field.current) + direction) % len(field.offered)])

    def action_type(self, first: str = "") -> None:
        field = self.fields()[self.row]
        prompt = Prompt(
            {field.label: first}, field.summary, lambda text: field.change(field.parse(text.strip())), select=False
        )
        self.app.push_screen(prompt, self._use)

    def action_accept(self) -> None:
        if self.complaint:
            self.app.bell()
        else:
            self.dismiss(self.settings)


class SearchPicker(Picker):
    HEADING = "Search"

    def fields(self) -> list[Field]:
        settings = self.settings

        def option(name: str) -> Field:
            info = settings.option_info(name)
            return Field(
                info.label,
                settings.option(name),
                info.suggestions,
                info.summary,
                partial(settings.with_option, name),
                lambda value: info.unset if value is None else spell(value),
                info.parse,
            )

        def choose(search: str) -> Settings:
            return replace(settings, search=search)

        search = Field(
            "search", settings.search, list(SEARCHES), settings.info.summary, choose, lambda name: SEARCHES[name].title
        )
        return [search, *map(option, settings.option_names)]


class PartPicker(Picker):
    HEADING = "Models"

    def fields(self) -> list[Field]:
        settings = self.settings

        def part(role: str) -> Field:
            name = settings.filled(role, self.problem)
            unused = "" if role in settings.roles else f"{settings.info.title} does not use this. "
            summary = unused + parts.look_up(role, name).summary
            return Field(
                role, name, parts.choices(role), summary, lambda new: settings.with_part(role, new), short_name
            )

        fields = [part(role) for role in parts.ROLES]
        if settings.world == "simulator":
            watchers = [name for name in parts.choices("world") if name != "simulator"] + [NO_WATCHER]
            summary = "The world model shown beside the simulator. The search never sees its predictions."
            fields.append(
                Field(
                    "watching",
                    settings.filled("watch", self.problem),
                    watchers,
                    summary,
                    partial(settings.with_part, "watch"),
                    short_name,
                )
            )
        seed_summary = "Decides a search's random choices, and the noisy and shuffled oracles' errors."
        return [
            *fields,
            Field(
                "seed",
                settings.seed,
                range(5),
                seed_summary,
                lambda seed: replace(settings, seed=seed),
                parse=whole_number(0, 2**63),
            ),
        ]


class CopyPicker(SearchPicker, PartPicker):
    HEADING = "Compare with a copy · change a setting"
    HEIGHT = 50

    def fields(self) -> list[Field]:
        parts = [field for field in PartPicker.fields(self) if field.label != "watching"]
        return [*parts[:-1], *SearchPicker.fields(self), parts[-1]]
