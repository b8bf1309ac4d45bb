from hypothesis import given
from hypothesis import strategies as st
from support import problems

from blockstep.tui.panels.blocksworld.towers import Picture, captioned


@given(problems(9), st.integers(12, 40), st.integers(1, 12), st.integers(0, 8))
def test_a_picture_is_marked_exactly_when_it_leaves_a_block_out(problem, width, height, focus):
    picture = Picture(problem.start, problem.blocks, problem.blocks[focus % len(problem.blocks)], pointer=True)
    *rows, caption = captioned(picture, [("now", "")], width, height)
    drawn = {text.strip() for row in rows for text, ink in row if ink.startswith("block")} - {""}
    assert any("cropped" in text for text, _ in caption) == (drawn != set(problem.blocks))
