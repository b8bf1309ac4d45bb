import pytest
from support import run_of

from blockstep.engine.api import seeded_problem
from blockstep.engine.run.effort import Effort
from blockstep.engine.run.searches import SEARCHES


def walked(node, when):
    return (node.expanded_at <= when) + sum(walked(child, when) for child in node.children)


@pytest.mark.parametrize("search", SEARCHES)
def test_the_effort_is_the_count_of_expansions_below_at_any_time(search):
    run = run_of(seeded_problem(6, 1), search, value="noisy:2", budget=40)
    run.finish()
    effort, last = Effort(run.tree), len(run.timeline.events) - 1
    for when in (last // 2, 0, last, last // 5):
        assert [effort.of(node, when) for node in run.tree.nodes] == [walked(node, when) for node in run.tree.nodes]
