from itertools import count

import pytest
from support import SUSSMAN, finished, run_of

from blockstep.engine.api import Options, Reason, Run, Settings, read_problem, seeded_problem
from blockstep.engine.run import driver
from blockstep.engine.run.answers import Edits


def test_a_run_stops_at_the_node_limit(monkeypatch):
    monkeypatch.setattr(driver, "node_limit", lambda blocks: 100)
    run = run_of(seeded_problem(12, 0), "astar", budget=10**6)
    assert run.finish().reason is Reason.NODES
    assert run.timeline.counters(len(run.timeline.events) - 1).nodes <= 100


def test_simulations_that_ask_nothing_still_meet_the_time_limit(monkeypatch):
    monkeypatch.setattr(driver.time, "perf_counter", count().__next__)
    options = Options(max_depth=1, simulations=10**9)
    result = Run(SUSSMAN, Settings("mcts", "uniform", "misplaced", options=options), time_limit=500).finish()
    assert result.reason is Reason.TIME


def test_a_branch_repeats_the_original_until_its_edit():
    original = finished(seeded_problem(6, 5), "best-first", policy="sequence", value="sequence", budget=20)
    edited = original.tree.expanded[6]
    branch = original.branch(Edits(values={edited.state: 99.0}))
    branch.finish()
    before = [[(each.state, each.value) for each in run.tree.nodes[: edited.id]] for run in (original, branch)]
    assert before[0] == before[1]
    assert edited.state not in [node.state for node in branch.tree.expanded]


@pytest.mark.parametrize(
    ("blocks", "limit", "reason"), [(6, 10, Reason.TIME), (2000, 10, Reason.GOAL), (2000, 1, Reason.TIME)]
)
def test_a_larger_problem_gets_longer_to_play_the_exact_plan(monkeypatch, blocks, limit, reason):
    """The clock stands still, three seconds past the limit."""
    tower = tuple(f"b{number}" for number in range(blocks))
    monkeypatch.setattr(Run, "_elapsed", lambda run: limit + 3)
    problem = read_problem(",".join(tower), f"{tower[-1]};{','.join(tower[:-1])}")
    assert Run(problem, Settings("exact"), time_limit=limit).finish().reason is reason
