"""The truth that is found by listing a puzzle's states, on random graphs whose moves cannot be undone."""

from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blockstep.engine.api import InputError, Run, Settings, validate
from blockstep.engine.errors import PuzzleError
from blockstep.engine.puzzle import exploration
from blockstep.engine.puzzle.distance import ENDLESS
from blockstep.engine.puzzle.exploration import why_unknown
from blockstep.engine.puzzle.solving import best_solution
from blockstep.engine.run.own_puzzle import OwnPuzzle

STATES = 10
GOAL = STATES - 1
graphs = st.lists(st.lists(st.integers(0, GOAL), max_size=3), min_size=STATES, max_size=STATES)


def puzzle_of(moves, goal=GOAL):
    rules = SimpleNamespace(moves=moves, step=lambda state, move: move, is_goal=lambda state: state == goal)
    return OwnPuzzle("graph.py", rules, 0, "graph")


def distances_by_relaxing(graph):
    distances = [ENDLESS] * GOAL + [0]
    for state in list(range(GOAL)) * STATES:
        distances[state] = min([distances[state], *(distances[child] + 1 for child in graph[state])])
    return distances


@given(graphs, st.sampled_from([1, 2, 4, 100]))
def test_bounds_hold_the_distance_and_meet_within_the_limit(graph, most_states):
    puzzle = puzzle_of(graph.__getitem__)
    with patch.object(exploration, "MOST_STATES", most_states):
        for state, distance in enumerate(distances_by_relaxing(graph)):
            found = best_solution(puzzle, state)
            assert found.lower_bound <= distance <= found.upper_bound
            assert most_states < STATES or found.lower_bound == found.upper_bound
            if found.upper_bound < ENDLESS:
                assert validate(puzzle.starting_at(state, ""), found.plan).valid


def test_it_goes_on_from_where_it_was_stopped():
    asked = []
    puzzle = puzzle_of(lambda state: asked.append(state) or [state + 1])
    assert best_solution(puzzle, 0, lambda: len(asked) >= 4).upper_bound == ENDLESS
    assert (best_solution(puzzle, 0).lower_bound, asked) == (9, list(range(9)))


def test_an_endless_puzzle_has_bounds_and_no_exact_parts(monkeypatch):
    monkeypatch.setattr(exploration, "MOST_STATES", 20)
    far = puzzle_of(lambda state: [state + 1], goal=1000)
    with pytest.raises(InputError, match="it has more than 20 states"):
        Run(far, Settings("astar", value="exact"))
    assert str(far.solver.bounds(0)) == "≥21"
    near = puzzle_of(lambda state: [state + 1, state + 2], goal=4)
    assert Run(near, Settings("exact")).finish().proven


def timed_line(monkeypatch, seconds_a_state, goal):
    """Give a puzzle that counts up to the goal, on a clock that moves only while a state's moves are listed."""
    asked = []
    monkeypatch.setattr(exploration.time, "thread_time", lambda: 100 + seconds_a_state * len(asked))
    return puzzle_of(lambda state: asked.append(state) or [state + 1], goal), asked


@pytest.mark.parametrize(("goal", "instant", "listed"), [(2, True, 2), (9, False, 3)])
def test_a_puzzle_is_instant_if_it_is_listed_in_a_twentieth_of_a_second(goal, instant, listed, monkeypatch):
    puzzle, asked = timed_line(monkeypatch, 0.02, goal)
    assert (puzzle.solver.instant, puzzle.solver.instant, len(asked)) == (instant, instant, listed)


def test_the_five_seconds_are_shared_by_all_the_attempts(monkeypatch):
    puzzle, asked = timed_line(monkeypatch, 1, goal=99)
    for pause in (2, 4):
        puzzle.solver.explore(0, lambda pause=pause: len(asked) >= pause)
    assert (why_unknown(puzzle), len(asked)) == ("listing its states takes more than 5 seconds", 6)
    assert not puzzle.solver.instant


@pytest.mark.parametrize(("most", "reason"), [(9, None), (8, None), (7, "its states have more than 7 moves in all")])
def test_the_moves_are_counted_before_each_state_is_listed(most, reason, monkeypatch):
    monkeypatch.setattr(exploration, "MOST_MOVES", most)
    puzzle = puzzle_of(lambda state: [state + 1])
    assert (puzzle.solver.why_incomplete, why_unknown(puzzle), puzzle.solver.why_incomplete) == (None, reason, reason)


def test_the_start_may_be_settled_though_a_fault_in_the_rules_ended_the_listing():
    def moves(state):
        if state == 1:
            raise PuzzleError("it broke")
        return [GOAL, 1]

    puzzle = puzzle_of(moves)
    assert why_unknown(puzzle) is None
    assert "it broke" in why_unknown(puzzle, everywhere=True)
    assert puzzle.solver.change(0, 1) == (-1, ENDLESS)
