"""The debugger's keys."""

import json
import re

from driving import STEADY, opened

from blockstep.engine.api import apply_move, load_problem, read_problem
from blockstep.engine.formats.plan_file import load_plan
from blockstep.engine.formats.problem_file import format_problem
from blockstep.tui.cli.open_app import keep_work
from blockstep.tui.screens.search.branches import Branches
from blockstep.tui.screens.search.inspection import Inspection
from blockstep.tui.screens.search.screen import SearchScreen
from blockstep.tui.screens.search.setup import Setup


async def mistakes(app, key, ending):
    visited = []
    while ending not in await app.press(key):
        visited.append((app.session.step, app.session.remark))
    return visited


async def test_mistakes_are_visited_in_order_both_ways():
    async with opened(f"{STEADY} --search beam") as app:
        forwards = await mistakes(app, "n", "no further mistake")
        assert (len(forwards), "!" in app.text.splitlines()[-2]) == (len(app.session.review.times), True)
        assert await mistakes(app, "N", "no earlier mistake") == forwards[::-1] != []


async def test_the_mistake_that_cost_the_plan_comes_before_an_earlier_harmless_one(file):
    # The only shortest plan is c→table, b→a, c→b. The policy's favourite at the start is wrong, but the beam follows
    # the value, which is right there. One move later the value throws b→a away.
    parts = file(
        "mine.py",
        "def policy(state, goal, moves): return [9 if move == ('b', 'c') else 1 for move in moves]\n"
        "def value(state, goal): return {(('a',), ('b',), ('c',)): 2, (('a', 'b'), ('c',)): 9}.get(state, 5)",
    )
    problem = "--start 'ac;b' --goal abc --search beam --width 1 --watch none"
    async with opened(f"{problem} --policy {parts} --value {parts}") as app:
        visited = await mistakes(app, "n", "no further mistake")
        decisive = [step for step, remark in visited if "affected the result" in remark]
        others = [step for step, remark in visited if "Not known to have changed" in remark]
        assert [step for step, _ in visited] == decisive + sorted(others)
        assert others[0] < decisive[0]
        assert await mistakes(app, "N", "no earlier mistake") == visited[::-1]


async def test_run_until_find_and_fold():
    async with opened(f"{STEADY} --search best-first") as app:
        await app.press("u")
        await app.type("deep > 1")
        assert "no field named 'deep'" in await app.press("enter")
        await app.press("ctrl+u")
        await app.type("depth > 1")
        await app.press("enter")
        assert (app.session.cursor.depth, app.session.step) == (2, 2)
        await app.press("/")
        await app.type("a;bd;ec")
        await app.press("enter")
        assert app.session.cursor.move == ("c", "e")
        assert "e→c" in await app.press("[ z")
        assert ("▸8" in await app.press("enter"), "e→c" in app.text) == (True, False)


async def test_a_preview_changes_the_table_and_not_the_search():
    async with opened() as app:
        plain = await app.press("space*12")
        assert "PREVIEW with c 5" in await app.press("> >")
        assert (await app.press("esc"), app.session.tree.rule.c) == (plain, 1.0)


async def test_a_branch_keeps_the_original():
    async with opened() as app:
        await app.press("space*6")
        original, state = app.session, app.session.cursor.state
        await app.press("x down enter 9 enter")
        assert (app.session.cursor.state, app.session.cursor.value, "branch, 1 edit" in app.text) == (state, 9, True)
        assert "The first divergence" in await app.press("b c d")
        await app.press("b")
        assert app.session is original
        await app.press("b down enter m down right enter")
        assert [len(each.run.edits) for each in app.app.stepper.runs.sessions] == [0, 1, 0]
        await app.press("b enter")
        start = app.session.cursor.state
        await app.press("x up enter")
        assert (app.session.problem.start, app.session.step, len(app.app.stepper.runs.sessions)) == (start, 0, 4)


async def test_two_runs_move_in_lockstep():
    async with opened(f"{STEADY} --search best-first") as app:
        await app.press("c down left*2 enter")
        pair = app.app.screen.lockstep
        orders = [[node.state for node in each.run.tree.expanded] for each in pair.sessions]
        assert pair.divergence == 1 + next(
            index for index, states in enumerate(zip(*orders, strict=False)) if len(set(states)) > 1
        )
        await app.press("space*2")
        assert [each.timeline.counters(each.when).expansions for each in pair.sessions] == [2, 2]


async def test_playing_by_hand_never_corrects_the_model():
    async with opened() as app:
        await app.press("h = c _ enter = d e enter")
        here = app.app.screen.game.here
        assert here.state == apply_move(apply_move(app.session.problem.start, ("c", None)), ("d", "e"))
        assert (here.believed, app.shows("the model lost c")) == ((("a",), ("b",), ("e", "d")), True)
        assert "e is under d" in await app.press("= e a enter")


async def test_a_saved_run_reopens_as_it_was(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with opened("") as app:
        before = await app.press("space*7")
        await app.press("s enter")
        assert json.loads((tmp_path / "run.json").read_text())["watched"]
        await app.press("g down enter o")
        await app.type("run.json")
        await app.press("enter")
        app.app.clear_notifications()
        assert await app.press("") == before


async def test_an_edited_problem_outlives_the_app(capsys, tmp_path):
    async with opened() as app:
        await app.press("e esc")
        assert app.app.drafts[0].unsaved == []
        await app.press("e + enter g enter e esc")
    keep_work(app.app)
    (path,) = (tmp_path / "problems").iterdir()
    assert load_problem(path).problem == read_problem("ac;bd;e;f", "abc;ed;f")
    assert str(path) in capsys.readouterr().err


async def test_mpc_counts_its_last_real_move():
    async with opened(f"{STEADY} --search mpc --value exact") as app:
        assert ("real moves 4" in await app.press("end"), len(app.session.run.result.plan)) == (True, 4)


def test_each_key_of_a_part_names_one_of_its_methods():
    parts = {"setup": Setup, "branches": Branches, "inspection": Inspection}
    named = [*re.findall(r"^(setup|branches|inspection)\('(\w+)'", key.action) for key in SearchScreen.own_bindings()]
    assert {part for part, _ in named} == set(parts)
    assert [method for part, method in named if not hasattr(parts[part], method)] == []


async def test_a_plans_notices_are_shown(file):
    problem = file("problem.txt", format_problem(read_problem("a;b", "ab")))
    plan = file("plan.txt", "Plan:\n(pick-up a)\n(stack a b)\n\nThat is wrong. Final plan:\n(pick-up b)\n(stack b a)")
    (notice, *_) = load_plan(plan, load_problem(problem)).notices
    async with opened(f"{problem} --plan {plan} --name mine") as app:
        assert app.shows(notice[:30])
