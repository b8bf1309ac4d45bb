"""A study filling in. A cell leads to its problems, and a problem to the very run that was counted."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from ....engine.errors import InputError
from ....engine.formats.files import write_atomically
from ....engine.studies import charts, reports
from ....engine.studies.design import Cell
from ....engine.wording import printable
from ...dialogs.menu import LongMenu
from ...dialogs.reader import Reader
from ...kit.keybar import Button, draw_buttons
from ...kit.panel import Click, Drawing, with_more
from ...kit.text import Line, paragraph
from ...kit.view import HELP, QUIT, View, key
from ...panels.status import title_bar
from ...panels.study import plot_lines, progress_line, table_lines
from ...session.pace import Pace
from ...session.study_progress import Visit, start_trackers
from .problems import problem_line
lazy from ...dialogs.files import save_as

_REDRAW_SECONDS = 0.25


class StudyScreen(View[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("up,k", "move(-1, 0)", "", "The cell above", shown="↑"),
        key("down,j", "move(1, 0)", "cell", "The cell below", shown="↑↓←→", bar=True),
        key("left,h", "move(0, -1)", "", "The cell to the left", shown="←"),
        key("right,l", "move(0, 1)", "", "The cell to the right", shown="→"),
        key("enter", "list", "its problems", "List the cell's problems, failures first", bar=True),
        key("tab,pagedown", "turn(1)", "table", "The next table", bar=True),
        key("shift+tab,pageup", "turn(-1)", "", "The previous table"),
        key("p,space", "toggle_sweep", "stop", "Stop the sweep, keeping its work, or carry on", bar=True),
        key("c", "conclusions", "", "Read all the conclusions"),
        key("s,ctrl+s", "save", "save", "Save the cells as CSV, or the chart as SVG or PNG", bar=True),
        key("escape", "dismiss", "leave", "Go back to the search; S returns here", shown="esc", bar=True),
        HELP,
        QUIT,
    ]
    LEGEND = (
        ("62% 52–71", "A rate, and its 95% interval. A figure turns bold when all its problems are in."),
        ("4.1 ±0.3", "A mean or a ratio, and its 95% interval."),
        ("! error", "A part failed on some of the cell's problems. A rate there is only a lower bound."),
        ("beats", "Said only where the sign test on the same problems gives p below 0.05."),
    )

    def __init__(self, visit: Visit, show: Callable[[object], None]) -> None:
        super().__init__()
        self.visit, self.results, self.show = visit, visit.results, show

    def compose(self) -> ComposeResult:
        yield self.panel(self._draw_header, classes="row")
        yield self.panel(self._draw_table, id="table", classes="box active")
        yield self.panel(lambda *size: Drawing(plot_lines(self.results, self.visit.table, *size)), classes="box")
        yield self.panel(self._draw_words, id="conclusions")
        yield self.key_bar()

    def on_mount(self) -> None:
        self.action_turn(0)
        self._carry_on()

    def on_unmount(self) -> None:
        self.visit.stop()

    def key_label(self, binding: Binding) -> str:
        if binding.action != "toggle_sweep":
            return binding.description
        if self.results.progress == 1:
            return ""
        return "stop" if self.visit.wanted else "carry on"

    def _carry_on(self) -> None:
        self.visit.wanted = self.results.progress < 1
        self.shell.jobs.start(self._sweep)

    async def _sweep(self) -> None:
        visit = self.visit
        while visit.pace:  # the last visit's sweep is still winding down
            await asyncio.sleep(0.02)
        while visit.wanted and self.results.progress < 1:
            if visit.jobs > 1:
                start_trackers()
            visit.pace, thread = Pace(self.results), self.shell.jobs.thread(visit.work)
            while not thread.done():
                self.shell.redraw()
                await asyncio.wait([thread], timeout=_REDRAW_SECONDS)
            visit.pace = None
            try:
                thread.result()
            except InputError as error:
                visit.wanted = False
                self.shell.tell(str(error), "error")
        self.shell.redraw()

    def _draw_header(self, width: int, height: int) -> Drawing:
        study, pages = self.results.study, range(len(self.results.study.tables))
        bar = title_bar(study.name, [(f" {printable(study.title)} ", "")], None, max(0, width - 3 * len(pages))).lines[
            0
        ]
        tabs = [
            Button(
                [(f" {page + 1} ", "chosen" if page == self.visit.page else "dim")],
                partial(self.action_turn, page - self.visit.page),
            )
            for page in pages
        ]
        return draw_buttons([Button(bar, bool), *tabs], width, "bar")

    def _draw_table(self, width: int, height: int) -> Drawing:
        visit = self.visit
        (heading, *rows), labels, each = table_lines(self.results, visit.table, width, (visit.row, visit.column))
        first = max(0, min(visit.row - height // 2, len(rows) + 1 - height))

        def click(row: int, x: int) -> None:
            column = min(max(0, (x - labels) // each), len(visit.table.column_names) - 1)
            if (row, column) == (visit.row, visit.column):
                self.action_list()
            else:
                self.action_move(row - visit.row, column - visit.column)

        clicks: dict[int, Click] = {row - first + 1: partial(click, row) for row in range(first, len(rows))}
        fewest, most = (pick(cell.experiment.count for cell in visit.table.cells) for pick in (min, max))
        problems = f"{most:,} problems a cell" if fewest == most else f"{fewest:,} to {most:,} problems a cell"
        end = first + height - 1
        subtitle = with_more(problems, first > 0, end < len(rows))
        return Drawing([heading, *rows[first:end]], printable(visit.table.title), subtitle, clicks)

    def _draw_words(self, width: int, height: int) -> Drawing:
        if self.results.progress < 1:
            stopped: Line = [(f" Stopped at {self.results.progress:.0%}. The work so far is kept.", "dim")]
            return Drawing(
                [progress_line(self.visit.pace, width) if self.visit.pace and self.visit.wanted else stopped]
            )
        lines = self._conclusions(width)
        more: list[Line] = [[(" c", "primary bold"), (" shows the rest.", "dim")]]
        return Drawing(lines if len(lines) <= height else lines[: height - 1] + more)

    def _conclusions(self, width: int) -> list[Line]:
        sentences = self.results.study.conclude(self.results) if self.results.progress == 1 else ["Not finished yet."]
        return [line for sentence in sentences for line in paragraph([(printable(sentence), "")], width)]

    def action_move(self, rows: int, columns: int) -> None:
        visit = self.visit
        visit.row = min(max(visit.row + rows, 0), len(visit.table.entries) - 1)
        visit.column = min(max(visit.column + columns, 0), len(visit.table.column_names) - 1)
        self.redraw()

    def action_turn(self, pages: int) -> None:
        self.visit.page = (self.visit.page + pages) % len(self.results.study.tables)
        self.query_one("#table").styles.height = len(self.visit.table.entries) + 3
        self.action_move(0, 0)

    def action_toggle_sweep(self) -> None:
        if self.visit.wanted:
            self.visit.stop()
        else:
            self._carry_on()
        self.redraw()

    def action_conclusions(self) -> None:
        self.app.push_screen(_Conclusions(self._conclusions))

    def action_list(self) -> None:
        visit, results = self.visit, self.results
        entry = list(visit.table.entries.values())[visit.row].get(visit.table.column_names[visit.column])
        if entry is None or not (order := results.failures_first(entry.cell)):
            return
        cell = entry.cell

        def row(place: int) -> Line:
            return problem_line(results, entry, order[place])

        row_name, column_name = list(visit.table.entries)[visit.row], visit.table.column_names[visit.column]
        first = "worst" if cell.describe else "failures"
        title = printable(
            f"{visit.table.row_label(row_name)} · {visit.table.column_label(column_name)} · {first} first"
        )
        self.shell.ask(LongMenu(title, len(order), row), lambda place: self._open(cell, order[place]))

    def _open(self, cell: Cell, index: int) -> None:
        jobs = self.shell.jobs
        self.shell.tell("Replaying that run…")
        jobs.in_thread(lambda: cell.experiment.reopen(index, cell.fields, lambda: jobs.closed), self.show)

    def action_save(self) -> None:
        def write(path: Path) -> None:
            if (kind := path.suffix.lower()[1:]) in reports.CHART_FORMATS:
                reports.check_charts()
                write_atomically(path, charts.of_tables(self.results, kind))
            else:
                write_atomically(path, reports.to_csv(self.results))

        save_as(self.shell, "Save the cells as .csv, or the chart as .svg or .png", "study.csv", write)


class _Conclusions(Reader[None]):
    def __init__(self, lines: Callable[[int], list[Line]]) -> None:
        super().__init__()
        self.lines = lines

    def text(self, width: int) -> tuple[str, list[Line]]:
        return "Conclusions", self.lines(width) or [[(" A grid of your own draws none.", "dim")]]
