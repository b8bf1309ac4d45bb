from blockstep.engine.world.difference import compare
from blockstep.engine.world.state import make_state


def test_differences_are_named():
    difference = compare(make_state(["ab", "b", "z", "ed"]), make_state(["ab", "c", "d", "e"]))
    assert str(difference) == "lost c; doubled b; invented z; put d on e, not the table"


def test_the_parts_of_a_difference():
    difference = compare(make_state(["a", "b", "cd", "d", "z", "z"]), make_state(["ab", "c", "d", "e"]))
    assert (difference.lost, difference.doubled, difference.invented) == (["e"], ["d"], ["z"])
    assert (difference.moved, difference.blocks) == ([("b", None, "a")], set("bdez"))
    assert str(difference).endswith("; put b on the table, not a")


def test_at_most_four_blocks_of_a_kind_are_listed():
    lost = [str(compare(make_state(["a"]), make_state([tower]))) for tower in ("a", "abcde", "abcdef")]
    assert lost == ["", "lost b, c, d and e", "lost b, c, d and 2 more"]
