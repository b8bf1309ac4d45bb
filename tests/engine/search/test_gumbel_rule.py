import math

import pytest
from graphs import Graph

from blockstep.engine.guides.priors import Priors
from blockstep.engine.search.gumbel_rule import Gumbel, Noise
from blockstep.engine.search.rule import Edge
from blockstep.engine.search.tree import Fate, Tree

GRAPH = Graph("S:abc")


def tree_with(priors, returns):
    """The root gets the value 3 at time 1, and its moves get their returns at time 2."""
    tree = Tree(GRAPH, 10)
    root = tree.root("S")
    tree.expand(root, Priors(GRAPH, "S", range(len(priors)), priors, 1.0))
    children = [tree.grow(root, rank, "abc"[rank], "abc"[rank]) for rank in range(len(priors))]
    tree.now = 1
    tree.appraise(root, 3)
    tree.now = 2
    for child, rewards in zip(children, returns, strict=True):
        for reward in rewards:
            tree.back_up(child, reward, 0.5)
    return tree


# The tried moves have Q 0.2 and 0.6, whose mean by their priors is (0.1 + 0.18) / 0.8 = 0.35. The node's own estimate
# is 0.5², so the untried move gets (0.25 + 3 × 0.35) / 4 = 0.325. Scaled, the three are 0, 1 and 0.3125.
PRIORS, RETURNS = [0.5, 0.3, 0.2], [[0.1, 0.3], [0.6], []]
SIGMAS = [0, 5.2, 1.625]  # times (50 + 2) × 0.1


def test_a_worked_table_at_the_root():
    root = tree_with(PRIORS, RETURNS).nodes[0]
    rule = Gumbel(0.5, {root.id: Noise(2, [1.0, -3.0, 2.0])})
    edges = list(rule.edges(root, 2))
    assert [(edge.rank, edge.prior, edge.visits, edge.child.state) for edge in edges] == [
        (2, 0.2, 0, "c"),
        (1, 0.3, 1, "b"),
        (0, 0.5, 2, "a"),
    ]
    assert [edge.q for edge in edges] == pytest.approx(SIGMAS[::-1])
    assert [edge.u for edge in edges] == pytest.approx([2 + math.log(0.2), -3 + math.log(0.3), 1 + math.log(0.5)])


def test_a_worked_table_below_the_root():
    edges = sorted(Gumbel(0.5).edges(tree_with(PRIORS, RETURNS).nodes[0], 2))
    weights = [prior * math.exp(sigma) for prior, sigma in zip(PRIORS, SIGMAS, strict=True)]
    assert [edge.q for edge in edges] == pytest.approx([weight / sum(weights) for weight in weights])
    assert [edge.u for edge in edges] == [-0.5, -0.25, 0]


def test_before_any_visit_the_improved_policy_is_the_policy():
    edges = Gumbel(0.5).edges(tree_with([0.6, 0.4, 0.0], RETURNS).nodes[0], 1)
    assert [edge.score for edge in edges] == pytest.approx([0.6, 0.4, 0])


def test_a_tried_move_with_a_prior_of_zero_still_has_a_q():
    edges = Gumbel(0.5).edges(tree_with([1.0, 0.0], [[], [0.5]]).nodes[0], 2)
    assert [edge.q for edge in edges] == pytest.approx([1, 0])


def test_a_closed_move_comes_last_from_the_time_that_it_is_closed():
    tree = tree_with(PRIORS, RETURNS)
    tree.now = 3
    tree.close(tree.nodes[2], Fate.PRUNED)
    ranks = [[edge.rank for edge in Gumbel(0.5).edges(tree.nodes[0], when)] for when in (2, 3)]
    assert ranks == [[1, 2, 0], [2, 0, 1]]


def test_the_headings_follow_the_nodes_part_in_the_search():
    root = tree_with(PRIORS, RETURNS).nodes[0]
    rule = Gumbel(0.5, {root.id: Noise(2, [0.0] * 3)})
    assert [rule.headings(root, when) for when in range(3)] == [None, ("π′", "−N/ΣN", "sum"), ("σ(Q)", "g+lnP", "sum")]


def test_a_node_without_moves_has_no_table():
    root = tree_with([], []).nodes[0]
    assert (Gumbel(0.5).headings(root, 2), list(Gumbel(0.5).edges(root, 2))) == (None, [])


def test_gumbel_search_does_not_stretch_rounding_error():
    assert Gumbel(0.8).spread(0.5, 0.5 + 1e-16) == 1e-8
    assert Gumbel(0.8).spread(0.25, 0.75) == 0.5


def test_the_formula_is_written_out_for_the_root_and_for_a_node_below_it():
    root = tree_with([0.625, 0.25, 0.125], RETURNS).nodes[0]
    edge = Edge(1, 0.312, 1, 0.75, 0.0, None)
    at_root, below = Gumbel(0.5, {root.id: Noise(2, [1.0, -3.0, 2.0])}), Gumbel(0.5)
    assert at_root.formula(root, 2) == ("σ(Q)", "g + ln P", "+")
    assert at_root.working(root, edge, 2) == ("0.75", "-3.00 + ln 0.31", "+")
    assert below.formula(root, 2) == ("π′", "N/(1+ΣN)", "−")
    assert below.working(root, edge, 2) == ("0.75", "1/(1+3)", "−")
