import pytest
from graphs import Graph, searched

from blockstep.engine.debug.consequences import decisive_mistakes
from blockstep.engine.errors import Interrupted
from blockstep.engine.run.truth import Truth

FORK = "S:ab a:c c:e e:G b:d d:G"
"""The shortest plan goes by way of b and d."""
TWO_FORKS = "S:ab b:d d:G a:fc c:e e:G f:h h:i i:G"
"""From a, the move to f wastes another."""
TO_A, TO_F = {"S": [0.9, 0.1]}, {"a": [0.9, 0.1]}


def decisive(*arguments, **keywords):
    """Give each decisive mistake as its time, its kind and the state to look at."""
    run = searched(*arguments, **keywords)
    found = decisive_mistakes(run, Truth(run.problem))
    return [f"{when} {mistake.kind} {mistake.node.state}" for when, mistake in found]


def test_a_mistake_that_the_search_recovers_from_is_not_decisive():
    assert decisive(FORK, "best-first", TO_A, {"a": 0}) == []


def test_each_wasted_move_of_the_plan_is_laid_on_the_policy_that_favoured_it():
    assert decisive(TWO_FORKS, "greedy", TO_A | TO_F) == ["1 policy S", "3 policy a"]
    assert decisive(TWO_FORKS, "greedy", TO_A | TO_F, budget=2) == ["1 policy S"]


def test_a_written_plans_mistakes_are_its_moves():
    assert decisive(TWO_FORKS, "open-loop", wrote="afhiG") == ["2 policy a", "3 policy f"]
    assert decisive(TWO_FORKS, "open-loop", wrote="afhiG", budget=2) == ["2 policy a"]


def test_a_pruning_is_decisive_with_the_order_that_caused_it():
    assert sorted(decisive(FORK, "beam", values={"b": 9}, width=1, max_depth=2)) == ["2 value a", "3 prune b"]


def test_a_node_that_was_left_waiting_is_laid_on_the_value():
    assert decisive(FORK, "astar", values={"b": 9}, budget=2) == ["4 value a"]
    assert decisive(FORK, "astar", budget=1) == []


def test_a_wrong_order_among_cousins_is_not_decisive():
    graph = "S:ab a:ce b:df c:h h:G e:G d:i i:G f:j j:i"
    values = {"c": 0, "e": 5, "f": 0, "d": 5}
    assert decisive(graph, "beam", values=values, width=2, max_depth=2) == ["6 value c", "7 prune e"]


def test_the_policy_is_not_blamed_where_the_value_chose_and_saw_an_optimal_move():
    values = {"b": 9, "c": 9}
    assert decisive(TWO_FORKS, "greedy-best-first", TO_A | TO_F, values) == ["4 value a", "7 value f"]
    assert decisive(TWO_FORKS, "greedy-best-first", TO_A | TO_F, values, top=1) == ["3 policy S", "6 policy a"]


def test_in_mcts_the_policy_and_the_value_choose_together():
    """c is large enough for b to be tried once, and its value then keeps the search away."""
    found = decisive(FORK, "mcts", {"S": [0.6, 0.4]}, {"b": 99}, c=2)
    assert [each.split(" ", 1)[1] for each in found] == ["policy S", "value a"]


def test_the_policy_is_not_blamed_for_a_wasted_move_that_it_did_not_favour():
    assert decisive("S:ab b:d d:G a:afc c:e e:G f:h h:i i:G", "greedy", {"a": [0.5, 0.3, 0.2]}) == []


@pytest.mark.parametrize(
    ("search", "lies", "expected", "sentence"),
    [
        ("greedy", {"bd": "x"}, (4, "x"), "After →d, the world model said x, not d."),
        ("astar", {"bd": "S"}, (6, "b"), "After →d, the world model said S, not d."),
        ("greedy", {"Sb": "G"}, (2, "G"), "After →b, the world model said G, not b."),
    ],
)
def test_a_wrong_prediction_of_the_optimal_move_is_decisive(search, lies, expected, sentence):
    run = searched(FORK, search, "exact", lies=lies)
    ((when, mistake),) = decisive_mistakes(run, Truth(run.problem))
    assert ((when, mistake.node.state), mistake.sentence) == (expected, sentence)


def test_a_wrong_prediction_that_the_plan_follows_is_decisive():
    run = searched(FORK, "greedy", lies={"ac": "G"})
    ((when, mistake),) = decisive_mistakes(run, Truth(run.problem))
    assert (when, mistake.node.state, mistake.sentence) == (4, "G", "After →c, the world model said G, not c.")


def test_when_replanning_only_the_plans_that_led_to_a_wasted_real_move_count():
    """The first plan follows the lie to a wasted move. The second follows it too, but its first move is optimal."""
    assert decisive(FORK, "mpc", lies={"ce": "G"}, inner="greedy") == ["6 world G"]


def test_a_move_that_is_not_proven_wasted_leads_to_no_blame():
    assert decisive(Graph(FORK, a=(2, 3)), "mpc", lies={"ce": "G"}, inner="greedy") == []


def test_it_can_be_stopped():
    run = searched(FORK, "greedy")
    with pytest.raises(Interrupted):
        decisive_mistakes(run, Truth(run.problem), stop=lambda: True)


def test_the_first_wasted_move_of_a_written_plan_is_decisive_even_if_the_plan_is_cut_short():
    assert decisive(FORK, "open-loop", wrote="aceG", max_depth=2) == ["2 policy a"]


def test_a_right_prediction_of_the_optimal_move_is_not_blamed():
    """The lie leads to b first, so the true move to b is dropped as a repeat."""
    assert decisive(FORK, "astar", values={}, lies={"Sa": "b"}, budget=1) == []
