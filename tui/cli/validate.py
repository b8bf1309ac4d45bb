"""Check a plan against a problem: actions or English, alone or in a language model's answer, or the move notation.

Exit status: 0 if the plan is valid, 1 if not, 2 for bad input."""

import json
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from ...engine.errors import InputError, UnsolvableError
from ...engine.formats.files import read_text
from ...engine.formats.plan_file import CheckedPlan, load_plan
from ...engine.formats.plans.claims import says_no_plan_exists
from ...engine.formats.problem_file import load_problem, naming
from ...engine.run.options import real_number
from ...engine.wording import count, printable
from ...engine.world.exact import solve
from ...engine.world.problem import Problem
from ..launch.parser import checked
from ..launch.problem_arguments import add_domain
from .output import FAILED, OK, complain


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("domain_file", nargs="?", type=Path, metavar="DOMAIN_FILE", help="the same as --domain")
    parser.add_argument("problem", type=Path, metavar="PROBLEM_FILE")
    parser.add_argument("plan", type=Path, metavar="PLAN_FILE")
    add_domain(parser)
    parser.add_argument("--json", action="store_true", help="print the verdict as JSON")
    parser.add_argument(
        "--time-limit",
        type=checked(real_number(0.001, 1e9)),
        default=4.0,
        metavar="S",
        help="seconds for proving the optimum; after that the excess is a range (default: 4)",
    )


def run(arguments: Namespace) -> int:
    fields, text = _verdict(arguments)
    print(json.dumps(fields) if arguments.json else printable(text))
    return OK if fields["valid"] else FAILED


def _verdict(arguments: Namespace) -> tuple[dict[str, Any], str]:
    """The verdict as JSON fields and as a sentence."""
    if arguments.domain_file and arguments.domain:
        raise InputError("give the domain once: before the problem, or with --domain")
    try:
        source = load_problem(arguments.problem, arguments.domain_file or arguments.domain)
    except UnsolvableError as error:
        with naming(arguments.plan):
            text = read_text(arguments.plan)
        reason = f"the problem is unsolvable: {error}"
        fields: dict[str, Any] = {"valid": False, "step": None, "reason": reason}
        if says_no_plan_exists(text):
            return fields | {"says_unsolvable": True}, f"No plan, as the answer rightly says: {reason}."
        return fields, f"Invalid: {reason}."
    plan = load_plan(arguments.plan, source)
    for notice in (*source.problem.notices, *plan.notices):
        complain(notice)
    verdict = plan.verdict
    if not verdict.valid:
        place = f"at step {verdict.step}" if plan.bad_step else f"after its {count(plan.steps, 'step')}"
        fields = {"valid": False, "step": verdict.step, "reason": verdict.reason}
        if plan.says_unsolvable:
            fields["says_unsolvable"] = True
        if plan.says_unsolvable and not plan.steps:
            return fields, f"Invalid: {verdict.reason}."
        return fields, f"Invalid {place}: {verdict.reason}."
    moves = len(plan.moves)
    size = count(moves, "move")
    if plan.steps != moves:
        size += f" ({count(plan.steps, 'action')})"
    fields, excess = _excess(source.problem, plan, arguments.time_limit)
    return {"valid": True, "steps": plan.steps, "moves": moves, **fields}, f"Valid: {size}, {excess}."


def _excess(problem: Problem, plan: CheckedPlan, seconds: float) -> tuple[dict[str, Any], str]:
    """How many more moves a valid plan has than a shortest one, as JSON fields and in words."""
    deadline = time.perf_counter() + seconds
    solution = solve(problem.start, problem.goal, lambda: time.perf_counter() > deadline)
    moves = len(plan.moves)
    low, high = solution.lower_bound, min(solution.upper_bound, moves)
    if low < high:
        fields = {"optimal": None, "excess": None, "lower_bound": low, "upper_bound": high}
        excess = f"{moves - high:,} to {moves - low:,} more than the optimum"
        return fields, f"{excess}, which is between {low:,} and {high:,}"
    if moves > low:
        words = f"{moves - low:,} more than the optimum of {low:,}"
    elif plan.has_half_moves:
        words = "which is optimal in moves, though not always in actions"
    else:
        words = "which is optimal"
    return {"optimal": low, "excess": moves - low}, words
