"""The slippery world."""

import pytest

from blockstep.engine.api import read_problem, seeded_problem
from blockstep.engine.guides.blocks import slippery_world

PROBLEMS = [seeded_problem(7, 0, index) for index in range(300)]
QUERIES = [(each, each.start, move) for each in PROBLEMS if len(each.start) > 2 for move in each.moves(each.start)]


def slips(share, seed):
    answers = zip(QUERIES, slippery_world(share, seed)(QUERIES), strict=True)
    return {(problem, move, said) for (problem, state, move), said in answers if said != problem.apply(state, move)}


@pytest.mark.parametrize("share", [0, 0.2, 1])
def test_that_share_of_moves_put_the_same_block_on_another_legal_target(share):
    slipped = slips(share, 0)
    assert len(slipped) / len(QUERIES) == pytest.approx(share, rel=0.15)
    for problem, (block, _), said in slipped:
        assert said in [problem.apply(problem.start, move) for move in problem.moves(problem.start) if move[0] == block]


def test_the_seed_fixes_the_slips_and_a_higher_share_keeps_them():
    assert slips(0.1, 0) == slips(0.1, 0) < slips(0.3, 0)
    assert slips(0.1, 0) != slips(0.1, 1)


def test_a_block_with_nowhere_else_to_go_does_not_slip():
    problem = read_problem("ab", "ba")
    assert slippery_world(1, 0)([(problem, problem.start, ("b", None))]) == [(("a",), ("b",))]
