import pytest
from graphs import ending, expansions, node_of, searched, sentences, story

from blockstep.engine.search.puct import Puct
from blockstep.engine.search.simulation import Descended
from blockstep.engine.search.task import Reason


def test_a_worked_search():
    """At the start, in the simulations from the second on, Q + U is:

    a   0.25 + 0.80   0.06 + 0.57   0.03 + 0.46   0.03 + 0.53   0.03 + 0.60   0.02 + 0.49
    b   0.25 + 0.20   0.25 + 0.28   0.25 + 0.35   0.50 + 0.20   0.38 + 0.15   0.38 + 0.16
    """
    run = searched("S:ab a:cd b:e e:G", "mcts", {"S": [0.8, 0.2]}, {"S": 2, "a": 4}, c=1, gamma=0.5)
    assert story(run)[1:3] == [
        [
            "S: The first simulation stops at the start, which has not been expanded.",
            "S: Expanded the start: of 2 legal moves the policy favours →a (P 0.80).",
            "S: The value puts the start 2.0 moves from the goal.",
            "S: The start is worth γ^2.0 = 0.25.",
        ],
        [
            "a: Took →a at depth 1: Q 0.25 + U 0.80 leads →b by 0.60.",
            "a: Expanded the state after →a: of 2 legal moves the policy puts 2 equal first (P 0.50).",
            "a: The value puts the state after →a 4.0 moves from the goal.",
            "a: Backed up γ^4.0 = 0.06 along 1 move, discounted by γ at each one above the last.",
        ],
    ]
    assert sentences(run, Descended)[2:] == [
        "Took →c at depth 2: Q 0.06 + U 0.50 ties →d.",
        "Took →b at depth 1: Q 0.25 + U 0.35 leads →a by 0.10.",
        "Took →e at depth 2: Q 0.50 + U 1.00.",
        "Took →d at depth 2: Q 0.06 + U 0.71 leads →c by 0.42.",
        "Took →G at depth 3: Q 0.50 + U 1.00.",
    ]
    assert (expansions(run), run.result.plan) == ("Sacbed", ["b", "e", "G"])
    assert [(node_of(run, path).visits, node_of(run, path).total) for path in "ab"] == [(3, 0.0625), (2, 0.75)]
    assert run.timeline.events[0].rule == Puct(1, 0.5)


@pytest.mark.parametrize("search", ["mcts", "uct"])
@pytest.mark.parametrize(
    ("graph", "options", "end"),
    [
        ("S:a a:b b:G", {"budget": 2}, (Reason.BUDGET, "a")),
        ("S:a a:b b:G", {"simulations": 2}, (Reason.SIMULATIONS, "a")),
        ("a:G", {}, (Reason.EXHAUSTED, "S")),
    ],
)
def test_each_way_to_end(search, graph, options, end):
    assert ending(searched(graph, search, values={}, rollout=0, **options)) == end
