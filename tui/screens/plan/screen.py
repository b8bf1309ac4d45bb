"""A plan, move by move: each marked optimal, wasteful or illegal, with the true distance along it."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical

from ....engine.puzzle.distance import Distance
from ....engine.run.truth import Truth
from ....engine.wording import count, printable
from ....engine.world.notation import show_move
from ...kit.chart import draw_columns
from ...kit.jobs import Ticker
from ...kit.panel import Click, Drawing, with_more
from ...kit.text import Line, Span, beside, paragraph, spread, tinted
from ...kit.view import HELP, QUIT, View, key
from ...panels.blocksworld.towers import Picture, captioned
from ...panels.figures import distance_change
from ...panels.status import title_bar
from ...panels.world import describe, draw_comparison
from ...session.plan_steps import Playback

_SECONDS_A_MOVE = 0.6


class PlaybackScreen(View[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space,right,down,j", "move(1)", "next move", "Make the next move", bar=True),
        key("left,up,k", "move(-1)", "back", "Take a move back", shown="←", bar=True),
        key("p", "play", "play", "Play or pause", bar=True),
        key("pagedown", "move(10)", "", "Ten moves on"),
        key("pageup", "move(-10)", "", "Ten moves back"),
        key("home", "move(-1000000000)", "", "Go to the start"),
        key("end", "move(1000000000)", "", "Go to the end, or to where the plan fails"),
        key("w", "explain", "why", "Explain the true distance", bar=True),
        key("escape,v", "dismiss", "search", "Go to the search", shown="esc", bar=True),
        HELP,
        QUIT,
    ]
    LEGEND = (
        ("✓ optimal", "The move brings the goal one move nearer."),
        ("~ wasteful", "It is legal, and the goal is no nearer."),
        ("✗ illegal", "The simulator refuses it, and the plan ends there."),
    )

    def __init__(self, playback: Playback, truth: Truth) -> None:
        super().__init__()
        self.playback, self._truth = playback, truth
        self.position = 0
        self.ticker = Ticker(self.shell.jobs.after, self._tick)

    @property
    def truth(self) -> Truth:
        return self._truth

    def compose(self) -> ComposeResult:
        yield self.panel(self._draw_header, classes="row")
        with Horizontal():
            yield self.panel(self._draw_moves, id="plan", classes="box active", scroll=self.action_move)
            with Vertical():
                yield self.panel(self._draw_blocks, classes="box")
                yield self.panel(self._draw_chart, id="chart", classes="box")
        yield self.panel(self._draw_sentence, id="sentence")
        yield self.key_bar()

    def _distance(self, position: int) -> Distance:
        states = self.playback.states
        position = min(position, len(states) - 1)
        distance = self.truth.distance(states[position], states[position - 1] if position else None)
        assert distance is not None
        return distance

    def _verdict(self, position: int) -> Span:
        moves, states = self.playback.moves, self.playback.states
        if position > len(moves):
            return "✗ illegal", "bad bold"
        optimal = states[position] != states[position - 1] and self.truth.is_optimal(
            states[position - 1], moves[position - 1]
        )
        return (
            ("✓ optimal", "good") if optimal else ("~ wasteful", "warn") if optimal is False else ("? unknown", "dim")
        )

    def _step_name(self, position: int) -> str:
        moves = self.playback.moves
        return (
            "start"
            if position == 0
            else show_move(moves[position - 1])
            if position <= len(moves)
            else printable(self.playback.illegal)
        )

    def _draw_header(self, width: int, height: int) -> Drawing:
        playback = self.playback
        solves = not playback.failure and playback.problem.is_goal(playback.states[-1])
        verdict = (
            ("✓ reaches the goal", "good bold")
            if solves
            else ("✗ fails" + f" at move {playback.last}" * bool(playback.illegal), "bad bold")
            if playback.failure
            else ("", "")
        )
        size = f"{count(playback.written, 'step')} written" if playback.written else count(playback.last, "move")
        return title_bar(playback.title, [(f" {size}  ", ""), verdict], self._distance(0), width)

    def _draw_moves(self, width: int, height: int) -> Drawing:
        last = self.playback.last
        first = max(0, min(self.position - height // 2, last + 2 - height))
        lines = [spread([("  move", "dim")], [("true ", "dim")], width)]
        clicks: dict[int, Click] = {}
        for position in range(first, min(last + 1, first + height - 1)):
            is_current = position == self.position
            label: Line = [
                ("▶" if is_current else " ", "primary"),
                (f"{position or '':>{len(str(last))}} ", "dim"),
                (self._step_name(position), ""),
            ]
            verdict, ink = self._verdict(position) if position else ("", "")
            distance = self._distance(position) if position <= len(self.playback.moves) else ""
            line = spread(label, [(f" {verdict:10}", ink), (f" {distance!s:>3} ", "accent bold")], width)
            clicks[len(lines)] = partial(self._click, position)
            lines.append(tinted(line, "cursor") if is_current else line)
        return Drawing(lines, "Moves", with_more("", first > 0, first + height - 1 <= last), clicks)

    def _draw_blocks(self, width: int, height: int) -> Drawing:
        playback, problem = self.playback, self.playback.problem
        real = playback.states[min(self.position, len(playback.moves))]
        moved = playback.moves[self.position - 1][0] if 0 < self.position <= len(playback.moves) else None
        if self.position < len(playback.believed):
            believed = playback.believed[min(self.position, len(playback.moves))]
            left = 2 * width // 3
            pictures = [
                draw_comparison(problem, believed, real, moved, describe(problem, believed, real), left, height)
            ]
        else:
            left = width // 2
            pictures = [
                captioned(
                    Picture(real, problem.blocks, moved, pointer=True, partner=problem.goal.towers),
                    [("Simulator", "bold")],
                    left,
                    height,
                )
            ]
        goal = Picture.of_goal(problem, moved, real)
        rows = len(pictures[0]) - bool(self.position < len(playback.believed))
        pictures.append([*captioned(goal, [("goal", "bold")], width - left, rows), []][:height])
        return Drawing(beside(pictures, []), "Blocks")

    def _draw_chart(self, width: int, height: int) -> Drawing:
        drawn: list[Distance] = []

        def column(position: int) -> tuple[float, str]:
            drawn.append(distance := self._distance(position))
            wasted = position and distance.low >= self._distance(position - 1).high
            return distance.low, "primary" if position == self.position else "warn" if wasted else "faint"

        total = len(self.playback.states)
        lines = draw_columns(total, column, self.position, width, height)
        is_exact = all(distance.exact is not None for distance in drawn)
        title = "True distance along the plan" if is_exact else "Lower bound on the distance along the plan"
        return Drawing(lines, title, f"{len(drawn):,} of {total:,} states" if len(drawn) < total else "")

    def _draw_sentence(self, width: int, height: int) -> Drawing:
        playback, position = self.playback, self.position
        line: Line = [(f"The start is {self._distance(0)} from the goal.", "")]
        if 0 < position <= len(playback.moves):
            verdict, ink = self._verdict(position)
            change = f": {distance_change(self._distance(position - 1), self._distance(position))}."
            line = [(f"Move {position}, {self._step_name(position)}, is ", ""), (verdict[2:], ink), (change, "")]
        elif position:
            line = [(f"✗ Move {position} is illegal:", "bad bold")]
        if position == playback.last and playback.failure:
            line.append((f" {'' if playback.illegal else '✗ But '}{printable(playback.failure)}.", "bad bold"))
        elif position == playback.last and playback.problem.is_goal(playback.states[-1]):
            line.append((" ✓ The goal is reached.", "good bold"))
        return Drawing(paragraph(line, width))

    def _click(self, position: int, column: int) -> None:
        self.action_move(position - self.position)

    def _tick(self) -> float | None:
        self.position = min(self.position + 1, self.playback.last)
        self.redraw()
        return _SECONDS_A_MOVE if self.position < self.playback.last else None

    def on_screen_suspend(self) -> None:
        self.ticker.stop()

    def on_unmount(self) -> None:
        self.ticker.stop()

    def action_move(self, moves: int) -> None:
        self.ticker.stop()
        self.position = min(max(self.position + moves, 0), self.playback.last)
        self.redraw()

    def action_play(self) -> None:
        if self.position == self.playback.last:
            self.action_move(-self.position)
        self.ticker.stop() if self.ticker.running else self.ticker.start(_SECONDS_A_MOVE)

    def action_explain(self) -> None:
        from ...dialogs.explanation import Explanation

        self.app.push_screen(
            Explanation(self.truth, self.playback.states[min(self.position, len(self.playback.moves))])
        )
