from dataclasses import replace

import pytest
from support import run_of

from blockstep.engine.api import seeded_problem
from blockstep.engine.errors import Interrupted
from blockstep.engine.run.pool import finish_together


def runs():
    return [run_of(seeded_problem(5, seed), search, budget=20) for seed in range(3) for search in ("mcts", "beam")]


def test_runs_that_are_pooled_end_as_they_do_alone():
    pooled = runs()
    finish_together(pooled)
    for together, alone in zip(pooled, runs(), strict=True):
        assert replace(together.result, seconds=0) == replace(alone.finish(), seconds=0)


def test_a_pool_can_be_stopped():
    with pytest.raises(Interrupted):
        finish_together(runs(), stop=lambda: True)
