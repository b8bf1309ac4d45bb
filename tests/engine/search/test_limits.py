"""Every search keeps to the depth limit, and none overlooks its own result."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import SUSSMAN, problems, run_of

from blockstep.engine.api import Reason
from blockstep.engine.run.searches import SEARCHES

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


@settings(max_examples=40)
@given(problems(5), st.integers(1, 4), st.integers(1, 8), st.integers(1, 30))
def test_gumbel_search_ends_as_soon_as_a_goal_is_in_its_tree(problem, depth, sampled, budget):
    run = run_of(problem, "gumbel", max_depth=depth, sampled=sampled, budget=budget)
    solved = run.finish().solved
    goals = [node for node in run.tree.nodes if problem.is_goal(node.state)]
    assert solved == bool(goals)
    assert all(goal.parent in (None, run.tree.expanded[-1]) for goal in goals if goal.parent)
