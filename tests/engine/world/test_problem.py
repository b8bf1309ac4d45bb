import re

import pytest
from support import SUSSMAN

from blockstep.engine.api import InputError, Problem, read_problem
from blockstep.engine.world.goal import Goal
from blockstep.engine.world.state import make_state


def test_an_impossible_state_is_never_a_goal():
    problem = read_problem("a;b;c", "*ab")
    assert problem.is_goal(make_state(["ab", "c"]))
    assert not problem.is_goal(make_state(["ab"]))
    assert not problem.is_goal(make_state(["ab", "c", "c"]))


WORDS = read_problem("red,blue;green", "*blue,red.")


def refused(message):
    return pytest.raises(InputError, match=f"^{re.escape(message)}$")


@pytest.mark.parametrize(
    ("start", "goal", "message"),
    [
        ([], [], "the start has no blocks"),
        (["ab", "a"], [], "the start has block a in 2 places"),
        (["ab"], ["ab", "b"], "the goal has block b in 2 places"),
        (["ab"], ["azy"], "the goal names block y, which is not in the start"),
        ([map(str, range(5001))], [], "the start has 5,001 blocks; the limit is 5,000"),
    ],
)
def test_a_problem_that_makes_no_sense_is_refused(start, goal, message):
    with refused(message):
        Problem(make_state(start), Goal(make_state(goal)))


def test_what_a_problem_knows_of_itself():
    assert (SUSSMAN.blocks, SUSSMAN.size, SUSSMAN.is_partial) == (("a", "b", "c"), 3, False)
    assert (WORDS.is_partial, WORDS.target) == (True, (("blue", "red"), ("green",)))
    assert [SUSSMAN.is_possible(make_state(towers)) for towers in (["cba"], ["ab"], ["abc", "c"])] == [
        True,
        False,
        False,
    ]
    assert [SUSSMAN.is_goal(state) for state in (make_state(["abc"]), SUSSMAN.start)] == [True, False]
    assert SUSSMAN.why_not_goal(SUSSMAN.start) == "b is on the table, not on a"


def test_another_start_keeps_the_goal_and_drops_the_notices():
    moved = Problem(SUSSMAN.start, SUSSMAN.goal, "old", ("a notice",)).starting_at(make_state(["cba"]), "new")
    assert (moved.written(), moved.name, moved.notices) == (("cba", "abc"), "new", ())


@pytest.mark.parametrize(
    ("start", "goal"),
    [("ac;b", "*ab."), ("ab", "*"), ("green;red,blue", "red"), ("green;red", "green,red"), ("green;red,", "red")],
)
def test_a_problem_is_written_as_it_is_read(start, goal):
    assert read_problem(start, goal).written() == (start, goal)


def test_spelling():
    assert (SUSSMAN.show_state(SUSSMAN.start), SUSSMAN.fingerprint(SUSSMAN.start)) == ("ac;b", "a,c;b|a,b,c")
    assert SUSSMAN.show_difference(make_state(["ac"]), SUSSMAN.start) == "lost b"
    assert SUSSMAN.write_plan(SUSSMAN.read_plan("c_;BA")) == "c_ ba"
    assert SUSSMAN.read_state("b;ac") == SUSSMAN.read_state("a,c;b") == SUSSMAN.start
    assert WORDS.read_state("red;green") == (("green",), ("red",))
    assert [SUSSMAN.read_move(text) for text in ("c→table", "cb")] == [("c", None), ("c", "b")]
    with refused("the state: '!' cannot be part of a block's name"):
        SUSSMAN.read_state("a!")


@pytest.mark.parametrize(
    ("problem", "pattern", "matches"),
    [
        (SUSSMAN, "*ac", True),
        (SUSSMAN, "*a,c", True),
        (SUSSMAN, "c", False),
        (WORDS, "green", True),
        (WORDS, "blue", False),
    ],
)
def test_a_pattern_is_read_like_a_goal(problem, pattern, matches):
    assert problem.read_pattern(pattern)(problem.start) is matches


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        (" ", "give a state, such as ac;b, or part of one, such as *ab"),
        ("z", "that state names block z, which is not in the problem"),
    ],
)
def test_a_bad_pattern_is_refused(pattern, message):
    with refused(message):
        SUSSMAN.read_pattern(pattern)


def test_states_and_moves_from_outside_are_put_in_their_one_form():
    assert SUSSMAN.state_from([["z"], [], ("a", "a")]) == (("a", "a"), ("z",))
    assert [SUSSMAN.move_from(move) for move in (["a", None], ("a", "b"))] == [("a", None), ("a", "b")]


@pytest.mark.parametrize("data", ["ab", ["ab"], [["a", 1]], [[""]], [["a\n"]], [1, "b"], ["a", 1], list(range(99))])
def test_what_is_no_state_or_move_is_refused(data):
    with refused(f"{repr(data)[:60]}, which is not a list of towers of block names"):
        SUSSMAN.state_from(data)
    with refused(f"{repr(data)[:60]}, which is not a block and its target"):
        SUSSMAN.move_from(data)
