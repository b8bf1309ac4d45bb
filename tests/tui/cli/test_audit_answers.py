"""Grading answers from the command line. The expected values are worked out by hand from the examples."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from blockstep.engine.audit.answer_files import read_results
from blockstep.engine.audit.grading import grade
from blockstep.engine.audit.lengths import success_by_length

EXAMPLES = Path(__file__).parents[3] / "examples"
RESULTS = EXAMPLES / "results.json"
RECORDS = json.loads(RESULTS.read_text())["instances"]


def graded(cli, *words):
    _, output, _ = cli("audit", "--json", *words)
    return [json.loads(line) for line in output.splitlines()]


def test_each_answer_gets_more_than_a_verdict(cli):
    names = ("solved", "right", "cause", "optimal", "excess", "illegal_step", "wasted_move")
    assert [tuple(item[name] for name in names) for item in graded(cli, RESULTS)] == [
        (True, True, None, 1, 0, None, None),
        (True, True, None, 1, 1, None, 1),
        (True, True, None, 2, 0, None, None),
        (False, False, "illegal step", 2, None, 1, None),
        (True, True, None, 3, 0, None, None),
        (False, False, "goal not reached", 3, None, None, None),
        (False, False, "wrongly said unsolvable", 3, None, None, None),
        (False, True, "rightly said unsolvable", None, None, None, None),
        (None, None, None, 1, None, None, None),
    ]


def test_the_summary_is_the_one_in_the_guide(cli):
    status, output, _ = cli("audit", RESULTS)
    assert status == 1
    assert "4 of 8 answers to solvable problems are valid plans: 50% (95% interval 22%–86%)." in output
    assert output.partition("\n")[2] in (EXAMPLES.parent / "docs" / "grade-answers.md").read_text()


def test_one_bad_item_never_stops_the_rest(cli, tmp_path):
    good = RECORDS[0]
    bad = [good | {"query": "Drive the truck."}, good | {"llm_raw_response": None}, {"instance_id": 5}, 7]
    lines = ['{"instance_id": 0, "query": "cut off', *map(json.dumps, [*bad, good | {"llm_correct": False}])]
    (tmp_path / "results.jsonl").write_text("\n".join(lines), encoding="utf-16")
    items = graded(cli, tmp_path / "results.jsonl")
    assert [item["solved"] for item in items] == [None] * 5 + [True]
    assert all(item["reason"] for item in items[:5])
    assert "own verdict differs for 1 of 1: 1." in cli("audit", tmp_path / "results.jsonl")[1]


def test_a_prompt_may_state_its_problem_in_pddl(cli, tmp_path):
    problem = (
        "(define (problem p) (:domain d) (:init (handempty) (ontable a) (ontable b) (clear a) (clear b)) (:goal {}))"
    )
    query = f"Example: {problem.format('(on b a)')}\nNow solve (in PDDL): {problem.format('(on a b)')}"
    record = {"instance_id": 1, "query": query, "llm_raw_response": "(pick-up a)\n(stack a b)"}
    (tmp_path / "one.json").write_text(json.dumps(record))
    assert cli("audit", tmp_path / "one.json")[0] == 0


def test_a_folder_of_plans_for_one_problem(cli, tmp_path):
    folder = shutil.copytree(EXAMPLES / "homework", tmp_path / "homework")
    (folder / "=late.pdf").write_bytes(b"%PDF\xff\x00\xfe")
    (folder / "nothing.txt").write_text("I ran out of time.")
    (folder / ".hidden").write_text("")
    for _ in range(2):  # the first run's CSV is no plan
        cli("audit", folder, "--problem", folder / "problem.txt", "--csv", folder / "marks.csv")
    with (folder / "marks.csv").open() as file:
        rows = [(row["item"], row["solved"], row["cause"], row["wasted_step"]) for row in csv.DictReader(file)]
    assert rows == [
        ("'=late.pdf", "", "", ""),
        ("first.txt", "True", "", ""),
        ("nothing.txt", "False", "no plan given", ""),
        ("second.txt", "True", "", "2"),
        ("third.txt", "False", "illegal step", ""),
    ]
    assert "needs --problem" in cli("audit", folder)[2]


def test_outputs_never_replace_inputs(cli, tmp_path):
    results = shutil.copy(RESULTS, tmp_path)
    status, _, error = cli("audit", results, "--csv", results)
    assert (status, "would overwrite" in error) == (2, True)


def test_an_answer_knows_the_words_of_its_steps():
    answer = grade(list(read_results(RESULTS))[4])
    start, end = answer.spans()[2]
    assert (answer.text[start:end], start > answer.text.index("Final plan")) == ("Pick up blue", True)
    assert answer.plan.move_ends == [2, 4, 6]


def test_many_lengths_are_joined_into_ranges():
    rows = success_by_length([(length, length < 3) for length in range(32)])
    assert [(row.label, row.answers, row.solved) for row in rows[:2]] == [("0–1", 2, 2), ("2–3", 2, 1)]
    assert rows[1].share == pytest.approx((0.5, 0.0945, 0.9055), abs=1e-4)


def test_validate_and_solve_read_english(cli, tmp_path):
    problem = EXAMPLES / "homework" / "problem.txt"
    assert cli("validate", problem, EXAMPLES / "homework" / "first.txt")[:2] == (
        0,
        "Valid: 3 moves (6 actions), which is optimal.\n",
    )
    assert cli("solve", problem)[0] == 0
    (tmp_path / "asked.txt").write_text(RECORDS[7]["query"])
    (tmp_path / "answer.txt").write_text(RECORDS[7]["llm_raw_response"])
    assert "rightly says" in cli("validate", tmp_path / "asked.txt", tmp_path / "answer.txt")[1]
    assert "but one does" in cli("validate", problem, tmp_path / "answer.txt")[1]
