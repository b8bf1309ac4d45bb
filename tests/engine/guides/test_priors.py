import math

import pytest
from support import SUSSMAN

from blockstep.engine.guides.priors import Priors
from blockstep.engine.world.state import LegalMoves, make_state


def test_priors_survive_underflow():
    priors = Priors.from_scores(SUSSMAN, SUSSMAN.start, [-2000.0, -1999.0, -2003.0])
    assert (list(priors.order), priors.legal_mass) == ([1, 0, 2], 0.0)
    assert sum(priors.probabilities) == pytest.approx(1)
    assert list(Priors.from_scores(SUSSMAN, SUSSMAN.start, [-math.inf] * 3).probabilities) == [1 / 3] * 3


def test_only_negligible_priors_are_left_out_of_a_huge_state():
    state = make_state([f"b{number}"] for number in range(60))
    assert len(Priors.from_scores(SUSSMAN, state, [0.0] * 3540)) == 3540
    peaked = Priors.from_scores(SUSSMAN, state, [-50.0] * 3539 + [0.0])
    assert (len(peaked), peaked.move(0)) == (1024, LegalMoves(state)[-1])
