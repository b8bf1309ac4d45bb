"""Runs in lockstep, and races. The expected values are worked out again from the trees and the solver."""

from dataclasses import replace

import pytest

from blockstep.engine.api import Options, Reason, Run, Settings, distance, read_problem, seeded_problem, world_from
from blockstep.tui.panels.comparison.chart import points_of
from blockstep.tui.panels.comparison.maps import columns_for, costliest_wrong_turn
from blockstep.tui.panels.comparison.names import label_of
from blockstep.tui.session.lockstep import Lockstep
from blockstep.tui.session.race import Race, standing
from blockstep.tui.session.session import Session

PROBLEM = read_problem("ac;bd;e", "abc;ed")
NOISY = Settings("mcts", "uniform", "noisy:1", watch="none", options=Options(budget=40))


def session_of(settings, problem=PROBLEM):
    return Session(Run(problem, settings), settings)


def finished(lockstep):
    while lane := lockstep.next_to_work():
        lane.work(1)
    lockstep.go(lockstep.last)
    return lockstep


def test_racers_share_the_value_and_the_budget_and_run_as_they_would_alone():
    race = finished(
        Race(session_of(Settings("gumbel", "uniform", "noisy:1", watch="none", options=Options(budget=30))))
    )
    assert [lane.run.settings.search for lane in race.mapped] == ["beam", "astar", "mcts", "gumbel"]
    assert len(race.lanes) == 7
    for lane in race.lanes:
        alone = Run(PROBLEM, Settings(lane.run.settings.search, "uniform", "noisy:1", options=Options(budget=30)))
        result = alone.finish()
        assert (lane.run.result.plan, lane.run.result.calls) == (result.plan, result.calls)


def test_a_search_without_a_budget_lends_the_default_and_a_star_lends_its_value():
    assert {lane.run.settings.budget for lane in Race(session_of(Settings("beam"))).lanes} == {200}
    assert {lane.run.settings.value for lane in Race(session_of(Settings("astar"))).lanes} == {"misplaced"}
    assert {lane.run.settings.value for lane in Race(session_of(Settings("mcts"))).lanes} == {"sequence"}


def test_searches_that_cannot_run_are_named_and_the_others_race():
    race = Race(session_of(Settings("greedy", "uniform", "sequence", watch="none"), seeded_problem(13, 0)))
    assert [lane.run.settings.search for lane in race.mapped] == ["greedy"]
    assert list(race.refusals) == ["Beam", "A*", "MCTS", "Weighted", "DFS"]
    assert "at most 12 blocks" in race.refusals["A*"]


def test_a_run_added_to_a_race_is_named_by_what_it_changes():
    race = Race(session_of(NOISY))
    added = race.add(session_of(NOISY.with_option("c", 2.0)))
    assert (label_of(race.own, race), label_of(added, race)) == ("MCTS", "MCTS, c 2.0")


def test_a_racer_ends_at_its_share_of_the_nodes():
    race = Race(session_of(NOISY))
    assert sum(lane.most_nodes for lane in race.lanes) <= race.lanes[0].run.tree.limit
    race.lanes[0].most_nodes = 5
    assert finished(race).lanes[0].run.result.reason is Reason.NODES


@pytest.mark.parametrize("seed", range(4))
def test_progress_wrong_turns_and_ranks_agree_with_the_solver(seed):
    problem = seeded_problem(5, seed)
    race = finished(Race(session_of(NOISY, problem)))
    optimum = distance(problem.start, problem.goal)
    for lane in race.lanes:
        lane.show(lane.last)
        expanded = lane.run.tree.expanded
        truths = [distance(node.state, problem.goal) for node in expanded]
        astray = {node for node, truth in zip(expanded, truths, strict=True) if node.depth + truth > optimum}
        assert lane.progress.astray == len(astray)
        for position in range(1, len(expanded)):
            assert points_of(lane, position)[-1] == (position, min(truths[:position]))
        assert points_of(lane, lane.last)[-1] == (len(expanded), 0 if lane.run.result.solved else min(truths))

        turns = [node for node in astray if node.parent not in astray]
        below = {turn: sum(turn in node.upwards() for node in expanded) for turn in turns}
        turn = costliest_wrong_turn(lane.session)
        assert (turn.effort if turn else 0) == max(below.values(), default=0)
        assert turn is None or below[turn.node] == turn.effort

    results = [lane.run.result for lane in sorted(race.lanes, key=standing)]
    solved = [(len(each.plan), each.expansions) for each in results if each.solved]
    assert solved == sorted(solved)
    assert all(each.solved for each in results[: len(solved)])


def test_an_imagined_shortcut_is_no_progress():
    class Wishful:
        """A world in which every move leads to a state that is one move from the goal."""

        def __call__(self, state, move):
            return read_problem("ab;c;ed", "abc;ed").start

    run = Run(PROBLEM, replace(NOISY, search="astar", world="sequence"), parts={"world": world_from(Wishful())})
    (lane,) = finished(Lockstep([Session(run)])).lanes
    assert distance(run.tree.expanded[1].state, PROBLEM.goal) == 1
    assert min(truth for _, truth in lane.progress.records) >= 3


def test_each_parting_is_where_runs_that_agreed_first_differ():
    budgets = (3, 6, 6)
    twins = [session_of(replace(NOISY, options=Options(budget=budget))) for budget in budgets]
    lockstep = Lockstep(twins)
    assert lockstep.partings == []
    finished(lockstep)
    assert [(each.position, len(each.lanes)) for each in lockstep.partings] == [(4, 3)]
    lockstep.map_only(lockstep.lanes[1:])
    assert lockstep.divergence is None

    lockstep.add(session_of(replace(NOISY, options=Options(budget=2))))
    lockstep.map_only(lockstep.lanes)
    partings = finished(lockstep).partings
    assert [(each.position, "".join(lane.letter for lane in each.lanes)) for each in partings] == [
        (3, "ABCD"),
        (4, "ABC"),
    ]


@pytest.mark.parametrize(("maps", "height", "columns"), [(3, 30, 1), (3, 29, 2), (3, 19, 3), (4, 20, 2), (2, 19, 2)])
def test_maps_are_stacked_where_their_levels_fit(maps, height, columns):
    assert columns_for(maps, 8, height) == columns
