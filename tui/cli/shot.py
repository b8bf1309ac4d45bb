"""Press keys in the real app, without a terminal, and save the screen as text, SVG or PNG."""

import asyncio
import atexit
import gc
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...engine.collector import long_lived
from ...engine.errors import InputError
from ...engine.formats.files import write_atomically
from . import open_app
from .destinations import PICTURE, SCREEN, check_outputs, inputs_of
from .output import OK
lazy from ..app.app import BlockstepApp
lazy from ..scripting import headless
lazy from ..scripting.keys import parse_keys
lazy from ..scripting.picture import screenshot
lazy from ..scripting.script import parse_size

_KINDS = {".txt": SCREEN, ".svg": PICTURE, ".png": PICTURE}


def add_arguments(parser: ArgumentParser) -> None:
    open_app.add_arguments(parser)
    parser.add_argument("--keys", default="", help="such as 'space space left'; space*10 repeats a key")
    parser.add_argument("--size", default="120x40", metavar="120x40")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="a .txt, .svg or .png file (default: print text)"
    )


def run(arguments: Namespace) -> int:
    kind = arguments.output.suffix.lower() if arguments.output else ".txt"
    if kind not in _KINDS:
        raise InputError(f"{arguments.output} must end in one of {', '.join(_KINDS)}")
    check_outputs(inputs_of(arguments), [(arguments.output, _KINDS[kind])])
    try:
        size = parse_size(arguments.size)
    except InputError as error:
        raise InputError(f"--size {error}") from None
    keys = parse_keys(arguments.keys)
    atexit.register(gc.freeze)  # the last collection would walk every tree
    with long_lived():
        content = asyncio.run(capture(open_app.make_app(arguments), keys, size, kind))
    if arguments.output:
        write_atomically(arguments.output, content)
    else:
        print(content, end="")
    return OK


async def capture(app: BlockstepApp, keys: list[tuple[str, int]], size: tuple[int, int], kind: str) -> str | bytes:
    async with headless.running(app, size):
        for key in (key for key, times in keys for _ in range(times)):
            await headless.press(app, key)
            if not headless.is_open(app):
                raise InputError("those keys quit the app, so there is no screen to save")
        await headless.await_truth(app)
        if kind == ".txt":
            return headless.screen_text(app)
        return screenshot(app, kind)
