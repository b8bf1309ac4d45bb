from types import SimpleNamespace

import pytest
from graphs import searched

from blockstep.engine.search.frontier import Candidate
from blockstep.engine.search.scores import Chose, ScoreTable, frontier
from blockstep.engine.search.tree import Fate


@pytest.fixture
def tree():
    """S has the children a and b, with priors of a half. b is pruned at time 3."""
    return searched("S:ab", "beam", values={}, width=1).tree


def test_a_choice_in_words(tree):
    sentences = [Chose(tree.nodes[1], why).describe(0) for why in ("", "it is nearest")]
    assert sentences == ["Chose the state after →a.", "Chose the state after →a: it is nearest."]


def test_a_listed_frontier_is_sorted_by_score(tree):
    root, a, b = tree.nodes
    listing = frontier("cost", {a: 2, b: 1}).frontier
    assert (listing.caption, listing.score_name) == ("2 nodes by cost", "cost")
    assert list(listing.candidates(3)) == [Candidate(root, "b", b, 1, Fate.PRUNED), Candidate(root, "a", a, 2)]
    assert [row.node for row in frontier("gain", {b: 1, a: 2}, highest_first=True).frontier.candidates(0)] == [a, b]


def test_a_table_shows_the_scores_that_were_last_noted_by_each_time(tree):
    root, a, b = tree.nodes
    table = ScoreTable("Mine", "g", "h")
    for tree.now, terms in [(5, {a: (1, 2), b: (4, 0)}), (7, {a: (3, 3)})]:
        table.note(SimpleNamespace(tree=tree), terms)
    assert (table.name, table.decimals) == ("Mine", 2)
    assert [table.headings(root, when) for when in (4, 5)] == [None, ("g", "h", "score")]
    assert [list(table.edges(root, when)) for when in (4, 6, 7)] == [
        [],
        [(1, 0.5, 0, 4, 0, b), (0, 0.5, 0, 1, 2, a)],
        [(0, 0.5, 0, 3, 3, a)],
    ]
    assert table.headings(a, 9) is None


def test_a_table_can_put_the_lowest_first(tree):
    root, a, b = tree.nodes
    table = ScoreTable("Mine", "g", "h", highest_first=False)
    table.note(SimpleNamespace(tree=tree), {b: (4, 0), a: (1, 2)})
    assert [edge.child for edge in table.edges(root, tree.now)] == [a, b]


@pytest.mark.parametrize("ids", [[], [0], [0, 1]])
def test_only_the_children_of_one_node_are_noted_together(tree, ids):
    with pytest.raises(ValueError, match=r"^the scores that are noted together must be those of one node's children$"):
        ScoreTable("Mine", "g", "h").note(SimpleNamespace(tree=tree), {tree.nodes[id]: (0, 0) for id in ids})
