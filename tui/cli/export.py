"""Write a problem as PDDL or as text, or a saved run as a trace (ours or Posthoc's), Graphviz DOT or CSV."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...engine.errors import InputError
from ...engine.formats.files import write_atomically
from ...engine.formats.pddl.write import DOMAIN, write_problem
from ...engine.formats.problem_file import Source, format_problem
from ...engine.run.exports import EXPORTS, export_named
from ...engine.world.problem import Problem
from ..launch.problem_arguments import add_problem_arguments, only_problem
from ..launch.run_arguments import saved_run, trace_session
from .destinations import CSV, DOT, PDDL_PROBLEM, POSTHOC, TEXT_PROBLEM, TRACE, Kind, check_outputs, inputs_of
from .output import OK, complain
from .streams import print_file
lazy from ...engine.traces.stepping.puzzles import plain

_KINDS = {"pddl": PDDL_PROBLEM, "text": TEXT_PROBLEM, "trace": TRACE, "posthoc": POSTHOC, "dot": DOT, "csv": CSV}
_THE_SAME_DOMAIN = Kind("the same domain", re.escape(DOMAIN) + r"\Z")
_PROBLEM_ENDINGS = {".pddl": "pddl", ".txt": "text"}


def add_arguments(parser: ArgumentParser) -> None:
    add_problem_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="where to write it (default: print it)")
    parser.add_argument("--format", choices=("pddl", "text", *EXPORTS), help="default: by OUT's ending")
    parser.add_argument("--domain-out", type=Path, metavar="FILE", help="also write the PDDL domain here")


def run(arguments: Namespace) -> int:
    output = arguments.output
    chosen = arguments.format
    if output and not chosen:
        chosen = export_named(output) or _PROBLEM_ENDINGS.get(output.suffix.lower())
    check_outputs(inputs_of(arguments), [(output, _KINDS[chosen or "pddl"]), (arguments.domain_out, _THE_SAME_DOMAIN)])
    text = _exported(arguments, chosen)
    if output:
        write_atomically(output, text)
    else:
        print_file(text)
    if arguments.domain_out:
        write_atomically(arguments.domain_out, DOMAIN)
    return OK


def _exported(arguments: Namespace, chosen: str | None) -> str:
    """The run or the problem in the chosen format. If none was chosen, a problem is written as PDDL."""
    opened = trace_session(arguments) or saved_run(arguments)
    if chosen and chosen in EXPORTS:
        if opened is None:
            raise InputError(
                f"{chosen} is an export of a saved run or trace; make one with blockstep solve --save FILE"
            )
        return EXPORTS[chosen](opened.run)
    if opened and not chosen:
        raise InputError("say what to make of the run: end OUT in .jsonl, .trace.json, .dot or .csv, or give --format")
    source = Source(plain(opened.run.problem)) if opened else only_problem(arguments)
    if source is None:
        raise InputError("give a problem: a file, --start with --goal, or --random")
    if not isinstance(source.problem, Problem):
        raise InputError(f"only Blocksworld can be written as PDDL or text, and this is {source.problem.kind}")
    for notice in source.problem.notices:
        complain(notice)
    if chosen == "text":
        return format_problem(source.problem)
    return write_problem(source.problem, source.dialect)
