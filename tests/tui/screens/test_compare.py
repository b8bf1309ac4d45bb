"""The comparison and the race, by their keys."""

import threading

from counting import Counting
from driving import STEADY, opened

from blockstep.engine.api import Options, Run, Settings
from blockstep.tui.session.session import Session

SMALL = f"{STEADY} --budget 30"


def maps_of(app):
    return "".join(lane.letter for lane in app.app.screen.lockstep.mapped)


async def test_a_race_opens_at_the_finish_and_keeps_only_the_run_that_is_opened():
    async with opened(SMALL) as app:
        await app.press("R")
        race = app.app.screen.lockstep
        assert app.shows("budget 30 each policy uniform value noisy:1")
        assert all(lane.session.at_end for lane in race.mapped)
        await app.press("p p")
        assert race.position == 0
        assert "moves wasted" not in await app.press("C")

        await app.press("m")
        assert maps_of(app) == "AB"
        await app.press("space*3 b")
        assert (app.session.settings.search, app.session.timeline.counters(app.session.when).expansions) == ("astar", 3)
        assert len(app.app.stepper.runs.sessions) == 2
        assert [lane.letter for lane in race.lanes if not lane.run.cancelled] == ["B"]


async def test_maps_share_one_scale():
    async with opened(SMALL, (121, 41)) as app:
        await app.press("R z")
        screen = app.app.screen
        most = max(lane.run.tree.expansions for lane in screen.lockstep.mapped)
        for place, lane in enumerate(screen.lockstep.mapped):
            top = screen.query_one(f"#map-{place}").drawing.lines[0][1:]
            cells = sum(len(text) for text, ink in top if ink)
            assert abs(cells - 114 * lane.run.tree.expansions / most) <= 0.5


async def test_copies_and_kept_runs_can_be_added_and_four_have_maps():
    async with opened(f"{STEADY} --search astar --budget 3", (80, 24)) as app:
        await app.press("c enter n enter n enter")
        assert maps_of(app) == "ABCD"
        await app.press("n enter m")
        assert (maps_of(app), len(app.app.screen.lockstep.lanes)) == ("ABCD", 5)
        await app.press("up m down m")
        assert maps_of(app) == "ABCE"

        await app.press("m esc b up c")
        sessions = app.app.stepper.runs.sessions
        assert [sessions.index(each) for each in app.app.screen.lockstep.sessions] == [0, 4, 1, 2]
        await app.press("r enter")
        assert app.app.screen.lockstep.sessions[-1] is sessions[3]


async def test_a_failing_part_ends_only_the_searches_that_ask_it(tmp_path):
    (tmp_path / "bad.py").write_text("def value(state, goal):\n    return {}['k']\n")
    async with opened(f"{SMALL} --value {tmp_path / 'bad.py'}:value", (80, 24)) as app:
        assert (await app.press("R")).count("✗ a part failed") >= 5
        assert app.app.screen.lockstep.lanes[-1].run.result.expansions > 1
        assert "KeyError" in await app.press("E")


async def test_keys_are_answered_while_a_part_hangs_and_leaving_stops_the_race(tmp_path, monkeypatch):
    asked, go_on = threading.Event(), threading.Event()
    monkeypatch.setattr(threading, "gate", (asked, go_on), raising=False)
    source = "import threading\ndef value(state, goal):\n    asked, go_on = threading.gate\n"
    (tmp_path / "slow.py").write_text(source + "    asked.set()\n    go_on.wait(30)\n    return 1\n")
    async with opened(f"{SMALL} --value {tmp_path / 'slow.py'}:value") as app:
        await app.press("esc")
        app.interrupt("R")
        await app.until(lambda: asked.is_set() and "Still running" in app.text)
        race = app.app.screen.lockstep
        before = sum(lane.run.tree.expansions for lane in race.lanes)
        app.interrupt("escape")
        await app.until(lambda: all(lane.run.cancelled for lane in race.lanes))
        go_on.set()
        await app.until(lambda: app.app.jobs.idle)
        assert sum(lane.run.tree.expansions for lane in race.lanes) <= before + 1


async def test_a_puzzle_without_a_truth_gets_no_verdicts():
    run = Run(Counting(0, 11, has_solver=False), Settings("astar", "uniform", "blind", options=Options(budget=40)))
    async with opened() as app:
        app.app.stepper.runs.replace(Session(run))
        text = await app.press("R")
        assert app.shows("B · A* · ✓ 4 moves")
        assert app.shows("This puzzle has no true distances")
        assert "wrong turn" not in text
        assert "fewest" not in await app.press("z")
