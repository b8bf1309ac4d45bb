"""Driving the app as `blockstep shot` does."""

import shlex
from contextlib import asynccontextmanager
from pathlib import Path

from blockstep.tui.cli import open_app
from blockstep.tui.cli.output import Parser
from blockstep.tui.recording import headless

FAULTY_WORLD = shlex.quote(f"{Path(__file__).parent.parent / 'examples' / 'my_parts.py'}:world")
# No network's floats reach the screen, so it is the same on every processor.
STEADY = f"--start 'ac;bd;e' --goal 'abc;ed' --policy uniform --value noisy:1 --watch {FAULTY_WORLD}"


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def session(self):
        return self.app.stepper.session

    @property
    def text(self):
        return headless.screen_text(self.app)

    async def press(self, keys):
        await headless.press(self.app, self.pilot, headless.parse_keys(keys))
        return self.text

    async def type(self, text):
        await headless.press(self.app, self.pilot, text)

    async def click(self, words):
        y, row = next((y, row) for y, row in enumerate(self.text.splitlines()) if words in row)
        await self.pilot.click(offset=(row.index(words), y))
        return await self.press("")


@asynccontextmanager
async def opened(arguments=STEADY, size=(120, 40)):
    parser = Parser()
    open_app.add_arguments(parser)
    app = open_app.make_app(parser.parse_intermixed_args(shlex.split(arguments)))
    async with app.run_test(size=size, notifications=True) as pilot:
        await headless.settle(app, pilot)
        yield Driver(app, pilot)
