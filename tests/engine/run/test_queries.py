import math

import pytest
from support import SUSSMAN, run_of

from blockstep.engine.api import Reason
from blockstep.engine.search.events import Started


@pytest.mark.parametrize(
    ("role", "part", "message"),
    [
        ("value", lambda queries: [math.nan] * len(queries), "the value gave nan"),
        ("value", lambda queries: [], "the value gave 0 answers to 1 queries"),
        ("policy", lambda queries: [[math.nan] * len(query[2]) for query in queries], "log-probability nan"),
        ("policy", lambda queries: [[0.0]], "the policy gave 1 scores for 3 moves"),
        ("world", lambda queries: 1 / 0, "the world raised ZeroDivisionError"),
    ],
)
def test_a_faulty_part_ends_the_run_and_is_named(role, part, message):
    run = run_of(SUSSMAN, "mcts", {role: part})
    assert run.finish().reason is Reason.PART
    assert message in run.result.detail
    assert isinstance(run.timeline.events[0], Started)
