"""Run a script in the real app, without a terminal: film it, or check its expect lines and stored screens.

Exit status: 0 if all is as the script says, 1 if not, 2 for bad input."""

import asyncio
import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...engine.errors import InputError
from ...engine.wording import printable
from .output import FAILED, OK, check_distinct


def add_script_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("script", metavar="SCRIPT", help="a file, or the name of a lesson")
    parser.add_argument(
        "--allow", action="append", default=[], metavar="PART", help="let the script use this file.py:name or hf:MODEL"
    )


def add_arguments(parser: ArgumentParser) -> None:
    add_script_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="a .cast, .gif or .mp4 file")
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--check", action="store_true", help="compare snapshots with the stored screens")
    group.add_argument("--update", action="store_true", help="rewrite the stored screens")


def run(arguments: Namespace) -> int:
    os.environ.pop("NO_COLOR", None)  # it is about this terminal, not about the film
    from rich.console import Console
    from rich.progress import Progress

    from ..recording.film import WRITERS, Snapshots, UnmetError, film
    from ..recording.script import load_script

    script, output = load_script(arguments.script), arguments.output
    if not (output or arguments.check or arguments.update):
        raise InputError("give -o OUT to film the script, or --check or --update")
    if output and output.suffix.lower() not in WRITERS:
        raise InputError(f"{output} must end in one of {', '.join(WRITERS)}")
    check_distinct([script.path], [output])
    snapshots: Snapshots = "check" if arguments.check else "update" if arguments.update else "ignore"
    console = Console(file=sys.stderr)
    try:
        with Progress(
            console=console,
            transient=True,
            disable=not console.is_terminal,
            redirect_stderr=False,
            redirect_stdout=False,
        ) as bar:
            task = bar.add_task("recording" if output else "checking", total=len(script.commands))
            seconds = asyncio.run(film(script, output, snapshots, arguments.allow, lambda: bar.advance(task)))
    except UnmetError as unmet:
        print(*(printable(row) for report in unmet.args for row in report.split("\n")), sep="\n")
        return FAILED
    checks = sum(
        command.name.startswith("expect") or (command.name == "snapshot" and arguments.check)
        for command in script.commands
    )
    wrote = f"Wrote {output}: {seconds:.1f} s. " if output else "Stored the screens. " * arguments.update
    print(printable(f"{wrote}Checks passed: {checks}."))
    return OK
