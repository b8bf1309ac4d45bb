import pytest
from graphs import Graph, node_of, searched

from blockstep.engine.debug.mistakes import Kind, is_mispredicted, mistakes_at, wrong_predictions
from blockstep.engine.guides.protocols import Unreadable
from blockstep.engine.run.answers import Edits
from blockstep.engine.run.truth import Truth

FORK = "S:ab a:c b:G c:G"
"""b is one move from the goal, and a is two."""


def mistakes(run, kind):
    """Give the state to look at and the sentence, for each mistake of a kind."""
    truth = Truth(run.problem)
    found = [*mistakes_at(run, truth, when) for when in range(len(run.timeline.events))]
    return [f"{each.node.state}: {each.sentence}" for each in found if each.kind is kind]


# The policy


@pytest.mark.parametrize(
    ("priors", "expected"),
    [
        ([0.6, 0.1, 0.3], ["S: The policy ranks →a first (P 0.60), which is not optimal; →G is, with P 0.30."]),
        ([0.4, 0.4, 0.2], ["S: The policy ranks →a first (P 0.40), which is not optimal; →G is, with P 0.20."]),
        ([0.4, 0.2, 0.4], []),
        ([1, 1, 1], []),
        ([0.1, 0.2, 0.7], []),
    ],
)
def test_the_policy_errs_when_no_optimal_move_is_among_its_favourites(priors, expected):
    assert mistakes(searched("S:abG a:G b:G", "greedy", {"S": priors}), Kind.POLICY) == expected


def test_the_policy_is_not_blamed_for_a_forced_move_or_where_no_move_is_optimal():
    assert mistakes(searched(FORK, "greedy", edits=Edits(moves={"S": "a"})), Kind.POLICY) == []
    assert mistakes(searched("S:ab", "greedy", {"S": [0.9, 0.1]}), Kind.POLICY) == []


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [({"a": (1, 2)}, []), ({"b": (1, 2)}, ["S: The policy ranks →a first (P 0.90), which is not optimal."])],
)
def test_only_what_the_bounds_prove_is_said_of_the_policy(bounds, expected):
    assert mistakes(searched(Graph(FORK, **bounds), "greedy", {"S": [0.9, 0.1]}), Kind.POLICY) == expected


def test_a_wasted_move_is_a_mistake_only_if_the_policy_wrote_it_and_it_is_proven():
    wrote = ["a: The policy wrote →a, which is not optimal."]
    assert mistakes(searched(FORK, "open-loop", wrote="acG"), Kind.POLICY) == wrote
    assert mistakes(searched(FORK, "rollout", moves="acG"), Kind.POLICY) == []
    assert mistakes(searched(Graph(FORK, a=(1, 2)), "open-loop", wrote="acG"), Kind.POLICY) == []


# The value

PREFERS_A = "a: The value prefers →a (1.0, truly 2) to →b (2.0, truly 1)."


@pytest.mark.parametrize(("value_of_b", "expected"), [(2, [PREFERS_A]), (1, []), (0.5, [])])
def test_the_value_errs_when_it_strictly_prefers_a_further_sibling(value_of_b, expected):
    assert mistakes(searched(FORK, "astar", values={"b": value_of_b}), Kind.VALUE) == expected


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ((3, 4), (1, 2), ["a: The value prefers →a (1.0, truly 3–4) to →b (2.0, truly 1–2)."]),
        ((2, 4), (1, 2), []),
        ((2, 4), (1, 3), []),
    ],
)
def test_bounds_that_overlap_or_touch_prove_no_wrong_order(a, b, expected):
    graph = Graph("S:ab a:c c:d d:G b:G", a=a, b=b)
    assert mistakes(searched(graph, "astar", values={"b": 2}), Kind.VALUE) == expected


def test_ties_are_settled_in_the_values_favour():
    graph = "S:aeb a:c c:G b:G e:G"
    assert mistakes(searched(graph, "astar", values={"e": 3, "b": 2}), Kind.VALUE) == [PREFERS_A]
    with_middle = "S:fab f:a a:c c:G b:G"
    assert mistakes(searched(with_middle, "astar", values={"b": 2}), Kind.VALUE) == [PREFERS_A]


def test_an_edited_value_is_not_the_values_mistake():
    assert mistakes(searched(FORK, "astar", edits=Edits(values={"a": 0.0})), Kind.VALUE) == []


@pytest.mark.parametrize("moves", ["abe", "bae"])
def test_siblings_that_are_valued_one_by_one_are_reported_once(moves):
    run = searched(f"S:{moves} a:c b:G c:G e:a", "mcts", values={"b": 2, "e": 3}, c=100, simulations=4)
    assert mistakes(run, Kind.VALUE) == [PREFERS_A]
    assert list(mistakes_at(run, Truth(run.problem), node_of(run, moves[0]).valued_at)) == []


def test_each_parent_in_a_layer_is_judged_by_its_own_possible_children():
    graph = "S:pqr p:e q:fh r:abi a:c b:G c:G"
    run = searched(graph, "beam", values={"b": 2, "x": 0}, lies={"qf": "y", "qh": "z", "ri": "x"}, max_depth=2)
    assert mistakes(run, Kind.VALUE) == [PREFERS_A]


# Pruning


def prunings(graph, **keywords):
    return mistakes(searched(graph, "beam", **{"values": {"b": 2}, "width": 1} | keywords), Kind.PRUNE)


def lost_b(figures):
    return [f"b: The last node on a shortest plan was pruned: the state after →b ({figures} from the goal)."]


def test_pruning_the_last_node_on_a_shortest_plan_is_a_mistake():
    assert prunings(FORK) == lost_b("value 2.0, truly 1")
    assert prunings(FORK, priors={"S": [0.9, 0.1]}, by="policy") == lost_b("P 0.10, truly 1")
    assert prunings("S:ab a:G b:G") == []
    assert prunings("S:ab a:G") == []


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [
        pytest.param({"a": (2, 3)}, lost_b("value 2.0, truly 1"), id="the kept node is surely off"),
        pytest.param({"a": (1, 3)}, [], id="the kept node may be on"),
        pytest.param({"S": (2, 3)}, [], id="the optimum may be longer"),
        pytest.param({"b": (1, 2)}, [], id="the pruned node may be off"),
        pytest.param({"S": (1, 2)}, [], id="the optimum may be shorter"),
    ],
)
def test_a_pruning_is_a_mistake_only_if_the_bounds_prove_it(bounds, expected):
    assert prunings(Graph(FORK, **bounds)) == expected


def test_a_node_that_the_world_model_jumped_to_is_on_no_plan():
    graph = "S:ae a:c e:c c:b b:G"
    assert prunings(graph, lies={"Se": "b"}) == []
    assert prunings(FORK, lies={"Sa": "x"}) == lost_b("value 2.0, truly 1")
    assert prunings("S:ab a:c c:e e:G b:G", lies={"Sa": "e"}) == lost_b("value 2.0, truly 1")


def test_a_depth_first_cut_off_is_judged_by_the_stack():
    run = searched(FORK, "dfs", values={"S": 2, "b": 2}, slack=0)
    assert mistakes(run, Kind.PRUNE) == lost_b("value 2.0, truly 1")


# The world model


@pytest.mark.parametrize(
    ("lies", "expected"),
    [
        ({}, []),
        ({"Sa": "x"}, ["x: After →a, the world model said x, not a."]),
        ({"Sa": "S"}, ["S: After →a, the world model said S, not a."]),
        ({"Sa": "x", "Sb": "d"}, ["d: After →b, the world model said d, not b. It got 1 other move wrong too."]),
        ({"Sa": "d", "Sb": "S"}, ["d: After →a, the world model said d, not a. It got 1 other move wrong too."]),
        (
            {"Sa": Unreadable("?")},
            [f"{Unreadable('?')}: After →a, the world model wrote something that is not a state."],
        ),
    ],
)
def test_a_wrong_prediction_counts_even_if_it_has_no_node_and_a_possible_one_comes_first(lies, expected):
    assert mistakes(searched("S:ab d:", "astar", values={}, lies=lies), Kind.WORLD) == expected


def test_a_move_that_was_not_tried_was_not_mispredicted():
    assert mistakes(searched("S:Sab", "best-first", values={}, lies={}, top=2), Kind.WORLD) == []


def test_a_prediction_from_an_impossible_state_is_not_judged():
    graph = Graph("S:ab b:c x:cS")
    graph.states.remove("x")
    run = searched(graph, "astar", values={}, lies={"Sa": "x", "xc": "y", "xS": "b", "bc": "S"})
    assert (wrong_predictions(run), len(mistakes(run, Kind.WORLD))) == ((2, 3), 2)
    assert [is_mispredicted(node_of(run, path)) for path in ("", "a", "b", "ac")] == [False, True, False, False]
