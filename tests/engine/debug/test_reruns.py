import math
from itertools import count

import pytest
from graphs import Graph, searched
from support import SUSSMAN, finished

from blockstep.engine.debug import reruns as module
from blockstep.engine.debug.reruns import Reruns
from blockstep.engine.errors import Interrupted
from blockstep.engine.run import driver
from blockstep.engine.run.answers import Edits
from blockstep.engine.run.driver import Run
from blockstep.engine.stopping import never

FORK = "S:ab a:c c:e e:G b:d d:G"


def reruns_of(run, stop=never, deadline=math.inf):
    return Reruns(run, stop, deadline)


def test_only_the_named_parts_are_made_exact():
    reruns = reruns_of(searched(FORK, "greedy", {"S": [0.9, 0.1]}, lies={"bd": "x"}))
    plans = [reruns.with_exact(roles).plan for roles in (["world"], ["policy"], ["policy", "world"])]
    assert plans == [list("aceG"), None, list("bdG")]


def test_a_rerun_keeps_the_edits_and_the_parts_earlier_answers():
    priors = {"S": [0.9, 0.1]}
    run = searched(FORK, "greedy", priors, budget=1)
    priors["S"] = [0.1, 0.9]
    assert reruns_of(run).with_option("budget", 9, seconds=9).plan == list("aceG")
    edited = searched(FORK, "greedy", budget=1, edits=Edits(moves={"S": "b"}))
    assert reruns_of(edited).with_option("budget", 9, seconds=9).plan == list("bdG")


def test_a_rerun_helps_if_it_finds_a_plan_where_there_was_none_or_a_shorter_one():
    failed, long, short = (searched(FORK, "rollout", moves=moves) for moves in ("a", "aceG", "bdG"))
    results = [None, failed.result, long.result, short.result]
    assert [reruns_of(failed).helps(result) for result in results] == [False, False, True, True]
    assert [reruns_of(long).helps(result) for result in results] == [False, False, False, True]


def test_there_is_no_answer_past_an_options_range_or_without_an_exact_part_or_from_a_part_that_fails():
    assert reruns_of(searched(FORK, "greedy")).with_option("budget", 10**10, seconds=9) is None
    unsolved = Graph(FORK)
    unsolved.solver = None
    assert reruns_of(searched(unsolved, "greedy")).with_exact(["policy"]) is None
    assert reruns_of(searched(FORK, "astar", values={"c": math.nan}, budget=1)).with_option("budget", 9, 9) is None


def test_a_rerun_ends_at_its_own_time_limit_or_at_the_deadline(monkeypatch):
    """On this clock, each reading takes a millisecond, and a whole rerun needs more than three."""
    run = searched(FORK, "greedy")
    clock = count(1000, 0.001)
    monkeypatch.setattr(module.time, "perf_counter", clock.__next__)
    assert reruns_of(run).with_option("budget", 9, seconds=0.5).solved
    assert reruns_of(run).with_option("budget", 9, seconds=0.003) is None
    assert reruns_of(run, deadline=next(clock) + 0.004).with_exact(["policy"]) is None
    assert reruns_of(run, deadline=0).with_exact(["policy"]) is None


def test_a_rerun_follows_the_rules_of_its_run():
    """Under the first rules, A* had no depth limit."""
    run = finished(SUSSMAN, "astar", max_depth=1)
    old = Run(SUSSMAN, run.settings, rules=1)
    old.finish()
    assert [reruns_of(each).with_option("budget", 99, 9).solved for each in (run, old)] == [False, True]


def test_a_rerun_can_be_stopped():
    with pytest.raises(Interrupted):
        reruns_of(searched(FORK, "greedy"), stop=lambda: True).with_exact(["policy"])


def test_a_rerun_that_meets_the_node_limit_gives_no_answer(monkeypatch):
    run = searched(FORK, "greedy", budget=1)
    monkeypatch.setattr(driver, "node_limit", lambda size: 3)
    assert reruns_of(run).with_option("budget", 9, seconds=9) is None
