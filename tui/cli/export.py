"""Write a problem as PDDL for the four-operator domain, or in the text notation."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...engine.errors import InputError
from ...engine.formats.files import write_atomically
from ...engine.formats.pddl.write import DOMAIN, write_problem
from ...engine.formats.problem_file import format_problem
from .output import OK, complain
from .problem_arguments import add_problem_arguments, only_problem


def add_arguments(parser: ArgumentParser) -> None:
    add_problem_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="where to write it (default: print it)")
    parser.add_argument("--format", choices=("pddl", "text"), help="default: text if OUT ends in .txt, else pddl")
    parser.add_argument("--domain-out", type=Path, metavar="FILE", help="also write the PDDL domain here")


def run(arguments: Namespace) -> int:
    source, output = only_problem(arguments), arguments.output
    if source is None:
        raise InputError("give a problem: a file, --start with --goal, or --random")
    paths = [path.resolve() for path in (*arguments.files, arguments.domain, output, arguments.domain_out) if path]
    if len(set(paths)) < len(paths):
        raise InputError("each output needs a file of its own, and cannot replace an input")
    for notice in source.problem.notices:
        complain(notice)
    as_text = arguments.format == "text" if arguments.format else bool(output and output.suffix.lower() == ".txt")
    text = format_problem(source.problem) if as_text else write_problem(source.problem, source.dialect)
    write_atomically(output, text) if output else print(text, end="")
    if arguments.domain_out:
        write_atomically(arguments.domain_out, DOMAIN)
    return OK
