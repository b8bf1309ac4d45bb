from support import run_of

from blockstep.engine.api import seeded_problem
from blockstep.engine.run.twins import Twins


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
