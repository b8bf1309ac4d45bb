"""Copy the templates for openai:MODEL into a folder, to edit them. Use them with --prompts FOLDER."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...engine.formats.files import write_atomically
from ...engine.server.templates import default_paths
from ...engine.wording import printable
from .output import OK


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="where to put them; a template that is already there is kept")


def run(arguments: Namespace) -> int:
    for default in default_paths():
        copy = arguments.folder / default.name
        if copy.exists():
            print(printable(f"Kept {copy}"))
        else:
            write_atomically(copy, default.read_bytes(), make_folder=True)
            print(printable(f"Wrote {copy}"))
    return OK
