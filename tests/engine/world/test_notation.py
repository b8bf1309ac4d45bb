import re

import pytest

from blockstep.engine.errors import InputError
from blockstep.engine.world.goal import Goal
from blockstep.engine.world.notation import Notation, check_name, fold, show_move

LETTERS, WORDS = Notation(words=False), Notation(words=True)
BAD_BYTE = "has a byte that is not UTF-8, or UTF-16 with its mark; save the file as UTF-8"


def refused(message):
    return pytest.raises(InputError, match=f"^{re.escape(message)}$")


def test_case_width_and_the_typing_of_an_accent_are_folded_away():
    assert fold("AＢe\u0301") == "abé"


@pytest.mark.parametrize("name", ["a", "b-1_x", "块", "x\u0301", "n" * 100])
def test_a_name_holds_letters_digits_and_joiners(name):
    assert check_name(name, "here") == name


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("n" * 101, f"here: the name '{'n' * 20}'… is longer than 100 characters"),
        ("", "here: a name is missing"),
        ("_", "here: _ is the table, not a block"),
        ("a b", "here: 'a b' has a space; put a comma between names, or join words with -"),
        ("a[", "here: '[' cannot be part of a block's name"),
        ("a\ufffd", f"here {BAD_BYTE}"),
    ],
)
def test_a_bad_name_is_refused(name, message):
    with refused(message):
        check_name(name, "here")


def test_names_are_words_if_any_is_longer_than_a_letter():
    assert [Notation.for_blocks(blocks) for blocks in (["a", "b"], ["a", "bb"])] == [LETTERS, WORDS]


def test_writing():
    state, plan = (("a", "c", "d"), ("b",)), [("c", None), ("b", "a")]
    assert [notation.state(state) for notation in (LETTERS, WORDS)] == ["acd;b", "a,c,d;b"]
    assert [notation.plan(plan) for notation in (LETTERS, WORDS)] == ["c_ ba", "c,_ b,a"]
    assert [show_move(move) for move in plan] == ["c→table", "b→a"]
    assert LETTERS.goal(Goal(state, floating=frozenset("a"), clear=frozenset("d"))) == "*acd.;b"


def test_reading_a_state():
    assert LETTERS.read_state(" B ;; a c;\n", "here") == (("a", "c"), ("b",))
    assert WORDS.read_state("blue ;, ; ,Red , green,\t", "here") == (("blue",), ("red", "green"))
    with refused("here: a name is missing"):
        WORDS.read_state("a,,b", "here")


def test_reading_a_plan():
    assert LETTERS.read_plan("C_;ba  c , b") == [("c", None), ("b", "a"), ("c", "b")]
    assert WORDS.read_plan("red,_ red, blue") == [("red", None), ("red", "blue")]


@pytest.mark.parametrize(
    ("notation", "text", "message"),
    [
        (LETTERS, "c" * 50, f"'{'c' * 40}' is not a move such as cb c_"),
        (WORDS, "cb", "'cb' is not a move such as c,b c,_"),
        (LETTERS, "_c", "move '_c': _ is the table, not a block"),
        (WORDS, "c" * 50 + ",", f"move '{'c' * 40}': a name is missing"),
        (LETTERS, "\ufffd", f"a move {BAD_BYTE}"),
    ],
)
def test_a_bad_move_is_refused(notation, text, message):
    with refused(message):
        notation.read_move(text)


@pytest.mark.parametrize(
    ("text", "blocks", "move"),
    [
        (" CB ", "abc", ("c", "b")),
        ("Move c onto the table", "abc", ("c", None)),
        ("c -> table", ["c", "table"], ("c", "table")),
        ("c on z", "abc", ("c", "z")),
    ],
)
def test_a_move_in_words(text, blocks, move):
    assert LETTERS.read_any_move(text, set(blocks)) == move


def test_reading_a_goal():
    expected = Goal((("a", "b", "c"), ("d", "e")), floating=frozenset("a"), clear=frozenset("c"))
    assert LETTERS.read_goal("*; *abc. ; de", set("abcdef")) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("*.", "the goal: '*.' names no block"),
        ("azy", "the goal names block y, which is not in the start"),
        ("a!", "the goal: '!' cannot be part of a block's name"),
    ],
)
def test_a_bad_goal_is_refused(text, message):
    with refused(message):
        LETTERS.read_goal(text, set("ab"))
