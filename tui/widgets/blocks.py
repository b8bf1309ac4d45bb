"""The Blocks panel: the state under the cursor, beside the goal."""

from ...engine.formats.notation import show_move
from ...engine.wording import count, listed
from ...engine.world.state import blocks_of
from ..ink import Line, beside
from ..session import Session
from .panel import Drawing
from .towers import Picture, captioned

_SIDE_BY_SIDE = 40


def draw_blocks(session: Session, width: int, height: int) -> Drawing:
    problem, node = session.problem, session.cursor
    moved = node.move[0] if node.parent else None
    truth = session.distance(node)
    here: Line = [
        (f"after {show_move(node.move)}" if node.parent else "now" if session.tree.executed else "start", "bold")
    ]
    here += [("  true ", "dim"), (str(truth), "accent bold")] if truth else [("  impossible", "bad")]
    state = Picture(node.state, problem.blocks, moved, pointer=True, partner=problem.goal.towers)
    goal = Picture.of_goal(problem, moved, node.state)
    goal_caption = [("goal", "bold")]
    if width >= _SIDE_BY_SIDE:
        left = (width - 2) // 2
        lines = beside(
            [captioned(state, here, left, height), captioned(goal, goal_caption, width - 2 - left, height)],
            [("  ", "")],
        )
    else:
        upper = (height + 1) // 2
        lines = captioned(state, here, width, upper) + captioned(goal, goal_caption, width, height - upper)
    free = sorted(set(problem.blocks).difference(blocks_of(problem.goal.towers))) if problem.is_partial else []
    subtitle = f"{listed(free, 4)} may be anywhere" if free else count(len(problem.blocks), "block")
    return Drawing(lines, "Blocks" + " · as the model believes" * bool(session.imagined and node.parent), subtitle)
