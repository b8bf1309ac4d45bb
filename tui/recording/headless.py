"""Driving the real app without a terminal."""

import asyncio
import time
from collections.abc import Iterable

from textual import events
from textual.keys import KEY_ALIASES, Keys, _character_to_key, key_to_character
from textual.pilot import Pilot
from textual.strip import Strip

from ...engine.errors import InputError
from ..app import BlockstepApp

TRUTH_SECONDS = 5.0
"""How long a picture waits for a large problem's distances to be proven, before it shows bounds."""
_NICKNAMES = {"esc": "escape", "return": "enter", "←": "left", "→": "right", "↑": "up", "↓": "down"}
_MOST_REPEATS = 100_000


def parse_keys(text: str) -> list[str]:
    """Key names or single characters, separated by spaces. `space*3` repeats a key."""
    known = {key.value for key in Keys} | set(KEY_ALIASES) | {_character_to_key(chr(code)) for code in range(32, 127)}
    keys = []
    for word in text.split():
        name, star, times = word.rpartition("*")
        if not (name and star and times.isdecimal()):
            name, times = word, "1"
        name = _NICKNAMES.get(name.lower(), name if len(name) == 1 else name.lower())
        if len(name) > 1 and name not in known:
            raise InputError(
                f"there is no key named {name[:20]!r}; use names such as space, left, enter, or one character"
            )
        if len(times) > 6 or int(times) > _MOST_REPEATS:
            raise InputError(f"a key can be repeated at most {_MOST_REPEATS:,} times")
        keys += [name] * int(times)
    return keys


async def _drain(app: BlockstepApp, pilot: Pilot[None]) -> None:
    """A message may cause others, so wait until the queues have been found empty twice running."""
    quiet = 0
    while quiet < 2 and app.is_running and app.return_code is None:
        await pilot.pause(0)
        pumps = [app, *app.screen.walk_children(with_self=True)]
        busy = app.screen._callbacks or any(pump.message_queue_size for pump in pumps)
        quiet = 0 if busy else quiet + 1


async def settle(app: BlockstepApp, pilot: Pilot[None]) -> None:
    """Wait until the screen shows the whole result of every key so far."""
    await _drain(app, pilot)
    while app.is_running and app.return_code is None and not app.jobs.idle:
        await asyncio.sleep(0.002)
        await _drain(app, pilot)


async def press(app: BlockstepApp, pilot: Pilot[None], keys: Iterable[str]) -> None:
    """`Pilot.press` would wait for the processor to fall idle, which is slow, and no guide on a busy machine."""
    await settle(app, pilot)
    for key in keys:
        name = _character_to_key(key) if len(key) == 1 else key
        event = events.Key(name, key if len(key) == 1 else key_to_character(name))
        event.set_sender(app)
        app.post_message(event)
        await settle(app, pilot)


async def await_truth(app: BlockstepApp, pilot: Pilot[None]) -> None:
    deadline = time.monotonic() + TRUTH_SECONDS
    while app.refiner.threads and time.monotonic() < deadline:
        await asyncio.sleep(0.02)
    await pilot.pause()


def screen_rows(app: BlockstepApp) -> list[Strip]:
    with app._context():
        return app.screen._compositor.render_strips()


def screen_text(app: BlockstepApp) -> str:
    return "".join(row.text.rstrip() + "\n" for row in screen_rows(app))
