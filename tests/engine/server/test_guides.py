"""A model on a server in each role, on both puzzles."""

import json
import math

import pytest
from serving import field

from blockstep.engine.api import Run, Settings, read_problem
from blockstep.engine.debug.diagnosis import diagnose
from blockstep.engine.game24.problem import read_game
from blockstep.engine.guides.protocols import Unreadable
from blockstep.engine.run.answers import Edits
from blockstep.engine.run.parts import Context, look_up
from blockstep.engine.run.queries import estimate, predict, rank
from blockstep.engine.run.saved import load_run, save_run
from blockstep.engine.run.searches import SEARCHES
from blockstep.engine.search.task import Reason
from blockstep.engine.stopping import never

SUSSMAN = read_problem("ac;b", "cba")
GAME = read_game("4 9 10 13")
MODEL = "openai:m"


def part(role):
    return look_up(role, MODEL).load(Context(0, never))


@pytest.mark.parametrize("problem", [SUSSMAN, GAME], ids=["blocks", "24"])
@pytest.mark.parametrize("search", ["beam", "dfs", "mcts"])
def test_a_model_that_is_always_right_finds_a_shortest_plan_in_its_own_world(server, problem, search):
    result = Run(problem, Settings(search, MODEL, MODEL, MODEL)).finish()
    assert len(result.plan) == 3
    assert result.tokens == sum(100 + 10 * request.get("n", 1) for request in server.requests)


def test_a_policy_is_the_share_of_the_samples_and_keeps_its_faults(server):
    server.answer = lambda _: ["Best move: b to c", "a to b", "Best move: c to the table", "Hm.", "c to table"]
    policy = part("policy")
    (priors,) = rank(policy, [(SUSSMAN, SUSSMAN.start)])
    assert list(priors.moves()) == [("c", None), ("b", "c")]
    assert list(priors.probabilities) == pytest.approx([2 / 3, 1 / 3])
    assert priors.legal_mass == pytest.approx(3 / 5)
    assert policy.meter.describe() == "150 tokens. Of 5 answers, 1 unreadable and 1 illegal."
    exchange = policy.exchanges[SUSSMAN.start, None]
    assert exchange.question == "State: a c | b\nGoal: c b a"
    assert "[sample 4]\nHm." in exchange.answer
    assert "a→b: 1 of 5, illegal: " in exchange.reading
    assert "unreadable: 1 of 5" in exchange.reading


def test_listed_moves_keep_the_models_order(server):
    server.answer = lambda _: "Here are some:\n1. 13 - 9 = 4 (left: 4 4 10)\n2. 5 + 4\n3. **10 + 4**\n4. 13 - 9"
    (priors,) = rank(part("policy"), [(GAME, GAME.start)])
    assert list(priors.moves()) == [("13", "-", "9"), ("4", "+", "10")]
    assert priors.legal_mass == pytest.approx(2 / 3)


@pytest.mark.parametrize("search", [name for name in SEARCHES if "policy" in Settings(name).roles])
def test_no_search_makes_a_move_that_the_policy_did_not_write(server, search):
    server.answer = lambda _: "I would rather not."
    run = Run(read_problem("a;b", "ab"), Settings(search, MODEL, "exact"))
    result = run.finish()
    assert not result.solved
    assert result.reason is not Reason.PART
    assert all(node.parent is None for node in run.tree.nodes)


def test_the_diagnosis_blames_a_policy_that_proposed_nothing_legal(server):
    server.answer = lambda _: "a to b"
    run = Run(SUSSMAN, Settings("beam", MODEL, "exact"))
    run.finish()
    diagnosis = diagnose(run)
    assert list(diagnosis.blamed) == ["policy"]
    assert "the policy proposed no legal move" in str(diagnosis.paragraphs())


@pytest.mark.parametrize(
    ("problem", "samples", "value"),
    [
        (SUSSMAN, ["Moves: 2", "Maybe 9, maybe not", "5 moves"], 3.5),
        (SUSSMAN, ["?", "?", "-1"], math.inf),
        (GAME, ["Verdict: sure", "likely", "Verdict: **Impossible**."], 3 + 11 / 3),
        (GAME, ["I am not sure", "24", "Verdict: likely"], 4),
    ],
)
def test_a_value_is_the_mean_of_the_samples_that_can_be_read(server, problem, samples, value):
    server.answer = lambda _: samples
    valuer = part("value")
    assert estimate(valuer, [(problem, problem.start)]) == [pytest.approx(value)]
    assert samples[1] in valuer.exchanges[problem.start, None].answer


def test_a_world_models_answer_is_never_corrected(server):
    asked = [(SUSSMAN, (SUSSMAN.start, move)) for move in [("c", None), ("c", "b")]]
    answers = {"c to the table": "Next state: a c | c", "c to b": "Here is a new state"}
    server.answer = lambda body: answers[field(body, "Move")]
    doubled, prose = predict(part("world"), asked)
    assert doubled == (("a", "c"), ("c",))
    assert isinstance(prose, Unreadable)
    assert prose.text == "Here is a new state"

    server.answer = lambda _: "Left: 24"
    assert Run(GAME, Settings("greedy", "uniform", world=MODEL)).finish().reason is Reason.REFUTED


def test_a_partial_goal_is_put_as_its_conditions(server):
    server.answer = lambda _: "Moves: 1"
    problem = read_problem("a;b;c;d", "*ab.;c")
    estimate(part("value"), [(problem, problem.start)])
    assert field(server.requests[0], "Goal") == "any state in which b is on a, nothing is on b, c is on the table"


def test_a_saved_run_keeps_its_prompts_and_tokens_and_never_contacts_the_server(server, tmp_path, monkeypatch):
    monkeypatch.setenv("BLOCKSTEP_TOKEN_BUDGET", "400")
    run = Run(SUSSMAN, Settings("beam", MODEL, MODEL, MODEL))
    assert run.finish().reason is Reason.TOKENS
    save_run(tmp_path / "ended.json", run)
    unfinished = Run(GAME, Settings("beam", MODEL, f"{MODEL}2"))
    next(unfinished)
    save_run(tmp_path / "unfinished.json", unfinished)
    server.requests.clear()

    opened = load_run(tmp_path / "ended.json").run
    assert (opened.result.reason, opened.result.tokens) == (Reason.TOKENS, 150 + 110 + 130 + 150)
    for role in ("policy", "value", "world"):
        assert opened.exchanges(role) == run.exchanges(role) == opened.branch(Edits()).exchanges(role) != {}
    assert "open the run with --policy openai:m" in load_run(tmp_path / "unfinished.json").run.finish().detail
    assert server.requests == []


@pytest.mark.parametrize("line", ["open --random 3 --policy openai:m", "open --random 3 --watch openai:m"])
def test_a_script_cannot_contact_a_server(server, cli, file, line):
    script = file("mine.script", f"{line}\npress space space\n")
    status, output, error = cli("record", script, "--check")
    assert status != 0
    assert "--allow openai:m" in output + error
    assert server.requests == []


def test_solve_reports_the_tokens(server, cli):
    words = ("solve", "--start", "a;b", "--goal", "ab", "--policy", MODEL)
    fields = json.loads(cli(*words, "--json")[1])
    assert (fields["tokens"], fields["cached_tokens"]) == (150, 0)
    assert fields["answers"] == {"all": 5, "unreadable": 0, "illegal": 0}
    assert "150 tokens (150 from the cache). Of 5 answers, 0 unreadable and 0 illegal." in cli(*words)[1]
