import math

import pytest
from support import SUSSMAN

from blockstep.engine.guides.protocols import Unreadable
from blockstep.engine.run.answers import KINDS
from blockstep.engine.run.tape import Tape, read_value

EMPTY = {kind: [] for kind in KINDS}


def test_outputs_come_back_in_the_order_asked():
    outputs = {"value": {"x": 2.5, "y": math.inf}, "world": {"x": (("a",),), "y": Unreadable("??")}}
    tape = Tape(EMPTY | {"value": [2.5, None], "world": [[["a"]], {"text": "??"}]})
    assert {kind: tape.recall(SUSSMAN, kind, ["x", "y"]) for kind in outputs} == outputs
    with pytest.raises(IndexError):
        tape.recall(SUSSMAN, "value", ["z"])
    tape.playing = False
    assert tape.recall(SUSSMAN, "value", ["z"]) == {}


@pytest.mark.parametrize(
    "stored",
    [
        ([3], [1], 1),
        ([-1], [1], 1),
        ([0, 1], [1], 1),
        ([0], [2], 1),
        ([0], [0], 1),
        ([0, 1], [-1, 2], 1),
        ([0], [1], 2),
    ],
)
def test_priors_that_do_not_fit_their_state_are_refused(stored):
    with pytest.raises(ValueError, match="does not fit its state"):
        Tape(EMPTY | {"policy": [stored]}).recall(SUSSMAN, "policy", [SUSSMAN.start])


def test_a_value_that_is_no_number_is_refused():
    with pytest.raises(ValueError, match="not a number"):
        read_value(math.nan)
