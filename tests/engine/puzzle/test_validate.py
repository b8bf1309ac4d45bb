import pytest
from support import SUSSMAN

from blockstep.engine.api import validate


@pytest.mark.parametrize(
    ("plan", "step", "reason"),
    [
        ([("c", None), ("b", "a"), ("c", "b")], None, ""),
        ([("c", None), ("c", None)], 2, "c is already on the table"),
        ([("b", "a")], 1, "a is under c"),
        ([("z", "c")], 1, "there is no block z"),
        ([("c", "c")], 1, "c cannot go on itself"),
        ([("c", None)], 2, "the goal is not reached: b is on the table, not on a"),
    ],
)
def test_validation_names_the_first_bad_step(plan, step, reason):
    verdict = validate(SUSSMAN, plan)
    assert (verdict.valid, verdict.step, verdict.reason) == (step is None, step, reason)
