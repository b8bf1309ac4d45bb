import pytest
from counting import Counting
from graphs import Graph

from blockstep.engine.errors import PuzzleError
from blockstep.engine.puzzle.distance import ENDLESS
from blockstep.engine.puzzle.solving import Downhill


def test_a_plan_goes_one_move_nearer_each_time():
    graph = Graph("S:ab a:c b:G c:G")
    assert Downhill(graph, graph.solver, "S", 2, 2).plan == ["b", "G"]
    assert Downhill(graph, graph.solver, "S", 1, ENDLESS).plan == []


def test_distances_that_lead_nowhere_are_named():
    puzzle = Counting(0, 11)  # its solver gives no bounds without a search
    with pytest.raises(PuzzleError, match=r"^the puzzle puts 0 at distance 4, but no move leads to distance 3$"):
        _ = Downhill(puzzle, puzzle.solver, 0, 4, 4).plan
