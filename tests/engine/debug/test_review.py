import math

from graphs import Graph, searched
from support import reviewed

from blockstep.engine.debug.mistakes import Kind
from blockstep.engine.debug.review import Review
from blockstep.engine.run.truth import Truth

FORK = "S:ab a:c b:G c:G"


def test_a_worked_review():
    """The events: start, value, then three for each of S (2 to 4), a (5 to 7) and c (8 to 10), and the end."""
    run = searched(FORK, "best-first", {"S": [0.9, 0.1]}, {"b": 3})
    review = reviewed(run)
    assert (review.read, list(review.times), review.counts) == (12, [3, 4], {Kind.POLICY: 1, Kind.VALUE: 1})
    assert (list(review.distances), review.records) == ([2, 2, 1, 1, 0], [(0, 2), (3, 1), (9, 0)])
    assert review.valued == run.tree.nodes
    assert [list(review.between(*span)) for span in [(0, 3), (3, 4), (3, 5), (4, 9)]] == [[], [0], [0, 1], [1]]


def test_a_review_is_behind_until_it_has_read_the_last_event():
    run = searched("S:G", "greedy")
    review = Review(run, Truth(run.problem))
    behind = []
    for _ in range(4):
        review.read_next()
        behind.append(review.behind)
    assert behind == [True, True, True, False]


def test_only_a_proven_distance_is_set_beside_a_finite_value():
    graph = Graph("S:abcd a:G b:G", b=(1, 2), S=(1, 3))
    review = reviewed(searched(graph, "astar", values={"a": math.inf}, lies={"Sd": "x"}, budget=1))
    assert (list(review.distances), review.valued) == ([-1, 1, -1, -1, -1], [])
    assert [distance for _, distance in review.records] == [3, 1]


def test_a_dead_end_sets_no_record():
    assert reviewed(searched("S:a", "greedy")).records == []
