import pytest
from digraphs import breaks_every_cycle, digraph, fewest_to_remove, random_edges

from blockstep.engine.world.exact.branching import smallest_feedback_set


@pytest.mark.parametrize("seed", range(30))
def test_a_smallest_set_is_found_if_it_is_under_the_limit(seed):
    edges = random_edges(seed, 9, density=0.05 + seed / 60)
    fewest = fewest_to_remove(edges)
    for limit in (fewest + 1, 9):
        found = smallest_feedback_set(digraph(edges, 9), limit)
        assert (len(found), breaks_every_cycle(edges, found)) == (fewest, True)
    assert smallest_feedback_set(digraph(edges, 9), fewest) is None
