"""Problems stated in English."""

import pytest

from blockstep.engine.api import InputError, load_problem, read_problem
from blockstep.engine.errors import UnsolvableError

START = (
    "As initial conditions I have that, the red block is clear, the hand is empty, the red block is on top of the "
    "blue block, the blue block is on the table and the white block is on the table.\n"
)
GOAL = "My goal is to have that the blue block is on top of the red block.\n"
EXAMPLE = START.replace("white", "gold") + GOAL + "\n[PLAN]\npick up the gold block\n[PLAN END]\n\n[STATEMENT]\n"


def loaded(text, tmp_path):
    (tmp_path / "asked.txt").write_text(text)
    return load_problem(tmp_path / "asked.txt").problem


@pytest.mark.parametrize(
    "text",
    [
        START + GOAL,
        "Here are the actions I can do\n\n[STATEMENT]\n" + EXAMPLE + START + GOAL + "\nMy plan is as follows:\n[PLAN]",
        (START + GOAL).upper().replace(" ", "\r\n"),
        (START + GOAL).replace("red", "**red**") + "What is the plan to achieve my goal?",
        "You have 3 blocks.\nred is on top of blue.\nblue is on the table.\nwhite is on the table.\n"
        "Your arm is empty.\nYour goal is to move the blocks.\nblue should be on top of red.",
        "As initial conditions I have that, object red craves object blue, harmony, planet object blue and planet "
        "object white. My goal is to have that object blue craves object red.",
    ],
)
def test_the_last_statement_is_the_problem(text, tmp_path):
    assert loaded(text, tmp_path) == read_problem("blue,red;white", "*red,blue")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (START, "needs one goal"),
        (START.replace("the hand is empty", "the truck is at the depot") + GOAL, "not a fact"),
        (START.replace("red block is clear", "blue block is clear") + GOAL, "the start calls blue clear"),
        (START.replace(" the blue block is on the table", "") + GOAL, "where blue is"),
        (START + GOAL.replace("red", "green"), "green, which is not in the start"),
        (START + GOAL + "\nthe white block is on the table", "blank line"),
        (START + GOAL + "\nDuring execution, an unexpected event has occurred.", "something other than a plan"),
    ],
)
def test_a_statement_that_cannot_be_read_in_full_is_refused(text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        loaded(text, tmp_path)


def test_an_impossible_goal_is_a_result(tmp_path):
    with pytest.raises(UnsolvableError, match="both blue and white on red"):
        loaded(START + GOAL.replace(".", " and the white block is on top of the red block."), tmp_path)
