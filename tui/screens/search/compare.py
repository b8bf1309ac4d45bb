"""Two runs side by side."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from ....engine.run.parts import ROLES
from ....engine.run.truth import Truth
from ....engine.search.events import name_of
from ....engine.wording import count, printable
from ...kit.jobs import Ticker
from ...kit.panel import Drawing
from ...kit.text import Line, fitted, paragraph, spread
from ...kit.view import HELP, QUIT, View, key
from ...panels.status import draw_track, short_name, title_bar
from ...panels.tree import draw_tree
from ...session.lockstep import Lockstep, distinctions
from ...session.player import THREAD_SLICE
from ...session.session import Session

_NAMES = "AB"
_SECONDS_A_STEP = 0.25
_CALLS_FROM = 90
"""The width from which each part's calls get a column."""


class Comparison(View[Session | None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space,right", "move(1)", "step", "One more expansion in each", bar=True),
        key("left", "move(-1)", "back", "One expansion back", shown="←", bar=True),
        key("d", "diverge", "divergence", "Go to the first divergence", bar=True),
        key("p", "play", "play", "Play or pause", bar=True),
        key("a", "open(0)", "open A", "Open run A in the stepper", bar=True),
        key("b", "open(1)", "open B", "Open run B in the stepper", bar=True),
        key("home", "move(-1000000000)", "", "Go to the start"),
        key("end", "move(1000000000)", "", "Go to the end"),
        key("escape,c", "dismiss", "leave", "Go back to the search", shown="esc", bar=True),
        HELP,
        QUIT,
    ]
    LEGEND = (("≠", "On the timeline: the first expansion at which the runs take different states."),)

    def __init__(self, one: Session, other: Session) -> None:
        super().__init__()
        self.pair = Lockstep((one, other))
        self.pair.go(0)
        self.ticker = Ticker(self.shell.jobs.after, self._tick)
        self._left = False

    @property
    def truth(self) -> Truth:
        return self.pair.sessions[0].truth

    def compose(self) -> ComposeResult:
        yield self.panel(self._draw_header, classes="row")
        with Horizontal():
            for side in (0, 1):
                yield self.panel(partial(self._draw_side, side), classes="box")
        yield self.panel(self._draw_summary, id="summary", classes="box")
        yield self.panel(self._draw_sentence, id="sentence")
        yield self.panel(self._draw_track, classes="row", drags=True)
        yield self.key_bar()

    def on_mount(self) -> None:
        self.shell.jobs.start(self._run_both)

    def on_unmount(self) -> None:
        self._left = True
        self.ticker.stop()

    async def _run_both(self) -> None:
        while not (self._left or self.pair.finished):
            running = [session for session in self.pair.sessions if session.run.result is None]
            behind = min(running, key=lambda session: session.run.tree.expansions)
            await self.shell.jobs.thread(partial(behind.run_ahead, THREAD_SLICE))
            self.redraw()

    def _label(self, side: int) -> str:
        session, other = self.pair.sessions[side], self.pair.sessions[1 - side]
        words = [f"{name} {short_name(value)}".removeprefix("search ") for name, value in distinctions(session, other)]
        return printable(f"{_NAMES[side]} · {', '.join(words) or session.settings.info.title}")

    def _draw_header(self, width: int, height: int) -> Drawing:
        problem = self.truth.problem
        about: Line = [(f" expansion {self.pair.position:,}  ", ""), (printable(problem.name), "bold")]
        return title_bar("Compare", about, self.truth.distance(problem.start), width)

    def _draw_side(self, side: int, width: int, height: int) -> Drawing:
        tree = draw_tree(self.pair.sessions[side], lambda *_: None, width, height)
        return Drawing(tree.lines, self._label(side), tree.subtitle)

    def _draw_summary(self, width: int, height: int) -> Drawing:
        by_part = width >= _CALLS_FROM
        headings = ("moves", "expanded", "nodes", *(ROLES if by_part else ["calls"]))
        lines = [spread([("    result", "dim")], [("".join(f"{name:>9}" for name in headings) + " ", "dim")], width)]
        for name, session in zip(_NAMES, self.pair.sessions, strict=True):
            run, result = session.run, session.run.result
            outcome = ("running…", "dim")
            if result:
                outcome = ("✓ solved", "good") if result.solved else (f"✗ {result.reason}", "bad")
            moves = f"{len(result.plan):,}" if result and result.plan is not None else "·"
            calls = [*run.answerer.calls.values()] if by_part else [sum(run.answerer.calls.values())]
            spent = ["·" if run.is_trace else f"{each:,}" for each in calls]  # a trace does not count them
            figures = (moves, f"{run.tree.expansions:,}", f"{len(run.tree.nodes):,}", *spent)
            cells = "".join(figure.rjust(9) for figure in figures) + " "
            lines.append(spread([(f" {name}  ", "bold"), outcome], [(cells, "")], width))
        return Drawing(lines, "Whole runs", "policy, value and world count calls" * by_part)

    def _draw_sentence(self, width: int, height: int) -> Drawing:
        pair, first = self.pair, self.pair.divergence
        if first is None:
            same = "They expand the same states in the same order" + ("." if pair.finished else ", so far.")
            return Drawing(paragraph([(same, "")], width))
        if pair.position < first:
            agree = f"They agree for {count(first - 1, 'expansion')}. " if first > 1 else ""
            line = [(agree, ""), ("d", "primary bold"), (" goes to the first divergence.", "")]
            return Drawing(paragraph(line, width))
        line = [("≠ The first divergence. ", "warn bold")] * (pair.position == first)
        for name, session, node in zip(_NAMES, pair.sessions, pair.expanded(pair.position), strict=True):
            did = "has ended"
            if node:
                did = f"expands {name_of(node)} (depth {node.depth}, true {session.distance(node) or 'impossible'})"
            line += [(name, "bold"), (f" {did}. ", "")]
        return Drawing(paragraph(line, width))

    def _draw_track(self, width: int, height: int) -> Drawing:
        pair, first = self.pair, self.pair.divergence
        room = max(1, width - 16)
        bar, position_at = draw_track(pair.position, pair.last, room, lambda within: "≠" * (first in within))
        line = [(" ", ""), *bar, *fitted([(f" {pair.position:,}/{pair.last:,}", "dim")], 15)]
        return Drawing([line], clicks={0: lambda column: self.action_move(position_at(column - 1) - pair.position)})

    def _tick(self) -> float | None:
        if self.pair.position >= self.pair.last:
            return None
        self.pair.go(self.pair.position + 1)
        self.redraw()
        return _SECONDS_A_STEP

    def action_move(self, expansions: int) -> None:
        self.ticker.stop()
        self.pair.go(self.pair.position + expansions)
        self.redraw()

    def action_diverge(self) -> None:
        self.action_move((self.pair.divergence or self.pair.last) - self.pair.position)

    def action_play(self) -> None:
        self.ticker.toggle()

    def action_open(self, side: int) -> None:
        self.dismiss(self.pair.sessions[side])
