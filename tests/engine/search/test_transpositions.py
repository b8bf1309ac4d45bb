import pytest
from graphs import events_of, expansions, fates, searched, sentences
from hypothesis import given, settings
from support import flat_value, problems, run_of

from blockstep.engine.api import Reason, read_problem, seeded_problem
from blockstep.engine.search.simulation import Descended
from blockstep.engine.search.transpositions import Borrowed
from blockstep.engine.search.tree import Fate


@settings(max_examples=25)
@given(problems(4))
def test_it_always_finds_a_plan_and_expands_a_state_again_only_by_a_shorter_way(problem):
    run = run_of(problem, "mcts", {"value": flat_value}, transpositions=True, budget=10_000)
    assert run.finish().solved
    depths = {}
    for node in run.tree.expanded:
        assert node.depth < depths.get(node.state, 99)
        depths[node.state] = node.depth


def test_no_leaf_is_chosen_twice_and_the_visits_add_up():
    run = run_of(seeded_problem(6, 1), "mcts", value="noisy:2", transpositions=True, budget=80)
    leaves = [event.node for event in run if isinstance(event, Descended)]
    assert len(set(leaves)) == len(leaves) > run.tree.expansions
    assert all(node.visits == 1 + sum(child.visits for child in node.children) for node in run.tree.expanded)


def test_a_repeat_takes_its_twins_mean_return():
    run = run_of(seeded_problem(6, 1), "mcts", value="noisy:2", transpositions=True, budget=40)
    borrowings = [(when, event) for when, event in enumerate(run) if isinstance(event, Borrowed)]
    assert borrowings
    for when, event in borrowings:
        visits, total = event.twin.statistics_at(when - 1)
        assert (event.node.state, event.node.total) == (event.twin.state, pytest.approx(total / visits))


def test_it_ends_when_every_move_is_closed():
    result = run_of(read_problem("abc", "cba"), "mcts", transpositions=True, max_depth=2).finish()
    assert (result.reason, result.expansions) == (Reason.EXHAUSTED, 2)


def test_a_worked_search_in_which_two_moves_lead_to_one_state():
    """c is first reached by way of a, and is worth 0.5 ** 2. It has had no other visit when b reaches it."""
    run = searched("S:ab a:c b:c c:d", "mcts", values={"c": 2}, gamma=0.5, transpositions=True)
    assert sentences(run, Borrowed) == ["Backed up 0.25, the mean return of its twin at depth 2, along 2 moves."]
    ((when, borrowed),) = events_of(run, Borrowed)
    assert [node.state for node in borrowed.touched(when)] == ["c", "b", "S"]
    assert borrowed.node.parent.total == 0.5 + 0.125
    assert (expansions(run), run.result.reason) == ("Sabcd", Reason.EXHAUSTED)
    assert [state for state, fate in fates(run) if fate is not Fate.DEAD_END] == ["c"]
    assert (borrowed.node.fate, borrowed.node.parent.closed_at) == (Fate.REPEAT, when)


def test_a_closed_move_stays_in_the_table_below_the_open_ones():
    run = searched("S:Sa", "mcts", {"S": [0.99, 0.01]}, {"S": 9}, transpositions=True, simulations=2)
    root, rule = run.tree.nodes[0], run.timeline.events[0].rule
    assert [edge.rank for edge in rule.edges(root, run.tree.now)] == [1, 0]
