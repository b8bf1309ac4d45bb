import math

import pytest
from graphs import events_of, searched, sentences

from blockstep.engine.run.answers import Edits
from blockstep.engine.search.events import Evaluated, Expanded, Pruning, Started


@pytest.mark.parametrize(
    ("priors", "opinion"),
    [
        ([0.2, 0.7, 0.1], "of 3 legal moves the policy favours →b (P 0.70)"),
        ([0.2, 0.4, 0.4], "of 3 legal moves the policy puts 2 equal first (P 0.40)"),
    ],
)
def test_an_expansion_gives_the_policys_opinion_and_what_came_of_the_moves(priors, opinion):
    run = searched("S:abS", "best-first", {"S": priors}, {})
    assert sentences(run, Expanded)[:2] == [
        f"Expanded the start: {opinion}; 2 new nodes; 1 state already reached.",
        "Expanded the state after →b.",
    ]


def test_a_forced_move_is_not_called_the_policys():
    run = searched("S:aG", "astar", edits=Edits(moves={"S": "G"}))
    assert sentences(run, Expanded) == ["Expanded the start: →G is forced here; 1 new node."]


def test_an_evaluation_names_the_best_state():
    run = searched("S:ab b:c", "astar", values={"S": 2, "a": 3.5, "b": 1.5, "c": math.inf})
    assert sentences(run, Evaluated) == [
        "The value puts the start 2.0 moves from the goal.",
        "The value scored 2 states, and likes the state after →b best, at 1.5.",
        "The value cannot score the state after →c, which makes it a dead end.",
    ]


def test_an_evaluation_of_no_children_can_be_described():
    root = searched("S:G", "astar").tree.nodes[0]
    assert Evaluated(root, []).describe(0) == "The value had no state to score."


def test_an_event_touches_the_nodes_that_it_had_at_its_time():
    def touched(search, kind):
        run = searched("S:aG", search)
        return ["".join(node.state for node in event.touched(when)) for when, event in events_of(run, kind)]

    assert touched("astar", Started) == ["S"]
    assert touched("astar", Expanded) == ["SaG"]
    assert touched("astar", Evaluated) == ["S", "aG"]
    assert touched("greedy", Expanded)[0] == "S"


def test_the_survivors_of_a_pruning_are_the_frontiers_open_nodes():
    run = searched("S:abc", "beam", values={"a": 2}, width=2)
    when, pruning = events_of(run, Pruning)[0]
    assert {node.state for node in pruning.survivors(run.timeline.frontier_at(when), when)} == {"b", "c"}


@pytest.mark.parametrize(
    ("search", "phases"),
    [
        ("greedy", "expand, select!"),
        ("astar", "evaluate, select, expand, evaluate"),
        ("dfs", "select!, expand, evaluate, prune"),
        ("beam", "expand, evaluate, prune!"),
        ("mcts", "select!, expand, evaluate, back up"),
        ("uct", "select!, expand, evaluate, back up"),
        ("gumbel", "select!, expand, evaluate, back up, prune!"),
        ("exact", "expand, act!"),
    ],
)
def test_the_phases_that_a_search_begins_with(search, phases):
    """A mark shows the events whose node was picked from among its siblings."""
    events = searched("S:a a:b b:G", search, rollout=0).timeline.events
    marked = [f"{event.phase}!" if event.chose_move else event.phase for event in events]
    assert ", ".join(marked).startswith(f"start, {phases}, ")
