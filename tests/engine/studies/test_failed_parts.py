"""A run in which a part failed is never passed off as an ordinary failure of the search."""

import csv
import json
import math

import pytest
from driving import opened

from blockstep.engine.api import Settings, seeded_problem
from blockstep.engine.studies import custom, intervals
from blockstep.engine.studies.journal import Journal
from blockstep.engine.studies.problems import Generated
from blockstep.engine.studies.results import Results
from blockstep.engine.studies.sweep import sweep

ALWAYS = "def value(state, goal):\n    return 1 / 0\n"
ON_ONE_TOWER = "def value(state, goal):\n    return 1 / (len(goal) - 1)\n"
STUDY = ("study", "custom", "--search", "astar", "--blocks", 3, "--problems", 20, "--jobs", 1)
ERROR = "the value raised ZeroDivisionError: division by zero (mine.py, line 2)"


def test_a_part_that_always_fails_gives_no_figures_and_is_named_everywhere(cli, file, tmp_path):
    mine, table = file("mine.py", ALWAYS), tmp_path / "cells.csv"
    status, out, error = cli(*STUDY, "--blocks", 4, "--value", mine, "--csv", table, "--chart", tmp_path / "a.svg")
    assert (status, ERROR in error, ERROR in " ".join(out.split())) == (1, True, True)
    assert ("part failed" in out, "0%" in out) == (True, False)
    assert {(row["solved"], row["part_failed"], row["error"]) for row in csv.DictReader(table.open())} == {
        ("", "20", ERROR)
    }

    _, out, error = cli(*STUDY, "--value", mine, "--json", "--traceback")
    cell = json.loads(out)
    assert (cell["solved"], cell["expansions"], cell["part_failed"], cell["error"]) == (None, None, 20, ERROR)
    assert "return 1 / 0" in error


def test_a_part_that_fails_on_some_problems_makes_the_rate_a_lower_bound(cli, file):
    failing = sum(len(seeded_problem(3, 0, index).target) == 1 for index in range(20))
    mine = file("mine.py", ON_ONE_TOWER)
    cell = json.loads(cli(*STUDY, "--value", mine, "--json")[1])
    assert 0 < failing < 20
    assert (cell["solved"], cell["solved_high"], cell["part_failed"]) == ((20 - failing) / 20, 1, failing)
    assert f"≥{100 - 5 * failing}% ! error" in cli(*STUDY, "--value", mine)[1]


def test_undecided_problems_widen_a_rates_interval_both_ways():
    # Wilson's intervals are 0.057 to 0.510 for 2 of 10, and 0.237 to 0.763 for 5 of 10.
    flags = [1, 1, 0, 0, 0, 0, 0, math.nan, math.nan, math.nan]
    assert intervals.rate(flags, undecided=3) == pytest.approx((0.2, 0.057, 0.763), abs=1e-3)


def test_failures_are_kept_when_a_study_is_resumed(file):
    study = custom.study(Settings("astar", value=str(file("mine.py", ON_ONE_TOWER))), {}, [Generated(3, 0, 60)])
    (cell,), first, resumed = study.cells, Results(study), Results(study)
    next(sweep(first, journal=Journal(study)))
    Journal(study).read_into(resumed)
    assert resumed.record(cell) == first.record(cell)
    assert set(resumed.failures(cell)) == {i for i in range(50) if len(seeded_problem(3, 0, i).target) == 1}
    assert resumed.plotted(cell, "solved") is None


async def test_the_app_names_the_failure(file):
    study = custom.study(Settings("astar", value=str(file("mine.py", ALWAYS))), {}, [Generated(4, 0, 3)])
    async with opened() as app:
        app.app.navigation.open_study(study, jobs=1)
        screen = " ".join((await app.press("down")).split())
        assert ("part failed" in screen, "ZeroDivisionError" in screen) == (True, True)
        row = next(row for row in (await app.press("enter")).splitlines() if "random-4-0-1" in row)
        assert ("! part failed" in row, "the value raised Zero" in row, "✗" in row) == (True, True, False)
