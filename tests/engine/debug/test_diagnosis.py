"""Each claim of a diagnosis is checked here by a run of the test's own."""

import re
from dataclasses import replace

import pytest
from support import SUSSMAN, run_of

from blockstep.engine.api import Run, seeded_problem
from blockstep.engine.debug.consequences import decisive_mistakes
from blockstep.engine.debug.diagnosis import diagnose
from blockstep.engine.debug.mistakes import Kind
from blockstep.engine.debug.review import Review
from blockstep.engine.run.gallery import GALLERY
from blockstep.engine.run.parts import EXACT
from blockstep.engine.run.truth import Truth


def finished(*arguments, **keywords):
    run = run_of(*arguments, **keywords)
    run.finish()
    return run


def example(name):
    (found,) = [each for each in GALLERY if each.name == name]
    run = Run(found.problem, found.settings)
    run.finish()
    return run


def does_better(run, settings):
    plan, before = Run(run.problem, settings).finish().plan, run.result.plan
    return plan is not None and (before is None or len(plan) < len(before))


def helps(run, roles):
    return does_better(run, replace(run.settings, **{role: EXACT[role] for role in roles}))


@pytest.mark.parametrize("search", ["mcts", "beam", "best-first", "gumbel"])
@pytest.mark.parametrize("seed", range(4))
def test_what_the_verdict_claims_is_so(search, seed):
    run = finished(seeded_problem(7, seed), search, policy="sequence", value="sequence", world="sequence", budget=15)
    diagnosis = diagnose(run)
    verdict = diagnosis.verdict
    named = re.findall("policy|value|world", verdict.partition("made")[0])
    if "together" in verdict:
        assert helps(run, named)
        assert ("None of them is enough" in verdict) == (not any(helps(run, [role]) for role in named))
    elif named:
        assert all(helps(run, [role]) for role in named)
    elif diagnosis.departure:
        assert not helps(run, ["policy", "value", "world"])
    for each in diagnosis.widenings:
        assert does_better(run, run.settings.with_option(each.option, each.value)) == each.helped


@pytest.mark.parametrize(
    ("search", "options", "cure"),
    [
        ("astar", {"budget": 2}, "budget 4"),
        ("astar", {"max_depth": 2}, "depth 4"),
        ("dfs", {"max_depth": 1}, "depth 4"),
    ],
)
def test_an_option_that_is_too_tight_is_named(search, options, cure):
    diagnosis = diagnose(finished(SUSSMAN, search, policy="exact", value="exact", **options))
    assert diagnosis.verdict == f"The search and its options: with {cure}, it solves the problem."


def test_a_wider_beam_is_tried_even_when_a_part_is_to_blame():
    diagnosis = diagnose(example("Lost in the beam"))
    assert diagnosis.blamed == ["value"]
    assert re.match(r"With width \d+ and the same parts: solved in", dict(diagnosis.paragraphs())["Options"])


def test_a_diagnosis_without_time_claims_nothing():
    diagnosis = diagnose(example("Lost in the beam"), seconds=0)
    assert (diagnosis.blamed, diagnosis.verdict[:8]) == ([], "Unknown:")
    assert dict(diagnosis.paragraphs())["Value"] == (
        "There was no time to count its mistakes. Made exact: the rerun did not finish."
    )


def test_the_values_mean_error_leaves_out_what_it_was_not_asked():
    def two_too_high(queries):
        return [Truth(problem).distance(state).low + 2.0 for problem, state in queries]

    run = finished(SUSSMAN, "greedy-best-first", {"value": two_too_high}, max_depth=2)
    assert dict(diagnose(run).paragraphs())["Value"].startswith("Its mean error was 2.00,")


def test_a_goal_left_in_the_frontier_is_called_one():
    run = finished(SUSSMAN, "best-first", {"value": lambda queries: [-9.0] * len(queries)}, policy="exact", budget=9)
    assert "That state is the goal, but the search ended without taking it." in diagnose(run).departure.sentence


def test_a_run_that_found_a_shortest_plan_has_no_decisive_mistake():
    run = example("One block too many")
    review = Review(run, Truth(run.problem))
    while review.behind:
        review.read_next()
    assert len(review.times) > 0
    assert decisive_mistakes(run, review.truth) == []


def test_the_pruning_that_lost_the_plan_is_decisive_and_later_mistakes_are_not():
    run = example("Lost in the beam")
    decisive = decisive_mistakes(run, Truth(run.problem))
    assert decisive[-1].mistake.kind is Kind.PRUNE
    assert decisive[-1].when == diagnose(run).departure.when


@pytest.mark.parametrize("name", ["Only in the model", "Look, then replan"])
def test_a_wrong_prediction_that_the_plan_follows_is_decisive(name):
    run = example(name)
    sentences = [each.mistake.sentence for each in decisive_mistakes(run, Truth(run.problem))]
    assert "After a→b, the world model put e on the table, not c." in sentences


def test_greedy_search_is_lost_at_its_first_wasted_move():
    def prefers_c_on_b(queries):
        return [[float(move == ("c", "b")) for move in moves] for _, _, moves in queries]

    run = finished(SUSSMAN, "greedy", {"policy": prefers_c_on_b}, max_depth=3)
    (only,) = decisive_mistakes(run, Truth(SUSSMAN))
    assert (only.mistake.kind, only.mistake.node.depth) == (Kind.POLICY, 0)
