"""Keys in, screens out, through the driver behind `blockstep record --check`."""

from dataclasses import replace
from pathlib import Path

import pytest

from blockstep.tui.scripting.film import UnmetError, film
from blockstep.tui.scripting.script import LESSONS, load_script

ROOT = Path(__file__).parent.parent


async def check(script, **options):
    try:
        assert await film(script, **options) > 0
    except UnmetError as unmet:
        pytest.fail("\n".join(unmet.args), pytrace=False)


@pytest.mark.parametrize("size", [(120, 40), (80, 24)], ids=["120x40", "80x24"])
async def test_every_screen_is_as_stored(size, request, monkeypatch):
    monkeypatch.chdir(ROOT)
    script = load_script("tests/screens/all.script")
    script = replace(script, size=size, path=script.path.with_stem("{}x{}".format(*size)))
    snapshots = "update" if request.config.getoption("--update-screens") else "check"
    await check(script, snapshots=snapshots, allowed=["examples/my_parts.py:world"])


@pytest.mark.parametrize("lesson", LESSONS)
async def test_each_lesson_says_what_is_so(lesson):
    script = load_script(lesson)
    assert sum(command.name == "expect" for command in script.commands) >= 5
    await check(script)


@pytest.mark.parametrize("path", sorted((ROOT / "docs" / "scripts").glob("*.script")), ids=lambda path: path.stem)
async def test_the_manuals_scripts_hold(path):
    await check(load_script(str(path)))
