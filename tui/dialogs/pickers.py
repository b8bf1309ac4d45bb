"""Choosing the search, its options and its parts. Every choice is on show, with a line on the one selected."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.binding import BindingType

from ...engine.errors import InputError
from ...engine.puzzle.exploration import is_being_explored
from ...engine.puzzle.protocol import Puzzle
from ...engine.run import parts
from ...engine.run.options import spell, whole_number
from ...engine.run.parts import NO_WATCHER
from ...engine.run.searches import SEARCHES
from ...engine.run.settings import AUTO, Settings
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
    """One setting in a picker. `change` gives the settings with another value for it."""

    label: str
    current: Any
    choices: Sequence[Any]
    summary: str
    change: Callable[[Any], Settings]
    show: Callable[[Any], str] = spell
    parse: Callable[[str], Any] = str

    @property
    def offered(self) -> list[Any]:
        """The choices, and the current value if it is not among them."""
        return list(self.choices) if self.current in self.choices else [*self.choices, self.current]


type Fields = Callable[[Puzzle, Settings], list[Field]]


class Picker(DrawnDialog[Settings]):
    """A list of settings, each with its choices. The list is made anew after each change."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("up,k,shift+tab", "scroll(-1)", "", "Previous setting"),
        key("down,j,tab", "scroll(1)", "setting", "Next setting", shown="↑↓", bar=True),
        key("left,h", "change(-1)", "", "Previous choice"),
        key("right,l,space", "change(1)", "choice", "Next choice", shown="←→", bar=True),
        key("equals_sign", "type", "type a value", "Type any value", shown="=", bar=True),
        key("enter", "accept", "run", "Start a clean run with these settings", bar=True),
        CANCEL,
    ]

    def __init__(self, heading: str, fields: Fields, problem: Puzzle, settings: Settings, height: int = 24) -> None:
        super().__init__()
        self.heading, self._fields, self.HEIGHT = heading, fields, height
        self.problem, self.settings = problem, settings
        self.row = 0

    def fields(self) -> list[Field]:
        return self._fields(self.problem, self.settings)

    @property
    def complaint(self) -> str:
        try:
            self.shell.hook.check_consent(vars(self.settings))
            if self._waits_for_truth():
                return "this needs the true distances, which are still being found"
            self.settings.resolved(self.problem)
        except InputError as error:
            return printable(str(error))
        return ""

    def _waits_for_truth(self) -> bool:
        """Checking such a part now would hold the keys until the puzzle's states are all listed."""
        names = {role: self.settings.part(role) for role in self.settings.roles}
        needs_truth = any(name != AUTO and parts.look_up(role, name).needs_solver for role, name in names.items())
        return needs_truth and is_being_explored(self.problem)

    def draw(self, width: int, height: int) -> Drawing:
        fields = self.fields()
        blocks = [self._draw_field(row, field, width) for row, field in enumerate(fields)]
        gap = 1 if sum(map(len, blocks)) + len(blocks) < height else 0
        rows = [row for block in blocks for row in (*block, *[([], None)] * gap)]
        complaint = paragraph([(f"✗ {self.complaint}", "bad")], width) if self.complaint else []
        room = height - len(complaint)
        top = max(0, sum(len(block) + gap for block in blocks[: self.row + 1]) - room)
        subtitle = with_more("", top > 0, any(line for line, _ in rows[top + room :]))
        rows = rows[top : top + room]
        lines = [line for line, _ in rows] + complaint
        return Drawing(lines, self.heading, subtitle, clicks={y: click for y, (_, click) in enumerate(rows) if click})

    def _draw_field(self, row: int, field: Field, width: int) -> list[tuple[Line, Click | None]]:
        is_active, indent = row == self.row, " " * _LABEL_WIDTH
        label = (
            f" {'▶' if is_active else ' '} {field.label}".ljust(_LABEL_WIDTH),
            "primary bold" if is_active else "bold",
        )
        rows = [[Button([label], partial(self._choose, row, field.current))]]
        for choice in field.offered:
            text = printable(field.show(choice))
            span = (f" {text} ", "")
            if choice == field.current:
                span = (f"[{text}]", "chosen" if is_active else "cursor bold")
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


def _option_field(settings: Settings, name: str) -> Field:
    info = settings.option_info(name)

    def show(value: Any) -> str:
        return info.unset if value is None else spell(value)

    change = partial(settings.with_option, name)
    return Field(info.label, settings.option(name), info.suggestions, info.summary, change, show, info.parse)


def _part_field(problem: Puzzle, settings: Settings, role: str) -> Field:
    name = settings.filled(role, problem)
    unused = "" if role in settings.roles else f"{settings.info.title} does not use this. "
    summary = unused + parts.look_up(role, name).summary
    return Field(role, name, parts.choices(role, problem.kind), summary, partial(settings.with_part, role), short_name)


def _watcher_field(problem: Puzzle, settings: Settings) -> Field:
    watchers = [name for name in parts.choices("world", problem.kind) if name != "simulator"] + [NO_WATCHER]
    summary = "The world model shown beside the simulator. The search never sees its predictions."
    change = partial(settings.with_part, "watch")
    return Field("watching", settings.filled("watch", problem), watchers, summary, change, short_name)


def _seed_field(settings: Settings) -> Field:
    def change(seed: int) -> Settings:
        return replace(settings, seed=seed)

    summary = "Decides a search's random choices, and the noisy and shuffled oracles' errors."
    return Field("seed", settings.seed, range(5), summary, change, parse=whole_number(0, 2**63))


def _search_fields(problem: Puzzle, settings: Settings) -> list[Field]:
    def change(search: str) -> Settings:
        return replace(settings, search=search)

    def title(search: str) -> str:
        return SEARCHES[search].title

    search = Field("search", settings.search, list(SEARCHES), settings.info.summary, change, title)
    return [search, *(_option_field(settings, name) for name in settings.option_names)]


def _model_fields(problem: Puzzle, settings: Settings) -> list[Field]:
    fields = [_part_field(problem, settings, role) for role in parts.ROLES]
    if settings.world == "simulator":
        fields.append(_watcher_field(problem, settings))
    return [*fields, _seed_field(settings)]


def _copy_fields(problem: Puzzle, settings: Settings) -> list[Field]:
    models = [_part_field(problem, settings, role) for role in parts.ROLES]
    return [*models, *_search_fields(problem, settings), _seed_field(settings)]


search_picker = partial(Picker, "Search", _search_fields)
part_picker = partial(Picker, "Models", _model_fields)
copy_picker = partial(Picker, "Compare with a copy · change a setting", _copy_fields, height=50)
