import math

import pytest
from graphs import Graph

from blockstep.engine.guides.priors import Priors
from blockstep.engine.search.tree import NEVER, Fate, Tree, TreeFull

GRAPH = Graph("S:abc a:G")


@pytest.fixture
def tree():
    """S is born at time 1. It is expanded at time 2, when a is born. c is born at time 4, and G below a at time 5."""
    tree = Tree(GRAPH, limit=10)
    tree.now = 1
    root = tree.root("S")
    tree.now = 2
    tree.expand(root, Priors(GRAPH, "S", [0, 1, 2], [0.5, 0.3, 0.2], 1.0))
    first = tree.grow(root, 0, "a", "a")
    tree.now = 4
    tree.grow(root, 2, "c", "c")
    tree.now = 5
    tree.grow(first, 0, "G", "G")
    return tree


def test_a_node_knows_its_place(tree):
    facts = [(node.id, node.born, node.move, node.rank, node.prior, node.depth) for node in tree.nodes]
    assert facts == [(0, 1, None, 0, 0, 0), (1, 2, "a", 0, 0.5, 1), (2, 4, "c", 2, 0.2, 1), (3, 5, "G", 0, 0, 2)]
    root, first, _, goal = tree.nodes
    assert (goal.path(), list(goal.upwards())) == ([root, first, goal], [goal, first, root])
    assert (goal.plan(), root.plan(), goal.move_name, root.puzzle) == (["a", "G"], [], "→G", GRAPH)
    assert (tree.expanded, tree.expansions, root.expanded_at) == ([root], 1, 2)


def test_a_new_node_has_no_figures():
    node = Tree(GRAPH, limit=10).root("S")
    assert (node.born, node.children, node.priors, node.value, node.fate) == (0, (), None, 0, None)
    assert (node.visits, node.total, node.statistics_at(9)) == (0, 0, (0, 0))
    assert node.expanded_at == node.valued_at == node.closed_at == NEVER


def test_children_are_seen_only_from_their_birth_on(tree):
    root, first, third, _ = tree.nodes
    assert [root.child_count(when) for when in range(1, 6)] == [0, 1, 1, 2, 2]
    assert [root.child_by_rank(rank, 4) for rank in range(4)] == [first, None, third, None]
    assert root.child_by_rank(2, 3) is None
    assert [[node.state for node in tree.born_at(when)] for when in range(1, 6)] == [["S"], ["a"], [], ["c"], ["G"]]


def test_a_value_and_a_fate_are_seen_only_from_their_time_on(tree):
    node = tree.nodes[1]
    tree.appraise(node, 2.5)
    tree.now = 7
    tree.close(node, Fate.PRUNED)
    tree.now = 8
    tree.close(node, Fate.SUPERSEDED)
    assert [node.value_at(when) for when in (4, 5)] == [None, 2.5]
    assert [node.fate_at(when) for when in (6, 7, 8)] == [None, Fate.PRUNED, Fate.PRUNED]


def test_a_return_is_discounted_once_for_each_move_and_every_total_is_kept(tree):
    root, first, third, goal = tree.nodes
    for tree.now, leaf, reward in [(6, goal, 1.0), (8, third, 0.25), (9, first, 4.0)]:
        tree.back_up(leaf, reward, 0.5)
    assert [(node.visits, node.total) for node in tree.nodes] == [(3, 2.375), (2, 4.5), (1, 0.25), (1, 1.0)]
    past = [root.statistics_at(when) for when in range(5, 11)]
    assert past == [(0, 0), (1, 0.25), (1, 0.25), (2, 0.375), (3, 2.375), (3, 2.375)]


def test_the_tree_holds_exactly_its_limit():
    tree = Tree(GRAPH, limit=3)
    root = tree.root("S")
    tree.grow(root, 0, "a", "a")
    tree.grow(root, 1, "b", "b")
    with pytest.raises(TreeFull):
        tree.grow(root, 2, "c", "c")
    assert (len(tree.nodes), tree.limit) == (3, 3)


def test_64_priors_take_the_room_of_one_node():
    tree = Tree(GRAPH, limit=10)
    tree.expand(tree.root("S"), Priors(GRAPH, "S", range(128), [math.nan] * 128, 1.0))
    tree.reserve(7)
    with pytest.raises(TreeFull):
        tree.reserve(8)


def test_clearing_cuts_the_links_to_children(tree):
    root = tree.nodes[0]
    tree.clear()
    assert (root.children, tree.nodes, tree.expanded) == ((), [], [])
