"""What `study` and `monkeys` share: their output options, and running a sweep with live tables."""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from ...engine.errors import InputError
from ...engine.formats.files import write_atomically
from ...engine.run.options import whole_number
from ...engine.signals import STOPS, handling, interrupt_once
from .destinations import CSV, PICTURE, check_outputs, inputs_of
from .output import OK, checked, complain

if TYPE_CHECKING:
    from ...engine.studies.design import Study
    from ...engine.studies.results import Results
    from ...engine.studies.sweep import Journal
    from ..ink import Line

_PLOT_ROWS, _WIDEST = 12, 110


def add_sweep_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--problems", type=checked(whole_number(1, 10**6)), metavar="N", help="for each cell")
    parser.add_argument("--seed", type=checked(whole_number(0, 2**63)), default=0, metavar="S")
    parser.add_argument(
        "--jobs", type=checked(whole_number(1, 1024)), metavar="N", help="processes (default: the cores, up to 8)"
    )
    parser.add_argument("--json", action="store_true", help="print one line of JSON a cell")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="also write the cells here")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw a .svg or .png chart")
    parser.add_argument("--app", action="store_true", help="run it in the app, where a cell leads to its runs")


def _check_outputs(arguments: Namespace) -> None:
    """Before the work, not after it."""
    from ...engine.studies.reports import CHART_FORMATS, check_charts

    if arguments.app and (arguments.json or arguments.csv or arguments.chart):
        raise InputError("--app prints and writes nothing; press s there to save")
    check_outputs(inputs_of(arguments), [(arguments.csv, CSV), (arguments.chart, PICTURE)])
    if arguments.chart:
        if arguments.chart.suffix.lower()[1:] not in CHART_FORMATS:
            raise InputError(f"{arguments.chart} must end in .svg or .png")
        check_charts()


def run_study(study: Study, arguments: Namespace) -> int:
    from ...engine.studies import reports
    from ...engine.studies.results import Results
    from ...engine.studies.sweep import Journal, default_jobs

    _check_outputs(arguments)
    jobs = arguments.jobs or default_jobs()
    for notice in study.notices:
        complain(notice)
    if arguments.app:
        from . import open_app

        app = open_app.default_app()
        app.on_ready_do = lambda: app.places.open_study(study, jobs)
        return open_app.show(app)
    results, journal = Results(study), Journal(study)
    journal.read_into(results)
    if results.progress:
        complain(f"carrying on from {results.progress:.0%}")
    try:
        with handling(STOPS, interrupt_once), redirect_stdout(sys.stderr):
            _sweep_on_show(results, jobs, journal)
    except KeyboardInterrupt:
        can_resume = journal.is_kept and results.progress > 0
        complain(f"stopped at {results.progress:.0%}" + "; the same command carries on from there" * can_resume)
        raise
    if arguments.csv:
        write_atomically(arguments.csv, reports.to_csv(results))
    if arguments.chart:
        write_atomically(arguments.chart, reports.to_chart(results, arguments.chart.suffix.lower()[1:]))
    if arguments.json:
        print(*(json.dumps(results.record(cell)) for cell in study.cells), sep="\n")
    else:
        _print(results)
    return OK


def _report(results: Results, width: int, plots: bool) -> list[Line]:
    from ..ink import paragraph
    from ..widgets.study import plot_lines, table_lines

    study = results.study
    lines: list[Line] = [
        [
            (study.title, "bold"),
            (f" · {max(each.count for each in study.experiments):,} problems a cell · 95% intervals", "dim"),
        ],
        [],
    ]
    for table in study.tables:
        lines += [[(table.title, "primary bold")], *table_lines(results, table, width)[0], []]
        if plots and table.charted:
            lines += [*plot_lines(results, table, min(width, _WIDEST), max(_PLOT_ROWS, len(table.entries) + 1)), []]
    for sentence in study.conclude(results) if results.progress == 1 else ():
        lines += paragraph([(sentence, "")], min(width, _WIDEST))
    return lines


def _sweep_on_show(results: Results, jobs: int, journal: Journal) -> None:
    from ...engine.studies.sweep import sweep

    if not sys.stderr.isatty():
        for _ in sweep(results, jobs, journal):
            pass
        return
    from rich.console import Console, Group
    from rich.live import Live

    from ..ink import terminal_text
    from ..widgets.study import Pace

    console, pace = Console(stderr=True), Pace(results)

    def render() -> Group:
        lines = _report(results, console.width, plots=True)[: max(0, console.height - 2)]
        return Group(
            *map(terminal_text, [*lines, [*pace.line(min(console.width, _WIDEST) - 16), (" · Ctrl+C stops", "dim")]])
        )

    with Live(console=console, get_renderable=render, refresh_per_second=2, transient=True):
        for _ in sweep(results, jobs, journal):
            pass


def _print(results: Results) -> None:
    if not sys.stdout.isatty():
        print(*("".join(text for text, _ in line).rstrip() for line in _report(results, 10_000, plots=False)), sep="\n")
        return
    from rich.console import Console

    from ..ink import terminal_text

    console = Console()
    console.print(*map(terminal_text, _report(results, console.width, plots=True)), sep="\n")
