"""The Game of 24: its rules, its notation and its solver, and every search on it."""

from fractions import Fraction
from itertools import permutations, product
from operator import add, mul, sub, truediv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blockstep.engine.api import InputError, Run, Settings, validate
from blockstep.engine.debug.diagnosis import diagnose
from blockstep.engine.game24.problem import read_game, seeded_game
from blockstep.engine.game24.value import closeness_value
from blockstep.engine.run.exports import to_csv
from blockstep.engine.run.puzzles import kind_named
from blockstep.engine.run.saved import load_run, save_run
from blockstep.engine.run.searches import SEARCHES

GAME = read_game("4 9 10 13")


def some_expression_makes_24(numbers):
    """Try the five ways to bracket four numbers."""
    shapes = [
        lambda a, b, c, d, f, g, h: h(g(f(a, b), c), d),
        lambda a, b, c, d, f, g, h: h(g(a, f(b, c)), d),
        lambda a, b, c, d, f, g, h: h(f(a, b), g(c, d)),
        lambda a, b, c, d, f, g, h: h(a, g(f(b, c), d)),
        lambda a, b, c, d, f, g, h: h(a, g(b, f(c, d))),
    ]
    signs = list(product([add, sub, mul, truediv], repeat=3))
    for order, operators, shape in product(set(permutations(map(Fraction, numbers))), signs, shapes):
        try:
            if shape(*order, *operators) == 24:
                return True
        except ZeroDivisionError:
            continue
    return False


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 13), min_size=4, max_size=4))
def test_the_solver_agrees_with_trying_every_expression(numbers):
    game = read_game(" ".join(map(str, numbers)))
    assert game.can_reach_goal(game.start) == some_expression_makes_24(numbers)


def test_fractions_are_exact():
    game = read_game("3 3 8 8")  # 8 / (3 - 8/3) is 23.999… in floating point
    assert game.write_plan(Run(game, Settings("exact")).finish().plan) == "8/3 3-(8/3) 8/(1/3)"


@pytest.mark.parametrize(
    "text", ["13-9 10-4 4*6", "13 - 9 = 4, 10 - 4 = 6; 6 x 4 = 24", "13 - 9 = 4 (left: 4 4 10)\n10-4\n6×4\n"]
)
def test_plans_are_read_as_people_write_them(text):
    assert GAME.read_plan(text) == [("13", "-", "9"), ("10", "-", "4"), ("4", "*", "6")]


def test_every_move_reads_back():
    moves = GAME.moves(("-3", "0", "8/3", "5"))
    assert len(moves) == 6 * 6 - 3  # three would divide by zero
    assert GAME.read_plan(GAME.write_plan(moves)) == list(moves)


@pytest.mark.parametrize(
    ("plan", "reason"),
    [("4+5", "there is no 5 left"), ("4+4", "only one 4 is left"), ("13-9 4-4 10/0", "it divides by zero")],
)
def test_illegal_moves_are_explained(plan, reason):
    assert validate(GAME, GAME.read_plan(plan)).reason == reason


@pytest.mark.parametrize("start", ["", "1 2 3 4 5", "1 2 3 x", "1/0 2 3 4", "1e999999999 1 1 1", "9" * 200])
def test_bad_numbers_are_refused(start):
    with pytest.raises(InputError):
        read_game(start)


def test_the_puzzle_has_several_names():
    assert [kind_named(name) for name in ("24", "game24", "Game-of-24", "chess")] == ["24", "24", "24", None]


def test_closeness():
    states = [("4", "6"), ("4", "5"), ("1", "1", "1"), ("5",)]
    assert closeness_value([(GAME, state) for state in states]) == [1, 1 + 4 / 4, 2 + 3, float("inf")]


@pytest.mark.parametrize("search", SEARCHES)
def test_every_search_runs_and_saves(search, tmp_path):
    perfect = Run(seeded_game(0), Settings(search, "exact", "exact"))
    assert len(perfect.finish().plan) == 3
    run = Run(GAME, Settings(search).with_option("budget", 6))
    run.finish()
    save_run(tmp_path / "run.json", run)
    assert to_csv(load_run(tmp_path / "run.json").run) == to_csv(run)
    assert all(words.endswith(".") for _, words in diagnose(run, seconds=0.05).paragraphs())
