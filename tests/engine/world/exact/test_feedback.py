from itertools import pairwise

import pytest
from digraphs import breaks_every_cycle, digraph, fewest_to_remove, random_edges

from blockstep.engine.stopping import never
from blockstep.engine.world.exact import feedback
from blockstep.engine.world.exact.feedback import narrow_down


@pytest.fixture
def without_branching(monkeypatch):
    monkeypatch.setattr(feedback, "BRANCHING_SIZE", 0)


def with_a_loop(seed):
    """Vertex 10 waits for itself, so it is taken before any search."""
    return random_edges(seed, 10, density=0.45) | {(10, 10)}


def test_a_small_graph_gets_its_answer_at_once():
    edges = with_a_loop(0)
    ((best, lower_bound),) = narrow_down(digraph(edges), lambda: True)
    assert (len(best), breaks_every_cycle(edges, best)) == (lower_bound, True)
    assert lower_bound == fewest_to_remove(edges)


@pytest.mark.usefixtures("without_branching")
@pytest.mark.parametrize("seed", range(6))
def test_the_bounds_close_in_on_the_smallest_set(seed):
    edges = with_a_loop(seed)
    steps = list(narrow_down(digraph(edges), never))
    assert all(breaks_every_cycle(edges, step.best) for step in steps)
    assert all(later.gap < earlier.gap for earlier, later in pairwise(steps))
    assert len(steps[-1].best) == steps[-1].lower_bound == fewest_to_remove(edges)


@pytest.mark.usefixtures("without_branching")
def test_a_stop_leaves_the_first_answer():
    """Each of seven vertices in a ring waits for the next two. Two must go, and no cycle of two shows that."""
    edges = {(vertex, (vertex + step) % 7) for vertex in range(7) for step in (1, 2)}
    ((best, lower_bound),) = narrow_down(digraph(edges), lambda: True)
    assert (breaks_every_cycle(edges, best), lower_bound) == (True, 1)


@pytest.mark.usefixtures("without_branching")
def test_whole_solutions_close_a_gap_that_fractions_leave():
    """A ring of five pairs needs three vertices, but only 2.5 in fractions. Four rings need 12, and not 10."""
    pairs = [(first + step, first + (step + 1) % 5) for first in range(0, 20, 5) for step in range(5)]
    edges = {*pairs, *[pair[::-1] for pair in pairs]}
    steps = list(narrow_down(digraph(edges), never))
    assert [step.lower_bound for step in steps] == [8, 10, 12]
    assert (len(steps[-1].best), breaks_every_cycle(edges, steps[-1].best)) == (12, True)


@pytest.mark.parametrize("seed", range(4))
def test_without_annealing_whole_solutions_lead_to_the_size_that_branching_finds(seed, monkeypatch):
    edges = random_edges(seed, 22, density=0.22)
    (by_branching,) = narrow_down(digraph(edges), never)
    monkeypatch.setattr(feedback, "BRANCHING_SIZE", 0)
    monkeypatch.setattr(feedback, "_ANNEALINGS", 0)
    *_, last = narrow_down(digraph(edges), never)
    assert len(last.best) == last.lower_bound == by_branching.lower_bound
    assert breaks_every_cycle(edges, last.best)
