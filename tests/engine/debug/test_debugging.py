"""Mistakes, breakpoints, diagnosis and branches, without the app."""

import math

import pytest
from support import SUSSMAN, forgetful_world, run_of

from blockstep.engine.api import InputError, LegalMoves, Phase, apply_move, distance, read_problem, seeded_problem
from blockstep.engine.debug.breakpoints import parse_breakpoint
from blockstep.engine.debug.diagnosis import diagnose
from blockstep.engine.debug.mistakes import Kind
from blockstep.engine.debug.review import Review
from blockstep.engine.run.answers import Edits
from blockstep.engine.run.searches import SEARCHES
from blockstep.engine.run.truth import Truth
from blockstep.engine.search.events import Expanded
from blockstep.engine.search.gumbel import Halved
from blockstep.engine.search.simulation import Descended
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


def finished(*arguments, **keywords):
    run = run_of(*arguments, **keywords)
    run.finish()
    return run


def reviewed(run):
    review = Review(run, Truth(run.problem))
    while review.behind:
        review.read_next()
    return review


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


@pytest.mark.parametrize("search", ["greedy", "beam", "best-first", "astar", "dfs", "mcts", "uct", "gumbel", "mpc"])
def test_a_forced_move_is_the_only_one_taken_from_its_state(search):
    original = finished(SUSSMAN, search, policy="exact", value="exact")
    branch = original.branch(Edits(moves={SUSSMAN.start: ("b", "c")}))
    branch.finish()
    assert [child.move for child in branch.tree.nodes[0].children] == [("b", "c")]
    assert len(original.result.plan) == 3


def test_a_branch_repeats_the_original_until_its_edit():
    original = finished(seeded_problem(6, 5), "best-first", policy="sequence", value="sequence", budget=20)
    edited = original.tree.expanded[6]
    branch = original.branch(Edits(values={edited.state: 99.0}))
    branch.finish()
    before = [[(each.state, each.value) for each in run.tree.nodes[: edited.id]] for run in (original, branch)]
    assert before[0] == before[1]
    assert edited.state not in [node.state for node in branch.tree.expanded]


def test_ucb1_tries_every_move_once_and_then_follows_its_formula():
    run = finished(seeded_problem(7, 2), "uct", rollout=2, c=0.7, budget=120)
    root, rule = run.tree.nodes[0], run.timeline.trees.at(0).rule
    picks = [
        (when, event.node.path()[1])
        for when, event in enumerate(run.timeline.events)
        if isinstance(event, Descended) and event.node.parent
    ]
    moves = len(LegalMoves(root.state))
    assert [node.rank for _, node in picks[:moves]] == list(range(moves))
    for when, node in picks[moves:]:
        figures = [child.statistics_at(when) for child in root.children]
        scores = [total / n + 0.7 * math.sqrt(math.log(sum(n for n, _ in figures)) / n) for n, total in figures]
        assert scores[node.rank] == pytest.approx(max(scores)) == next(rule.edges(root, when)).score


def test_gumbel_halves_its_moves_and_samples_them_by_their_priors():
    problem = read_problem("a;b;c;de", "edcba")
    run = finished(problem, "gumbel", sampled=8, per_move=48)
    root = run.tree.nodes[0]
    rounds = [event for event in run.timeline.events if isinstance(event, Halved) and event.node.parent is root]
    assert [event.kept for event in rounds] == [8, 4, 2, 1]
    assert (
        sorted(child.statistics_at(root.children[rounds[-1].pruned[0].rank].closed_at)[0] for child in root.children)[
            -8:
        ]
        == [2] * 4 + [6] * 2 + [14] * 2
    )

    def skewed(queries):
        return [[math.log(0.7), *[math.log(0.3 / (len(moves) - 1))] * (len(moves) - 1)] for *_, moves in queries]

    runs = [finished(problem, "gumbel", {"policy": skewed}, seed=seed, sampled=1, budget=1) for seed in range(400)]
    assert sum(run.tree.nodes[0].children[0].fate is None for run in runs) / 400 == pytest.approx(0.7, abs=0.06)


def test_depth_first_search_prunes_by_value_and_backtracks():
    assert [finished(SUSSMAN, "dfs", slack=slack).result.solved for slack in (0, 1)] == [False, True]


@pytest.mark.parametrize("seed", range(5))
def test_a_weight_bounds_the_plans_length(seed):
    problem = seeded_problem(8, seed)
    plan = finished(problem, "weighted", weight=1.5, budget=10**5).result.plan
    assert len(plan) <= 1.5 * distance(problem.start, problem.goal)


def test_a_depth_first_cut_off_is_explained_by_its_limit():
    assert "is over the limit of 2.0" in diagnose(finished(SUSSMAN, "dfs", slack=0)).departure.sentence
