import json
import runpy
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blockstep.engine.api import Options, Run, Settings, seeded_problem
from blockstep.engine.audit.searches import report_on
from blockstep.engine.run.as_trace import trace_lines
from blockstep.engine.run.searches import SEARCHES
from blockstep.engine.traces.reader import TraceReader

OUTSIDE = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "outside_searches.py"))
HEADER = {"blockstep_trace": 1, "puzzle": "blocksworld", "start": "ac;b", "goal": "abc", "values": "reward"}
STEP = {"step": True}


def audited(lines):
    reader = TraceReader()
    reader.feed("\n".join(map(json.dumps, lines)).encode())
    (item,) = report_on(reader.finish(), Path("t.jsonl")).items
    return item


def found(*lines, **header):
    return [(each.check, each.node) for each in audited([HEADER | header, {"node": 0}, *lines]).findings]


def edge(node, parent, move, **fields):
    return {"node": node, "parent": parent, "move": move, **fields}


def described(case):
    return "-".join(getattr(part, "__name__", part) for part in case)


@pytest.mark.parametrize("case", OUTSIDE["SOUND"], ids=described)
def test_sound_searches_raise_no_alarm(case):
    search, *words = case
    lines = list(search(0, *words))
    writings = list(OUTSIDE["WRITINGS"].values())
    for writing in (list, writings[OUTSIDE["SOUND"].index(case) % len(writings)]):
        assert audited(writing(lines)).findings == []


@pytest.mark.parametrize("case", OUTSIDE["FAULTY"], ids=described)
def test_planted_faults_are_named(case):
    check, search, *words = case
    # A fault need not show in every run: benchmarks/audit.py measures how often it does.
    assert any(check in [each.check for each in audited(search(seed, *words)).findings] for seed in range(3))


@pytest.mark.parametrize("search", SEARCHES)
def test_our_own_searches_are_sound_with_poor_models(search):
    run = Run(seeded_problem(5, 1, 0), Settings(search, "uniform", "noisy:3", options=Options(40)))
    run.finish()
    item = audited(trace_lines(run))
    assert item.findings == []
    assert item.more["nodes"] == len(run.tree.nodes)
    assert item.solved or not run.result.solved


def test_only_the_first_wrong_state_or_illegal_move_is_blamed():
    wrong = [edge(1, 0, "c_", state="a;bc"), edge(2, 1, "ca", state="ac;b")]
    assert found(*wrong) == [("wrong state", 1)]
    assert found(*wrong, world="model") == []
    assert found(edge(1, 0, "ab"), edge(2, 1, "ab")) == [("illegal move", 1)]
    assert found(edge(1, 0, "ab", pruned=True)) == []
    assert found({"node": 1, "parent": 0, "state": "abc"}) == [("wrong state", 1)]
    assert found(edge(1, 0, "c_", state="a;b;c"), {"node": 1, "state": "abc"}) == [("changed state", 1)]


def test_priors():
    def family(*priors):
        return [edge(move, 0, move, prior=prior) for move, prior in zip(("c_", "cb", "bc"), priors, strict=False)]

    assert found(*family(0.33, 0.33, 0.33)) == []
    assert found(*family(0.25, 0.25)) == []
    assert found(*family(0.25, 0.25, 0.25)) == [("priors", 0)]
    assert found(*family(0.75, 0.75)) == [("priors", 0)]
    assert found(*family(0.75, -0.25)) == [("priors", "cb")]


def test_visits_are_reported_with_their_figures():
    lines = [edge(1, 0, "c_", n=3), edge(2, 0, "cb", n=2), edge(3, 0, "bc"), {"node": 0, "n": 4}, STEP]
    (finding,) = audited([HEADER, {"node": 0}, *lines]).findings
    assert (finding.check, finding.node, finding.line) == ("visits", 0, 6)
    assert "are 4, but its children's add up to 5" in finding.message


def test_a_changing_sign_is_sound_between_two_players():
    header, *lines = OUTSIDE["puct"](0, "negamax")
    assert audited([header | {"players": 2}, *lines]).findings == []


def test_solved_is_the_simulators_word():
    plan = [{"node": 0}, edge(1, 0, "c_"), edge(2, 1, "ba"), edge(3, 2, "cb")]
    assert audited([HEADER, *plan]).solved is True
    assert audited([HEADER, *plan[:-1]]).cause == "goal not reached"
    imagined = audited([HEADER | {"world": "model"}, plan[0], edge(1, 0, "c_", state="abc")])
    assert (imagined.solved, imagined.cause, imagined.findings) == (False, "false goal", [])
    unknown = audited([HEADER | {"puzzle": "jugs"}, *plan])
    assert (unknown.solved, unknown.reason) == (None, "blockstep does not know the puzzle jugs")


@pytest.mark.parametrize(
    ("second_step", "cause"),
    [
        ([edge(3, 1, "4+6"), edge(4, 1, "6-4", pruned=True)], "never proposed"),
        ([edge(3, 1, "4*6", state="25"), edge(4, 1, "6-4", pruned=True)], "wrong state"),
        ([edge(3, 1, "4+6"), edge(4, 1, "4*6", pruned=True)], "pruned"),
        ([edge(3, 1, "4*6"), edge(4, 1, "4+6", pruned=True)], None),
    ],
)
def test_where_a_beam_lost_the_answer(second_step, cause):
    header = {"blockstep_trace": 1, "puzzle": "24", "start": "1 3 6", "world": "model"}
    item = audited([header, {"node": 0}, edge(1, 0, "1+3"), edge(2, 0, "1+6", pruned=True), *second_step])
    assert (item.solved, item.cause, item.more.get("step")) == (cause is None, cause, cause and 2)


FIGURES = st.sampled_from([0, 1, 2, -1, 0.5, 1e308, -1e308, 5e-324, float("inf"), float("nan")])
CHANGES = st.dictionaries(st.sampled_from(["prior", "value", "n", "q", "score"]), FIGURES, min_size=1)
SHORT_SEARCHES = [list(OUTSIDE["puct"](1, simulations=15)), list(OUTSIDE["best_first"](1))[:40]]


@given(st.sampled_from(SHORT_SEARCHES), st.dictionaries(st.integers(1, 120), CHANGES))
def test_any_figures_get_a_report(lines, changes):
    item = audited(line | changes.get(number, {}) for number, line in enumerate(lines))
    assert all(finding.node is not None and finding.message for finding in item.findings)


@pytest.mark.parametrize(("keeps_total", "expected"), [(True, []), (False, ["backup"])])
def test_a_total_that_is_overwritten_is_named_though_most_returns_are_zero(keeps_total, expected):
    """Each simulation adds a leaf below one of three children, in runs of four. A leaf is worth 0, 0.25 or 0.5."""
    lines = [{"blockstep_trace": 1, "values": "reward"}, {"node": 0}, *(edge(name, 0, name) for name in "abc")]
    visits, totals = Counter(), Counter()
    for leaf in range(1, 91):
        child, reward = "abc"[leaf // 4 % 3], (0, 0, 0.25, 0, 0.5, 0, 0)[leaf % 7]
        lines.append(edge(leaf, child, str(leaf), value=reward))
        for node in (leaf, child, 0):
            visits[node] += 1
            totals[node] = totals[node] + reward if keeps_total else reward
            lines.append({"node": node, "n": visits[node], "q": totals[node] / visits[node]})
        lines.append(STEP)
    findings = audited(lines).findings
    assert [each.check for each in findings] == expected
    assert all("the earlier returns are lost" in each.message for each in findings)
