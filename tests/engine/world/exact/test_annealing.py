import pytest
from digraphs import breaks_every_cycle, digraph, random_edges

from blockstep.engine.world.exact.annealing import anneal


@pytest.mark.parametrize("seed", range(3))
def test_each_set_breaks_every_cycle_and_the_last_is_the_planted_one(seed):
    """Every edge points forwards, but for those of five vertices. Each of those is in a cycle of two, apart."""
    edges = {(one, other) for one, other in random_edges(seed, 30, density=0.3) if one < other or one >= 25}
    edges |= {*[(vertex, vertex - 25), (vertex - 25, vertex)] for vertex in range(25, 30)}
    found = list(anneal(digraph(edges), sweeps=50, seed=seed))
    assert all(breaks_every_cycle(edges, each) for each in found)
    assert [len(each) for each in found] == sorted(map(len, found), reverse=True)
    assert (len(found[0]), len(found[-1])) == (30, 5)


def test_it_is_repeatable_and_pauses_every_hundred_attempts():
    """Each of the 50 stages has 350 × 30 / 50 = 210 attempts, and so three pauses."""
    graph = digraph(random_edges(0, 30, density=0.3))
    assert len(list(anneal(graph, sweeps=350, seed=1))) == 151
    assert list(anneal(graph, sweeps=5, seed=1)) == list(anneal(graph, sweeps=5, seed=1))
