import pytest
from support import run_of

from blockstep.engine.api import seeded_problem
from blockstep.engine.run.effort import Effort
from blockstep.engine.run.searches import SEARCHES
from blockstep.engine.run.twins import Twins


def walked(node, when):
    return (node.expanded_at <= when) + sum(walked(child, when) for child in node.children)


@pytest.mark.parametrize("search", SEARCHES)
def test_the_effort_is_the_count_of_expansions_below_at_any_time(search):
    run = run_of(seeded_problem(6, 1), search, value="noisy:2", budget=40)
    run.finish()
    effort, last = Effort(run.tree), len(run.timeline.events) - 1
    for when in (last // 2, 0, last, last // 5):
        assert [effort.of(node, when) for node in run.tree.nodes] == [walked(node, when) for node in run.tree.nodes]


def test_twins_are_the_nodes_with_the_same_state_in_order_of_birth():
    run = run_of(seeded_problem(4, 1), "mcts", {"value": lambda queries: [3.0] * len(queries)}, budget=40)
    run.finish()
    nodes, end = run.tree.nodes, len(run.timeline.events)
    twins = Twins(run.tree, nodes[0])
    assert len({node.state for node in nodes}) < len(nodes)
    for node in reversed(nodes):
        same = [each for each in nodes if each.state == node.state]
        assert twins.earlier(node) is (None if same[0] is node else same[0])
        assert twins.following(node, end) is (same[(same.index(node) + 1) % len(same)] if same[1:] else None)
