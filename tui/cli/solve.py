"""Search without the app. Prints one result a problem, in the order given.

Exit status: 0 if every problem is solved, 1 if one is not, 2 for bad input."""

import json
import math
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from ...engine.errors import InputError, UnsolvableError
from ...engine.formats.files import write_atomically
from ...engine.puzzle.exploration import Explorer
from ...engine.puzzle.protocol import Plan, Puzzle
from ...engine.run.options import OPTIONS, real_number, whole_number
from ...engine.run.own_puzzle import is_plain
from ...engine.run.parts import ROLES
from ...engine.run.puzzles import DEFAULT_KIND
from ...engine.run.settings import Settings
from ...engine.search.task import Reason
from ...engine.signals import unwinding_on_stops
from ...engine.wording import listed, printable
from ..launch.parser import checked
from ..launch.problem_arguments import Given, add_problem_arguments, given_problems
from ..launch.run_arguments import add_run_arguments, settings_from
from . import streams
from .destinations import PLAN, RUN, check_outputs, inputs_of
from .output import BAD_INPUT, FAILED, OK, complain
lazy from ...engine.debug.diagnosis import diagnose
lazy from ...engine.formats.plan_file import format_plan
lazy from ...engine.run.driver import Run
lazy from ...engine.run.result import Result
lazy from ...engine.run.saved import save_run
lazy from ...engine.workers import in_workers

DEFAULTS = Settings("greedy", family="relational")
_WITHOUT_MODELS = Settings("best-first")
"""The default for a puzzle that has no trained policy, which greedy search would need."""


class Wishes(NamedTuple):
    """What the command line asks for each problem, besides the search itself."""

    time_limit: float
    plan_file: bool
    save: Path | None
    diagnose: bool


@dataclass
class Report:
    """What to print and write for one problem."""

    fields: dict[str, Any]
    text: str
    status: int
    notices: tuple[str, ...] = ()
    plan_file: str | None = field(default=None, repr=False)
    traceback: str = ""


def add_arguments(parser: ArgumentParser) -> None:
    add_problem_arguments(parser, several=True)
    add_run_arguments(parser, DEFAULTS)
    parser.add_argument("--json", action="store_true", help="print one line of JSON a problem")
    parser.add_argument("--plan-out", type=Path, metavar="FILE", help="write the plan, in the problem's own actions")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the run, to open in the app or to export")
    parser.add_argument("--diagnose", action="store_true", help="say where it went wrong, and which part is to blame")
    parser.add_argument("--traceback", action="store_true", help="print the whole traceback if your own code fails")
    parser.add_argument(
        "--time-limit",
        type=checked(real_number(0.001, 1e9)),
        metavar="S",
        help="seconds for each search or diagnosis",
    )
    parser.add_argument(
        "--jobs", type=checked(whole_number(1, 256)), default=1, metavar="N", help="problems to work on at once"
    )


def run(arguments: Namespace) -> int:
    is_blocksworld = arguments.puzzle in (None, DEFAULT_KIND)
    settings = settings_from(arguments, DEFAULTS if is_blocksworld else _WITHOUT_MODELS)
    problems = given_problems(arguments)
    first = list(islice(problems, 2))
    if not first:
        ways = "a file, --start with --goal, or --random" if is_blocksworld else "--start '4 9 10 13' or --random"
        raise InputError(f"give a problem: {ways}")
    if (arguments.plan_out or arguments.save) and len(first) > 1:
        raise InputError(f"{'--save' if arguments.save else '--plan-out'} takes one problem")
    check_outputs(inputs_of(arguments), [(arguments.plan_out, PLAN), (arguments.save, RUN)])
    _mention_unused_options(arguments, settings)
    wishes = Wishes(arguments.time_limit or math.inf, bool(arguments.plan_out), arguments.save, arguments.diagnose)
    work = ((given, settings, wishes) for given in chain(first, problems))
    status = OK
    with _reports(work, arguments.jobs if len(first) > 1 else 1) as reports:
        for report in reports:
            _deliver(report, arguments)
            status = max(status, report.status)
    return status


def _mention_unused_options(arguments: Namespace, settings: Settings) -> None:
    used = (*settings.roles, *settings.option_names)
    given = [name for name in (*ROLES, *OPTIONS) if getattr(arguments, name) is not None]
    unused = [f"--{name.replace('_', '-')}" for name in given if name not in used]
    if not unused or settings.info.file:  # what the user's own search reads is not known for sure
        return
    names = listed(unused, most=len(unused))
    if arguments.search is None:
        complain(f"the default search, {settings.search}, does not use {names}; choose one with --search")
    else:
        complain(f"with these settings, {settings.search} does not use {names}")


@contextmanager
def _reports(work: Iterable[tuple[Given, Settings, Wishes]], jobs: int) -> Iterator[Iterable[Report]]:
    if jobs == 1:
        yield (solve(*each) for each in work)
        return
    with unwinding_on_stops(), in_workers(solve, work, jobs, prepare=streams.prepare) as reports:
        yield reports


def _deliver(report: Report, arguments: Namespace) -> None:
    for notice in report.notices:
        complain(f"{report.fields['problem']}: {notice}")
    if arguments.traceback and report.traceback:
        with suppress(OSError):
            print(*map(printable, report.traceback.splitlines()), sep="\n", file=sys.stderr)
    if report.status == BAD_INPUT:
        complain(report.text)
    if arguments.json:
        print(json.dumps(report.fields), flush=True)
    elif report.status != BAD_INPUT:
        print(report.text, flush=True)
    if report.plan_file is not None:
        write_atomically(arguments.plan_out, report.plan_file)


def solve(given: Given, settings: Settings, wishes: Wishes) -> Report:
    """Read one problem and search it. Bad input is reported, not raised, so that the other problems still run."""
    try:
        with redirect_stdout(sys.stderr):  # the user's code may print, and standard output is for results
            source = given.load()
            record = bool(wishes.save or wishes.diagnose)
            search = Run(source.problem, settings, time_limit=wishes.time_limit, record=record)
            search.load()
            result = search.finish()
            diagnosis = diagnose(search, seconds=wishes.time_limit) if wishes.diagnose else None
            report = _result_report(given.label, search, result)
        if wishes.save:
            save_run(wishes.save, search)
    except UnsolvableError as error:
        return _unsolvable_report(given.label, settings, error)
    except InputError as error:
        message = str(error) if str(error).startswith(given.label) else f"{given.label[:80]}: {error}"
        return Report({"problem": given.label, "error": str(error)}, message, BAD_INPUT, traceback=error.traceback)

    if diagnosis:
        report.notices += _about_the_truth(source.problem)
        paragraphs = diagnosis.paragraphs()
        report.fields["diagnosis"] = {"blamed": diagnosis.blamed}
        for heading, words in paragraphs:
            report.fields["diagnosis"][heading.lower()] = words
            report.text += f"\n  {heading + ':':8}{printable(words)}"
    if wishes.plan_file and result.plan is not None:
        is_pddl = source.dialect is not None
        report.plan_file = (
            format_plan(source, result.plan) if is_pddl else f"{source.problem.write_plan(result.plan)}\n"
        )
        if source.dialect and not source.dialect.from_domain:
            report.notices += ("No domain file was found, so the plan uses the usual action names.",)
    return report


def _about_the_truth(problem: Puzzle) -> tuple[str, ...]:
    solver = problem.solver
    if isinstance(solver, Explorer) and solver.why_incomplete:
        return (f"Some true distances are only bounded, or unknown: {solver.why_incomplete}.",)
    return ()


def _for_json(problem: Puzzle, plan: Plan | None) -> list[Any] | None:
    """Give the moves as they are. One that JSON cannot hold is given by its name."""
    if plan is None:
        return None
    return [move if is_plain(move) else problem.show_move(move) for move in plan]


def _unsolvable_report(label: str, settings: Settings, error: UnsolvableError) -> Report:
    fields: dict[str, Any] = {
        "problem": label,
        "solved": False,
        "reason": Reason.UNSOLVABLE,
        "plan": None,
        "moves": None,
        "expansions": 0,
        "seconds": 0.0,
    }
    if settings.info.proves_bounds:
        fields |= {"proven": False, "lower_bound": None}
    fields["detail"] = str(error)
    return Report(fields, printable(f"{label}: Unsolvable: {error}."), FAILED)


def _result_report(label: str, search: Run, result: Result) -> Report:
    settings, plan = search.settings, result.plan
    parts = {role: settings.part(role) for role in settings.roles}
    fields: dict[str, Any] = {
        "problem": label,
        "solved": result.solved,
        "reason": result.reason,
        "plan": _for_json(search.problem, plan),
        "moves": None if plan is None else len(plan),
        "expansions": result.expansions,
        "seconds": round(result.seconds, 6),
        "calls": result.calls,
        "tokens": result.tokens,
        "search": settings.search,
        "parts": parts,
    }
    used = ", ".join([settings.search, *(f"{role} {name}" for role, name in parts.items() if name != "simulator")])
    text = printable(f"{label} ({used}): {result.summary()}")
    if settings.info.proves_bounds:
        fields |= {"proven": result.proven, "lower_bound": result.lower_bound}
        if result.proven:
            text += " Proven optimal."
        elif result.solved:
            text += f" No plan is shorter than {result.lower_bound}."
    if search.uses_tokens:
        meter = search.meter
        fields["cached_tokens"] = meter.cached_tokens
        fields["tokens_estimated"] = meter.estimated
        fields["answers"] = {"all": meter.answers, "unreadable": meter.unreadable, "illegal": meter.illegal}
        text += f"\n  {meter.describe()}"
    if result.detail:
        fields["detail"] = result.detail
    if result.attempted and not result.solved:
        fields["failed_plan"] = _for_json(search.problem, result.attempted)
    if plan:
        text += f"\n  {search.problem.write_plan(plan)}"
    status = OK if result.solved else FAILED
    return Report(fields, text, status, tuple(search.problem.notices), traceback=result.traceback)
