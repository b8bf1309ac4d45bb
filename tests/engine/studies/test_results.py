import math
from dataclasses import dataclass

import pytest

from blockstep.engine.studies.design import Cell, Failure, Figure, Study, Table
from blockstep.engine.studies.results import Measured, Results

NAN = math.nan
FIGURES = {"solved": Figure("won", "rate"), "moves": Figure("moves"), "cost": Figure("moves", "ratio", over="best")}


@dataclass(frozen=True)
class Problems:
    name: str
    count: int

    def label(self, index):
        return f"{self.name} {index}"


ONE, OTHER = (Cell({"search": name}, Problems(name, count), FIGURES) for name, count in [("one", 4), ("other", 12)])


@pytest.fixture
def results():
    return Results(Study("trial", "Trial", [Table("Table", [ONE, OTHER], "search", list(FIGURES))]))


def add(results, cell, failures=(), seconds=0.0, **columns):
    size = max(map(len, columns.values()), default=len(failures))
    results.add(cell.experiment, Measured(size, columns, list(dict(failures).items()), seconds))


def same(expected):
    return pytest.approx(expected, nan_ok=True, abs=1e-4)


def test_chunks_are_joined_and_a_column_is_unknown_where_a_chunk_lacked_it(results):
    assert (results.progress, results.problems_in_words()) == (0, "0 problems a cell")
    add(results, ONE, won=[0], best=[2])
    add(results, ONE, won=[1, 1], moves=[4, 6])
    assert [list(results.column(ONE, name)) for name in ("won", "moves", "best", "absent")] == [
        [0, 1, 1],
        same([NAN, 4, 6]),
        same([2, NAN, NAN]),
        same([NAN] * 3),
    ]
    assert (results.progress, results.problems_in_words()) == (3 / 16, "0 to 3 problems a cell")
    add(results, OTHER, won=[1, 1, 1])
    assert results.problems_in_words() == "3 problems a cell"


def test_an_estimate_follows_the_chunks_as_they_come(results):
    assert (results.estimate(ONE, "moves"), results.shown(ONE, "moves")) == (None, "unknown")
    add(results, ONE, won=[1], moves=[4], best=[1])
    first = results.estimate(ONE, "moves")
    assert (first.value, results.estimate(ONE, "moves") is first) == (4, True)
    add(results, ONE, won=[0], moves=[6], best=[3])
    assert results.plotted(ONE, "moves") == same((5, 5 - 12.706, 5 + 12.706))
    assert [results.shown(ONE, name) for name in FIGURES] == ["50%", "5.00", "2.50"]


def test_a_record_is_flat_and_rounded(results):
    """Wilson's interval for 3 of 3 starts at 3 / (3 + 1.96²). The moves' standard error is 1/3, and t is 4.303."""
    add(results, ONE, seconds=1.0, won=[1], moves=[0])
    add(results, ONE, seconds=0.23456, won=[1, 1], moves=[0, 1])
    assert results.record(ONE) == {
        **{"study": "trial", "search": "one", "problems": 3, "seconds": 1.235, "part_failed": 0, "error": None},
        **{"solved": 1, "solved_low": 0.438503, "solved_high": 1},
        **{"moves": 0.333333, "moves_low": -1.101, "moves_high": 1.767667},
        **{"cost": None, "cost_low": None, "cost_high": None},
    }
    add(results, OTHER, moves=[-1e-9])
    assert str(results.record(OTHER)["moves"]) == "0.0"


def test_where_a_part_failed_a_rate_is_a_lower_bound_and_nothing_is_plotted(results):
    add(results, ONE, won=[1, 1], moves=[4, 6])
    add(results, ONE, {2: Failure("it broke")})
    assert results.estimate(ONE, "solved") == same((2 / 3, 0.2077, 1))
    assert [results.shown(ONE, name) for name in ("solved", "moves")] == ["≥66%", "5.00"]
    assert results.plotted(ONE, "moves") is None
    add(results, ONE, {3: Failure("it broke again")})
    assert [results.record(ONE)[name] for name in ("part_failed", "error")] == [2, "it broke"]


def test_rounding_error_does_not_lower_a_lower_bound(results):
    """In floating point, 100 × 0.29 is just under 29."""
    add(results, ONE, {99: Failure("it broke")}, won=[1] * 29 + [0] * 70 + [NAN])
    assert results.shown(ONE, "solved") == "≥29%"


def test_a_failure_in_a_chunk_that_is_still_being_added_is_not_counted(results):
    add(results, ONE, {1: Failure("it broke")}, won=[1, NAN])
    results.done[ONE.experiment] = 1
    assert results.estimate(ONE, "solved").value == 1


def test_each_problems_own_figures_and_their_order(results):
    add(results, ONE, {2: Failure("it broke")}, won=[1, 0, NAN, 0], moves=[6, 5, NAN, 1], best=[4, 0, NAN, 1])
    rows = [[results.for_problem(ONE, name, index) for name in FIGURES] for index in range(3)]
    assert rows == [[1, 6, 1.5], same([0, 5, NAN]), same([0, NAN, NAN])]
    assert results.failures_first(ONE) == [2, 1, 3, 0]


def test_failures_are_told_commonest_first_and_the_sixth_kind_on_is_only_counted(results):
    assert (results.failure_sentences(), results.first_traceback()) == ([], "")
    add(results, ONE, {0: Failure("a"), 1: Failure("b\n", "first"), 2: Failure("c", "second")})
    add(results, OTHER, dict(enumerate(map(Failure, ["b\n", "d", "e", "f", "g"]))))
    assert results.failure_sentences() == [
        "A part failed in 2 runs, starting with one 1: b\\n.",
        "A part failed in 1 run, starting with one 0: a.",
        "A part failed in 1 run, starting with one 2: c.",
        "A part failed in 1 run, starting with other 1: d.",
        "A part failed in 1 run, starting with other 2: e.",
        "A part failed in 2 more runs, with other messages.",
    ]
    assert results.first_traceback() == "first"


@pytest.mark.parametrize(
    ("first", "second", "sentence"),
    [
        (8, 2, "A (100%) beats B (25%)"),
        (2, 8, "A (25%) falls short of B (100%)"),
        (6, 2, "A (75%) cannot be told from B (25%)"),
    ],
)
def test_a_difference_is_claimed_only_if_it_is_significant(results, first, second, sentence):
    """Six wins to none have p = 2 / 64, and four have p = 2 / 16."""
    for cell, wins in [(ONE, first), (OTHER, second)]:
        add(results, cell, won=[1] * wins + [0] * (8 - wins))
    assert results.versus(ONE, OTHER, ("A", "B")) == sentence


def test_problems_that_both_solve_count_for_neither(results):
    add(results, ONE, won=[1] * 16)
    add(results, OTHER, won=[1] * 10 + [0] * 6)
    assert " beats " in results.versus(ONE, OTHER, ("A", "B"))
    assert " falls short of " in results.versus(OTHER, ONE, ("B", "A"))
