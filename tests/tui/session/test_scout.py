"""The timeline's marks in a long run that has been opened, and going on from a saved run in the app."""

from driving import STEADY, opened
from support import finished, reviewed

from blockstep.engine.api import seeded_problem
from blockstep.engine.debug.review import Review
from blockstep.engine.run.truth import Truth
from blockstep.tui.session.scout import Scout


def test_the_scout_finds_the_marks_of_a_full_review():
    run = finished(seeded_problem(6, 2), "mcts", value="noisy:2", budget=60)
    events = len(run.timeline.events)
    stretches = [(first, min(first + 9, events)) for first in range(0, events, 9)]
    scout = Scout(Review(run, Truth(run.problem)))
    assert not any([scout.has_mistake(*stretch) for stretch in stretches])  # noqa: C419 - each must be asked for
    while scout.behind:
        scout.read_next()
    marks = [scout.has_mistake(*stretch) for stretch in stretches]
    review = reviewed(run)
    assert marks == [bool(review.between(*stretch)) for stretch in stretches]
    assert (set(marks), scout.behind) == ({True, False}, False)


async def test_an_opened_run_has_the_live_runs_screens_before_and_past_its_end(tmp_path):
    keys = ("left*2", "space*2", "space*3")
    async with opened(f"{STEADY} --search mcts") as app:
        await app.press("space*6")
        app.session.save(tmp_path / "run.json")
        live = [await app.press(each) for each in keys]
    async with opened(f"{tmp_path / 'run.json'} --watch {STEADY.partition('--watch ')[2]}") as app:
        assert [await app.press(each) for each in keys] == live
