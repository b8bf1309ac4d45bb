"""The CodeMonkeys lab: one problem, step by step."""

from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, cast

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container

from ....engine.errors import InputError
from ....engine.monkeys.episode import MOST_ROUNDS, MOST_TRAJECTORIES, TASKS, TEMPERATURES, Episode, Setup
from ....engine.monkeys.selection import METHODS
from ....engine.run.truth import Truth
from ...kit.panel import Drawing
from ...kit.text import Line, fitted, paragraph, spread
from ...kit.view import HELP, QUIT, key
from ...panels.lanes import LabView
from ...panels.status import draw_track, pairs, title_bar
from ...panels.world import note
from ...session.episode_steps import Moment, Stage, moments_of
from ...session.plan_steps import playback_of_plan
from ..shell import FullScreen
lazy from ....engine.monkeys.blocks import Puzzle, WorldTest, plan_of

_HOTTEST = 5.0
_TO_THE_END = 1000
"""More steps than any episode has."""


class Lab(FullScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space,right", "step(1)", "step", "Step forwards", bar=True),
        key("left", "step(-1)", "back", "Step back", shown="←", bar=True),
        key("r", "reveal", "truth", "Reveal the truth, or hide it", bar=True),
        key("escape", "dismiss", "leave", "Leave the lab", shown="esc", bar=True),
        key("n", "problem(1)", "next", "The next problem", bar=True),
        key("N", "problem(-1)", "", "The previous problem"),
        key("m", "method", "method", "The next method of selection", bar=True),
        key("t", "resize('trajectories', -1)", "", "One trajectory fewer"),
        key("T", "resize('trajectories', 1)", "trajectories", "One trajectory more", shown="t T", bar=True),
        key("l", "resize('rounds', -1)", "", "One round fewer"),
        key("L", "resize('rounds', 1)", "rounds", "One round more", shown="l L", bar=True),
        key("b", "task", "task", "Switch between arithmetic and blocks", bar=True),
        key("minus", "heat(-0.1)", "", "A lower temperature", shown="-"),
        key("plus,equals_sign", "heat(0.1)", "", "A higher temperature", shown="+"),
        key("d", "duplicates", "", "Let equal candidates fill the top three, or not"),
        key("up,k", "choose(-1)", "", "The trajectory above", shown="↑"),
        key("down,j", "choose(1)", "", "The trajectory below", shown="↓"),
        key("v,enter", "view", "", "Open this blocks candidate in the plan viewer, its test beside the simulator"),
        key("home", "step(-1000)", "", "Go to the start"),
        key("end", "step(1000)", "", "Go to the pick"),
        HELP,
        QUIT,
    ]
    LEGEND = (
        ("test", "For arithmetic, the answer that the model expects. For blocks, one sampled world model."),
        ("★  ✗", "With the truth revealed: a right candidate, and a wrong test."),
        ("!  ×", "A wrong candidate that passes a test, and a right one that fails."),
    )

    def __init__(self, setup: Setup, episode: Episode | None = None) -> None:
        super().__init__()
        self.setup, self.index = setup, episode.index if episode else 0
        self._given = episode
        self.episode: Episode | None = None
        self.moments: list[Moment] = []
        self.position = _TO_THE_END if episode else 0
        self.lane = 0
        self.revealed = episode is not None

    def compose(self) -> ComposeResult:
        yield self.panel(self._draw_header, id="header")
        with Container(id="bench"):
            yield self.panel(lambda *size: self._draw("draw_lanes", *size), classes="box", scroll=self.action_choose)
            yield self.panel(lambda *size: self._draw("draw_grid", *size), classes="box", scroll=self.action_choose)
        yield self.panel(self._draw_sentence, id="sentence")
        yield self.panel(self._draw_track, classes="row", drags=True)
        yield self.key_bar()

    def on_mount(self) -> None:
        self._change()

    def on_resize(self) -> None:
        self.set_class(self.size.width < 110, "narrow")

    def _change(self, **changes: Any) -> None:
        self.setup = replace(self.setup, **changes)
        self.shell.jobs.start(self._work)
        self.redraw()

    async def _work(self) -> None:
        jobs = self.shell.jobs
        while not self.episode or (self.episode.setup, self.episode.index) != (self.setup, self.index):
            was_at_end = self.position >= max(1, len(self.moments) - 1)
            try:
                episode = self._given or await jobs.thread(partial(self.setup.episode, self.index))
                self._given = None
                self.moments = await jobs.thread(partial(moments_of, episode))
                self.episode = episode
            except InputError as error:
                self.shell.tell(str(error), "error")
                return
            self.lane = min(self.lane, len(episode.ballot.lanes) - 1)
            self.action_step(_TO_THE_END if was_at_end else 0)

    def _draw_header(self, width: int, height: int) -> Drawing:
        setup = self.setup
        about = pairs(("T", setup.trajectories), ("L", setup.rounds), ("temp", f"{setup.temperature:g}"))
        about.append((f" {setup.method}, duplicates " if setup.duplicates else f" {setup.method} ", ""))
        top = title_bar("Monkeys", [(f" {TASKS[setup.task]} ", "bold"), *about], None, width).lines[0]
        statement: Line = [(f" Problem {self.index + 1}  ", "dim")]
        if self.episode:
            truth = [(f" {self.episode.case.solution} ", "accent bold")] if self.revealed else []
            statement = spread([*statement, (self.episode.case.bench.statement, "")], truth, width)
        return Drawing([top, statement])

    def _draw(self, panel: str, width: int, height: int) -> Drawing:
        if self.episode is None:
            return note("Sampling…", width, height, title="")
        view = LabView(
            self.episode,
            self.moments[self.position],
            self.lane,
            self.revealed,
            lambda lane, _: self.action_choose(lane - self.lane),
        )
        return cast("Drawing", getattr(view, panel)(width, height))

    def _draw_sentence(self, width: int, height: int) -> Drawing:
        if (episode := self.episode) is None:
            return Drawing([])
        moment = self.moments[self.position]
        line: Line = [(moment.sentence, "")]
        if moment.stage == Stage.PICK and self.revealed:
            missed = "though a right one was there" if episode.covered else "and so is every candidate"
            line.append(
                (" ✓ It is right.", "good bold") if episode.solved else (f" ✗ It is wrong, {missed}.", "bad bold")
            )
        elif moment.stage == Stage.PICK:
            line += [(" r", "primary bold"), (" reveals the truth.", "dim")]
        return Drawing(paragraph(line, width))

    def _draw_track(self, width: int, height: int) -> Drawing:
        last = max(0, len(self.moments) - 1)
        bar, position_at = draw_track(self.position, last, max(1, width - 12), lambda _: "")
        line = [(" ", ""), *bar, *fitted([(f" {min(self.position, last)}/{last}", "dim")], 11)]
        return Drawing([line], clicks={0: lambda column: self.action_step(position_at(column - 1) - self.position)})

    def action_step(self, steps: int) -> None:
        self.position = max(0, min(self.position + steps, len(self.moments) - 1))
        self.redraw()

    def action_choose(self, rows: int) -> None:
        self.lane = max(0, min(self.lane + rows, len(self.episode.ballot.lanes) - 1 if self.episode else 0))
        self.redraw()

    def action_reveal(self) -> None:
        self.revealed = not self.revealed
        self.redraw()

    def action_problem(self, direction: int) -> None:
        self.index = max(0, self.index + direction)
        self._change()

    def action_method(self) -> None:
        self._change(method=METHODS[(METHODS.index(self.setup.method) + 1) % len(METHODS)])

    def action_resize(self, name: str, by: int) -> None:
        most = MOST_ROUNDS if name == "rounds" else MOST_TRAJECTORIES
        self._change(**{name: min(max(getattr(self.setup, name) + by, 1), most)})

    def action_heat(self, by: float) -> None:
        self._change(temperature=min(max(round(self.setup.temperature + by, 2), 0), _HOTTEST))

    def action_duplicates(self) -> None:
        self._change(duplicates=not self.setup.duplicates)

    def action_task(self) -> None:
        task = next(name for name in TASKS if name != self.setup.task)
        self._change(task=task, temperature=TEMPERATURES[task])

    def action_view(self) -> None:
        if self.episode is None or self.episode.setup.task != "blocks":
            self.shell.tell("Only a plan can be played back. b switches to the blocks task.")
            return
        puzzle, lane = cast("Puzzle", self.episode.case.bench), self.episode.ballot.lanes[self.lane]
        plan = plan_of(lane.candidate)
        (believed,) = puzzle.believed([(cast("WorldTest", lane.test), plan)])
        playback = playback_of_plan(puzzle.problem, f"Candidate {self.lane + 1} in its own test", plan, believed)
        self.shell.play_back(playback, Truth(puzzle.problem))
