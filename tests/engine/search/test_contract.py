"""What every search promises, and the faults that searches are known to have."""

import math
import os
import subprocess
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import given, settings
from support import SUSSMAN, flat_value, forgetful_world, problems, run_of

from blockstep.engine.api import (
    InputError,
    Options,
    Problem,
    Reason,
    Settings,
    distance,
    read_problem,
    seeded_problem,
    validate,
)
from blockstep.engine.guides import blocks, oracles, rules
from blockstep.engine.guides.priors import Priors
from blockstep.engine.guides.protocols import Unreadable
from blockstep.engine.run import driver
from blockstep.engine.run.searches import SEARCHES, inner_searches
from blockstep.engine.search.beam import Pruned
from blockstep.engine.search.best_first import Popped
from blockstep.engine.search.events import Expanded, Started
from blockstep.engine.search.simulation import Descended
from blockstep.engine.search.tree import Fate
from blockstep.engine.world.goal import Goal
from blockstep.engine.world.state import LegalMoves, apply_move, make_state

every_search = pytest.mark.parametrize("search", SEARCHES)


def perfect_policy(queries):
    return [
        [-9.0 * distance(apply_move(state, move), problem.goal) for move in moves] for problem, state, moves in queries
    ]


@every_search
@settings(max_examples=15)
@given(problem=problems(5))
def test_perfect_parts_give_a_shortest_plan(search, problem):
    result = run_of(problem, search, {"policy": perfect_policy}, value="exact").finish()
    assert validate(problem, result.plan).valid
    assert len(result.plan) == distance(problem.start, problem.goal)


@every_search
def test_a_start_that_is_the_goal_gives_the_empty_plan(search):
    result = run_of(read_problem("ab;c", "ab;c"), search).finish()
    assert (result.solved, list(result.plan), result.expansions) == (True, [], 0)


@every_search
@pytest.mark.parametrize("budget", [1, 5])
def test_the_budget_is_kept(search, budget):
    result = run_of(seeded_problem(10, 0), search, budget=budget).finish()
    assert (result.reason, result.expansions, result.plan) == (Reason.BUDGET, budget, None)


@every_search
@pytest.mark.parametrize("policy", ["uniform", "sequence", "relational"])
@pytest.mark.parametrize(
    ("value", "world"),
    [("sequence", "relational"), ("relational", "sequence"), ("shuffled", "simulator"), ("noisy:1", "sequence")],
)
def test_any_search_takes_any_parts(search, policy, value, world):
    problem = seeded_problem(8, 1)
    run = run_of(problem, search, policy=policy, value=value, world=world, budget=4)
    sentences = [event.describe(time) for time, event in enumerate(run)]
    assert run.result.reason is not Reason.PART
    assert all(sentence.endswith(".") for sentence in sentences)


@every_search
@pytest.mark.parametrize(
    "world",
    [
        forgetful_world,
        lambda queries: [Unreadable("??")] * len(queries),
        lambda queries: [(*state, state[0]) for _, state, _ in queries],
    ],
)
@pytest.mark.parametrize("value", ["exact", "misplaced"])
def test_impossible_states_stay_in_the_tree_and_never_solve(search, world, value):
    problem = read_problem("abc", "cba")
    run = run_of(problem, search, {"world": world}, value=value, budget=30)
    result = run.finish()
    assert not result.solved
    assert result.reason is not Reason.PART
    assert not problem.is_possible(run.timeline.events[0].node.children[0].state)


def test_a_plan_that_works_only_in_the_model_is_not_solved_and_mpc_recovers():
    def hopeful(queries):
        return [problem.target if move == ("c", None) else apply_move(state, move) for problem, state, move in queries]

    result = run_of(SUSSMAN, "astar", {"world": hopeful}).finish()
    assert (result.reason, result.claimed, result.plan) == (Reason.REFUTED, [("c", None)], None)
    assert validate(SUSSMAN, run_of(SUSSMAN, "mpc", {"world": hopeful}).finish().plan).valid


@pytest.mark.parametrize("inner", inner_searches())
def test_mpc_shows_each_inner_search(inner):
    run = run_of(SUSSMAN, "mpc", {"policy": perfect_policy}, inner=inner)
    replans = [len(event.executed) for event in run if isinstance(event, Started)]
    assert (replans, len(run.result.plan)) == ([0, 1, 2], 3)


def test_a_rollout_names_the_move_that_cannot_be_played():
    result = run_of(SUSSMAN, "rollout", moves="c_ ab ba").finish()
    assert (result.reason, result.detail) == (Reason.ILLEGAL, "move 3, b→a: b is under a")


def test_mcts_ends_when_a_sure_prior_leads_only_to_dead_ends():
    def stubborn(queries):
        return [[0.0 if move in (("c", "b"), ("c", "a")) else -40.0 for move in moves] for _, _, moves in queries]

    result = run_of(SUSSMAN, "mcts", {"policy": stubborn, "value": flat_value}, c=100, budget=50).finish()
    assert result.reason is Reason.SIMULATIONS


def test_mcts_first_follows_the_prior():
    def likes_last(queries):
        return [[float(index) for index in range(len(moves))] for _, _, moves in queries]

    moves = [
        event.node.move for event in run_of(SUSSMAN, "mcts", {"policy": likes_last}) if isinstance(event, Descended)
    ]
    assert moves[1] == LegalMoves(SUSSMAN.start)[-1]


def test_mcts_never_goes_through_a_dead_end():
    run = run_of(seeded_problem(5, 3), "mcts", {"value": flat_value}, max_depth=3, budget=60)
    leaves = [event.node for event in run if isinstance(event, Descended)]
    assert {leaf.fate for leaf in leaves} >= {Fate.REPEAT, Fate.TOO_DEEP}
    assert all(above.fate is None for leaf in leaves for above in leaf.path()[:-1])


@pytest.mark.parametrize("search", ["mcts", "greedy", "beam", "mpc"])
def test_a_goal_at_the_depth_limit_is_found(search):
    assert len(run_of(SUSSMAN, search, {"policy": perfect_policy}, value="exact", max_depth=3).finish().plan) == 3


def test_a_very_long_cycle_does_not_overflow_the_stack():
    result = run_of(SUSSMAN, "greedy", memory=False, max_depth=5000).finish()
    assert (result.reason, result.expansions) == (Reason.DEPTH, 5000)


def test_a_beam_of_width_zero_is_refused():
    with pytest.raises(InputError, match="width must be a whole number from 1"):
        Settings("beam", options=Options(width=0))


def test_a_state_fills_at_most_one_beam_slot():
    run = run_of(read_problem("a;b;c;d;e", "abcde"), "beam", {"value": flat_value}, width=60, max_depth=3)
    ranked = [node for event in run if isinstance(event, Pruned) for _, node in event.ranking.ranked]
    assert any(node.fate is Fate.REPEAT for node in ranked)
    assert max(Counter(node.state for node in ranked if node.fate is None).values()) == 1


@pytest.mark.parametrize("search", ["best-first", "astar"])
def test_the_goal_is_checked_before_the_budget_and_ties_go_deep(search):
    problem = seeded_problem(8, 0)
    shortest = distance(problem.start, problem.goal)
    result = run_of(problem, search, value="exact", budget=shortest).finish()
    assert (len(result.plan), result.expansions) == (shortest, shortest)


@given(problems(5))
def test_astar_with_misplaced_is_optimal(problem):
    assert len(run_of(problem, "astar", budget=10_000).finish().plan) == distance(problem.start, problem.goal)


def test_priors_survive_underflow():
    priors = Priors.from_scores(SUSSMAN, SUSSMAN.start, [-2000.0, -1999.0, -2003.0])
    assert (list(priors.order), priors.legal_mass) == ([1, 0, 2], 0.0)
    assert sum(priors.probabilities) == pytest.approx(1)
    assert list(Priors.from_scores(SUSSMAN, SUSSMAN.start, [-math.inf] * 3).probabilities) == [1 / 3] * 3


def test_only_negligible_priors_are_left_out_of_a_huge_state():
    state = make_state([f"b{number}"] for number in range(60))
    assert len(Priors.from_scores(SUSSMAN, state, [0.0] * 3540)) == 3540
    peaked = Priors.from_scores(SUSSMAN, state, [-50.0] * 3539 + [0.0])
    assert (len(peaked), peaked.move(0)) == (1024, LegalMoves(state)[-1])


@pytest.mark.parametrize(
    ("role", "part", "message"),
    [
        ("value", lambda queries: [math.nan] * len(queries), "the value gave nan"),
        ("value", lambda queries: [], "the value gave 0 answers to 1 queries"),
        ("policy", lambda queries: [[math.nan] * len(query[2]) for query in queries], "log-probability nan"),
        ("policy", lambda queries: [[0.0]], "the policy gave 1 scores for 3 moves"),
        ("world", lambda queries: 1 / 0, "the world raised ZeroDivisionError"),
    ],
)
def test_a_faulty_part_ends_the_run_and_is_named(role, part, message):
    run = run_of(SUSSMAN, "mcts", {role: part})
    assert run.finish().reason is Reason.PART
    assert message in run.result.detail
    assert isinstance(run.timeline.events[0], Started)


def test_calls_are_queries_whatever_a_cache_holds():
    asked = []

    def policy(queries):
        asked.extend(queries)
        return rules.uniform_policy(queries)

    first, second = (run_of(SUSSMAN, "greedy", {"policy": policy}, memory=False).finish() for _ in range(2))
    assert first.calls == second.calls == {"policy": 12, "value": 0, "world": 12}
    assert len(asked) < 24


@every_search
def test_interleaved_runs_share_nothing(search):
    def story(events):
        return [(event.node.id, event.node.state, event.phase) for event in events]

    mine, other = (seeded_problem(5, seed) for seed in (1, 2))
    alone = story(run_of(mine, search, value="noisy:1", budget=20))
    busy = run_of(other, search, value="noisy:1", budget=20)
    assert (
        story(event for event in run_of(mine, search, value="noisy:1", budget=20) if next(busy, None) or True) == alone
    )


def test_results_do_not_depend_on_the_hash_seed():
    script = (
        "from support import *; from blockstep.engine.run.searches import SEARCHES\n"
        "problem = read_problem('ac;bfd;e', '*ab.;fe;c.')\n"
        "for search in SEARCHES: print([e.node.state for e in run_of(problem, search, value='noisy:1', budget=30)])"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=Path(__file__).parents[2], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1


def test_noise_is_keyed_by_seed_state_and_goal():
    one, other = (SUSSMAN, SUSSMAN.start), (SUSSMAN, make_state(["a", "b", "c"]))
    same_state = (Problem(other[1], SUSSMAN.goal), SUSSMAN.start)
    noisy = oracles.noisy_oracle(1, seed=0)
    assert noisy([one, other]) == noisy([other, same_state])[::-1]
    assert noisy([one]) != oracles.noisy_oracle(1, seed=1)([one])
    assert noisy([one])[0] % 1 != noisy([(Problem(SUSSMAN.start, Goal(make_state(["cba"]))), SUSSMAN.start)])[0] % 1


def test_the_shuffled_oracle_deals_out_its_sources_errors():
    problem = seeded_problem(6, 0)
    queries = [(problem, seeded_problem(6, 1, index).start) for index in range(80)]
    truths = oracles.exact_value()(queries)

    def source(asked):
        return [
            truth + 10 * (len(state) % 2) for truth, (_, state) in zip(oracles.exact_value()(asked), asked, strict=True)
        ]

    shuffled = blocks.shuffled_oracle(source, seed=0)(queries)
    assert {estimate - truth for estimate, truth in zip(shuffled, truths, strict=True)} == {0, 10}
    assert shuffled != source(queries)


@pytest.mark.parametrize(("c", "gamma"), [(1.0, 0.8), (0.2, 0.95)])
def test_the_puct_table_shows_the_figures_that_made_each_choice(c, gamma):
    run = run_of(seeded_problem(6, 2), "mcts", value="noisy:2", c=c, gamma=gamma, budget=80)
    live = {}
    for time, event in enumerate(run):
        if isinstance(event, Descended):
            live[time] = [
                (node, node.visits, node.total, sum(each.visits for each in node.parent.children))
                for node in event.node.path()[1:]
            ]
    assert max(map(len, live.values())) > 1
    for time, path in live.items():
        for node, visits, total, sibling_visits in path:
            shown = next(run.timeline.trees.at(time).rule.edges(node.parent, time))
            assert (shown.child, shown.visits) == (node, visits)
            assert shown.q == (total / visits if visits else gamma**node.parent.value)
            assert shown.u == pytest.approx(c * node.prior * math.sqrt(sibling_visits + 1) / (1 + visits))


def test_the_frontier_shown_is_the_queue_and_a_shorter_path_is_a_new_node():
    run = run_of(seeded_problem(6, 4), "best-first", value="noisy:3", budget=150)
    pops = [(time, event.node) for time, event in enumerate(run) if isinstance(event, Popped)]
    for time, node in pops:
        waiting = list(islice(run.timeline.frontiers.at(time - 1).candidates(time - 1), 30))
        assert waiting[0].node is node
        assert [row.score for row in waiting] == sorted(row.score for row in waiting)
    nodes = [child for _, node in pops for child in node.children]
    assert any(node.fate is Fate.SUPERSEDED for node in nodes)
    assert all(node.depth == node.parent.depth + 1 for node in nodes)


@pytest.mark.parametrize(("search", "most"), [("greedy", 3), ("mcts", 1), ("beam", 8), ("best-first", 8)])
def test_a_state_with_thousands_of_moves_builds_few_children(search, most):
    names = [f"b{number:03}" for number in range(200)]
    problem = Problem(make_state([name] for name in names), Goal(make_state([names])))
    run = run_of(problem, search, policy="relational", budget=5)
    assert sum(isinstance(event, Expanded) for event in run) == 5
    assert run.result.calls["world"] <= 5 * most


def test_a_run_stops_at_the_node_limit(monkeypatch):
    monkeypatch.setattr(driver, "node_limit", lambda blocks: 100)
    run = run_of(seeded_problem(12, 0), "astar", budget=10**6)
    assert run.finish().reason is Reason.NODES
    assert run.timeline.counters(len(run.timeline.events) - 1).nodes <= 100
