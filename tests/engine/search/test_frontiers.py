"""A frontier's first row is what the next step takes, and the leaves of MCTS come in order of their gaps."""

import math
import re
from itertools import islice

import pytest
from support import SUSSMAN, forgetful_world, run_of

from blockstep.engine.api import Phase, seeded_problem
from blockstep.engine.run.searches import SEARCHES
from blockstep.engine.search.rollout import Played
from blockstep.engine.search.rule import ShowsWorking

VARIANTS = [(search, {}) for search in SEARCHES] + [
    ("mcts", {"transpositions": True}),
    ("gumbel", {"sampled": 3, "per_move": 20}),
    ("beam", {"by": "policy"}),
    ("mpc", {"inner": "mcts"}),
]


def skewed(queries):
    return [[-((7 * index + len(state)) % 5) for index in range(len(moves))] for _, state, moves in queries]


def taken_in(run, step):
    """The node that a step expanded, or else the one that it selected or played. None for a step that only prunes."""
    times = run.timeline.step_times(step)
    for event in map(run.timeline.events.__getitem__, times):
        if isinstance(event, Played) or event.phase is Phase.BACK_UP:
            return event.node
    return next((node for node in run.tree.expanded if node.expanded_at in times), None)


@pytest.mark.parametrize(("search", "options"), VARIANTS)
@pytest.mark.parametrize(("seed", "world"), [(1, {}), (2, {}), (3, {"world": forgetful_world})])
def test_the_first_row_is_what_the_next_step_takes(search, options, seed, world):
    run = run_of(seeded_problem(6, seed), search, {"policy": skewed, **world}, value="noisy:2", budget=50, **options)
    run.finish()
    checked = 0
    for step, when in enumerate(run.timeline.step_ends[:-1]):
        if node := taken_in(run, step + 1):
            first = next(run.timeline.frontier_at(when).candidates(when))
            assert first.node is node or (first.node, first.parent, first.move) == (None, node.parent, node.move)
            checked += 1
    assert checked >= min(3, run.tree.expansions)


def all_gaps(rule, node, when, gap=0.0):
    """Every untried move's gap, by walking the whole tree."""
    edges = list(rule.edges(node, when))
    for edge in edges:
        behind = gap + edges[0].score - edge.score
        if edge.child is None:
            yield (node, node.priors.move(edge.rank)), behind
        elif edge.child.fate_at(when) is None:
            yield from all_gaps(rule, edge.child, when, behind)


def test_the_leaves_of_mcts_are_all_listed_in_order_of_their_gaps():
    run = run_of(seeded_problem(6, 1), "mcts", {"policy": skewed}, value="noisy:2", budget=30)
    run.finish()
    started = run.timeline.events[0]
    for when in run.timeline.step_ends[1:-1:5]:
        rows = [row for row in run.timeline.frontier_at(when).candidates(when) if row.node is None]
        expected = dict(all_gaps(started.rule, started.node, when))
        assert {(row.parent, row.move): row.score for row in rows} == pytest.approx(expected)
        assert [row.score for row in rows] == sorted(row.score for row in rows)


def test_a_leaf_says_where_it_loses_most():
    """After two steps, the root's moves score 0.64 + 0.5·√2/2, 0.64 + 0.3·√2 and 0.64 + 0.2·√2."""

    def policy(queries):
        return [[*map(math.log, (0.5, 0.3, 0.2)), *[-99.0] * (len(moves) - 3)] for _, _, moves in queries]

    run = run_of(SUSSMAN, "mcts", {"policy": policy, "value": lambda queries: [2.0] * len(queries)}, budget=2)
    run.finish()
    when = run.timeline.step_ends[2]
    first, second, third = islice(run.timeline.frontier_at(when).candidates(when), 3)
    assert (first.move, first.status, first.score) == (("c", "b"), "next", 0)
    assert (second.parent.depth, second.note) == (1, "loses to c→b at depth 1")
    assert (second.score, third.score) == pytest.approx((0.05 * math.sqrt(2), 0.1 * math.sqrt(2)))


def evaluate(working):
    text = f"{working.q} {working.sign} {working.u}".replace("·", "*").replace("−", "-").replace("∞ (untried)", "inf")
    text = re.sub(r"ln ([\d.e-]+)", r"log(\1)", re.sub(r"√(\d+)", r"√(\1)", text))
    return eval(text.replace("√", "sqrt"), vars(math))


@pytest.mark.parametrize("search", ["mcts", "uct", "gumbel"])
def test_the_working_comes_to_the_score(search):
    run = run_of(seeded_problem(6, 1), search, {"policy": skewed}, value="noisy:2", budget=30, c=0.7, rollout=1)
    run.finish()
    rule, when = run.timeline.events[0].rule, run.timeline.step_ends[-3]
    assert isinstance(rule, ShowsWorking)
    for node in (node for node in run.tree.expanded if rule.headings(node, when)):
        for edge in rule.edges(node, when):
            assert evaluate(rule.working(node, edge, when)) == pytest.approx(edge.score, abs=0.06)
