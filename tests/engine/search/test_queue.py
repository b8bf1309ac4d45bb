import math

import pytest
from graphs import Graph
from hypothesis import given
from hypothesis import strategies as st

from blockstep.engine.search.frontier import Candidate
from blockstep.engine.search.queue import Queue
from blockstep.engine.search.tree import Fate, Tree


def node_at(tree, depth, value):
    node = tree.root("S")
    for _ in range(depth):
        node = tree.grow(node, 0, "a", "a")
    tree.appraise(node, value)
    return node


@pytest.mark.parametrize(
    ("queue", "caption", "score"),
    [
        (Queue(), "by f = g + value", 5),
        (Queue(value_weight=1.5), "by f = g + 1.5 × value", 6.5),
        (Queue(value_weight=2.0), "by f = g + 2 × value", 8),
        (Queue(depth_weight=0), "by f = value", 3),
    ],
)
def test_the_formula_shown_is_the_one_used(queue, caption, score):
    node = node_at(Tree(Graph("S:a"), 10), depth=2, value=3)
    pushed = queue.push([node])
    assert (pushed.caption, pushed.score(node)) == (caption, score)
    assert list(pushed.candidates(0)) == [Candidate(node.parent, "a", node, score)]


small = st.integers(0, 3)


@given(st.lists(st.tuples(st.lists(st.tuples(small, small), max_size=5), st.booleans()), max_size=8))
def test_every_version_of_the_queue_is_a_list_sorted_by_f_then_h_then_arrival(rounds):
    tree, queue, waiting = Tree(Graph("S:a"), 1000), Queue(), []
    versions = []
    for tree.now, (batch, closes_one) in enumerate(rounds):
        nodes = [node_at(tree, depth, value) for depth, value in batch]
        queue = queue.push(nodes)
        waiting = sorted(waiting + nodes, key=lambda node: (node.depth + node.value, node.value, node.id))
        if closes_one and waiting:
            tree.close(waiting.pop(len(waiting) // 3), Fate.SUPERSEDED)
        versions.append((queue, list(waiting)))
        first, queue = queue.pop()
        assert first is (waiting.pop(0) if waiting else None)
    for when, (old, expected) in enumerate(versions):
        assert [row.node for row in old.candidates(when)] == expected


@pytest.mark.parametrize("step", [1, 37, 199])
def test_the_heaps_right_side_stays_short(step):
    """Merging follows the right side. In a leftist heap of n nodes, that has at most log2(n + 1) of them."""
    tree, queue = Tree(Graph("S:a"), 1000), Queue()
    for number in range(200):
        queue = queue.push([node_at(tree, 0, number * step % 200)])
        heap, length = queue.heap, 0
        while heap:
            heap, length = heap.right, length + 1
        assert queue.heap.spine == length <= math.log2(number + 2)
