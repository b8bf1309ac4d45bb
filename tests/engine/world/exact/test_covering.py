import highspy
import pytest
from digraphs import digraph

from blockstep.engine.errors import Interrupted, PartError
from blockstep.engine.stopping import never
from blockstep.engine.world.exact.covering import Covering


def both_ways(pairs):
    return digraph(f"{pairs} {pairs[::-1]}")


FIVE = "01 12 23 34 40"


def test_a_ring_of_five_pairs_needs_half_of_each_vertex_or_three_whole_ones(capfd):
    covering = Covering(both_ways(FIVE), never)
    assert covering.solve_fractional() == (3, pytest.approx([0.5] * 5))
    bound, found = covering.solve_whole(below=5)
    assert (bound, sorted(found[-1])) == (3, pytest.approx([0, 0, 1, 1, 1]))
    assert capfd.readouterr().out == ""


def test_the_bound_is_at_most_the_size_that_is_known_already():
    assert [Covering(both_ways(FIVE), never).solve_whole(below)[0] for below in (2, 3, 4)] == [2, 3, 3]


def test_of_vertices_that_all_wait_for_each_other_only_one_is_spared():
    """Pairs alone would give a bound of 3, with half of each."""
    bound, shares = Covering(both_ways("01 02 03 04 12 13 14 23 24 34"), never).solve_fractional()
    assert (bound, sum(shares)) == (4, pytest.approx(4))


def test_a_longer_cycle_is_added_once_a_solution_misses_it():
    covering = Covering(digraph("01 12 20 34 45 53"), never)
    assert covering.solve_fractional() == (0, [0] * 6)
    assert covering.add_missed_cycles([0, 0, 1, 0.4, 0.3, 0.3]) == 0
    assert [covering.add_missed_cycles([0, -9, 0.9, 0, 0, 0]) for _ in range(2)] == [2, 0]
    assert covering.solve_fractional()[0] == 2


def test_rounding_takes_the_vertex_with_the_largest_share():
    edges = [(0, 1), (1, 2), (2, 0)]
    assert Covering(digraph(edges), never).rounded([0.1, 0.7, 0.2]) == [1]


def test_it_can_be_stopped():
    with pytest.raises(Interrupted):
        Covering(both_ways(FIVE), lambda: True)
    stopped = Covering(digraph("01 12 20"), lambda: True)
    with pytest.raises(Interrupted):
        stopped.add_missed_cycles([0, 0, 0])
    with pytest.raises(Interrupted):
        stopped.solve_fractional()


def test_highs_is_asked_for_a_proof_and_for_solutions_that_are_smaller_than_the_known_one(monkeypatch):
    asked, run = [], highspy.Highs.run

    def recording_run(highs):
        options = highs.getOptions()
        asked.append((options.mip_rel_gap, 3 < options.objective_bound < 4))
        return run(highs)

    monkeypatch.setattr(highspy.Highs, "run", recording_run)
    _, found = Covering(both_ways(FIVE), never).solve_whole(below=4)
    assert asked == [(0, True)]
    assert len(found) >= 2
    assert all(sum(shares) > 2.99 for shares in found)


def test_no_smaller_solution_proves_the_known_one_and_any_other_ending_is_an_error(monkeypatch):
    covering = Covering(both_ways(FIVE), never)
    monkeypatch.setattr(highspy.Highs, "getModelStatus", lambda _: highspy.HighsModelStatus.kInfeasible)
    assert covering.solve_whole(below=3) == (3, [])
    monkeypatch.setattr(highspy.Highs, "getModelStatus", lambda _: highspy.HighsModelStatus.kSolveError)
    with pytest.raises(PartError, match="HiGHS ended with 'Solve error'"):
        covering.solve_whole(below=3)
