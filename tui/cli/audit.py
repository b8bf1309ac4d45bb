"""Check searches and answers against the truth, and name their faults. Each file's kind is recognised by its content.

Exit status: 0 if nothing was found, 1 if something was, 2 if a file could not be read."""

import json
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from rich.cells import cell_len

from ...engine.audit.report import Report, Table
from ...engine.errors import InputError
from ...engine.wording import printable
from ..launch.problem_arguments import add_domain, add_puzzle
from . import audit_files
from .output import BAD_INPUT, FAILED, OK, complain
lazy from . import open_app

_FIGURE = re.compile(r"[^A-Za-z]*")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each search or answer")
    parser.add_argument("--app", action="store_true", help="open the file in the app, to step through what it holds")
    parser.add_argument("--problem", type=Path, metavar="FILE", help="grade files or folders of plans for it")
    add_domain(parser)
    add_puzzle(parser, "your own puzzle as file.py:name, for a saved run of it")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="also write a row for each search or answer")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw where the answers fail, as .svg or .png")


def run(arguments: Namespace) -> int:
    if arguments.app:
        return _open_app(arguments)
    status = OK
    separator = ""
    audit_one = audit_files.prepare(arguments)
    reports = []
    for path in arguments.files:
        try:
            report = audit_one(path)
        except InputError as error:
            complain(str(error))
            status = BAD_INPUT
            continue
        reports.append(report)
        for notice in report.notices:
            complain(f"{path}: {notice}")
        if arguments.json:
            for item in report.items:
                print(json.dumps(item.fields()), flush=True)
        else:
            print(separator + "\n".join(_lines(path, report)), flush=True)
            separator = "\n"
        if not report.passed:
            status = max(status, FAILED)
    audit_files.write_outputs(arguments, reports)
    return status


def _open_app(arguments: Namespace) -> int:
    if len(arguments.files) > 1 or arguments.json or arguments.csv or arguments.chart:
        raise InputError("--app takes one file, and no --json, --csv or --chart")
    open_app.add_arguments(parser := ArgumentParser())
    opening = parser.parse_args([])
    opening.files, opening.problem, opening.domain = arguments.files, arguments.problem, arguments.domain
    opening.puzzle = arguments.puzzle
    return open_app.show(open_app.make_app(opening))


def _lines(path: Path, report: Report) -> Iterator[str]:
    yield printable(str(path))
    follows_table = False
    for part in report.summary:
        if follows_table or isinstance(part, Table):
            yield ""
        follows_table = isinstance(part, Table)
        lines = _table_lines(part) if isinstance(part, Table) else [printable(part)]
        yield from (f"  {line}".rstrip() for line in lines)


def _table_lines(table: Table) -> list[str]:
    rows = [[_cell(cell) for cell in row] for row in (table.headings, *table.rows)]
    columns = []
    for number, column in enumerate(zip(*rows, strict=True)):
        width = max(map(cell_len, column))
        holds_figures = number > 0 and all(_FIGURE.fullmatch(cell) for cell in column[1:])
        columns.append([_padded(cell, width, to_right=holds_figures) for cell in column])
    lines = ["  ".join(row) for row in zip(*columns, strict=True)]
    return [printable(table.title), *lines] if table.title else lines


def _cell(cell: str | int) -> str:
    return printable(cell) if isinstance(cell, str) else f"{cell:,}"


def _padded(text: str, width: int, to_right: bool) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if to_right else text + padding
