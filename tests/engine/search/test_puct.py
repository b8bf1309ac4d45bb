import math

import pytest
from graphs import Graph

from blockstep.engine.guides.priors import Priors
from blockstep.engine.search.puct import Puct, worth
from blockstep.engine.search.tree import Tree

GRAPH = Graph("S:abcd")


def root_with(priors, returns, value=1):
    """Give a node that is valued at time 1, and whose first moves are then visited, once for each of their returns."""
    tree = Tree(GRAPH, 10)
    root = tree.root("S")
    tree.expand(root, Priors(GRAPH, "S", range(len(priors)), priors, 1.0))
    tree.now = 1
    tree.appraise(root, value)
    tree.now = 2
    tree.back_up(root, 0.5, 0.5)
    for rank, rewards in enumerate(returns):
        tree.now += 1
        child = tree.grow(root, rank, "abcd"[rank], "abcd"[rank])
        for reward in rewards:
            tree.back_up(child, reward, 0.5)
    return root


def test_a_distance_is_worth_gamma_to_its_power():
    assert [worth(distance, 0.5) for distance in (0, 3, -1, math.inf)] == [1, 0.125, 2, 0]
    assert (worth(math.inf, 1), worth(-1e9, 0.5)) == (0, 2**100)


def test_a_worked_table_of_q_and_u():
    """The node has 4 visits, so U = 3 × P × 2 / (1 + N). An untried move's Q is 0.5 to the node's value, 2."""
    root = root_with([0.4, 0.3, 0.2, 0.1], [[0.1, 0.3], [0.9]], value=2)
    edges = list(Puct(c=3, gamma=0.5).edges(root, when=9))
    assert [(edge.rank, edge.prior, edge.visits, edge.child) for edge in edges] == [
        (1, 0.3, 1, root.children[1]),
        (2, 0.2, 0, None),
        (0, 0.4, 2, root.children[0]),
        (3, 0.1, 0, None),
    ]
    assert [edge.q for edge in edges] == pytest.approx([0.9, 0.25, 0.2, 0.25])
    assert [edge.u for edge in edges] == pytest.approx([0.9, 1.2, 0.8, 0.6])
    assert [edge.score for edge in edges] == pytest.approx([1.8, 1.45, 1.0, 0.85])


def test_the_table_of_a_past_moment_leaves_out_later_visits():
    root = root_with([0.75, 0.25], [[0.1], [0.9]])
    for when in (1, 2):
        assert list(Puct(c=2, gamma=0.5).edges(root, when)) == [
            (0, 0.75, 0, 0.5, 1.5, None),
            (1, 0.25, 0, 0.5, 0.5, None),
        ]


@pytest.mark.parametrize(
    ("returns", "chosen"),
    [
        pytest.param([[0.6], [0.7]], 1, id="the higher Q"),
        pytest.param([[0.7], [0.6]], 0, id="the higher Q, first"),
        pytest.param([[0.7], [0.7]], 0, id="a tie between tried moves"),
        pytest.param([[0.25], [0.5]], 1, id="a tie with an untried move"),
        pytest.param([[0.25], [0.25]], 2, id="an untried move"),
        pytest.param([[0], [0], [0]], 0, id="nothing has returned anything"),
    ],
)
def test_without_u_the_highest_q_is_chosen_and_the_likelier_move_wins_a_tie(returns, chosen):
    root, puct = root_with([0.5, 0.3, 0.2], returns), Puct(c=0, gamma=0.5)
    assert puct.choose(root) == next(puct.edges(root, when=9)).rank == chosen


@pytest.mark.parametrize(("c", "chosen"), [(0.1, 1), (2, 0), (20, 2)])
def test_a_higher_c_explores_more(c, chosen):
    """With 4 visits, the moves score 0.6 + 0.5 c, 0.8 + 0.15 c and 0.001 + 0.55 c."""
    root = root_with([0.5, 0.225, 0.275], [[0.6], [0.8, 0.8]], value=10)
    assert Puct(c, gamma=0.5).choose(root) == chosen


def test_moves_have_scores_once_the_node_is_valued():
    root = root_with([1.0], [])
    assert [Puct(1, 0.5).headings(root, when) for when in (0, 1)] == [None, ("Q", "U", "Q+U")]
    assert Puct(1, 0.5).headings(root_with([], []), 9) is None


def test_a_small_c_needs_more_decimals():
    assert [Puct(c, 0.5).decimals for c in (0, 0.005, 0.01, 1)] == [2, 4, 2, 2]


def test_the_formula_is_written_out_with_the_figures_of_its_time():
    root, puct = root_with([0.75, 0.25], [[0.1, 0.3]]), Puct(c=2, gamma=0.5)
    assert puct.formula(root, 9) == ("Q", "c·P·√(ΣN+1)/(1+N)", "+")
    assert puct.working(root, min(puct.edges(root, 1)), 1) == ("0.50", "2·0.75·√1/(1+0)", "+")
    assert puct.working(root, min(puct.edges(root, 9)), 9) == ("0.20", "2·0.75·√3/(1+2)", "+")
