"""Search without the app. Prints one result a problem, in the order given.

Exit status: 0 if every problem is solved, 1 if one is not, 2 for bad input."""

import json
import math
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from ...engine.errors import InputError, UnsolvableError
from ...engine.formats.files import write_atomically
from ...engine.formats.notation import Notation
from ...engine.run.options import OPTIONS, real_number, whole_number
from ...engine.run.parts import ROLES
from ...engine.run.settings import Settings
from ...engine.search.task import Reason
from ...engine.wording import listed, printable
from .output import BAD_INPUT, FAILED, OK, check_distinct, checked, complain
from .problem_arguments import Given, add_problem_arguments, given_problems
from .run_arguments import add_run_arguments, settings_from

DEFAULTS = Settings("greedy", family="relational")


class Wishes(NamedTuple):
    time_limit: float
    plan_file: bool
    save: Path | None
    diagnose: bool


@dataclass
class Report:
    fields: dict[str, Any]
    text: str
    status: int
    notices: tuple[str, ...] = ()
    plan_file: str | None = field(default=None, repr=False)


def add_arguments(parser: ArgumentParser) -> None:
    add_problem_arguments(parser, several=True)
    add_run_arguments(parser, DEFAULTS)
    parser.add_argument("--json", action="store_true", help="print one line of JSON a problem")
    parser.add_argument("--plan-out", type=Path, metavar="FILE", help="write the plan, in the problem's own actions")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the run, to open in the app or to export")
    parser.add_argument("--diagnose", action="store_true", help="say where it went wrong, and which part is to blame")
    parser.add_argument(
        "--time-limit", type=checked(real_number(0.001, 1e9)), metavar="S", help="seconds for each problem"
    )
    parser.add_argument(
        "--jobs", type=checked(whole_number(1, 256)), default=1, metavar="N", help="problems to work on at once"
    )


def run(arguments: Namespace) -> int:
    settings, problems = settings_from(arguments, DEFAULTS), given_problems(arguments)
    first = list(islice(problems, 2))
    if not first:
        raise InputError("give a problem: a file, --start with --goal, or --random")
    if (arguments.plan_out or arguments.save) and len(first) > 1:
        raise InputError(f"{'--save' if arguments.save else '--plan-out'} takes one problem")
    if arguments.search is None:
        used = (*settings.roles, *settings.option_names)
        if idle := [
            f"--{name.replace('_', '-')}"
            for name in (*ROLES, *OPTIONS)
            if getattr(arguments, name) is not None and name not in used
        ]:
            complain(f"the default search, {settings.search}, does not use {listed(idle)}; choose one with --search")
    check_distinct([*arguments.files, arguments.domain], [arguments.plan_out, arguments.save])
    wishes = Wishes(arguments.time_limit or math.inf, bool(arguments.plan_out), arguments.save, arguments.diagnose)
    work = ((given, settings, wishes) for given in chain(first, problems))
    status = OK
    for report in _reports(work, arguments.jobs if len(first) > 1 else 1):
        for notice in report.notices:
            complain(f"{report.fields['problem']}: {notice}")
        if report.status == BAD_INPUT:
            complain(report.text)
        if arguments.json or report.status != BAD_INPUT:
            print(json.dumps(report.fields) if arguments.json else report.text, flush=True)
        if report.plan_file is not None:
            write_atomically(arguments.plan_out, report.plan_file)
        status = max(status, report.status)
    return status


def _reports(work: Iterable[tuple[Given, Settings, Wishes]], jobs: int) -> Iterable[Report]:
    if jobs == 1:
        return (solve(*each) for each in work)
    from joblib import Parallel, delayed

    reports: Iterable[Report] = Parallel(jobs, return_as="generator")(delayed(solve)(*each) for each in work)
    return reports


def solve(given: Given, settings: Settings, wishes: Wishes) -> Report:
    from ...engine.debug.diagnosis import diagnose
    from ...engine.formats.plan_file import format_plan
    from ...engine.run.driver import Run
    from ...engine.run.saved import save_run

    label = printable(given.label)
    fields: dict[str, Any] = {"problem": given.label}
    try:
        source = given.load()
        search = Run(
            source.problem, settings, time_limit=wishes.time_limit, record=bool(wishes.save or wishes.diagnose)
        )
        with redirect_stdout(sys.stderr):  # a user's part may print, and standard output is for results
            search.load()
            result = search.finish()
            diagnosis = diagnose(search) if wishes.diagnose else None
        if wishes.save:
            save_run(wishes.save, search)
    except UnsolvableError as error:
        fields |= {
            "solved": False,
            "reason": Reason.UNSOLVABLE,
            "plan": None,
            "moves": None,
            "expansions": 0,
            "seconds": 0.0,
        }
        fields |= {"proven": False, "lower_bound": None} if settings.search == "exact" else {}
        return Report(fields | {"detail": str(error)}, f"{label}: Unsolvable: {printable(str(error))}.", FAILED)
    except InputError as error:
        message = str(error) if str(error).startswith(given.label) else f"{given.label[:80]}: {error}"
        return Report(fields | {"error": str(error)}, message, BAD_INPUT)

    notation = Notation.for_blocks(source.problem.blocks)
    parts = {role: search.settings.part(role) for role in search.settings.roles}
    used = ", ".join([settings.search, *(f"{role} {name}" for role, name in parts.items() if name != "simulator")])
    plan, text = result.plan, printable(f"{label} ({used}): {result.summary()}")
    fields |= {
        "solved": result.solved,
        "reason": result.reason,
        "plan": plan,
        "moves": None if plan is None else len(plan),
    }
    fields |= {"expansions": result.expansions, "seconds": round(result.seconds, 6), "calls": result.calls}
    fields |= {"search": settings.search, "parts": parts}
    if settings.search == "exact":
        fields |= {"proven": result.proven, "lower_bound": result.lower_bound}
        text += (
            " Proven optimal." if result.proven else f" No plan is shorter than {result.lower_bound}." * result.solved
        )
    fields |= {"detail": result.detail} if result.detail else {}
    fields |= {"failed_plan": result.attempted} if result.attempted and not result.solved else {}
    text += f"\n  {notation.plan(plan)}" if plan else ""
    if diagnosis:
        paragraphs = diagnosis.paragraphs()
        fields["diagnosis"] = {"blamed": diagnosis.blamed} | {heading.lower(): words for heading, words in paragraphs}
        text += "".join(f"\n  {heading + ':':8}{printable(words)}" for heading, words in paragraphs)
    plan_file = format_plan(source, plan) if wishes.plan_file and plan is not None else None
    notices = source.problem.notices
    if plan_file is not None and source.dialect and not source.dialect.from_domain:
        notices += ("No domain file was found, so the plan uses the usual action names.",)
    return Report(fields, text, OK if result.solved else FAILED, notices, plan_file)
