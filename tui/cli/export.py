"""Write a problem as PDDL or as text, or a saved run as a Posthoc trace, Graphviz DOT or a CSV of its nodes."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...engine.errors import InputError
from ...engine.formats.files import write_atomically
from ...engine.formats.pddl.write import DOMAIN, write_problem
from ...engine.formats.problem_file import Source, format_problem
from ...engine.run.exports import EXPORTS, export_named
from .output import OK, check_distinct, complain
from .problem_arguments import add_problem_arguments, only_problem
from .run_arguments import saved_run


def add_arguments(parser: ArgumentParser) -> None:
    add_problem_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="where to write it (default: print it)")
    parser.add_argument("--format", choices=("pddl", "text", *EXPORTS), help="default: by OUT's ending")
    parser.add_argument("--domain-out", type=Path, metavar="FILE", help="also write the PDDL domain here")


def run(arguments: Namespace) -> int:
    output = arguments.output
    check_distinct([*arguments.files, arguments.domain], [output, arguments.domain_out])
    kind = arguments.format or (output and (export_named(output) or "text" * (output.suffix.lower() == ".txt")))
    saved = saved_run(arguments)
    if kind in EXPORTS:
        if saved is None:
            raise InputError(f"{kind} is an export of a saved run; make one with blockstep solve --save FILE")
        text = EXPORTS[kind](saved.run)
    elif saved and not kind and not (output and output.suffix.lower() == ".pddl"):
        raise InputError("say what to make of the run: end OUT in .trace.json, .dot or .csv, or give --format")
    elif (source := Source(saved.run.problem) if saved else only_problem(arguments)) is None:
        raise InputError("give a problem: a file, --start with --goal, or --random")
    else:
        for notice in source.problem.notices:
            complain(notice)
        text = format_problem(source.problem) if kind == "text" else write_problem(source.problem, source.dialect)
    write_atomically(output, text) if output else print(text, end="")
    if arguments.domain_out:
        write_atomically(arguments.domain_out, DOMAIN)
    return OK
