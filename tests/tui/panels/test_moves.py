"""The table of moves: its fold, its working, and the frontier and the sentence beside it."""

import math

import pytest
from driving import opened
from support import SUSSMAN, run_of

from blockstep.engine.api import apply_move, distance, read_problem
from blockstep.engine.search.simulation import Descended
from blockstep.tui.panels.moves import draw_moves
from blockstep.tui.session.session import Session


def rows_of(session, height=12, offset=0):
    lines = draw_moves(session, offset, 80, height).lines
    return [" ".join("".join(text for text, _ in line).split()) for line in lines]


def at_step(run, step):
    run.finish()
    session = Session(run)
    session.show(run.timeline.step_ends[step])
    return session


def test_the_working_has_this_steps_numbers_and_the_backup():
    """Every value is 2, so an untried move's Q is 0.8² = 0.64. The third step takes c→table again."""

    def policy(queries):
        return [[*map(math.log, (0.7, 0.2, 0.1)), *[-99.0] * (len(moves) - 3)] for _, _, moves in queries]

    session = at_step(run_of(SUSSMAN, "mcts", {"policy": policy, "value": lambda asked: [2.0] * len(asked)}), 3)
    session.pinned = session.tree.node
    assert rows_of(session)[-4:] == [
        "score Q + c·P·√(ΣN+1)/(1+N)",
        "c→table 0.64 + 1·0.70·√2/(1+1) = 1.13",
        "c→b 0.64 + 1·0.20·√2/(1+0) = 0.92",
        "backup c→table N 1→2 Q 0.64→0.58",
    ]


def contrary(queries):
    """All but nothing for the optimal moves, and nearly all for two of the others."""
    answers = []
    for problem, state, moves in queries:
        nearness = [distance(apply_move(state, move), problem.goal) for move in moves]
        worst = sorted(range(len(moves)), key=nearness.__getitem__)[-2:]
        answers.append([0.0 if index in worst else 2.0 * nearness[index] - 60 for index in range(len(moves))])
    return answers


@pytest.mark.parametrize("search", ["mcts", "greedy", "gumbel"])
@pytest.mark.parametrize("height", [8, 12, 40])
def test_unlikely_moves_are_folded_but_an_optimal_one_stays_in_sight(search, height):
    session = at_step(run_of(read_problem("ab;cd;e;fg;h", "hgfedcba"), search, {"policy": contrary}, budget=3), 2)
    node, rows = session.decision[0], rows_of(session, height)
    shown = [row for row in rows[1:] if "→" in row and "=" not in row and not row.startswith("backup")]
    (fold,) = [row for row in rows if row.startswith("+ ")]
    assert int(fold.split()[1]) + len(shown) == len(node.priors)
    assert any(row.endswith("✓") for row in shown)
    assert len(rows) <= height
    assert len(rows_of(session, 99, offset=1)) == 1 + len(node.priors)


async def test_the_first_ten_steps_take_a_wrong_turn_and_come_back():
    async with opened("") as app:
        await app.press("space*5")
        assert app.shows("Took a→d at depth 4")
        assert app.shows("It is not optimal")
        assert app.session.cursor.rank == 0
        await app.press("space")
        assert app.shows("Step 4 reached this state higher on this path, at depth 3")
        assert app.shows("d→table next")
        await app.press("space W")
        assert app.shows("PUCT at every level of step 7")
        assert app.shows("Depth 4: d→table ✓ nearer the goal")
        await app.press("esc end")
        assert app.shows("Solved in 7 moves")
        assert app.shows("That is optimal")
        assert sum(isinstance(event, Descended) for event in app.session.timeline.events) == 14


async def test_the_policys_favourite_is_not_folded_when_it_is_closed():
    """At the last step, the move with P 0.79 is a repeat, and so has the lowest place in the table."""
    async with opened("") as app:
        await app.press("end")
        assert any(row.startswith("b→table") and " 0.79 " in row for row in rows_of(app.session, height=9))
