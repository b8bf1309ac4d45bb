"""Press keys in the real app, without a terminal, and save the screen as text, SVG or PNG."""

import asyncio
import re
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ...engine.errors import InputError
from ...engine.formats.files import write_atomically
from . import open_app
from .output import OK, checked

if TYPE_CHECKING:
    from ..app import BlockstepApp

_KINDS = (".txt", ".svg", ".png")


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,3})[x×](\d{1,3})", text.lower())
    if not match or int(match[1]) < 20 or int(match[2]) < 10:
        raise InputError(f"must be COLUMNSxROWS, from 20x10 to 999x999, not {text[:20]!r}")
    return int(match[1]), int(match[2])


def add_arguments(parser: ArgumentParser) -> None:
    open_app.add_arguments(parser)
    parser.add_argument("--keys", default="", help="such as 'space space left'; space*10 repeats a key")
    parser.add_argument("--size", type=checked(_size), default=(120, 40), metavar="120x40")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="a .txt, .svg or .png file (default: print text)"
    )


def run(arguments: Namespace) -> int:
    from ..recording.headless import parse_keys

    kind = arguments.output.suffix.lower() if arguments.output else ".txt"
    if kind not in _KINDS:
        raise InputError(f"{arguments.output} must end in one of {', '.join(_KINDS)}")
    keys = parse_keys(arguments.keys)
    content = asyncio.run(capture(open_app.make_app(arguments), keys, arguments.size, kind))
    if arguments.output:
        write_atomically(arguments.output, content)
    else:
        print(content, end="")
    return OK


async def capture(app: "BlockstepApp", keys: list[str], size: tuple[int, int], kind: str) -> str | bytes:
    from ..recording import headless

    async with app.run_test(size=size, notifications=True) as pilot:
        await headless.press(app, pilot, keys)
        if app.return_code is not None:
            raise InputError("those keys quit the app, so there is no screen to save")
        await headless.await_truth(app, pilot)
        if kind == ".txt":
            return headless.screen_text(app)
        if kind == ".svg":
            return app.export_screenshot(simplify=True)
        from ..recording import picture

        ink, paper = app.screen.styles.color.rgb, app.screen.background_colors[1].rgb
        return picture.png_bytes(picture.draw_screen(headless.screen_rows(app), ink, paper))
