"""The footer follows the situation, and the help lists every key by task."""

import shlex

from driving import STEADY, opened

from blockstep.tui.dialogs.help import overview
from blockstep.tui.screens.search.screen import SearchScreen

SMALL = (80, 24)


def footer(text):
    first, back, *middle, help_key, last = text.splitlines()[-1].strip().split("  ")
    assert (first, back, help_key, last) == ("space step", "← back", "? help", "q quit")
    return middle


async def test_the_footer_follows_a_run_that_fails():
    async with opened(f"{STEADY} --world slippery:1 --budget 6", SMALL) as app:
        assert footer(await app.press("esc"))[:3] == ["p play", "L lessons", "g examples"]
        assert footer(await app.press("end")) == ["d diagnose", "n mistake", "c compare", "v plan"]
        on_the_way = [footer(await app.press("left")) for _ in range(3)]
        assert on_the_way[0][:2] == ["p play", "n mistake"]
        assert on_the_way == [on_the_way[0]] * 3
        assert footer(await app.press("6"))[:2] == ["Z zoom", "C colours"]


async def test_a_flawless_run_offers_no_hunt_for_mistakes():
    async with opened(f"{STEADY} --policy exact --value exact --watch none") as app:
        assert "n mistake" not in footer(await app.press("space"))
        at_end = footer(await app.press("end"))
        assert (at_end[0], "d diagnose" in at_end) == ("v plan", False)


async def test_a_parts_error_offers_its_traceback(file):
    part = file("broken.py", "def value(*arguments):\n    raise ValueError('no')\n")
    async with opened(f"{STEADY} --value {shlex.quote(f'{part}:value')}", SMALL) as app:
        assert footer(await app.press("end"))[0] == "E traceback"
        assert "ValueError" in await app.click("E traceback")


def test_every_key_has_a_group_and_a_label_that_fit_a_small_screen():
    groups = SearchScreen.key_groups()
    assert "" not in groups
    rows = ["".join(text for text, _ in line) for line in overview(groups, 78, is_roomy=False)]
    assert len(rows) <= 21
    for key in [*keys for keys in groups.values()]:
        assert key.description
        assert any(f" {key.key_display} " in row and key.description in row for row in rows), key
