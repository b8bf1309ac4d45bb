"""A trace as a run: its figures at each moment, its mistakes, and its growth."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blockstep.engine.debug.breakpoints import parse_breakpoint
from blockstep.engine.debug.trace_mistakes import TraceReview
from blockstep.engine.run.exports import to_csv
from blockstep.engine.run.truth import Truth
from blockstep.engine.traces.reader import TraceReader
from blockstep.engine.traces.stepping.run import RewrittenError, TraceRun

HEADER = {"blockstep_trace": 1, "puzzle": "blocksworld", "start": "ac;b", "goal": "abc", "values": "reward"}
STEP = {"step": True}
# From ac;b the distance is 3. After c→table it is 2, after c→b it is 3, and after b→c it is 4.
LINES = [
    {"node": "root"},
    {"node": "good", "parent": "root", "move": "c_", "prior": 0.2},
    {"node": "bad", "parent": "root", "move": "bc", "prior": 0.8},
    STEP,
    {"node": "good", "value": 0.1},
    {"node": "bad", "value": 0.9},
    {"node": "bad", "n": 1, "q": 0.9},
    STEP,
    {"node": "bad", "n": 2, "q": 0.5},
    {"node": "good", "pruned": True},
    STEP,
]


def text_of(*lines):
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def run_of(lines, **header):
    reader = TraceReader()
    reader.feed(text_of(HEADER | header, *lines))
    return TraceRun(reader.finish())


def sentences(run):
    return [event.describe(when) for when, event in enumerate(run.timeline.events)]


def mistakes(run):
    review = TraceReview(run, Truth(run.problem))
    return [mistake.sentence for when in range(len(run.timeline.events)) for mistake in review.at(when)]


def leaves(run, when):
    return [(each.node.name, each.score) for each in run.timeline.frontier_at(when).candidates(when)]


def test_the_sentences_and_figures_are_those_of_their_time():
    run = run_of(LINES)
    assert sentences(run) == [
        "The trace begins at root.",
        "Added 2 children below root; b→c has the highest P, 0.80.",
        "Rated 2 nodes, among them good (c→table): value 0.1.",
        "Updated bad (b→c): N 1, Q 0.9.",
        "Updated bad (b→c): N 2, Q 0.5.",
        "Pruned good (c→table).",
        "The trace ends here. It has 3 nodes, and the simulator finds none of them at the goal.",
    ]
    assert [*run.timeline.step_ends] == [0, 1, 3, 5, 6]
    assert [run.nodes[2].q_at(when) for when in (2, 3, 4)] == [None, 0.9, 0.5]
    assert [leaves(run, when) for when in (1, 2, 5)] == [
        [("bad", None), ("good", None)],
        [("bad", 0.9), ("good", 0.1)],
        [("bad", 0.9)],
    ]
    assert (run.line_at(3), run.time_of(10)) == (8, 4)


def test_a_reward_is_judged_by_its_order_and_never_as_a_distance():
    prior = "b→c has the highest P so far (0.80), but is not optimal; c→table is, with P 0.20."
    value = "The value prefers b→c (value 0.9, truly 4 away) to c→table (value 0.1, truly 2 away)."
    pruning = "The last node on a shortest plan was pruned: the state after c→table (good, truly 2 from the goal)."
    assert mistakes(run_of(LINES)) == [prior, value, pruning]
    assert mistakes(run_of(LINES, values="distance")) == mistakes(run_of(LINES, values=None)) == [prior, pruning]
    assert mistakes(run_of(LINES, puzzle="chess")) == []

    for values, is_hit in (("reward", False), ("distance", True)):
        run = run_of(LINES, values=values)
        review = TraceReview(run, Truth(run.problem))
        assert bool(parse_breakpoint("error > 1", run.problem)(review, 2)) == is_hit
        assert parse_breakpoint("value > 0.5", run.problem)(review, 2).node.name == "bad"


def test_a_goal_counts_only_if_legal_moves_lead_there():
    plan = [{"node": number + 1, "parent": number, "move": move} for number, move in enumerate(["c_", "ba", "cb"])]
    assert run_of([{"node": 0}, *plan]).result.plan == [("c", None), ("b", "a"), ("c", "b")]
    assert run_of([{"node": 0}, {"node": 1, "parent": 0, "move": "ab", "state": "abc"}]).result.plan is None
    replanned = [{"node": 0}, plan[0], {"node": 5, "state": "a;b;c"}, plan[1] | {"parent": 5}, plan[2]]
    assert len(run_of(replanned).result.plan) == 3


def test_an_export_has_the_traces_last_figures():
    rows = csv.DictReader(io.StringIO(to_csv(run_of(LINES))))
    assert [(row["prior"], row["value"], row["visits"], row["q"], row["true"], row["fate"]) for row in rows] == [
        ("", "", "0", "", "3", ""),
        ("0.2", "0.1", "0", "", "2", "pruned"),
        ("0.8", "0.9", "2", "0.5", "4", ""),
    ]


@settings(max_examples=30)
@given(st.lists(st.integers(1, 4), min_size=8, max_size=8))
def test_a_trace_that_grows_has_the_same_steps_as_a_whole_one(pieces):
    def steps(run):
        ends = run.timeline.step_ends
        return [(run.line_at(when), leaves(run, when), [node.q_at(when) for node in run.nodes]) for when in ends]

    reader = TraceReader()
    reader.feed(text_of(HEADER, *LINES[:4]))
    run, left = TraceRun(reader.trace), LINES[4:]
    for size in pieces:
        reader.feed(text_of(*left[:size]))
        left = left[size:]
        run.catch_up(most=2)
    run.catch_up()
    assert steps(run) == steps(run_of(LINES))


def test_a_late_move_asks_for_the_run_to_be_made_afresh():
    reader = TraceReader()
    reader.feed(text_of(HEADER, {"node": 0}, {"node": 1, "parent": 0, "state": "abc"}))
    run = TraceRun(reader.trace)
    reader.feed(text_of({"node": 1, "move": "c_"}))
    with pytest.raises(RewrittenError):
        run.catch_up()
