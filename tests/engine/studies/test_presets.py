"""Any search, part, puzzle or folder in any study, the exports of each problem, and the slippery sweep."""

import csv
import json
from pathlib import Path

import pytest

from blockstep.engine.api import Options, Run, Settings, seeded_problem
from blockstep.engine.run.searches import SEARCHES
from blockstep.engine.studies import custom
from blockstep.engine.studies.design import Cell, Figure, Study, Table
from blockstep.engine.studies.journal import Journal
from blockstep.engine.studies.paired import difference
from blockstep.engine.studies.problems import Generated
from blockstep.engine.studies.results import Measured, Results
from blockstep.engine.studies.trials import Trials

EXAMPLES = Path(__file__).parents[3] / "examples"
QUICK = ("--problems", 4, "--jobs", 1, "--json")


def cells(result):
    status, out, error = result
    assert status == 0, error
    return [json.loads(line) for line in out.splitlines()]


def test_the_algorithms_study_takes_a_users_search_puzzle_and_value(cli, monkeypatch):
    climb, jugs = f"{EXAMPLES}/my_search.py:climb", f"{EXAMPLES}/jugs.py"
    monkeypatch.setitem(SEARCHES, climb, SEARCHES["greedy"])  # so that its entry is removed afterwards
    flags = ("--puzzle", f"{jugs}:Jugs", "--value", jugs, "--budget", 20)
    found = cells(cli("study", "algorithms", *QUICK, *flags, "--search", f"{climb},beam", "--width", "1,2"))
    assert [cell["search"] for cell in found] == [climb, "beam, width 1", "beam, width 2"]
    alone = cli("solve", "--random", "--count", 4, "--json", "--jobs", 1, "--search", climb, *flags)[1].splitlines()
    assert found[0]["expansions"] == sum(json.loads(line)["expansions"] for line in alone) / 4


def test_the_value_study_takes_another_puzzle_and_search(cli):
    found = cells(cli("study", "value", *QUICK, "--puzzle", 24, "--search", "dfs", "--budget", 5))
    assert [cell["value"] for cell in found[:3]] == ["closeness", "exact", "noisy:0.5"]
    assert (found[1]["error_random"], found[1]["solved"], found[1]["puzzle"]) == (0, 1, "24")


def test_the_world_model_study_takes_a_folder_and_a_users_world(cli, file):
    folder = file("set/a.txt", "start: ab\ngoal: ba").parent
    flags = ("--folder", folder, "--world", EXAMPLES / "my_parts.py", "--search", "astar")
    found = cells(cli("study", "world-model", *QUICK, *flags))
    # The only first move puts b on the table, where this world loses it.
    assert {cell["right"] for cell in found if cell["part"] == "rollout"} == {0}
    assert [(cell["plan"], cell["solved"]) for cell in found[-2:]] == [("astar, once", 0), ("astar, MPC", 0)]


def test_a_change_in_a_users_puzzle_starts_a_study_afresh(file):
    code = (EXAMPLES / "jugs.py").read_text()

    def journal_for(text):
        problems = Generated.of_puzzle(f"{file('jugs.py', text)}:Jugs", 0, 2)
        return Journal(custom.study(Settings("astar"), {}, [problems])).path

    assert journal_for(code) == journal_for(code) != journal_for(code.replace("(4, 4, 0)", "(1, 4, 3)"))


def test_rows_and_curves_hold_what_single_runs_give(cli, tmp_path):
    rows, curves = tmp_path / "rows.csv", tmp_path / "curves.csv"
    study = ("study", "custom", "--search", "astar", "--budget", 6, "--blocks", 5, "--problems", 10, "--jobs", 1)
    assert cli(*study, "--rows", rows, "--curves", curves)[0] == 0
    runs = [Run(seeded_problem(5, 0, index), Settings("astar", options=Options(6))) for index in range(10)]
    expected = [(run.problem.name, str(run.finish().expansions), run.result.reason) for run in runs]
    assert [(row["problem"], row["expansions"], row["reason"]) for row in csv.DictReader(rows.open())] == expected

    spent = [run.result.expansions for run in runs if run.result.solved]
    points = list(csv.DictReader(curves.open()))
    by_expansions = {int(point["within"]): float(point["solved"]) for point in points if point["cost"] == "expansions"}
    assert 0 < len(spent) < 10
    assert by_expansions == {most: sum(each <= most for each in spent) / 10 for most in {*spent, 6}}
    assert {point["cost"] for point in points} == {"expansions", "calls"}
    assert cli(*study, "--curves", tmp_path / "curves.svg")[0] == 0
    assert "<svg" in (tmp_path / "curves.svg").read_text()


def test_the_slippery_sweep_counts_the_false_plans_of_single_runs(cli):
    study = ("study", "world-model", "--world", "slippery:0,slippery:0.3", "--blocks", 4, "--problems", 12, "--jobs", 1)
    settings = Settings("astar", world="slippery:0.3", options=Options(30))
    results = [Run(seeded_problem(4, 0, index), settings).finish() for index in range(12)]
    claimed, solved = sum(each.claimed is not None for each in results), sum(each.solved for each in results)
    assert claimed > solved
    assert f"refuted were {claimed - solved} of {claimed} at P = 0.3." in " ".join(cli(*study)[1].split())
    steady, slipping = cells(cli(*study, "--json"))[:2]
    assert (steady["solved"], steady["wrong_in_plans"], slipping["wrong_in_plans"] > 0) == (1, 0, True)


def test_a_paired_difference_is_that_of_the_textbook():
    # The differences are 1, 2, 3 and 2. Their mean is 2, their standard error is 0.408, and t with 3 degrees is 3.182.
    trials = Trials(Settings(), Generated(3, 0, 4))
    cell = Cell({}, trials, {"a": Figure("a"), "b": Figure("b", "ratio", "states")})
    results = Results(Study("", "", [Table("", [cell], "", [])]))
    results.add(trials, Measured(4, {"a": [11, 52, 93, 2], "b": [20, 100, 180, 0], "states": [2] * 4}, [], 0))
    assert difference(results, (cell, "a"), (cell, "b")) == pytest.approx((2, 0.701, 3.299), abs=1e-3)
