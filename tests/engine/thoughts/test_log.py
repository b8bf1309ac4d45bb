"""Tree of Thoughts logs: reading them, naming why a search was lost, and replaying one."""

import json

import pytest

from blockstep.engine.api import InputError, Reason
from blockstep.engine.debug.diagnosis import diagnose
from blockstep.engine.debug.mistakes import mistakes_at
from blockstep.engine.run.saved import save_run
from blockstep.engine.run.truth import Truth
from blockstep.engine.thoughts.log import read_log
from blockstep.engine.thoughts.losses import find_loss
from blockstep.engine.thoughts.replay import LoggedRun

FIRST, SECOND, THIRD = "13 - 9 = 4 (left: 4 4 10)", "10 - 4 = 6 (left: 4 6)", "4 * 6 = 24 (left: 24)"
ANSWER = "Answer: (13 - 9) * (10 - 4) = 24"
HOPELESS = "4 + 9 = 13 (left: 10 13 13)"


def record(*steps, numbers="4 9 10 13", idx=7, dollars=1.0):
    """Each step is a line or a list of lines. Only the first is kept, and the next step goes on from it."""
    written, text = [], ""
    for lines in steps:
        candidates = [f"{text}{line}\n" for line in ([lines] if isinstance(lines, str) else lines)]
        values = [21.001] + [0.003] * (len(candidates) - 1)
        text = candidates[0]
        written.append({"x": numbers, "new_ys": candidates, "values": values, "select_new_ys": [text]})
    usage = {"prompt_tokens": int(100 * dollars), "completion_tokens": int(10 * dollars), "cost": dollars}
    return {"idx": idx, "steps": written, "usage_so_far": usage}


@pytest.fixture
def read(file):
    return lambda *steps, **more: read_log(file("log.json", json.dumps([record(*steps, **more)])))[0]


@pytest.mark.parametrize(
    ("steps", "cause", "step"),
    [
        ([HOPELESS], "never proposed", 1),
        ([["13 - 7 = 6 (left: 4 6)", "No moves."]], "never proposed", 1),
        ([[HOPELESS, FIRST]], "pruned", 1),
        ([FIRST, "10 - 4 = 6 (left: 4 4 6)"], "wrong state", 2),
        ([FIRST, "10 - 4 = 6"], "wrong state", 2),
        ([FIRST, ["10 - 4 = 7 (left: 4 7)", SECOND]], "pruned", 2),
        ([FIRST, SECOND, THIRD, "Answer: 4 * 6 = 24"], "wrong answer", 4),
        ([FIRST, SECOND, THIRD, "Answer: (13 - 9) * (10 - 4) * 1 = 24"], "wrong answer", 4),
        ([FIRST, SECOND, THIRD, "Answer: 4 / (13 - 9 - 4) = 24"], "wrong answer", 4),
        ([FIRST, SECOND, THIRD, ["Answer: 24", ANSWER]], "pruned", 4),
        ([FIRST, SECOND], "unfinished", 2),
    ],
)
def test_causes(read, steps, cause, step):
    search = read(*steps)
    assert find_loss(search)[:2] == (cause, step)
    run = LoggedRun(search)
    assert diagnose(run).verdict.startswith(f"{cause.capitalize()}, at the log's step {step}.")
    assert all(event.describe(when).endswith(".") for when, event in enumerate(run.timeline.events))


def test_a_right_answer_is_solved_even_after_a_wrong_step(read):
    search = read(FIRST, "10 - 4 = 6 (left: 4 4 6)", THIRD, ANSWER)
    assert find_loss(search) is None
    assert LoggedRun(search).result.reason is Reason.GOAL


@pytest.mark.parametrize(("third", "is_right"), [("2.67", 1), ("~2.666...", 1), ("8/3", 1), ("2.65", 0), ("3", 0)])
def test_a_rounded_decimal_stands_for_its_fraction(read, third, is_right):
    steps = f"8 / 3 ≈ {third} (left: {third} 3 8)", f"3 - {third} = 0.33 (left: 0.33 8)", "8 / 0.33 = 24 (left: 24)"
    search = read(*steps, "Answer: 8 * 3", numbers="3 3 8 8")
    assert find_loss(search)[:2] == (("wrong answer", 4) if is_right else ("wrong state", 1))


def test_the_replay_shows_votes_and_mistakes(read, tmp_path):
    run = LoggedRun(read(["4 + 9 = 14 (left: 10 13 14)", FIRST, "No more."]))
    truth, end = Truth(run.problem), len(run.timeline.events)
    assert [mistake.sentence for when in range(end) for mistake in mistakes_at(run, truth, when)] == [
        "After 4+9, the world model wrote 14 in place of 13.",
        "The last node on a shortest plan was pruned: the state after 13-9 (votes 0.003, truly 2 from the goal).",
    ]
    candidates = run.timeline.frontiers.at(end).candidates(end)
    assert [(run.problem.show_move(each.move), each.status, each.note) for each in candidates] == [
        ("4+9", "kept", "1 sure, 1 likely, 1 impossible"),
        ("13-9", "pruned", "3 impossible"),
        ("No more.", "pruned", "3 impossible"),
    ]
    with pytest.raises(InputError, match="replay of a log"):
        save_run(tmp_path / "run.json", run)


def test_the_audit(cli, file):
    solved = record(FIRST, SECOND, THIRD, ANSWER, idx=1, dollars=1.0) | {"infos": [{"r": 0}]}
    path = file("log.json", json.dumps([solved, record([HOPELESS, FIRST], idx=2, dollars=3.5)]))
    status, output, errors = cli("audit", path, "--json")
    items = [json.loads(line) for line in output.splitlines()]
    assert [(item["item"], item["solved"], item["cause"], item["cost"]) for item in items] == [
        (1, True, None, 1.0),
        (2, False, "pruned", 2.5),
    ]
    assert (status, "verdict differs from the simulator's for 1" in errors) == (1, True)
    assert "pruned 1 1" in " ".join(cli("audit", path)[1].split())


@pytest.mark.parametrize(
    "damage", [{"values": []}, {"values": ["x"]}, {"new_ys": ["a\nb\n"]}, {"select_new_ys": ["x\n"]}, {"x": "A poem"}]
)
def test_damage_is_refused_with_its_place(file, damage):
    damaged = record(FIRST)
    damaged["steps"][0] |= damage
    with pytest.raises(InputError, match="search 2 of the log"):
        read_log(file("log.json", json.dumps([record(FIRST), damaged])))
