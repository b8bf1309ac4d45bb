"""Every search keeps to the depth limit and the time limit, and none overlooks its own result."""

from dataclasses import replace
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import SUSSMAN, problems, run_of

from blockstep.engine.api import InputError, Options, Problem, Reason, Run, Settings, read_problem, seeded_problem
from blockstep.engine.run import driver, parts
from blockstep.engine.run.searches import SEARCHES, inner_searches
from blockstep.engine.search.gumbel import Halved, Visited
from blockstep.engine.search.gumbel_rule import Gumbel
from blockstep.engine.world.goal import Goal
from blockstep.engine.world.state import make_state

every_search = pytest.mark.parametrize("search", SEARCHES)


@every_search
@pytest.mark.parametrize("policy", ["sequence", "exact"])
@pytest.mark.parametrize("value", [0.0, 1.0])
def test_no_plan_is_longer_than_the_depth_limit(search, policy, value):
    run = run_of(SUSSMAN, search, {"value": lambda queries: [value] * len(queries)}, policy=policy, max_depth=2)
    assert "max_depth" in run.settings.option_names
    assert not run.finish().solved
    assert max(node.depth for node in run.tree.nodes) <= 2


@every_search
def test_a_plan_as_long_as_the_depth_limit_is_found(search):
    assert len(run_of(SUSSMAN, search, policy="exact", value="exact", max_depth=3).finish().plan) == 3


@pytest.mark.parametrize("search", ["astar", "best-first", "exact"])
def test_the_depth_limit_is_named_as_the_reason(search):
    assert run_of(SUSSMAN, search, max_depth=2).finish().reason is Reason.DEPTH


def test_given_moves_have_no_depth_limit_by_default():
    assert len(run_of(SUSSMAN, "rollout", moves="cb ca " * 10 + "c_ ba cb").finish().plan) == 23


@every_search
def test_no_request_is_answered_after_the_time_limit(search, monkeypatch):
    """On this clock, each prediction takes a second."""
    now = [0.0]

    def world(queries):
        now[0] += 1
        return [problem.apply(state, move) for problem, state, move in queries]

    monkeypatch.setattr(driver.time, "perf_counter", lambda: now[0])
    run = Run(seeded_problem(10, 0), Settings(search, "uniform", "misplaced"), parts={"world": world}, time_limit=2.5)
    assert run.finish().reason is Reason.TIME
    assert now[0] == (5 if SEARCHES[search].proves_bounds else 3)


def test_simulations_that_ask_nothing_still_meet_the_time_limit(monkeypatch):
    monkeypatch.setattr(driver.time, "perf_counter", count().__next__)
    options = Options(max_depth=1, simulations=10**9)
    result = Run(SUSSMAN, Settings("mcts", "uniform", "misplaced", options=options), time_limit=500).finish()
    assert result.reason is Reason.TIME


@settings(max_examples=40)
@given(problems(5), st.integers(1, 4), st.integers(1, 8), st.integers(1, 30))
def test_gumbel_search_ends_as_soon_as_a_goal_is_in_its_tree(problem, depth, sampled, budget):
    run = run_of(problem, "gumbel", max_depth=depth, sampled=sampled, budget=budget)
    solved = run.finish().solved
    goals = [node for node in run.tree.nodes if problem.is_goal(node.state)]
    assert solved == bool(goals)
    assert all(goal.parent in (None, run.tree.expanded[-1]) for goal in goals if goal.parent)


@pytest.mark.parametrize(
    ("sampled", "simulations", "kept", "spent_before_each_cut"),
    [
        (8, 16, [8, 4, 2, 1], [0, 8, 12, 16]),
        (5, 16, [5, 2, 2, 2, 1], [0, 5, 9, 13, 16]),
        (16, 16, [16, 1], [0, 16]),
        (8, 3, [8, 1], [0, 3]),
    ],
)
def test_gumbel_search_halves_as_mctx_does(sampled, simulations, kept, spent_before_each_cut):
    run = run_of(read_problem("a;b;c;d;e", "edcba"), "gumbel", sampled=sampled, per_move=simulations)
    spent, cuts = -1, []  # the root's own expansion is not one of the n
    for event in run:
        spent += isinstance(event, Visited)
        if isinstance(event, Halved):
            cuts.append((event.kept, spent))
            if event.kept == 1:
                assert event.node.visits == max(child.visits for child in event.node.parent.children)
                break
    assert cuts == list(zip(kept, spent_before_each_cut, strict=True))


def test_gumbel_search_does_not_stretch_rounding_error():
    assert Gumbel(0.8).spread(0.5, 0.5 + 1e-16) == 1e-8
    assert Gumbel(0.8).spread(0.25, 0.75) == 0.5


@pytest.mark.parametrize("policy", ["uniform", "exact"])
def test_a_start_with_too_many_moves_is_refused_at_once(policy):
    names = [f"b{number}" for number in range(5000)]
    flat = Problem(make_state([name] for name in names), Goal(make_state([names])))
    with pytest.raises(InputError, match=r"at most 1,000,000 moves in a state, and this one has 24,995,000"):
        run_of(flat, "greedy", policy=policy)


def test_a_later_state_with_too_many_moves_ends_the_run(monkeypatch):
    monkeypatch.setattr(parts, "MOST_LISTED_MOVES", 5)
    result = run_of(SUSSMAN, "greedy").finish()
    assert (result.reason, result.expansions) == (Reason.PART, 1)
    assert "at most 5 moves in a state, and this one has 6" in result.detail


def test_a_search_under_another_name_keeps_its_traits(monkeypatch):
    monkeypatch.setitem(SEARCHES, "mine", replace(SEARCHES["astar"], title="Mine"))
    assert "mine" in inner_searches()
    for settings_used in (Settings("mine"), Settings("mpc", options=Options(inner="mine"))):
        run = Run(SUSSMAN, settings_used)
        assert (run.settings.value, len(run.finish().plan)) == ("misplaced", 3)
