import pytest
from hypothesis import given
from support import breadth_first_distance, problems, satisfies

from blockstep.engine.api import UnsolvableError, read_problem
from blockstep.engine.world.goal import Goal
from blockstep.engine.world.state import make_state


@given(problems(5))
def test_the_completion_is_a_nearest_goal_state(problem):
    assert satisfies(problem.target, problem.goal)
    assert problem.is_goal(problem.target)
    assert breadth_first_distance(problem.start, Goal(problem.target)) == breadth_first_distance(
        problem.start, problem.goal
    )


@given(problems(6))
def test_the_goal_is_reached_when_its_conditions_hold(problem):
    holds = satisfies(problem.start, problem.goal)
    assert problem.is_goal(problem.start) == holds == (problem.goal.first_unmet(problem.start) is None)


def goal_of(text):
    return read_problem("a;b;c;d;e", text).goal


def test_a_goal_is_built_from_its_conditions():
    goal = Goal.from_conditions([("b", "a"), ("c", "b"), ("b", "a"), ("d", None)], clear=["c", "e"])
    assert goal == Goal(make_state(["abc", "d", "e"]), floating=frozenset("ae"), clear=frozenset("ce"))
    assert (goal.support, goal.reserved) == ({"b": "a", "c": "b", "d": None}, set("abce"))


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("*ab;*bc;*ca", "is a loop: a on c on b on a"),
        ("ab;ac", "puts both b and c on a"),
        ("ab;cb", "puts b on both a and c"),
        ("b;ab", "puts b on both the table and a"),
        ("*b.;a.;*abc", "wants a clear and puts b on it"),
    ],
)
def test_an_impossible_goal_names_its_blocks(goal, message):
    with pytest.raises(UnsolvableError, match=f"^the goal {message}$"):
        goal_of(goal)


@pytest.mark.parametrize(
    ("goal", "heights", "completion"),
    [
        ("abc;de", [3, 2], "abc de"),
        ("ab;dec", [2, 2], "ab dec"),
        ("bc", [1, 2], "a bc de"),
        ("*ae", [1, 1], "ae b c d"),
        ("*b.", [2, 2], "ab c de"),
        ("*ea", [0, 2], "b c dea"),
    ],
)
def test_a_block_must_move_if_it_or_one_below_it_is_wrong_or_in_the_way(goal, heights, completion):
    state, goal = make_state(["abc", "de"]), goal_of(goal)
    assert (goal.placed_heights(state), goal.misplaced(state)) == (heights, 5 - sum(heights))
    assert goal.completion(state) == make_state(completion.split())


@pytest.mark.parametrize(
    ("goal", "unmet"),
    [("*ba", "a is on the table, not on b"), ("b", "b is on a, not on the table"), ("a.", "a is under b, not clear")],
)
def test_an_unmet_condition_is_named(goal, unmet):
    assert goal_of(goal).first_unmet(make_state(["abc", "de"])) == unmet
