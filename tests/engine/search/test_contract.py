"""What every search promises, and the faults that searches are known to have."""

import math
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from support import SUSSMAN, finished, forgetful_world, perfect_policy, problems, run_of

from blockstep.engine.api import (
    Problem,
    Reason,
    Run,
    Settings,
    distance,
    load_search,
    read_problem,
    seeded_problem,
    validate,
)
from blockstep.engine.guides.protocols import Unreadable
from blockstep.engine.run import driver
from blockstep.engine.run.searches import SEARCHES
from blockstep.engine.search.events import Expanded
from blockstep.engine.search.simulation import Descended
from blockstep.engine.world.goal import Goal
from blockstep.engine.world.state import make_state

MANUAL = Path(__file__).parents[3] / "docs" / "extending.md"


@pytest.fixture(params=[*SEARCHES, "climb"])
def search(request, file):
    """The name of each of our searches, and of the user's search that the manual shows how to add."""
    if request.param != "climb":
        return request.param
    (example,) = [code for code in re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.S) if "def climb" in code]
    return load_search(f"{file('climbing.py', example)}:climb")


@settings(max_examples=8)
@given(problem=problems(5))
def test_perfect_parts_give_a_shortest_plan(search, problem):
    result = run_of(problem, search, {"policy": perfect_policy}, value="exact").finish()
    assert validate(problem, result.plan).valid
    assert len(result.plan) == distance(problem.start, problem.goal)


def test_a_start_that_is_the_goal_gives_the_empty_plan(search):
    result = run_of(read_problem("ab;c", "ab;c"), search).finish()
    assert (result.solved, list(result.plan), result.expansions) == (True, [], 0)


@pytest.mark.parametrize("budget", [1, 5])
def test_the_budget_is_kept(search, budget):
    result = run_of(seeded_problem(10, 0), search, budget=budget).finish()
    assert (result.reason, result.expansions, result.plan) == (Reason.BUDGET, budget, None)


@pytest.mark.parametrize(
    ("policy", "value", "world"),
    [
        ("uniform", "sequence", "relational"),
        ("sequence", "relational", "sequence"),
        ("relational", "shuffled", "simulator"),
        ("relational", "noisy:1", "sequence"),
    ],
)
def test_any_search_takes_any_parts(search, policy, value, world):
    problem = seeded_problem(8, 1)
    run = run_of(problem, search, policy=policy, value=value, world=world, budget=4)
    sentences = [event.describe(time) for time, event in enumerate(run)]
    assert run.result.reason is not Reason.PART
    assert all(sentence.endswith(".") for sentence in sentences)


@pytest.mark.parametrize(
    "world",
    [
        forgetful_world,
        lambda queries: [Unreadable("??")] * len(queries),
        lambda queries: [(*state, state[0]) for _, state, _ in queries],
    ],
)
@pytest.mark.parametrize("value", ["exact", "misplaced"])
def test_impossible_states_stay_in_the_tree_and_never_solve(search, world, value):
    problem = read_problem("abc", "cba")
    run = run_of(problem, search, {"world": world}, value=value, budget=30)
    result = run.finish()
    assert not result.solved
    assert result.reason is not Reason.PART
    assert not problem.is_possible(run.timeline.events[0].node.children[0].state)


def test_a_very_long_cycle_does_not_overflow_the_stack():
    result = run_of(SUSSMAN, "greedy", memory=False, max_depth=5000).finish()
    assert (result.reason, result.expansions) == (Reason.DEPTH, 5000)


@given(problems(5))
def test_astar_with_misplaced_is_optimal(problem):
    assert len(run_of(problem, "astar", budget=10_000).finish().plan) == distance(problem.start, problem.goal)


def test_interleaved_runs_share_nothing(search):
    def story(events):
        return [(event.node.id, event.node.state, event.phase) for event in events]

    mine, other = (seeded_problem(5, seed) for seed in (1, 2))
    alone = story(run_of(mine, search, value="noisy:1", budget=20))
    busy = run_of(other, search, value="noisy:1", budget=20)
    assert (
        story(event for event in run_of(mine, search, value="noisy:1", budget=20) if next(busy, None) or True) == alone
    )


def test_results_do_not_depend_on_the_hash_seed():
    script = (
        "from support import *; from blockstep.engine.run.searches import SEARCHES\n"
        "problem = read_problem('ac;bfd;e', '*ab.;fe;c.')\n"
        "for search in SEARCHES: print([e.node.state for e in run_of(problem, search, value='noisy:1', budget=30)])"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=Path(__file__).parents[2], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1


@pytest.mark.parametrize(("c", "gamma"), [(1.0, 0.8), (0.2, 0.95)])
def test_the_puct_table_shows_the_figures_that_made_each_choice(c, gamma):
    run = run_of(seeded_problem(6, 2), "mcts", value="noisy:2", c=c, gamma=gamma, budget=80)
    live = {}
    for time, event in enumerate(run):
        if isinstance(event, Descended):
            live[time] = [
                (node, node.visits, node.total, sum(each.visits for each in node.parent.children))
                for node in event.node.path()[1:]
            ]
    assert max(map(len, live.values())) > 1
    for time, path in live.items():
        for node, visits, total, sibling_visits in path:
            shown = next(run.timeline.trees.at(time).rule.edges(node.parent, time))
            assert (shown.child, shown.visits) == (node, visits)
            assert shown.q == (total / visits if visits else gamma**node.parent.value)
            assert shown.u == pytest.approx(c * node.prior * math.sqrt(sibling_visits + 1) / (1 + visits))


@pytest.mark.parametrize(("name", "most"), [("greedy", 3), ("mcts", 1), ("beam", 8), ("best-first", 8)])
def test_a_state_with_thousands_of_moves_builds_few_children(name, most):
    names = [f"b{number:03}" for number in range(200)]
    problem = Problem(make_state([block] for block in names), Goal(make_state([names])))
    run = run_of(problem, name, policy="relational", budget=5)
    assert sum(isinstance(event, Expanded) for event in run) == 5
    assert run.result.calls["world"] <= 5 * most


@pytest.mark.parametrize("seed", range(5))
def test_a_weight_bounds_the_plans_length(seed):
    problem = seeded_problem(8, seed)
    plan = finished(problem, "weighted", weight=1.5, budget=10**5).result.plan
    assert len(plan) <= 1.5 * distance(problem.start, problem.goal)


def test_no_request_is_answered_after_the_time_limit(search, monkeypatch):
    """On this clock, each prediction takes a second."""
    now = [0.0]

    def world(queries):
        now[0] += 1
        return [problem.apply(state, move) for problem, state, move in queries]

    monkeypatch.setattr(driver.time, "perf_counter", lambda: now[0])
    run = Run(seeded_problem(10, 0), Settings(search, "uniform", "misplaced"), parts={"world": world}, time_limit=2.5)
    assert run.finish().reason is Reason.TIME
    assert now[0] == (5 if run.settings.info.proves_bounds else 3)
