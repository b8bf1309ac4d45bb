import math

import pytest
from graphs import Graph, fates, searched

from blockstep.engine.search.task import Options, Task, successors
from blockstep.engine.search.tree import Fate, Tree, TreeFull

GRAPH = Graph("S:abG")


def task_with(limit=10, **options):
    return Task(GRAPH, "S", GRAPH.is_goal, Options(**options), Tree(GRAPH, limit), max_depth=1, last_expansion=2)


def test_the_budget_counts_expansions():
    task = task_with()
    seen = []
    for _ in range(3):
        seen.append((task.expansions_left, task.budget_spent))
        task.tree.expand(task.tree.root("S"), None)
    assert seen == [(2, False), (1, False), (0, True)]


def test_top_b_caps_the_moves_that_are_tried():
    assert [task_with(top=top).tried(3) for top in (None, 2, 5)] == [3, 2, 3]


def test_only_a_goal_may_lie_at_the_depth_limit():
    task = task_with()
    root = task.tree.root("S")
    nodes = [root, task.tree.grow(root, 0, "a", "a"), task.tree.grow(root, 2, "G", "G")]
    assert [task.is_too_deep(node) for node in nodes] == [False, True, False]


def test_successors_asks_about_the_first_moves_only():
    task = task_with()
    steps = successors(task, task.tree.root("S"), "abG", 2)
    assert next(steps).questions == [("S", "a"), ("S", "b")]
    with pytest.raises(StopIteration) as returned:
        steps.send(["x", "y"])
    assert returned.value.value == [("a", "x"), ("b", "y")]


def test_successors_asks_nothing_if_the_children_would_not_fit():
    task = task_with(limit=3)
    with pytest.raises(TreeFull):
        next(successors(task, task.tree.root("S"), "abG", 3))


def test_a_state_that_the_value_cannot_score_is_a_dead_end():
    assert fates(searched("S:ab b:G", "astar", values={"a": math.inf})) == [("a", Fate.DEAD_END)]
