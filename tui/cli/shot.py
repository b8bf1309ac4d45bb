"""Press keys in the real app, without a terminal, and save the screen as text, SVG or PNG."""

import asyncio
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ...engine.errors import InputError
from ...engine.formats.files import write_atomically
from . import open_app
from .output import OK, check_distinct

if TYPE_CHECKING:
    from ..app import BlockstepApp

_KINDS = (".txt", ".svg", ".png")


def add_arguments(parser: ArgumentParser) -> None:
    open_app.add_arguments(parser)
    parser.add_argument("--keys", default="", help="such as 'space space left'; space*10 repeats a key")
    parser.add_argument("--size", default="120x40", metavar="120x40")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="a .txt, .svg or .png file (default: print text)"
    )


def run(arguments: Namespace) -> int:
    from ..recording.keys import parse_keys
    from ..recording.script import parse_size

    kind = arguments.output.suffix.lower() if arguments.output else ".txt"
    if kind not in _KINDS:
        raise InputError(f"{arguments.output} must end in one of {', '.join(_KINDS)}")
    check_distinct([*arguments.files, arguments.plan], [arguments.output])
    try:
        size = parse_size(arguments.size)
    except InputError as error:
        raise InputError(f"--size {error}") from None
    keys = parse_keys(arguments.keys)
    content = asyncio.run(capture(open_app.make_app(arguments), keys, size, kind))
    if arguments.output:
        write_atomically(arguments.output, content)
    else:
        print(content, end="")
    return OK


async def capture(app: BlockstepApp, keys: list[tuple[str, int]], size: tuple[int, int], kind: str) -> str | bytes:
    from ..recording import headless

    async with headless.running(app, size):
        for key in (key for key, times in keys for _ in range(times)):
            await headless.press(app, key)
            if not headless.is_open(app):
                raise InputError("those keys quit the app, so there is no screen to save")
        await headless.await_truth(app)
        if kind == ".txt":
            return headless.screen_text(app)
        from ..recording.picture import screenshot

        return screenshot(app, kind)
