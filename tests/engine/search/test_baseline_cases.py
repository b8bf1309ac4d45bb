"""The lecture script's plans and expansion orders, under guides that have no ties."""

import hashlib
import json
import math
from pathlib import Path

import pytest

from blockstep.engine.formats.notation import read_problem
from blockstep.engine.run.driver import Run
from blockstep.engine.run.settings import Settings
from blockstep.engine.search.events import Expanded
from blockstep.engine.search.task import Options
from blockstep.engine.world.exact import distance
from blockstep.engine.world.notation import Notation

CASES = json.loads((Path(__file__).parents[2] / "data" / "cases.json").read_text())
RENAMED = {"max_steps": "max_depth", "topb": "top"}
LETTERS = Notation(words=False)


def hashed(*fields):
    digest = hashlib.sha256("|".join(fields).encode()).digest()
    return (int.from_bytes(digest[:6], "big") + 1) / 2**48


def policy(queries):
    return [
        [
            2 * math.log(hashed("p", LETTERS.state(state), LETTERS.goal(problem.goal), LETTERS.plan([move])))
            for move in moves
        ]
        for problem, state, moves in queries
    ]


def value(queries):
    return [
        distance(state, problem.goal) + 3 * (hashed("v", LETTERS.state(state), LETTERS.goal(problem.goal)) - 0.5)
        for problem, state in queries
    ]


def test_every_case_is_present():
    assert len(CASES) == 144


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['search']}-{case['start']}")
def test_same_plan_and_expansion_order(case):
    options = Options(**{RENAMED.get(name, name): setting for name, setting in case["options"].items()})
    problem = read_problem(case["start"], case["goal"])
    run = Run(
        problem, Settings(case["search"].replace("_", "-"), options=options), parts={"policy": policy, "value": value}
    )

    expanded = [LETTERS.state(event.node.state) for event in run if isinstance(event, Expanded)]

    assert " ".join(expanded) == case["expanded"]
    assert (run.result.plan and LETTERS.plan(run.result.plan)) == case["plan"]
    assert distance(problem.start, problem.goal) == case["optimal"]
