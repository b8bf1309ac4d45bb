import pytest
from hypothesis import given
from support import SUSSMAN, problems

from blockstep.engine.api import LegalMoves, apply_move
from blockstep.engine.world.state import blocks_of, legal_moves, make_state, supports, why_illegal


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


def test_a_state_has_one_form():
    assert make_state(["b", "", "ac"]) == (("a", "c"), ("b",))
    assert (blocks_of(SUSSMAN.start), supports(SUSSMAN.start)) == (["a", "c", "b"], {"a": None, "c": "a", "b": None})


def test_the_order_of_moves_is_fixed_because_run_files_hold_their_indices():
    moves = LegalMoves(make_state(["ad", "b", "ce"]))
    spelled = " ".join(block + (target or "_") for block, target in moves)
    assert (spelled, moves[-1], moves[1:3]) == ("d_ db de bd be e_ ed eb", ("e", "b"), [("d", "b"), ("d", "e")])
    with pytest.raises(IndexError):
        moves[8]


@pytest.mark.parametrize("towers", ["a", "ab", "ab c", "a b c d ef", "a b c d e fg", "ab b c"])
def test_the_shared_lists_hold_the_same_moves(towers):
    state = make_state(towers.split())
    assert list(legal_moves(state)) == list(LegalMoves(state))
    assert isinstance(legal_moves(state), tuple) == (len(state) <= 5)


def test_a_doubled_blocks_moves_are_listed_once():
    assert list(LegalMoves(make_state(["ab", "b", "c"]))) == [("b", None), ("b", "c"), ("c", "b")]


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (("b", "d"), "b is under c"),
        (("d", "a"), "a is under b"),
        (("d", "z"), "there is no block z"),
        (("d", "d"), "d cannot go on itself"),
        (("d", None), "d is already on the table"),
        (("c", None), None),
    ],
)
def test_what_forbids_a_move(move, reason):
    assert why_illegal(make_state(["abc", "d"]), move) == reason
