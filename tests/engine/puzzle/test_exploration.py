"""The truth that is found by listing a puzzle's states, on random graphs whose moves cannot be undone."""

from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blockstep.engine.api import InputError, Run, Settings, validate
from blockstep.engine.puzzle import exploration
from blockstep.engine.puzzle.distance import ENDLESS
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
