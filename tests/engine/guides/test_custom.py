"""The user's own parts, and the Python API."""

import json
import runpy
from pathlib import Path

import pytest
from support import SUSSMAN

from blockstep.engine.run.parts import look_up

EXAMPLES = Path(__file__).parents[3] / "examples"
PARTS = EXAMPLES / "my_parts.py"
PROBLEM = ("solve", "--start", "ac;b", "--goal", "abc", "--json", "--search", "best-first")


def test_the_example_policy_and_value_solve_a_problem(cli):
    status, out, _ = cli(*PROBLEM, "--policy", f"{PARTS}:policy", "--value", PARTS)
    assert (status, json.loads(out)["moves"]) == (0, 3)


def test_the_example_world_has_the_fault_that_it_admits():
    world = look_up("world", f"{PARTS}:world").load(None)
    assert world([(SUSSMAN, SUSSMAN.start, move) for move in [("c", "b"), ("c", None)]]) == [
        (("a",), ("b", "c")),
        (("a",), ("b",)),
    ]


def test_the_api_example_runs(capsys):
    runpy.run_path(str(EXAMPLES / "use_the_api.py"))
    out = capsys.readouterr().out
    assert out.startswith("optimum: 3\nSolved in 3 moves")
    assert "True distance: 0" in out


@pytest.mark.parametrize(
    ("role", "body", "message"),
    [
        ("policy", "{('a', 'b'): 1}", "the policy scored ('a', 'b'), which is not a legal move"),
        ("policy", "[1]", "the policy gave 1 scores for 3 moves"),
        ("policy", "[float('nan')] * 3", "the policy gave a move the weight nan"),
        ("value", "[1, 2]", "the value gave [1, 2], which is not a number"),
        ("value", "None", "the value gave None"),
        ("value", "__import__('sys').exit(3)", "the value raised SystemExit"),
        ("world", "'abc'", "the world gave 'abc', which is not a list of towers"),
        ("world", "{}['x']", "the world raised KeyError"),
    ],
)
def test_a_faulty_function_is_named(cli, file, role, body, message):
    path = file("mine.py", f"def part(*_): return {body}")
    status, out, _ = cli(*PROBLEM, "--policy", "uniform", "--value", "exact", f"--{role}", f"{path}:part")
    assert (status, json.loads(out)["reason"]) == (1, "a part failed")
    assert message in json.loads(out)["detail"]


def test_what_a_function_prints_stays_out_of_the_results(cli, file):
    path = file("mine.py", "print('loading')\ndef value(*_):\n    print('asked')\n    return 1")
    status, out, error = cli(*PROBLEM, "--policy", "uniform", "--value", path)
    assert (status, json.loads(out)["solved"], "asked" in error) == (0, True, True)


@pytest.mark.parametrize(("code", "message"), [("def (", "raised SyntaxError"), ("x = 1", "no function named value")])
def test_a_file_that_cannot_be_used_is_bad_input(cli, file, code, message):
    status, _, error = cli(*PROBLEM, "--policy", "uniform", "--value", file("mine.py", code))
    assert (status, message in error) == (2, True)


def test_an_unused_part_is_never_run(cli, file):
    assert cli(*PROBLEM, "--search", "astar", "--policy", file("mine.py", "raise SystemError"))[0] == 0


BATCHED = """
import numpy
from blockstep.engine.api import apply_move, batched

@batched
def value(states, goals):
    print("batch of", len(states))
    return numpy.array([[len(set(goal) - set(state))] for state, goal in zip(states, goals)])

@batched
def policy(states, goals, moves):
    return [[1 + (target is None) for _, target in legal] for legal in moves]

@batched
def world(states, moves):
    return list(map(apply_move, states, moves))
"""


def test_batched_functions_get_many_states_in_one_call(cli, file):
    path = file("mine.py", BATCHED)
    status, out, error = cli(*PROBLEM, "--policy", path, "--value", path, "--world", path)
    assert (status, json.loads(out)["moves"], "batch of 3" in error) == (0, 3, True)


@pytest.mark.parametrize(("body", "message"), [("1", "gave 1, which is not a list"), ("[]", "gave 0 answers for")])
def test_a_batched_function_must_answer_every_state(cli, file, body, message):
    path = file("mine.py", f"def value(states, goals): return {body}\nvalue.batched = True")
    assert message in json.loads(cli(*PROBLEM, "--policy", "uniform", "--value", path)[1])["detail"]
