import json
import math

import pytest
from support import SUSSMAN, finished

from blockstep.engine.guides.protocols import Unreadable
from blockstep.engine.run.answers import KINDS
from blockstep.engine.run.tape import Tape, read_value, write_tape

EMPTY = {kind: [] for kind in KINDS}


def test_outputs_come_back_through_json_in_the_order_asked():
    outputs = {"value": {"x": 2.5, "y": math.inf}, "world": {"x": (("a",),), "y": Unreadable("??")}}
    tape = Tape(EMPTY | json.loads(json.dumps(write_tape(outputs), allow_nan=False)))
    assert {kind: tape.recall(SUSSMAN, kind, ["x", "y"]) for kind in outputs} == outputs
    with pytest.raises(IndexError):
        tape.recall(SUSSMAN, "value", ["z"])
    tape.playing = False
    assert tape.recall(SUSSMAN, "value", ["z"]) == {}


def test_priors_are_stored_as_indices_probabilities_and_legal_mass():
    stored = write_tape(finished(SUSSMAN, "greedy", budget=1).answerer.outputs)
    assert stored["policy"] == [([0, 1, 2], [pytest.approx(1 / 3)] * 3, pytest.approx(1))]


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
