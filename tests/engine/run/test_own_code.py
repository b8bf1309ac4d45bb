"""A user's own search and puzzle: loading, options, faults, saved runs and reloading."""

import json
import pickle
from pathlib import Path

import pytest

from blockstep.engine.api import InputError, Reason, Run, Settings, load_puzzle, load_search, read_problem
from blockstep.engine.run.reloading import own_files, reload
from blockstep.engine.run.saved import load_run, save_run
from blockstep.engine.run.searches import SEARCHES
from blockstep.engine.run.truth import Truth

EXAMPLES = Path(__file__).parents[3] / "examples"
CLIMB, JUGS = f"{EXAMPLES}/my_search.py:climb", f"{EXAMPLES}/jugs.py:Jugs"
SUSSMAN = read_problem("ac;b", "abc")
OPENING = """from blockstep.engine.api import *
def search(task, width=2, mood=Option("calm", choices=("calm", "bold"))):
    root = task.tree.root(task.start)
    yield Started(root)
"""
COUNTING = """start = 0
def moves(state): return [1, 3]
def step(state, move): return state + move
def is_goal(state): return state == 7
"""


def run_of(search):
    return Run(SUSSMAN, Settings(load_search(str(search)), "uniform", "exact"))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("{}['k']", "raised KeyError: 'k' (mine.py, line 5)"),
        ("yield 3", "yielded 3; it is neither an event nor a request (mine.py, line 5)"),
        ("yield expand(task, root, {})", "use `yield from` (mine.py, line 5)"),
        ("yield Chose(root.state)", "not a node (mine.py, line 5)"),
        ("yield __import__('blockstep.engine.search.requests', fromlist='x').AskValue([[]])", "(mine.py, line 5)"),
        ("return root", "it must return Outcome"),
    ],
)
def test_a_fault_in_a_search_ends_the_run_and_names_the_line(file, line, words):
    result = run_of(file("mine.py", f"{OPENING}    {line}\n")).finish()
    assert (result.reason, words in result.detail) == (Reason.PART, True), result.detail


def test_a_search_is_held_to_its_budget_and_its_claim_is_checked(file):
    endless = file("endless.py", f"{OPENING}    while True:\n        yield from expand(task, root, {{}})\n")
    assert run_of(endless).finish().reason is Reason.BUDGET
    boaster = file("boaster.py", f"{OPENING}    return Outcome(Reason.GOAL, root)\n")
    assert run_of(boaster).finish().reason is Reason.REFUTED


def test_options_reach_the_search(cli, file):
    path = file("mine.py", f"{OPENING}    return Outcome(Reason.EXHAUSTED, root, detail=f'{{width}} {{mood}}')\n")
    solve = ("solve", "--random", 3, "--policy", "uniform", "--value", "exact", "--search", path)
    assert "(2 calm)" in cli(*solve)[1]
    assert "(5 bold)" in cli(*solve, "--width", 5, "--option", "mood=bold")[1]
    assert "must be one of calm, bold" in cli(*solve, "--option", "mood=sad")[2]
    assert "has no option 'moood'" in cli(*solve, "--option", "moood=bold")[2]


def test_a_search_info_keeps_its_traits(file):
    source = """from blockstep.engine.api import SearchInfo
from blockstep.engine.search.best_first import astar
search = SearchInfo("Mine", "A*.", astar, ("value",), ("budget",))
"""
    run = run_of(file("mine.py", source))
    assert (len(run.finish().plan), run.settings.roles) == (3, ["value", "world"])


def test_the_noted_scores_are_those_of_their_time():
    run = run_of(CLIMB)
    run.finish()
    root, table = run.tree.nodes[0], run.timeline.events[0].rule
    assert table.headings(root, 1) is None
    best = next(table.edges(root, len(run.timeline.events)))
    assert (best.child.move, best.q, round(best.u, 3)) == (("c", None), 2, 0.549)  # half of ln 3


def test_settings_and_puzzles_can_go_to_a_worker():
    sent = pickle.dumps((Settings(load_search(CLIMB), "exact", "exact"), load_puzzle(JUGS)))
    del SEARCHES[CLIMB]
    settings, puzzle = pickle.loads(sent)
    assert len(Run(puzzle, settings).finish().plan) == 7


def test_a_run_file_loads_nothing_until_it_is_named_again(tmp_path):
    run = Run(load_puzzle(JUGS), Settings(load_search(CLIMB)).with_option("trust", 2))
    run.finish()
    save_run(path := tmp_path / "run.json", run)
    del SEARCHES[CLIMB]
    with pytest.raises(InputError, match="add --puzzle"):
        load_run(path, {"search": CLIMB})
    assert load_run(path, {"puzzle": JUGS}).run.result == run.result
    assert CLIMB not in SEARCHES
    reopened = load_run(path, {"puzzle": JUGS, "search": CLIMB}).run
    assert (reopened.result.summary(), reopened.settings.option("trust")) == (run.result.summary(), 2)


@pytest.mark.parametrize("flag", ["--search", "--puzzle"])
def test_a_script_needs_consent(cli, file, tmp_path, flag):
    code = file("mine.py", f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    status, _, errors = cli("record", file("mine.script", f"format 1\nopen {flag} {code}\n"), "--check")
    assert (status != 0, "--allow" in errors, (tmp_path / "ran").exists()) == (True, True, False)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("state + move", "state / 0", "step raised ZeroDivisionError: division by zero (mine.py, line 3)"),
        ("state + move", "[state]", "step gave [0], which cannot be hashed"),
        ("return state + move", "pass", "step gave None"),
        ("[1, 3]", "(1 / 0 for _ in 'a')", "moves raised ZeroDivisionError: division by zero (mine.py, line 2)"),
        ("def step", "def stop", "lacks step"),
        ("start = 0", "start = = 0", "(mine.py, line 1)"),
    ],
)
def test_a_fault_in_a_puzzle_is_named(cli, file, old, new, words):
    status, output, errors = cli("solve", "--puzzle", file("mine.py", COUNTING.replace(old, new)), "--diagnose")
    assert (status != 0, words in output + errors) == (True, True), output + errors


def test_states_that_json_cannot_hold_are_solved_but_not_saved(cli, file, tmp_path):
    source = """start = frozenset()
def moves(state): return {frozenset(letter) for letter in "ab"}
def step(state, move): return state | move
def is_goal(state): return len(state) == 2
"""
    path = file("mine.py", source)
    assert json.loads(cli("solve", "--puzzle", path, "--json")[1])["plan"] == ["{'a'}", "{'b'}"]
    status, _, errors = cli("solve", "--puzzle", path, "--save", tmp_path / "run.json")
    assert (status, "can be saved only if" in errors) == (2, True)


def test_a_puzzles_own_distance_is_the_truth(file):
    path = file("mine.py", COUNTING + "def distance(state): return None if state > 7 else sum(divmod(7 - state, 3))\n")
    puzzle = load_puzzle(str(path))
    assert [str(Truth(puzzle).distance(state)) for state in (0, 4, 8)] == ["3", "1", "∞"]
    assert Run(puzzle, Settings("exact")).finish().plan == [1, 3, 3]


def test_reloading_takes_up_edits_to_a_neighbour_and_survives_a_fault(file):
    file("reloaded_goal.py", "GOAL = 3")
    path = file("mine.py", COUNTING.replace("7", "GOAL") + "from reloaded_goal import GOAL\n")
    old, settings = load_puzzle(str(path)), Settings("astar")
    assert own_files(old, settings) == [path]
    file("reloaded_goal.py", "GOAL = 6")
    assert reload(old, settings).finish().plan == [3, 3]
    file("reloaded_goal.py", "GOAL = x")
    with pytest.raises(InputError, match=r"reloaded_goal\.py, line 1"):
        reload(old, settings)
    assert Run(old, settings).finish().plan == [3]
