import math

import pytest
from graphs import ending, events_of, expansions, fates, rows_at, searched, sentences, story

from blockstep.engine.search.beam import Pruned
from blockstep.engine.search.events import Expanded
from blockstep.engine.search.task import Reason
from blockstep.engine.search.tree import Fate


def test_a_worked_search_by_value():
    """Both a and b lead to d, which fills one place. c is pruned, and comes back below b."""
    run = searched("S:abc a:dS b:dc c:G", "beam", values={"a": 2, "b": 1, "c": 3, "d": 2.5}, width=2)
    assert story(run)[1:3] == [
        ["S: Expanded the start: of 3 legal moves the policy puts 3 equal first (P 0.33); 3 new nodes."],
        [
            "S: The value scored 3 states, and likes the state after →b best, at 1.0.",
            "b: Kept 2 of 3 candidates at depth 1; →b leads with value 1.00.",
        ],
    ]
    assert sentences(run, Expanded)[2].endswith("; 1 new node; 1 state already reached.")
    assert sentences(run, Pruned)[1] == "Kept 2 of 3 candidates at depth 2; →d leads with value 2.50."
    assert (expansions(run), run.result.plan) == ("Sbadc", ["b", "c", "G"])
    assert fates(run) == [("c", Fate.PRUNED), ("d", Fate.REPEAT)]
    assert [[node.state for node in event.pruned] for _, event in events_of(run, Pruned)] == [["c"], []]


def test_by_policy_a_path_scores_the_sum_of_its_log_priors():
    """The paths have probabilities 0.6 × 0.5 twice, 0.4 × 0.9 and 0.4 × 0.1. ln 0.6 is -0.51, and ln 0.36 is -1.02."""
    priors = {"S": [0.6, 0.4], "b": [0.9, 0.1]}
    run = searched("S:ab a:cd b:ef", "beam", priors, by="policy", width=2)
    assert sentences(run, Pruned) == [
        "Kept 2 of 2 candidates at depth 1; →a leads with log P -0.51.",
        "Kept 2 of 4 candidates at depth 2; →e leads with log P -1.02.",
    ]
    assert (expansions(run), run.result.calls["value"]) == ("Sabec", 0)


def test_a_prior_of_zero_is_ranked_last():
    assert fates(searched("S:ab", "beam", {"S": [0, 1]}, by="policy", width=1)) == [("a", Fate.PRUNED)]


def test_only_the_top_b_moves_are_tried():
    assert expansions(searched("S:abc", "beam", {"S": [0.1, 0.3, 0.6]}, {}, top=2)) == "Scb"


def test_a_dead_end_takes_no_place_in_the_beam():
    assert expansions(searched("S:ab", "beam", values={"a": math.inf})) == "Sb"


@pytest.mark.parametrize(
    ("graph", "options", "end", "order"),
    [
        ("S:a a:S", {}, (Reason.EXHAUSTED, "a"), "Sa"),
        ("S:ab a:c b:G", {"budget": 2}, (Reason.BUDGET, "a"), "Sa"),
        ("S:ab a:c b:G", {"budget": 3}, (Reason.GOAL, "G"), "Sab"),
        ("S:a a:b b:G", {"max_depth": 2}, (Reason.DEPTH, "b"), "Sa"),
    ],
)
def test_each_way_to_end(graph, options, end, order):
    run = searched(graph, "beam", values={}, **options)
    assert (ending(run), expansions(run)) == (end, order)


def test_the_frontier_holds_the_layer_before_and_after_it_is_ranked():
    run = searched("S:abcd", "beam", values={"b": 2, "c": 3, "d": 4}, width=2)
    expanded, pruned = events_of(run, Expanded)[0][0], events_of(run, Pruned)[0][0]
    captions = [run.timeline.frontier_at(when).caption for when in (expanded, pruned)]
    assert captions == ["4 candidates to rank", "2 kept, 2 pruned"]
    assert rows_at(run, expanded) == {move: ("S", move, math.log(0.25), "") for move in "abcd"}
    assert rows_at(run, pruned + 1) == {
        "a": ("S", "a", 1, "expanded"),
        "b": ("S", "b", 2, "kept"),
        "c": ("S", "c", 3, Fate.PRUNED),
        "d": ("S", "d", 4, Fate.PRUNED),
    }


def test_candidates_show_their_paths_log_probability_even_when_the_value_ranks_them():
    run = searched("S:ab a:cd", "beam", {"S": [0.6, 0.4]}, values={"a": 5, "b": 6}, width=1)
    second_layer = events_of(run, Expanded)[1][0]
    scores = [score for _, _, score, _ in rows_at(run, second_layer).values()]
    assert scores == pytest.approx([math.log(0.6 * 0.5)] * 2)
