"""The debugger on Blocksworld. Each claim of a diagnosis is checked by a run of the test's own."""

import re
from dataclasses import replace

import pytest
from support import finished, forgetful_world, reviewed

from blockstep.engine.api import Run, apply_move, distance, read_problem, seeded_problem
from blockstep.engine.debug.consequences import decisive_mistakes
from blockstep.engine.debug.diagnosis import diagnose
from blockstep.engine.debug.mistakes import Kind
from blockstep.engine.debug.review import Review
from blockstep.engine.run.gallery import GALLERY
from blockstep.engine.run.parts import EXACT
from blockstep.engine.run.searches import SEARCHES
from blockstep.engine.run.truth import Truth
from blockstep.engine.search.events import Expanded

PROBLEM = read_problem("abc;de", "cea;bd")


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


@pytest.mark.parametrize(("search", "seed"), [("mcts", 0), ("beam", 1), ("gumbel", 0)])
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


def contrary_policy(queries):
    return [[distance(apply_move(state, move), problem.goal) for move in moves] for problem, state, moves in queries]


def contrary_value(queries):
    return [
        20.0 - 2 * distance(state, problem.goal) if problem.is_possible(state) else 20 for problem, state in queries
    ]


def idle_world(queries):
    return [state for _, state, _ in queries]


@pytest.mark.parametrize("search", [name for name in SEARCHES if name != "gumbel"])
def test_exact_parts_make_no_mistakes(search):
    assert reviewed(finished(PROBLEM, search, policy="exact", value="exact")).counts == {}


def test_policy_mistakes_are_the_expansions_whose_favourite_is_not_optimal():
    run = finished(seeded_problem(10, 3), "mcts", policy="sequence", budget=40)
    review, goal = reviewed(run), run.problem.goal
    expected = [
        when
        for when, event in enumerate(run.timeline.events)
        if isinstance(event, Expanded)
        and distance(apply_move(event.node.state, event.node.priors.move(0)), goal) >= distance(event.node.state, goal)
    ]
    assert 0 < len(expected) < 40
    assert [when for when in review.times if review.at(when)[0].kind is Kind.POLICY] == expected


@pytest.mark.parametrize(
    ("search", "options", "role", "fault"),
    [
        *[(search, {"top": 2}, "policy", contrary_policy) for search in ("greedy", "beam", "best-first", "dfs")],
        *[(search, {}, "value", contrary_value) for search in ("beam", "best-first", "astar", "greedy-best-first")],
        *[(search, {}, "world", forgetful_world) for search in ("greedy", "mcts", "astar", "mpc", "gumbel")],
        ("mcts", {"c": 20}, "policy", contrary_policy),
        ("mcts", {"c": 0.001}, "value", contrary_value),
        ("astar", {}, "world", idle_world),
        ("mcts", {}, "value", lambda queries: 1 / 0),
    ],
)
def test_a_planted_fault_is_blamed_on_its_part(search, options, role, fault):
    """The other parts are learned and sound, so they are suspects too."""
    others = dict.fromkeys(("policy", "value", "world"), "relational")
    run = finished(PROBLEM, search, {role: fault}, budget=40, **others, **options)
    diagnosis = diagnose(run)
    assert (run.result.solved, diagnosis.blamed) == (False, [role])
    assert diagnosis.verdict.startswith(f"The {role}:")


def test_solve_prints_the_diagnosis(cli):
    status, out, _ = cli("solve", "--start", "abc;de", "--goal", "cea;bd", "--policy", "uniform", "--diagnose")
    assert (status, "Blame:  Too little guidance: the policy" in out, "Path:" in out) == (1, True, True)
