"""The command line. Each command is a module with `add_arguments` and `run`, imported only when it is used."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ...engine.errors import InputError, UnsolvableError
from .output import BAD_INPUT, FAILED, OK, Parser, complain

COMMANDS = {
    "solve": "search without the app, and print the plans",
    "validate": "check a plan against a problem",
    "shot": "press keys in the app without a terminal, and save the screen",
    "record": "film a script as a cast, a GIF or an MP4, or check its screens",
    "lesson": "play a guided lesson in the app",
    "study": "sweep many problems: algorithms, value, world-model or custom",
    "monkeys": "the CodeMonkeys tables: coverage, selection or barrel",
    "export": "write a problem as PDDL, or a saved run for other tools",
    "train": "train a policy, a value or a world model",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words == ["--version"]:
        from importlib.metadata import version

        print("blockstep", version("blockstep"))
        return OK
    # Textual holds a paint back for up to two frames after the last, which at its own 60 a second is felt.
    os.environ.setdefault("TEXTUAL_FPS", "360")
    name = words.pop(0) if words and words[0] in COMMANDS else None
    others = "".join(f"\n  blockstep {each:10}{summary}" for each, summary in COMMANDS.items())
    try:
        command = import_module(f".{name or 'open_app'}", __name__)
        parser = Parser(
            prog=f"blockstep {name}" if name else "blockstep",
            description=command.__doc__,
            epilog=None if name else f"other commands, each with its own --help:{others}",
        )
        command.add_arguments(parser)
        status: int = command.run(parser.parse_intermixed_args(words))
        sys.stdout.flush()
    except UnsolvableError as error:
        complain(f"unsolvable: {error}")
        return FAILED
    except InputError as error:
        complain(str(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit would fail again
        return 141
    return status
