"""Blocksworld's states, drawn as towers."""

from ....engine.puzzle.distance import Distance
from ....engine.wording import count, listed
from ....engine.world.difference import compare
from ....engine.world.problem import Problem
from ....engine.world.state import Block, Move, State, blocks_of
from ...kit.text import Line, beside, clipped, length, width_of
from ..artist import Artist
from ..figures import truth_caption
from .towers import Picture, captioned

_SIDE_BY_SIDE = 40
_AROUND_TOWERS = 2
"""The table and the caption."""


def _moved(move: Move | None) -> Block | None:
    return move[0] if move else None


class BlocksArtist(Artist):
    problem: Problem
    title = "Blocks"
    drift_title = "Blocks that the model has wrong"

    @property
    def subtitle(self) -> str:
        problem = self.problem
        free = sorted(set(problem.blocks).difference(blocks_of(problem.goal.towers))) if problem.is_partial else []
        return f"{listed(free, 4)} may be anywhere" if free else count(len(problem.blocks), "block")

    @property
    def state_hint(self) -> str:
        return "A state such as ac;b, or part of one such as *ab."

    @property
    def move_hint(self) -> str:
        return f"The block and where it goes, such as {self.problem.write_plan([('c', 'b')])}; _ is the table."

    def drift(self, believed: State, real: State) -> int:
        return len(compare(believed, real).blocks)

    def draw_state(self, state: State, move: Move | None, caption: Line, width: int, height: int) -> list[Line]:
        return captioned(self._picture(state, move), caption, width, height)

    def draw_goal(self, state: State, move: Move | None, width: int, height: int) -> list[Line]:
        return captioned(Picture.of_goal(self.problem, _moved(move), state), [("goal", "bold")], width, height)

    def draw_beside_goal(
        self, state: State, move: Move | None, label: str, truth: Distance | None, width: int, height: int
    ) -> list[Line]:
        left = (width - 2) // 2 if width >= _SIDE_BY_SIDE else width
        verdict = truth_caption(truth)
        room = left - length(verdict)
        if self._picture(state, move).is_cropped(left, height - 1):
            room -= len("cropped ")
        if width_of(label) > room:
            label = clipped(label.removeprefix("after "), left - length(verdict))
        caption = [(label, "bold"), *verdict]

        if width >= _SIDE_BY_SIDE:
            here = self.draw_state(state, move, caption, left, height)
            return beside([here, self.draw_goal(state, move, width - 2 - left, height)], [("  ", "")])
        rows = self._rows_above_goal(state, height)
        return self.draw_state(state, move, caption, width, rows) + self.draw_goal(state, move, width, height - rows)

    def draw_prediction(
        self, predicted: State, real: State | None, move: Move | None, width: int, height: int
    ) -> list[Line]:
        wrong = compare(predicted, real).blocks if real and predicted != real else set()
        focus = min(wrong, default=_moved(move))
        wider = max(predicted, real or (), key=len)

        def half(state: State, name: str, room: int) -> list[Line]:
            picture = Picture(state, self.problem.blocks, focus, wrong=wrong, partner=wider)
            return captioned(picture, [(name, "bold")], room, height)

        left = (width - 1) // 2
        halves = [half(predicted, "World model", left), half(real or (), "Simulator", width - 1 - left)]
        return beside(halves, [("│", "faint")])

    def _picture(self, state: State, move: Move | None) -> Picture:
        return Picture(state, self.problem.blocks, _moved(move), pointer=True, partner=self.problem.goal.towers)

    def _rows_above_goal(self, state: State, height: int) -> int:
        """Share the rows equally, which keeps the picture still, until one needs rows that the other can spare."""
        upper = max(map(len, state), default=0) + _AROUND_TOWERS
        lower = max(map(len, self.problem.goal.towers), default=0) + _AROUND_TOWERS
        half = (height + 1) // 2
        if upper + lower > height:
            return half
        return min(max(half, upper), height - lower)
