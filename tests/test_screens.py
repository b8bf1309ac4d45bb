"""Keys in, screens out. `pytest --snapshot-update` rewrites the stored screens."""

import pytest
from driving import FAULTY_WORLD, STEADY, opened
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from blockstep.engine.run.searches import SEARCHES

LARGE, SMALL = (120, 40), (80, 24)
both_sizes = pytest.mark.parametrize("size", [LARGE, SMALL], ids=["120x40", "80x24"])


class ScreenFile(SingleFileSnapshotExtension):
    _write_mode = WriteMode.TEXT
    file_extension = "txt"


@pytest.fixture
def stored(snapshot):
    return snapshot.use_extension(ScreenFile)


@both_sizes
@pytest.mark.parametrize("search", SEARCHES)
async def test_search(search, size, stored):
    async with opened(f"{STEADY} --search {search}", size) as app:
        fourth = await app.press("space*4")
        assert fourth == stored
        await app.press("space*2")
        back = await app.press("left " * (app.session.step - 4))
        # Only the timeline's row knows that the run has been further.
        assert back.splitlines()[:-2] == fourth.splitlines()[:-2]


SCENES = {
    "first-frame": ("", ""),
    "phase": ("", "space*9 . . ."),
    "earlier-choice": ("", "space*25 [ ["),
    "finished": ("--search best-first", "end"),
    "rap": (f"--world {FAULTY_WORLD}", "space*8 4"),
    "frontier": ("--search beam", "space*7 3 down"),
    "puct": ("", "space*12 2"),
    "playback": ("--search rollout --moves 'ce c_ de ba ab'", "end v end"),
    "editor": ("", "e space right right space tab space right"),
    "editor-partial": ("", "e tab * . + n"),
    "search-picker": ("", "a right*3 down right"),
    "model-picker": ("--watch none", "m down right"),
    "gallery": ("", "g down"),
    "why": ("", "w"),
    "help": ("", "?"),
}


@both_sizes
@pytest.mark.parametrize("scene", SCENES)
async def test_scene(scene, size, stored):
    arguments, keys = SCENES[scene]
    async with opened(f"{STEADY} {arguments}", size) as app:
        assert await app.press(keys) == stored
