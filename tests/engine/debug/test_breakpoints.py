import re

import pytest
from graphs import Graph, searched
from support import SUSSMAN, reviewed

from blockstep.engine.debug.breakpoints import parse_breakpoint
from blockstep.engine.debug.review import Review
from blockstep.engine.errors import InputError
from blockstep.engine.run.truth import Truth

FORK = "S:ab a:c b:G c:G"


@pytest.fixture
def run():
    """The events: start, value, then pop, expand and value for S (2 to 4), a (5 to 7) and c (8 to 10), and the end.

    node   depth  value  true  p     rank
    S      0      2.5    2
    a      1      1      2     0.75  1
    b      1      4      1     0.25  2
    c      2      1      1     1     1
    G      3      0      0     1     1
    """
    return searched(FORK, "best-first", {"S": [0.75, 0.25]}, {"S": 2.5, "b": 4})


def hits(run, text, review=None):
    """Give the time, the state and the sentence of each hit."""
    review, condition = review or Review(run, Truth(run.problem)), parse_breakpoint(text, run.problem)
    found = {when: condition(review, when) for when in range(len(run.timeline.events))}
    return [(when, hit.node.state, hit.sentence) for when, hit in found.items() if hit]


def first_hit(run, text):
    return next(((when, state) for when, state, _ in hits(run, text)), None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("depth 2", (6, "c")),
        ("  Depth   1 ", (3, "a")),
        ("depth > 2", (9, "G")),
        ("g = 2", (6, "c")),
        ("value = 2.5", (1, "S")),
        ("4 = value", (4, "b")),
        ("h >= 4", (4, "b")),
        ("value != 2.5", (4, "a")),
        ("true < 2", (3, "b")),
        ("error = 1", (4, "a")),
        ("error ≥ 3", (4, "b")),
        ("p <= .25", (3, "b")),
        ("prior < 0.5", (3, "b")),
        ("depth ≠ 0", (3, "a")),
        ("rank == 2", (3, "b")),
        ("rank ≤ 1", (3, "a")),
        ("q != 1", None),
        ("value<true-0.5", (4, "a")),
        ("-value + 1 + 2 = true + depth - 3", (4, "b")),
        ("depth = 1 and true = 1", (3, "b")),
        ("depth = 9 or true = 0", (9, "G")),
        ("depth = 2 or depth = 1 and true = 0", (6, "c")),
        ("state c", (6, "c")),
        ("step 2", (5, "a")),
        ("step = 2", (5, "a")),
        ("step >=2", (5, "a")),
        ("step > 2", (8, "c")),
        ("step 9", None),
        ("end", (11, "G")),
        ("replan", None),
    ],
)
def test_where_a_condition_first_holds(run, text, expected):
    assert first_hit(run, text) == expected


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("depth 2", "Here depth >= 2."),
        ("P < 1", "Here p < 1."),
        ("state c", "Reached state c."),
        ("step 1", ""),
        ("end", ""),
    ],
)
def test_what_a_hit_says(run, text, sentence):
    assert hits(run, text)[0][2] == sentence


def test_visits_and_q_are_those_of_the_moment():
    """The start returns 0.5 ** 2 at time 4. a returns as much at time 8, of which the start gets half."""
    run = searched("S:a a:b b:G", "mcts", values={"S": 2, "a": 2}, gamma=0.5)
    assert [first_hit(run, text) for text in ("n = 1", "visits = 2", "q = 0.1875")] == [(4, "S"), (8, "S"), (8, "S")]


def test_a_figure_that_a_node_lacks_meets_no_condition():
    assert first_hit(searched(FORK, "astar"), "p != 2") is None
    assert first_hit(searched(Graph("S:a a:G", S=(1, 2)), "astar", values={}), "true != 9")[1] == "a"


@pytest.mark.parametrize(("lies", "state"), [({}, "a"), ({"Sa": "x"}, "x")])
def test_a_dead_end_and_an_impossible_state_are_infinitely_far(lies, state):
    assert first_hit(searched("S:aG", "astar", lies=lies), "true > 10000000000")[1] == state


def test_a_replan_is_the_start_of_any_tree_but_the_first():
    assert [(state, sentence) for _, state, sentence in hits(searched("S:a a:G", "mpc"), "replan")] == [("a", "")]


@pytest.mark.parametrize("is_reviewed", [False, True])
def test_mistakes_are_found_by_kind_whether_or_not_the_review_has_read_that_far(run, is_reviewed):
    review = reviewed(run) if is_reviewed else None
    policy = (3, "S", "! The policy ranks →a first (P 0.75), which is not optimal; →b is, with P 0.25.")
    value = (4, "a", "! The value prefers →a (1.0, truly 2) to →b (4.0, truly 1).")
    found = [hits(run, text, review) for text in ("mistake", "mistake value", "mistake world")]
    assert found == [[policy, value], [value], []]


def test_two_mistakes_in_one_event_are_both_told():
    run = searched("S:aG", "best-first", {"S": [0.75, 0.25]}, lies={"Sa": "x"})
    ((_, state, sentence),) = hits(run, "mistake")
    assert (state, sentence.endswith("with P 0.25. After →a, the world model said x, not a.")) == ("S", True)


ONE_RELATION = "is not a condition; a comparison has one of <, <=, =, !=, >= and >"
FIELDS = "it has depth, value, true, error, p, rank, n, q, g, h, prior, visits"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", f"'' {ONE_RELATION}"),
        ("depth", f"'depth' {ONE_RELATION}"),
        ("value 3", f"'value 3' {ONE_RELATION}"),
        ("1 < 2 < 3", f"'1 < 2 < 3' {ONE_RELATION}"),
        ("x" * 10_000, f"'{'x' * 40}' {ONE_RELATION}"),
        ("x" * 10_001, "a condition has at most 10,000 characters"),
        ("value <", "expected fields and numbers joined by + or -, not ''"),
        ("2 3 > 1", "expected fields and numbers joined by + or -, not '2 3'"),
        ("(" * 50 + "> 1", f"expected fields and numbers joined by + or -, not '{'(' * 40}'"),
        ("colour = 2", f"a node has no field named 'colour'; {FIELDS}"),
        ("x" * 30 + "= 2", f"a node has no field named '{'x' * 20}'; {FIELDS}"),
        ("mistake " + "x" * 30, f"there is no mistake of kind '{'x' * 20}'; the kinds are policy, value, prune, world"),
        ("state xy", "that state names block x, which is not in the problem"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_condition_is_refused(text, message):
    with pytest.raises(InputError, match=f"^{re.escape(message)}$"):
        parse_breakpoint(text, SUSSMAN)


def test_a_mistake_is_found_at_the_event_that_the_review_will_read_next(run):
    review = Review(run, Truth(run.problem))
    for _ in range(3):
        review.read_next()
    assert [when for when, _, _ in hits(run, "mistake", review)] == [3, 4]
