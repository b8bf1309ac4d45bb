import pytest
from hypothesis import given
from support import breadth_first_distance, problems

from blockstep.engine.api import distance, read_problem, seeded_problem, solve
from blockstep.engine.errors import Interrupted
from blockstep.engine.world.exact import feedback


@given(problems(5))
def test_the_distance_is_that_of_breadth_first_search(problem):
    assert distance(problem.start, problem.goal) == breadth_first_distance(problem.start, problem.goal)


def test_a_worked_deadlock_costs_one_move_more():
    """c and d each wait for the other to leave."""
    problem = read_problem("ac;bd", "ad;bc")
    solution = solve(problem.start, problem.goal)
    assert (sorted(solution.misplaced), len(solution.detours), solution.proven) == (["c", "d"], 1, True)
    assert (solution.lower_bound, solution.upper_bound, solution.plan[0]) == (3, 3, (solution.detours[0], None))


def test_a_distance_that_is_not_proven_is_not_given(monkeypatch):
    monkeypatch.setattr(feedback, "BRANCHING_SIZE", 0)
    problem = seeded_problem(120, 0)
    assert not solve(problem.start, problem.goal, lambda: True).proven
    assert solve(problem.start, problem.goal).proven
    with pytest.raises(Interrupted):
        distance(problem.start, problem.goal, lambda: True)
