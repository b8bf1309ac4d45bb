import itertools

import pytest
from hypothesis import given
from support import problems

from blockstep.engine.api import LegalMoves, apply_move, distance, seeded_problem, solve, validate
from blockstep.engine.errors import Interrupted
from blockstep.engine.world.exact import feedback, solutions


@given(problems(12))
def test_some_move_is_one_nearer_and_none_is_two(problem):
    here = distance(problem.start, problem.goal)
    around = [distance(apply_move(problem.start, move), problem.goal) for move in LegalMoves(problem.start)]
    assert problem.is_goal(problem.start) if here == 0 else min(around) == here - 1


@given(problems(60))
def test_the_plan_is_valid_and_as_long_as_the_distance(problem):
    solution = solve(problem.start, problem.goal)
    assert solution.proven
    assert validate(problem, solution.plan).valid
    assert len(solution.plan) == solution.lower_bound


def test_highs_agrees_with_branching(monkeypatch):
    sample = [seeded_problem(70, 0, index) for index in range(40)]
    monkeypatch.setattr(feedback, "BRANCHING_SIZE", 100)
    by_branching = [distance(problem.start, problem.goal) for problem in sample]
    monkeypatch.setattr(feedback, "BRANCHING_SIZE", 0)
    assert [distance(problem.start, problem.goal) for problem in sample] == by_branching


@pytest.mark.parametrize("index", [1, 2])
def test_every_answer_on_the_way_is_a_valid_plan_and_a_true_bound(index):
    problem = seeded_problem(200, 0, index)
    steps = list(solutions(problem.start, problem.goal))
    assert len(steps) > 1
    assert [step.proven for step in steps] == [False] * (len(steps) - 1) + [True]
    for step in steps:
        assert step.lower_bound <= steps[-1].lower_bound <= len(step.plan) <= step.upper_bound
        assert validate(problem, step.plan).valid


@pytest.mark.parametrize("polls", [0, 1, 300, 3000])
def test_stopping_early_never_claims_a_proof(polls):
    problem, asked = seeded_problem(450, 0), itertools.count()
    solution = solve(problem.start, problem.goal, lambda: next(asked) >= polls)
    assert solution.lower_bound < solution.upper_bound
    assert validate(problem, solution.plan).valid
    with pytest.raises(Interrupted):
        distance(problem.start, problem.goal, lambda: True)
