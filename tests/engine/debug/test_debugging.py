"""Mistakes, breakpoints, diagnosis and branches, without the app."""

import pytest
from support import finished, forgetful_world, reviewed

from blockstep.engine.api import InputError, Phase, apply_move, distance, read_problem, seeded_problem
from blockstep.engine.debug.breakpoints import parse_breakpoint
from blockstep.engine.debug.diagnosis import diagnose
from blockstep.engine.debug.mistakes import Kind
from blockstep.engine.debug.review import Review
from blockstep.engine.run.searches import SEARCHES
from blockstep.engine.run.truth import Truth
from blockstep.engine.search.events import Expanded
from blockstep.engine.search.tree import Fate

PROBLEM = read_problem("abc;de", "cea;bd")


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


def test_a_tie_is_not_a_mistake():
    run = finished(PROBLEM, "best-first", {"value": lambda queries: [2.0] * len(queries)}, budget=30)
    assert reviewed(run).counts == {}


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


def test_the_last_optimal_node_is_pruned_once():
    review = reviewed(finished(PROBLEM, "beam", {"value": contrary_value}, width=2))
    (lost,) = [each.node for when in review.times for each in review.at(when) if each.kind is Kind.PRUNE]
    assert (lost.fate, lost.depth + distance(lost.state, PROBLEM.goal)) == (
        Fate.PRUNED,
        distance(PROBLEM.start, PROBLEM.goal),
    )
    assert review.counts[Kind.VALUE] > 0


def test_a_wrong_prediction_counts_even_when_it_was_dropped_as_a_repeat():
    assert reviewed(finished(PROBLEM, "astar", {"world": idle_world})).counts == {Kind.WORLD: 1}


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
    run = finished(PROBLEM, search, {role: fault}, budget=150, **others, **options)
    diagnosis = diagnose(run)
    assert (run.result.solved, diagnosis.blamed) == (False, [role])
    assert diagnosis.verdict.startswith(f"The {role}:")


def test_two_faults_or_none_are_told_apart():
    both = finished(PROBLEM, "astar", {"value": contrary_value, "world": forgetful_world}, budget=30)
    assert diagnose(both).blamed == ["value", "world"]
    starved = diagnose(finished(PROBLEM, "best-first", budget=2))
    assert (starved.blamed, starved.verdict.startswith("The search and its options")) == ([], True)
    assert diagnose(finished(PROBLEM, "astar")).departure is None


def test_wasted_work_is_counted():
    run = finished(PROBLEM, "mcts", {"world": forgetful_world}, budget=60)
    possible = [node.state for node in run.tree.nodes if sum(map(len, node.state)) == 5]
    waste = diagnose(run).waste
    assert (waste.impossible, waste.revisits) == (
        len(run.tree.nodes) - len(possible),
        len(possible) - len(set(possible)),
    )
    assert waste.impossible > 0


def test_solve_prints_the_diagnosis(cli):
    status, out, _ = cli("solve", "--start", "abc;de", "--goal", "cea;bd", "--policy", "uniform", "--diagnose")
    assert (status, "Blame:  Too little guidance: the policy" in out, "Path:" in out) == (1, True, True)


def first_hit(run, text):
    review, condition = Review(run, Truth(run.problem)), parse_breakpoint(text, run.problem)
    return next(
        ((when, hit.node) for when in range(len(run.timeline.events)) if (hit := condition(review, when))), None
    )


def test_breakpoints_stop_at_the_first_match():
    run = finished(PROBLEM, "best-first", value="noisy:2")
    nodes, goal = run.tree.nodes, PROBLEM.goal
    assert first_hit(run, "Depth 3")[1] is next(node for node in nodes if node.depth == 3)
    assert run.timeline.step_at(first_hit(run, "step 4")[0]) == 4
    assert first_hit(run, "state *ce")[1] is next(node for node in nodes if any("ce" in "".join(t) for t in node.state))
    wanted = next(node for node in nodes if node.value < distance(node.state, goal) - 2 and node.depth > 1)
    assert first_hit(run, "value<true-2 and g > 1 or depth = 99") == (wanted.valued_at, wanted)
    assert run.timeline.events[first_hit(run, "end")[0]].phase is Phase.END
    assert (first_hit(run, "replan"), first_hit(run, "q != 1"), first_hit(run, "mistake world")) == (None, None, None)
    assert first_hit(finished(PROBLEM, "mpc"), "replan")[1].parent is None


@pytest.mark.parametrize(
    "text",
    [
        "",
        "depth",
        "1 < 2 < 3",
        "value <",
        "colour = 2",
        "__import__('os') > 1",
        "2 3 > 1",
        "state xyz",
        "mistake luck",
        "x" * 10**5,
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_condition_is_refused(text):
    with pytest.raises(InputError):
        parse_breakpoint(text, PROBLEM)
