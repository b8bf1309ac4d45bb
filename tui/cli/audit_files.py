"""The files of `audit` other than those audited: the problem that plans are for, a CSV and a chart."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from ...engine.audit.kinds import audit, audit_for_problem
from ...engine.audit.report import Report
from ...engine.errors import InputError
from ...engine.formats.files import write_atomically
from .destinations import CSV, PICTURE, check_outputs
from .output import complain
lazy from ...engine.audit import exports
lazy from ...engine.audit.answer_files import load_question
lazy from ...engine.studies.reports import CHART_FORMATS, check_charts


def prepare(arguments: Namespace) -> Callable[[Path], Report]:
    """Check the outputs, read the problem, and give the function that audits one file."""
    given = [path for path in (arguments.problem, arguments.domain) if path]
    check_outputs([*arguments.files, *given], [(arguments.csv, CSV), (arguments.chart, PICTURE)])
    if arguments.chart:
        if _format_of(arguments.chart) not in CHART_FORMATS:
            raise InputError(f"{arguments.chart} must end in .svg or .png")
        check_charts()
    if arguments.problem is None:
        if arguments.domain:
            raise InputError("--domain needs --problem")
        return lambda path: audit(path, arguments.puzzle)
    if arguments.puzzle:
        raise InputError("--puzzle is only for a saved run, and --problem for plans")
    question = load_question(arguments.problem, arguments.domain)
    # These may lie in the folder of plans, and are none of them.
    skipped = [*given, *filter(None, (arguments.csv, arguments.chart))]
    if question.source:
        skipped += question.source.files
        for notice in question.source.problem.notices:
            complain(notice)
    return lambda path: audit_for_problem(path, question, skipped)


def write_outputs(arguments: Namespace, reports: list[Report]) -> None:
    if arguments.csv and reports:
        write_atomically(arguments.csv, exports.to_csv(reports))
    if arguments.chart and reports:
        write_atomically(arguments.chart, exports.to_chart(reports, _format_of(arguments.chart)))


def _format_of(chart: Path) -> str:
    return chart.suffix.lower().removeprefix(".")
