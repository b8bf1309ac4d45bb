"""The Blocks panel: the state under the cursor, beside the goal."""

from ...engine.puzzle.distance import Distance
from ...engine.wording import count, listed
from ...engine.world.notation import show_move
from ...engine.world.problem import Problem
from ...engine.world.state import Block, State, blocks_of
from ..kit.panel import Drawing
from ..kit.text import Line, beside, clipped, length, width_of
from ..session.session import Session
from .blocksworld.towers import Picture, captioned

_SIDE_BY_SIDE = 40
_AROUND_TOWERS = 2
"""The table and the caption."""


def beside_goal(
    problem: Problem, state: State, moved: Block | None, label: str, truth: Distance | None, width: int, height: int
) -> list[Line]:
    left = (width - 2) // 2 if width >= _SIDE_BY_SIDE else width
    verdict: Line = [("  true ", "dim"), (str(truth), "accent bold")] if truth else [("  impossible", "bad")]
    picture = Picture(state, problem.blocks, moved, pointer=True, partner=problem.goal.towers)
    room = left - length(verdict)
    if picture.is_cropped(left, height - 1):
        room -= len("cropped ")
    if width_of(label) > room:
        label = clipped(label.removeprefix("after "), left - length(verdict))
    here = picture, [(label, "bold"), *verdict]
    goal = Picture.of_goal(problem, moved, state), [("goal", "bold")]
    if width >= _SIDE_BY_SIDE:
        return beside([captioned(*here, left, height), captioned(*goal, width - 2 - left, height)], [("  ", "")])
    # Equal halves keep the picture still, until the taller of the two needs rows that the other can spare.
    upper, lower = (max(map(len, towers), default=0) + _AROUND_TOWERS for towers in (state, problem.goal.towers))
    rows = (height + 1) // 2
    rows = min(max(rows, upper), height - lower) if upper + lower <= height else rows
    return captioned(*here, width, rows) + captioned(*goal, width, height - rows)


def draw_blocks(session: Session, width: int, height: int) -> Drawing:
    problem, node = session.problem, session.cursor
    label = f"after {show_move(node.move)}" if node.parent else "now" if session.tree.executed else "start"
    moved = node.move[0] if node.parent else None
    lines = beside_goal(problem, node.state, moved, label, session.distance(node), width, height)
    free = sorted(set(problem.blocks).difference(blocks_of(problem.goal.towers))) if problem.is_partial else []
    subtitle = f"{listed(free, 4)} may be anywhere" if free else count(len(problem.blocks), "block")
    title = "Blocks"
    if session.imagined and node.parent:
        title += " · as the model believes" if width >= _SIDE_BY_SIDE else ", believed"
    return Drawing(lines, title, subtitle)
