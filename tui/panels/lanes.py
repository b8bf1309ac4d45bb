"""The lab's two panels: the trajectories, and every candidate on every test."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from ...engine.monkeys.bench import Draft
from ...engine.monkeys.episode import Episode
from ..kit.panel import Click, Drawing, with_more
from ..kit.text import Line, Span, clipped, fitted, length, tinted
from ..session.episode_steps import Moment, Stage


@dataclass(frozen=True)
class LabView:
    episode: Episode
    moment: Moment
    lane: int
    revealed: bool
    choose: Callable[[int, int], object]

    def draw_lanes(self, width: int, height: int) -> Drawing:
        heading = [("      test".ljust(15) + "drafts", "dim")]
        return self._rows(
            "Trajectories",
            "✓ passes its own test · ★ right" if self.revealed else "✓ passes its own test",
            heading,
            partial(self._lane, width),
            width,
            height,
        )

    def draw_grid(self, width: int, height: int) -> Drawing:
        tests = len(self.episode.ballot.lanes)
        label = max(
            9,
            min(16, 3 + max(len(self.episode.case.bench.show_draft(each)) for each in self.episode.ballot.candidates)),
        )
        cell = max(1, min(3, (width - label - 20) // tests))
        shown = range(min(tests, max(1, (width - label - 12) // cell)))
        numbers = [
            (str(column + 1)[-max(1, cell - 1) :].rjust(cell), "bad bold" if self._is_wrong(column) else "dim")
            for column in shown
        ]
        heading = [(" " * (5 + label), ""), *numbers, (" votes", "dim")]
        legend = "● passes · ! false pass · × false fail" if self.revealed else "● passes"
        title = "Candidates × tests" if len(shown) == tests else f"Candidates × the first {len(shown)} of {tests} tests"
        return self._rows(title, legend, heading, partial(self._results, label, cell, shown), width, height)

    def _rows(
        self, title: str, subtitle: str, heading: Line, row: Callable[[int], Line], width: int, height: int
    ) -> Drawing:
        total = len(self.episode.ballot.lanes)
        gap = 2 if 2 * total < height else 1
        room = (height - 1) // gap
        first = max(0, min(self.lane - room // 2, total - room))
        lines = [heading]
        clicks: dict[int, Click] = {}
        for index in range(first, min(total, first + room)):
            line = fitted(
                [("▶" if index == self.lane else " ", "primary"), (f"{index + 1:3} ", "dim"), *row(index)], width
            )
            lines += [[]] * (gap - 1)
            clicks[len(lines)] = partial(self.choose, index)
            lines.append(tinted(line, "cursor") if index == self.lane else line)
        return Drawing(lines, title, with_more(subtitle, first > 0, first + room < total), clicks)

    def _so_far[T](self, things: Sequence[T], stage: Stage) -> Sequence[T]:
        """Give those of the things that are on show by now. They appear one at a time during the stage."""
        if self.moment.stage < stage:
            return ()
        return things[: self.moment.number] if self.moment.stage == stage else things

    def _is_wrong(self, test: int) -> bool:
        return self.revealed and self.moment.stage >= Stage.TESTS and self.episode.is_wrong(test)

    def _draft(self, draft: Draft, ink: str) -> Span:
        text = self.episode.case.bench.show_draft(draft)
        return (f"★{text}", "good bold") if self.revealed and self.episode.case.is_right(draft) else (text, ink)

    def _lane(self, width: int, index: int) -> Line:
        ballot, stage = self.episode.ballot, self.moment.stage
        lane = ballot.lanes[index]
        if stage < Stage.TESTS:
            return []
        is_wrong = self._is_wrong(index)
        test = fitted(
            [
                ("✗" if is_wrong else " ", "bad bold"),
                (self.episode.case.bench.show_test(lane.test), "bad" if is_wrong else "secondary"),
            ],
            10,
        )
        drafts = self._so_far(lane.drafts, Stage.ROUND)
        trail = [span for draft in drafts[:-1] for span in (self._draft(draft, "dim"), (" → ", "faint"))]
        passed = len(drafts) == len(lane.drafts) and ballot.passes[index][index]
        last = [self._draft(draft, "bold") for draft in drafts[-1:]]
        if passed:
            last.append((" ✓", "primary bold"))
        while trail[2:] and length(test + trail + last) > width - 5:
            trail = [("…", "dim"), *trail[3:]]
        if trail and length(test + trail + last) > width - 5:
            trail[0] = ("…", "dim")
        return test + trail + last

    def _results(self, label: int, cell: int, shown: range, index: int) -> Line:
        episode, (stage, number, _) = self.episode, self.moment
        ballot = episode.ballot
        if stage < Stage.GRID:
            return []
        text, ink = self._draft(ballot.candidates[index], "")
        line = fitted([(clipped(text, label - 1), ink)], label)
        if stage == Stage.GRID and index >= number:
            return line
        is_right = episode.case.is_right(ballot.candidates[index])
        for passed in (ballot.passes[index][column] for column in shown):
            mark = ("●", "primary") if passed else ("·", "faint")
            if self.revealed and passed != is_right:
                mark = ("!", "bad bold") if passed else ("×", "warn")
            line.append((mark[0].rjust(cell), mark[1]))
        if stage >= Stage.VOTES:
            line.append((f"{sum(ballot.passes[index]):4} ", "bold"))
        if stage == Stage.PICK and index == episode.pick.index:
            return [*line, (" picked ", "chosen")]
        if (
            stage >= Stage.FINALISTS
            and episode.setup.method in ("vote+selector", "selection-loop")
            and index in ballot.finalists
        ):
            trials = self._so_far(episode.pick.trials, Stage.TRIAL)
            is_out = any(any(trial.passed.values()) and not trial.passed.get(index) for trial in trials)
            line.append((" out", "dim") if is_out else (" finalist", "warn"))
        return line
