import itertools
import random
import signal
import threading

import highspy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import breadth_first_distance, problems

from blockstep.engine.api import LegalMoves, apply_move, distance, read_problem, seeded_problem, solve, validate
from blockstep.engine.errors import Interrupted, PartError
from blockstep.engine.run.truth import Truth
from blockstep.engine.stopping import never
from blockstep.engine.world.exact import feedback, solutions
from blockstep.engine.world.exact.annealing import anneal
from blockstep.engine.world.exact.deadlocks import Wait, deadlocks_broken_by, waiting_graph
from blockstep.engine.world.exact.digraph import bit_set


@given(problems(6))
def test_the_distance_is_that_of_breadth_first_search(problem):
    assert distance(problem.start, problem.goal) == breadth_first_distance(problem.start, problem.goal)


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


@pytest.mark.parametrize("index", range(3))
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


@pytest.mark.parametrize("by_signal", [False, True])
def test_highs_is_left_even_while_it_makes_no_callback(monkeypatch, by_signal):
    problem, began, released, waited = seeded_problem(200, 0), threading.Event(), threading.Event(), []

    def silent_run(_):
        began.set()
        if by_signal:
            signal.raise_signal(signal.SIGINT)
        waited.append(released.wait(30))

    monkeypatch.setattr(highspy.Highs, "run", silent_run)
    if by_signal:
        with pytest.raises(KeyboardInterrupt):
            solve(problem.start, problem.goal)
    else:
        assert not solve(problem.start, problem.goal, began.is_set).proven
    assert (began.is_set(), waited) == (True, [])
    released.set()


def test_an_error_in_highs_is_not_taken_for_a_stop(monkeypatch):
    problem = seeded_problem(200, 0)
    monkeypatch.setattr(highspy.Highs, "getModelStatus", lambda _: highspy.HighsModelStatus.kSolveError)
    with pytest.raises(PartError, match="HiGHS ended with 'Solve error'"):
        solve(problem.start, problem.goal)


def test_annealing_gives_sets_that_break_every_cycle():
    problem = seeded_problem(120, 0)
    _, graph = waiting_graph(problem.start, problem.goal)
    graph.reduce()
    for found in anneal(graph, sweeps=50, seed=0):
        rest = graph.keeping(~bit_set(found))
        assert rest.greedy_feedback_set(rest.after) == []
    assert len(found) < len(graph) / 2


def test_a_deadlock_is_explained_by_its_blocks():
    problem = read_problem("ac;bd", "ad;bc")
    assert deadlocks_broken_by(problem.start, problem.goal, ["c"], 5) == [[Wait("c", "b", "d"), Wait("d", "a", "c")]]


@given(problems(9), st.integers(0, 99))
def test_bounds_passed_from_state_to_state_hold_the_truth(problem, seed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("blockstep.engine.world.solver.INSTANT_BLOCKS", 0)
        truth, rng, state = Truth(problem), random.Random(seed), problem.start
    truth.refine(state, never, lambda: None)
    for _ in range(8 * bool(LegalMoves(state))):
        move = rng.choice(LegalMoves(state))
        child = apply_move(state, move)
        before, after = distance(state, problem.goal), distance(child, problem.goal)
        assert truth.is_optimal(state, move) in (None, after < before)
        bounds = truth.distance(child, state)
        assert bounds.low <= after <= bounds.high
        state = child
