"""Every search, the run files and the debugger, on a puzzle that is not Blocksworld."""

import csv
import io
from itertools import islice

import pytest
from counting import Counting

from blockstep.engine.api import InputError, Options, Reason, Run, Settings, validate, value_from, world_from
from blockstep.engine.debug.breakpoints import parse_breakpoint
from blockstep.engine.debug.consequences import decisive_mistakes
from blockstep.engine.debug.diagnosis import diagnose
from blockstep.engine.debug.review import Review
from blockstep.engine.puzzle.distance import DEAD_END, UNKNOWN, Distance
from blockstep.engine.run.exports import to_csv
from blockstep.engine.run.puzzles import READERS
from blockstep.engine.run.saved import load_run, save_run
from blockstep.engine.run.searches import SEARCHES, PlanSource
from blockstep.engine.run.truth import Truth

every_search = pytest.mark.parametrize("search", SEARCHES)
GENERAL = [name for name, info in SEARCHES.items() if info.plan_source is not PlanSource.GIVEN]
ELEVEN = Counting(0, 11)  # 0, 3, 4, 8, 11 takes four moves, and no three moves add up to 11


def run_of(problem, search, policy="auto", value="auto", parts=None, **options):
    return Run(problem, Settings(search, policy, value, options=Options(**options)), parts=parts)


@every_search
@pytest.mark.parametrize(("target", "optimum"), [(0, 0), (1, 1), (6, 2), (11, 4), (24, 4)])
def test_perfect_parts_give_a_shortest_plan(search, target, optimum):
    problem = Counting(0, target)
    result = run_of(problem, search, "exact", "exact").finish()
    assert (validate(problem, result.plan).valid, len(result.plan)) == (True, optimum)


@every_search
def test_the_budget_and_the_depth_limit_are_kept(search):
    result = run_of(ELEVEN, search, budget=2, rollout=0).finish()
    assert (result.reason, result.expansions) == (Reason.BUDGET, 2)
    shallow = run_of(ELEVEN, search, max_depth=3)
    assert not shallow.finish().solved
    assert max(node.depth for node in shallow.tree.nodes) <= 3


@every_search
def test_a_start_that_is_a_dead_end_ends_the_run_and_blames_nothing(search):
    run = run_of(Counting(12, 11), search)
    assert run.finish().reason in (Reason.EXHAUSTED, Reason.UNSOLVABLE, Reason.SIMULATIONS)
    assert diagnose(run).verdict == "Nothing: no plan exists."


@every_search
@pytest.mark.parametrize("world", [None, lambda state, move: state + 2, lambda state, move: -1])
def test_every_event_and_report_can_be_put_in_words(search, world):
    run = run_of(ELEVEN, search, value="noisy:2", parts={"world": world_from(world)} if world else None, budget=6)
    sentences = [event.describe(when) for when, event in enumerate(run)]
    sentences += [text for _, text in diagnose(run).paragraphs()]
    sentences += [each.mistake.sentence for each in decisive_mistakes(run, Truth(ELEVEN))]
    assert run.result.reason is not Reason.PART
    assert all(sentence.endswith(".") and "1000000000" not in sentence for sentence in sentences)


@every_search
def test_a_saved_run_goes_on_to_the_same_result(search, tmp_path, monkeypatch):
    monkeypatch.setitem(READERS, "counting", Counting.read)
    run = run_of(ELEVEN, search, value="noisy:1")
    list(islice(run, 6))
    save_run(tmp_path / "run.json", run)
    reopened = load_run(tmp_path / "run.json").run
    assert reopened.finish().summary() == run.finish().summary()
    assert [node.state for node in reopened.tree.nodes] == [node.state for node in run.tree.nodes]


@pytest.mark.parametrize("search", GENERAL)
def test_without_a_solver_the_searches_run_and_the_truth_is_unknown(search):
    problem = Counting(0, 3, has_solver=False)
    value = value_from(lambda state, goal: abs(goal - state))
    run = Run(problem, Settings(search), parts={"value": value})
    assert run.finish().solved
    review = Review(run, Truth(problem))
    while review.behind:
        review.read_next()
    assert review.counts == {}
    assert diagnose(run).paragraphs()[0][1].endswith("The optimum is unknown.")


def test_the_four_kinds_of_truth_are_kept_apart():
    truth, blind = Truth(ELEVEN), Truth(Counting(has_solver=False))
    assert [truth.distance(state) for state in (0, 12, -1)] == [Distance(4, 4), DEAD_END, None]
    assert [blind.distance(state) for state in (0, 11, -1)] == [UNKNOWN, Distance(0, 0), None]
    assert [truth.is_optimal(8, move) for move in ("+3", "+1", "×2")] == [True, False, False]
    assert blind.is_optimal(8, "+3") is None


def test_parts_that_cannot_take_the_puzzle_are_refused():
    with pytest.raises(InputError, match="the sequence policy knows only blocksworld, not counting"):
        run_of(ELEVEN, "greedy", "sequence")
    with pytest.raises(InputError, match="needs the true distance"):
        run_of(Counting(has_solver=False), "astar", value="exact")
    with pytest.raises(InputError, match="has no exact solver"):
        run_of(Counting(has_solver=False), "exact")


def test_breakpoints_and_exports_use_the_puzzles_spelling():
    run = run_of(ELEVEN, "astar")
    run.finish()
    review, condition = Review(run, Truth(ELEVEN)), parse_breakpoint("state 8", ELEVEN)
    hits = (condition(review, when) for when in range(len(run.timeline.events)))
    assert next(filter(None, hits)).node.state == 8
    rows = list(csv.DictReader(io.StringIO(to_csv(run))))
    assert [(row["state"], row["true"]) for row in rows[:3]] == [("0", "4"), ("1", "3"), ("3", "3")]
