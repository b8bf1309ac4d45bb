"""Tree of Thoughts logs and files of answers in the app."""

import json
import random
import shlex
from pathlib import Path

import pytest
from driving import opened
from hypothesis import given, settings
from hypothesis import strategies as st

from blockstep.tui.cli import open_app
from blockstep.tui.kit.text import length
from blockstep.tui.panels.words import Mark, Words
from blockstep.tui.session.listing import read_listing

EXAMPLES = Path(__file__).parents[3] / "examples"
RESULTS = shlex.quote(str(EXAMPLES / "results.json"))
FIRST, SECOND, THIRD = "13 - 9 = 4 (left: 4 4 10)", "10 - 4 = 6 (left: 4 6)", "4 * 6 = 24 (left: 24)"


def record(idx, *steps):
    """Each step is a list of lines, of which only the first is kept."""
    written, text = [], ""
    for lines in steps:
        candidates = [f"{text}{line}\n" for line in lines]
        text = candidates[0]
        values = [21.001, 0.003][: len(lines)]
        written.append({"x": "4 9 10 13", "new_ys": candidates, "values": values, "select_new_ys": [text]})
    return {"idx": idx, "steps": written}


@pytest.fixture
def log(file):
    records = [
        record(1, [FIRST], [SECOND], [THIRD], ["Answer: (13 - 9) * (10 - 4) = 24"]),
        record(2, ["4 + 9 = 13 (left: 10 13 13)", FIRST], ["[b]\x1b[2J"]),
        record(3, [FIRST], ["10 - 4 = 7 (left: 4 7)"], ["4 * 7 = 28 (left: 28)"]),
    ]
    return file("log.json", json.dumps(records))


def marked(app, ink):
    lines = app.app.screen.query("Panel")[1].drawing.lines
    return [text for line in lines for text, its_ink in line if its_ink == ink]


def test_failures_are_found_in_both_directions_and_round_the_ends(log):
    listing = read_listing(log)
    assert [row.outcome for row in listing.rows] == ["solved", "pruned", "wrong state"]
    visited = []
    for direction in (1, 1, 1, -1):
        listing.go_to_failure(direction)
        visited.append(listing.chosen)
    assert visited == [1, 2, 1, 2]


async def test_a_lost_search_opens_where_it_was_lost_with_the_votes_beside_the_truth(log):
    async with opened(shlex.quote(str(log))) as app:
        assert app.shows("1 of 3 searches right")
        await app.press("n enter")
        assert app.shows("Pruned, at the log's step 1.")
        assert app.shows(f"▶ {FIRST} pruned 0.003 ✓ good")
        assert app.shows("4 + 9 = 13 (left: 10 13 13) kept 21.001 ∞ dead end")
        await app.press("H")
        assert app.shows("20 for each sure")
        await app.press("escape")
        assert "\x1b" not in await app.press("end")

        await app.press("Q down enter")
        assert app.shows("Wrong state, at the log's step 2.")
        assert app.shows("The model wrote 7 in place of 6.")
        replay = app.session
        for key in "rxm":
            app.app.clear_notifications()
            assert "replayed from a log, so" in await app.press(key)
        await app.press("c enter")
        ours = app.app.stepper.runs.sessions[-1]
        assert (ours.problem.start, ours.settings.value, app.session) == (replay.problem.start, "closeness", replay)


async def test_an_answer_is_stepped_with_its_words_marked(file):
    problem = file("problem.txt", "start: ab\ngoal: ba\n")
    file("plans/[b]one.txt", "[red]Here:\n(unstack b a)\n(put-down b)\n(pick-up b)\n(stack b a)\n(pick-up a)\n")
    file("plans/two.txt", "I give up.")
    async with opened(shlex.join([str(problem.parent / "plans"), "--problem", str(problem)])) as app:
        assert app.shows("[b]one.txt illegal step 2 2")
        assert "[red]Here:" in await app.press("enter space")
        assert marked(app, "chosen") == ["unstack b a", "put-down b"]
        assert marked(app, "warn bold") == ["pick-up b", "stack b a"]
        assert marked(app, "bad bold") == ["pick-up a"]
        await app.press("n n")
        assert marked(app, "chosen") == ["pick-up a"]
        await app.press("Q down enter")
        assert app.shows("I give up.")
        assert app.shows("the answer has no plan in it")


async def test_an_answer_without_a_problem_opens_with_the_reason(file):
    path = file("results.jsonl", '{"instance_id": 1, "llm_raw_response": "Some words."}\n')
    async with opened("--puzzle 24") as app:
        app.app.folder = path.parent
        await app.press("o down down enter enter")
        assert app.shows("Some words.")
        assert app.shows("No verdict: the problem: it has no query.")


@settings(max_examples=25)
@given(st.text("ab 界\n\r\t", max_size=60), st.integers(6, 20))
def test_wrapping_loses_no_word(text, width):
    text = "a" + text
    lines = Words(text).draw([Mark(1, 5, "▶", "chosen")], width, 100).lines
    assert "".join(words for line in lines for words, _ in line[1:]).replace(" ", "") == "".join(text.split())
    assert max(map(length, lines)) <= width


def test_audit_opens_the_list_and_settings_are_refused(cli, monkeypatch):
    apps = []
    monkeypatch.setattr(open_app, "show", lambda app: apps.append(app) or 0)
    assert cli("audit", "--app", EXAMPLES / "results.json")[0] == 0
    assert len(apps[0].on_ready_do.args[0].rows) == 9
    assert "takes no --search" in cli("shot", EXAMPLES / "results.json", "--search", "beam")[2]
    assert "needs --problem" in cli("shot", EXAMPLES / "homework")[2]


@pytest.mark.parametrize("is_log", [True, False])
async def test_random_keys_never_crash(log, is_log):
    keys = ["enter", "enter", "enter", "space", "left", "down", "down", "end", "escape", *"QQnfvdh2"]
    async with opened(shlex.quote(str(log)) if is_log else RESULTS, size=(80, 24)) as app:
        await app.type(random.Random(3).choices(keys, k=20))
        assert app.app.return_code is None


async def test_a_logged_search_is_described_in_its_own_terms(file):
    path = file("log.json", json.dumps([record(1, [FIRST], [SECOND], [THIRD], ["Answer: 4 * 6 = 24"])]))
    async with opened(str(path)) as app:
        assert "saved:" not in await app.press("enter")
        await app.press("d")
        assert app.shows("That state is the goal, but no right answer followed.")
        await app.press("esc l")
        assert app.shows("The log's values are votes")
        assert "A · Tree of Thoughts" in await app.press("esc c enter")
