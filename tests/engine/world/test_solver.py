import pytest
from support import SUSSMAN

from blockstep.engine.api import apply_move, read_problem, seeded_problem
from blockstep.engine.puzzle.solving import best_solution


def test_up_to_thirty_blocks_a_proof_is_instant():
    assert [seeded_problem(blocks, 0).solver.instant for blocks in (30, 31)] == [True, False]


def test_each_misplaced_block_moves_once_or_twice():
    assert SUSSMAN.solver.bounds(SUSSMAN.start) == (2, 4)


@pytest.mark.parametrize(("move", "change"), [(("d", "b"), (-1, -1)), (("b", None), (1, 1)), (("d", None), (-1, 1))])
def test_only_a_move_into_or_out_of_a_final_place_has_a_known_effect(move, change):
    problem = read_problem("ab;cd", "abdc")
    assert problem.solver.change(problem.start, apply_move(problem.start, move)) == change


def test_the_best_solution_is_the_last_before_a_stop():
    assert best_solution(SUSSMAN, SUSSMAN.start).plan == [("c", None), ("b", "a"), ("c", "b")]
    large = seeded_problem(200, 0)
    assert not best_solution(large, large.start, lambda: True).proven
