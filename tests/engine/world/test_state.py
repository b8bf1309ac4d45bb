import random
from collections import Counter

import pytest
from hypothesis import given
from support import SUSSMAN, breadth_first_distance, problems, satisfies

from blockstep.engine.api import InputError, LegalMoves, UnsolvableError, apply_move, read_problem, validate
from blockstep.engine.world.difference import compare
from blockstep.engine.world.generate import block_names, random_state, seeded_problem
from blockstep.engine.world.goal import Goal
from blockstep.engine.world.state import make_state, supports, why_illegal


@given(problems(7))
def test_legal_moves_are_exactly_those_that_nothing_forbids(problem):
    moves = LegalMoves(problem.start)
    every = [(block, target) for block in problem.blocks for target in (*problem.blocks, None)]
    assert set(moves) == {move for move in every if why_illegal(problem.start, move) is None}
    assert [moves[index] for index in range(len(moves))] == list(moves) == moves[:]
    assert [moves.index(move) for move in moves] == list(range(len(moves)))


@given(problems(7))
def test_a_move_changes_one_support_and_can_be_undone(problem):
    before = supports(problem.start)
    for block, target in LegalMoves(problem.start):
        after = apply_move(problem.start, (block, target))
        assert supports(after) == before | {block: target}
        assert apply_move(after, (block, before[block])) == problem.start


@pytest.mark.parametrize(("blocks", "states"), [(3, 13), (4, 73)])
def test_random_states_are_uniform(blocks, states):
    rng, each = random.Random(0), 300
    counts = Counter(random_state(rng, block_names(blocks)) for _ in range(states * each))
    assert len(counts) == states
    assert sum((count - each) ** 2 / each for count in counts.values()) < 2 * states  # χ²


def test_a_random_problem_depends_on_its_seed_and_index():
    assert seeded_problem(30, 1, 2) == seeded_problem(30, 1, 2)
    assert len({seeded_problem(30, seed, index) for seed in range(3) for index in range(3)}) == 9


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


def test_an_impossible_state_is_never_a_goal():
    problem = read_problem("a;b;c", "*ab")
    assert problem.is_goal(make_state(["ab", "c"]))
    assert not problem.is_goal(make_state(["ab"]))
    assert not problem.is_goal(make_state(["ab", "c", "c"]))


@pytest.mark.parametrize(
    ("goal", "message"),
    [("*ab;*ba", "a on b on a"), ("ab;ac", "both b and c on a"), ("ab;cb", "b on both a and c"), ("a.;*ab", "a clear")],
)
def test_an_impossible_goal_names_its_blocks(goal, message):
    with pytest.raises(UnsolvableError, match=message):
        read_problem("a;b;c", goal)


@pytest.mark.parametrize(
    ("plan", "step", "reason"),
    [
        ([("c", None), ("b", "a"), ("c", "b")], None, ""),
        ([("c", None), ("c", None)], 2, "c is already on the table"),
        ([("b", "a")], 1, "a is under c"),
        ([("z", "c")], 1, "there is no block z"),
        ([("c", "c")], 1, "c cannot go on itself"),
        ([("c", None)], 2, "the goal is not reached: b is on the table, not on a"),
    ],
)
def test_validation_names_the_first_bad_step(plan, step, reason):
    verdict = validate(SUSSMAN, plan)
    assert (verdict.valid, verdict.step, verdict.reason) == (step is None, step, reason)


def test_too_many_blocks_are_refused():
    with pytest.raises(InputError, match="limit is 5,000"):
        read_problem(",".join(f"b{number}" for number in range(5001)), "*")


def test_differences_are_named():
    difference = compare(make_state(["ab", "b", "z", "ed"]), make_state(["ab", "c", "d", "e"]))
    assert str(difference) == "lost c; doubled b; invented z; put d on e, not the table"
