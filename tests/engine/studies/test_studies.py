"""Each study's figures against a count made without the sweep, and what the sweep promises."""

import csv
import json
import math
import random
import signal
from itertools import islice
from statistics import fmean

import pytest
from driving import opened

from blockstep.engine.api import LegalMoves, Options, Run, Settings, apply_move, distance, seeded_problem
from blockstep.engine.run.parts import shipped_guide
from blockstep.engine.search.beam import Pruned
from blockstep.engine.stopping import never
from blockstep.engine.studies import custom
from blockstep.engine.studies.catalogue import named_study
from blockstep.engine.studies.design import having, percent
from blockstep.engine.studies.problems import Generated
from blockstep.engine.studies.results import Results
from blockstep.engine.studies.sweep import Journal, sweep

GRID = ("study", "custom", "--search", "greedy,beam", "--policy", "uniform", "--value", "noisy:2", "--width", "1,2")


def swept(study):
    results = Results(study)
    assert len(list(sweep(results))) >= len(study.experiments)
    return results


def figure(results, name, **fields):
    (cell,) = having(results.study.cells, **fields)
    return results.record(cell)[name]


def finished(settings, blocks, count):
    runs = [Run(seeded_problem(blocks, 3, index), settings) for index in range(count)]
    return [run for run in runs if run.finish()]


def records(out):
    return [{name: value for name, value in json.loads(line).items() if name != "seconds"} for line in out.splitlines()]


def test_the_algorithms_study_counts_what_single_runs_give():
    results = swept(named_study("algorithms", 6, 3, sizes=[5]))
    assert len(results.study.conclude(results)) == 1
    for name, settings in (
        ("beam by policy", Settings("beam", options=Options(25, by="policy"))),
        ("mcts", Settings(options=Options(25))),
    ):
        runs = finished(settings, 5, 6)
        solved = [run for run in runs if run.result.solved]
        optimum = sum(distance(run.problem.start, run.problem.goal) for run in solved)
        expected = {
            "solved": len(solved) / 6,
            "length": sum(len(run.result.plan) for run in solved) / optimum,
            "expansions": fmean(run.result.expansions for run in runs),
            "calls": fmean(run.result.calls["policy"] + run.result.calls["value"] for run in runs),
        }
        assert {key: figure(results, key, search=name, budget=25) for key in expected} == pytest.approx(
            expected, abs=1e-5
        )


def test_the_value_study_counts_what_the_beams_events_show():
    results = swept(named_study("value", 5, 3, sizes=[5]))
    assert len(results.study.conclude(results)) == 2
    kept, errors = [], []
    for run in finished(Settings("beam", value="noisy:2", seed=3, options=Options(100)), 5, 5):
        truth = {node: distance(node.state, run.problem.goal) for node in run.tree.nodes}
        for event in run.timeline.events:
            if isinstance(event, Pruned) and event.pruned:
                survivors = [node for _, node in event.ranking.ranked if not node.fate]
                kept.append(min(map(truth.get, survivors)) <= min(map(truth.get, event.pruned)))
        errors += [fmean(abs(node.value - truth[node]) for node in picked)] if (picked := run.tree.expanded[1:]) else []
    beam = {"value": "noisy:2", "search": "beam"}
    assert 0 < figure(results, "best_kept", **beam) == pytest.approx(fmean(kept), abs=1e-5)
    assert figure(results, "error_picked", **beam) == pytest.approx(fmean(errors), abs=1e-5)
    assert figure(results, "error_random", **beam) == pytest.approx(2 * math.sqrt(2 / math.pi), abs=0.4)


def test_the_world_model_study_counts_what_the_model_says():
    results, world = swept(named_study("world-model", 8, 3, sizes=[6])), shipped_guide("sequence", "world")
    assert len(results.study.conclude(results)) == 6
    right = []
    for problem in (seeded_problem(7, 3, index) for index in range(8)):
        move = random.Random(f"walk|{problem.name}").choice(LegalMoves(problem.start))
        right.append(world([(problem, problem.start, move)]) == [apply_move(problem.start, move)])
    assert 0 < figure(results, "right", blocks=7, moves=1) == fmean(right) < 1
    runs = finished(Settings("astar", world="sequence", options=Options(30)), 6, 8)
    assert figure(results, "claimed", search="astar", part="planning") == fmean(
        run.result.claimed is not None for run in runs
    )


def test_a_reopened_run_is_the_one_that_was_counted():
    study = custom.study(
        Settings(),
        {"search": ["mcts", "best-first", "mpc"], "world": ["sequence"], "budget": [15]},
        [Generated(5, 1, 53)],
    )
    results = swept(study)
    for cell in study.cells:
        for index in (7, 52):
            result = cell.experiment.reopen(index, cell.fields, never).result
            assert (result.solved, result.expansions) == tuple(
                results.for_problem(cell, name, index) for name in ("solved", "expansions")
            )


def test_jobs_change_nothing_but_the_time(cli):
    one, two = (
        records(cli(*GRID, "--blocks", "4", "--problems", "60", "--json", "--jobs", jobs)[1]) for jobs in (1, 2)
    )
    assert one == two
    assert [(each["search"], each["width"]) for each in one] == [("greedy", None), ("beam", 1), ("beam", 2)]


def test_an_interrupted_sweep_resumes_to_the_same_figures():
    study = custom.study(Settings("beam", "uniform", "noisy:2"), {"width": [1, 2]}, [Generated(4, 0, 120)])
    journal = Journal(study)
    list(islice(sweep(Results(study), journal=journal), 3))
    with journal.path.open("a") as file:
        file.write('\n[1, 50, 0.1, {"solved": [1')
    journal.read_into(resumed := Results(study))
    assert (list(resumed.done.values()), len(list(sweep(resumed, journal=journal))), journal.path.exists()) == (
        [100, 50],
        3,
        False,
    )
    whole = swept(study)
    assert all(resumed.record(cell) | {"seconds": 0} == whole.record(cell) | {"seconds": 0} for cell in study.cells)


def test_a_part_that_fails_on_one_problem_costs_only_that_one(cli, file):
    mine = file("mine.py", "def value(state, goal):\n    print('noise')\n    return 1 / (len(goal) - 1)")
    (cell,) = records(
        cli(
            "study",
            "custom",
            "--search",
            "astar",
            "--value",
            mine,
            "--blocks",
            "3",
            "--problems",
            "20",
            "--json",
            "--jobs",
            "1",
        )[1]
    )
    assert cell["solved"] == fmean(len(seeded_problem(3, 0, index).target) > 1 for index in range(20))


def test_a_folder_with_a_bad_file_a_csv_and_charts(cli, file):
    good = file("set/=a.txt", "start: ac;b\ngoal: abc")
    file("set/deep/b.txt", "start: ab\ngoal: ba"), file("set/c.pddl", "(define")
    table, picture = good.parent.parent / "cells.csv", good.parent.parent / "chart.svg"
    status, out, error = cli(*GRID, "--folder", good.parent, "--csv", table, "--chart", picture, "--jobs", "1")
    assert (status, "2 problems a cell" in out, "left out c.pddl" in error) == (0, True, True)
    assert [row["run"] for row in csv.DictReader(table.open())] == ["greedy", "beam, width 1", "beam, width 2"]
    assert "<svg" in picture.read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("value --sampled 2", "no search in this study takes --sampled"),
        ("value --search greedy", "greedy asks no value"),
        ("world-model --puzzle 24", "name one with --world"),
        ("world-model --budget 5,9", "takes one --budget"),
        ("world-model --world slippery:2", "the P in slippery:P must be a number from 0 to 1"),
        ("custom --puzzle 24 --blocks 5", "go with Blocksworld"),
        ("custom --curves a.gif", "must end in .csv, .svg or .png"),
        ("algorithms --blocks 13", "at most 12 blocks"),
        ("custom --value nothing", "no value named"),
        ("custom --folder nowhere", "holds no problem"),
        ("value --chart a.gif", "must end in .svg or .png"),
        ("value --csv nowhere/a.csv", "cannot write"),
        ("custom --search greedy,astar --width 2", "no search in this study takes --width; it runs greedy and astar"),
        ("value --problems 0", "whole number"),
    ],
)
def test_bad_settings_are_refused_before_any_work(words, message, cli):
    status, out, error = cli("study", *words.split())
    assert (status, out, error.count("\n"), message in error) == (2, "", 1, True)


def test_a_part_that_no_search_asks_gets_a_notice(cli):
    status, _, error = cli("study", "custom", "--search", "astar", "--policy", "uniform", "--problems", 1, "--jobs", 1)
    assert (status, "--policy is not used" in error) == (0, True)


@pytest.mark.parametrize(("search", "blocks", "notices"), [("greedy", 12, 0), ("greedy", 13, 1), ("astar", 13, 0)])
def test_a_change_of_models_with_the_size_gets_a_notice(search, blocks, notices):
    study = custom.study(Settings(search), {}, [Generated(5, 0, 1), Generated(blocks, 0, 1)])
    assert sum("use the relational ones" in notice for notice in study.notices) == notices


def test_rounding_never_makes_nearly_all_into_all_or_a_few_into_none():
    shares = (0, 0.00004, 0.004, 0.5, 0.996, 0.9996, 1)
    assert [*map(percent, shares)] == ["0%", "0.004%", "0.4%", "50%", "99.6%", "99.96%", "100%"]


async def test_a_cell_leads_to_its_failures_and_one_of_them_to_its_run():
    study = custom.study(Settings("beam", "uniform", "noisy:3"), {"width": [1]}, [Generated(5, 0, 20)])
    async with opened() as app:
        app.app.navigation.open_study(study, jobs=1)
        rows = [row for row in (await app.press("enter")).splitlines() if "random-5" in row]
        failures = round(20 * (1 - figure(app.app.navigation.visits[0].results, "solved")))
        assert ["✗" in row for row in rows] == [place < failures for place in range(len(rows))]
        await app.press("enter")
        assert (app.session.problem.name in rows[0], app.session.run.result.solved, app.session.at_end) == (
            True,
            False,
            True,
        )
        assert "Solved" in await app.press("S enter")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_second_signal_does_not_break_into_the_clean_up(cli, monkeypatch, number):
    cleaned = []

    def measure(*_):
        try:
            signal.raise_signal(number)
        finally:
            signal.raise_signal(number)
            cleaned.append(True)

    before = signal.getsignal(number)
    monkeypatch.setattr("blockstep.engine.studies.sweep.measure_chunk", measure)
    status, _, error = cli("study", "value", "--problems", 2, "--jobs", 1)
    assert (status, "stopped at 0%" in error, cleaned, signal.getsignal(number)) == (130, True, [True], before)
