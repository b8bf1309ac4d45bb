import pytest
from graphs import ending, events_of, expansions, fates, rows_at, searched, sentences, story

from blockstep.engine.run.answers import Edits
from blockstep.engine.search.greedy import Took
from blockstep.engine.search.task import Reason
from blockstep.engine.search.tree import Fate

LOOP = "S:ab a:Sc c:Gd"
PRIORS = {"S": [0.6, 0.4], "a": [0.9, 0.1]}


def test_a_worked_search_that_passes_over_a_way_back():
    run = searched(LOOP, "greedy", PRIORS)
    assert story(run)[1:] == [
        [
            "S: Expanded the start: of 2 legal moves the policy favours →a (P 0.60).",
            "a: Took →a (P 0.60), the policy's favourite.",
        ],
        [
            "a: Expanded the state after →a: of 2 legal moves the policy favours →S (P 0.90).",
            "c: Took →c (P 0.10), passing over 1 move back to where it has been.",
        ],
        [
            "c: Expanded the state after →c: of 2 legal moves the policy puts 2 equal first (P 0.50).",
            "G: Took →G (P 0.50), the first of the policy's equal favourites.",
        ],
        ["G: Solved in 3 moves after 3 expansions, verified in the simulator."],
    ]
    assert (fates(run), run.result.plan) == ([("S", Fate.REPEAT)], ["a", "c", "G"])


def test_without_memory_it_goes_round_until_the_depth_limit():
    run = searched(LOOP, "greedy", PRIORS, memory=False, max_depth=5)
    assert (expansions(run), ending(run)) == ("SaSaS", (Reason.DEPTH, "a"))


def test_a_forced_move_is_not_called_the_favourite():
    run = searched("S:aG", "greedy", edits=Edits(moves={"S": "G"}))
    assert sentences(run, Took) == ["Took →G, which is forced here."]


@pytest.mark.parametrize(
    ("graph", "budget", "end"), [("S:a a:S", 9, (Reason.EXHAUSTED, "a")), ("S:a a:b b:G", 2, (Reason.BUDGET, "b"))]
)
def test_each_way_to_end(graph, budget, end):
    assert ending(searched(graph, "greedy", budget=budget)) == end


def test_the_frontier_holds_each_move_with_its_prior_and_what_became_of_it():
    run = searched("S:SGa", "greedy", {"S": [0.5, 0.25, 0.25]})
    ((when, _),) = events_of(run, Took)
    assert rows_at(run, when) == {
        "S": ("S", "S", 0.5, Fate.REPEAT),
        "G": ("S", "G", 0.25, "taken"),
        "a": ("S", None, 0.25, ""),
    }
    assert [state for _, state, _, _ in rows_at(run, when - 1).values()] == [None] * 3
