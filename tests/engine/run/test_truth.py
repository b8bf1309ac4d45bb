import itertools
import random

import pytest
from graphs import Graph, GraphSolver
from hypothesis import given
from hypothesis import strategies as st
from support import problems

from blockstep.engine.api import LegalMoves, apply_move, distance
from blockstep.engine.puzzle.distance import DEAD_END, ENDLESS, UNKNOWN
from blockstep.engine.puzzle.solving import Found
from blockstep.engine.run import truth as module
from blockstep.engine.run.truth import Truth
from blockstep.engine.stopping import never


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


LINE = "S:ab a:G b:ac"
"""The distances: S 2, a 1, b 2, and c is a dead end."""


class SlowSolver(GraphSolver):
    """Starts from the given bounds, and gets to each of `steps` in turn, unless it is stopped."""

    def __init__(self, graph, steps, change):
        super().__init__(graph, graph.solver.given)
        self.steps, self.fixed_change = steps, change
        self.asked = []

    def solutions(self, state, stop):
        self.asked.append(state)
        for low, high in self.steps[state]:
            yield Found(self.shortest_plan(state), low, high)
            if stop():
                return

    def change(self, state, child):
        assert child in self.graph.moves(state)
        return self.fixed_change


def bounded(steps=None, change=(-1, ENDLESS), stop=None, **bounds):
    graph = Graph(LINE, **bounds)
    graph.solver = SlowSolver(graph, steps, change)
    return Truth(graph, stop)


def test_an_instant_solver_gives_the_whole_truth():
    truth = Truth(Graph(LINE))
    assert (truth.instant, truth.complete, truth.optimum) == (True, True, (2, 2))
    assert [truth.distance(state) for state in "aGcxa"] == [(1, 1), (0, 0), DEAD_END, None, (1, 1)]
    assert [truth.is_optimal(*pair) for pair in ("Sa", "Sb", "bc", "xa")] == [True, False, False, None]
    assert (truth.solution("b").plan, truth.take_wanted()) == (["a", "G"], [])


def test_without_a_solver_only_a_goals_distance_is_known():
    graph = Graph(LINE)
    graph.solver = None
    truth = Truth(graph)
    assert (truth.instant, truth.complete, truth.is_optimal("a", "G")) == (True, False, None)
    assert ([truth.distance(state) for state in "SGx"], truth.take_wanted()) == ([UNKNOWN, (0, 0), None], [])


@pytest.mark.parametrize(
    ("before", "after", "optimal"),
    [((3, 4), (2, 2), True), ((2, 4), (1, 2), None), ((2, 3), (2, 3), None), ((1, 2), (2, 3), False)],
)
def test_a_move_is_judged_only_where_the_bounds_do_not_overlap(before, after, optimal):
    assert bounded(S=before, a=after).is_optimal("S", "a") is optimal


@pytest.mark.parametrize(("change", "optimal"), [((-1, -1), True), ((0, 1), False), ((-1, 0), None)])
def test_a_move_whose_effect_is_known_needs_no_distances(change, optimal):
    assert bounded(change=change, S=(1, 5), a=(1, 5)).is_optimal("S", "a") is optimal


def test_judging_a_move_passes_the_bounds_on():
    truth = bounded(change=(-1, 1), S=(4, 5), a=(0, 9))
    truth.is_optimal("S", "a")
    assert truth.distance("a") == (3, 6)


@pytest.mark.parametrize(
    ("parent", "change", "child"),
    [
        ((4, 5), (-1, 1), (3, 6)),
        ((1, 20), (-1, 1), (2, 21)),
        ((4, ENDLESS), (-1, -1), (3, ENDLESS)),
        ((4, 5), (-1, ENDLESS), (3, ENDLESS)),
        ((4, 4), (1, 1), (5, 5)),
        (DEAD_END, (-1, 1), DEAD_END),
    ],
)
def test_a_parents_bounds_tighten_its_childs(parent, change, child):
    truth = bounded(change=change, S=parent, a=(2, ENDLESS))
    assert truth.distance("a", parent="S") == truth.distance("a") == child
    assert ("a" in truth.take_wanted()) == (child[0] < child[1])


def test_a_state_is_not_its_own_parent_and_an_impossible_parent_says_nothing():
    truth = bounded(change=(1, 1), a=(1, 5))
    assert truth.distance("a", parent="a") == truth.distance("a", parent="x") == (1, 5)


def test_states_that_are_not_settled_are_wanted_once():
    truth = bounded(S=(1, 4), b=(1, 4))
    for state in "baSb":
        truth.distance(state)
    assert (truth.instant, truth.complete) == (False, False)
    assert [truth.take_wanted(), truth.take_wanted()] == [["b", "S"], []]
    assert [truth.is_settled(state) for state in "aSG"] == [True, False, False]


def test_a_solution_is_wanted_even_where_the_distance_is_known():
    truth = bounded({"a": [(1, 1)]}, S=(1, 4))
    assert (truth.distance("a"), truth.solution("a"), truth.take_wanted()) == ((1, 1), None, ["a"])
    truth.refine("a", never, lambda: None)
    assert (truth.solution("a").plan, truth.take_wanted()) == (["G"], [])


def test_refining_keeps_the_tightest_bounds_and_the_best_solution():
    truth = bounded({"b": [(0, 5), (1, 6), (1, 5), (1, 2), (2, 2)]}, b=(1, 4))
    truth.distance("b")
    seen = []
    truth.refine("b", never, lambda: seen.append((truth.distance("b"), truth.solution("b")[1:])))
    assert seen == [((1, 4), (0, 5))] * 3 + [((1, 2), (1, 2)), ((2, 2), (2, 2))]


@pytest.mark.parametrize(
    ("last", "stops", "known", "reports"),
    [((2, 2), False, (1, 1), 2), ((2, 2), True, (0, 9), 2), ((1, 2), False, (0, 9), 1)],
)
def test_a_proof_for_the_start_settles_the_states_on_its_plan(last, stops, known, reports):
    truth = bounded({"S": [last]}, S=(1, 4), a=(0, 9), G=(0, 9))
    progress = []
    truth.refine("S", lambda: stops, lambda: progress.append(1))
    assert (truth.distance("a"), len(progress)) == (known, reports)
    assert truth.distance("G") == ((0, 0) if known == (1, 1) else (0, 9))


def test_a_proof_for_another_state_settles_only_that():
    truth = bounded({"b": [(2, 2)]}, b=(1, 4), a=(0, 9))
    truth.refine("b", never, lambda: None)
    assert truth.distance("a") == (0, 9)


def test_in_the_background_each_state_gets_one_try_at_a_proof():
    truth = bounded({"S": [(1, 5), (2, 3)]}, stop=never, S=(1, 4))
    assert [truth.distance("S"), truth.distance("S"), truth.distance("a")] == [(2, 3), (2, 3), (1, 1)]
    assert (truth.problem.solver.asked, truth.take_wanted()) == (["S"], [])
    assert bounded(stop=lambda: True, S=(1, 4)).optimum == (1, 4)


def test_a_try_at_a_proof_ends_after_a_quarter_of_a_second_or_when_it_is_stopped(monkeypatch):
    steps = {"S": [(1, 9), (2, 9), (3, 9), (4, 9), (5, 9)]}
    monkeypatch.setattr(module.time, "thread_time", itertools.count(7, 0.1).__next__)
    assert bounded(steps, stop=never, S=(0, 9)).optimum == (3, 9)
    assert bounded(steps, stop=iter([False, True]).__next__, S=(0, 9)).optimum == (1, 9)


@pytest.mark.parametrize(("cells", "is_remembered"), [(8, True), (7, False)])
def test_a_full_cache_forgets_every_state_but_the_start(cells, is_remembered, monkeypatch):
    """The graph's size is 4, so two states take 8 cells."""
    monkeypatch.setattr(module, "_CACHE_CELLS", cells)
    truth = bounded(S=(2, 2))
    for state in "SaG":
        truth.distance(state)
    assert [truth.is_settled(state) for state in "SaG"] == [True, is_remembered, True]
    without_start = bounded(S=(2, 2))
    assert [without_start.distance(state) for state in "abG"] == [(1, 1), (2, 2), (0, 0)]


def test_an_instant_solver_that_gives_only_bounds_for_a_state_is_not_taken_for_exact():
    graph = Graph(LINE, b=(1, 4))
    graph.solver.instant = True
    assert Truth(graph).distance("b") == (1, 4)
