"""A problem being edited: towers that keep their places, a hand, and undo."""

import random
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Self

from ....engine.errors import InputError
from ....engine.world.generate import block_names, random_problem
from ....engine.world.goal import Goal
from ....engine.world.problem import Problem
from ....engine.world.state import MAX_BLOCKS, Block, Tower, blocks_of, make_state

START, GOAL = 0, 1
Towers = tuple[Tower, ...]


@dataclass(frozen=True)
class Sketch:
    """The start and the goal as drawn. Both hold every block: in the goal, a free one is a floating tower of one."""

    sides: tuple[Towers, Towers]
    floating: frozenset[Block] = frozenset()
    clear: frozenset[Block] = frozenset()
    origin: Problem | None = None
    """The problem that this shows unchanged, which keeps its name and notices."""

    @classmethod
    def of(cls, problem: Problem) -> Self:
        goal = problem.goal
        free = sorted(set(problem.blocks).difference(blocks_of(goal.towers)))
        return cls(
            (problem.start, (*goal.towers, *((block,) for block in free))),
            goal.floating.union(free),
            goal.clear,
            problem,
        )

    @property
    def is_made(self) -> bool:
        """Whether the user made this. A problem from a file or the gallery has a name."""
        return not (self.origin and self.origin.name)

    def with_side(self, side: int, towers: Towers) -> Self:
        """Give the sketch with other towers on one side. Floating stays marked only on bottoms, and clear on tops."""
        sides = (towers, self.sides[GOAL]) if side == START else (self.sides[START], towers)
        goal = [tower for tower in sides[GOAL] if tower]
        floating, clear = self.floating & {tower[0] for tower in goal}, self.clear & {tower[-1] for tower in goal}
        return type(self)(sides, floating, clear)

    def problem(self) -> Problem:
        free = {(block,) for block in self.floating - self.clear}
        towers = make_state(tower for tower in self.sides[GOAL] if tower not in free)
        goal = Goal(towers, self.floating & {tower[0] for tower in towers}, self.clear)
        return self.origin or Problem(make_state(self.sides[START]), goal)


class Draft:
    def __init__(self, problem: Problem, seed: int = 0) -> None:
        self.sketch = Sketch.of(problem)
        self.problem = problem
        self.side, self.column = START, 0
        self.lifted: int | None = None
        """The column whose top block is in the hand."""
        self.kept: set[Problem] = set()
        """The problems that have been saved."""
        self._remembered: list[Problem] = []
        self._undo: list[Sketch] = []
        self._redo: list[Sketch] = []
        self._rng = random.Random(f"editor|{seed}")

    @property
    def edited(self) -> list[Problem]:
        """The problems that the user has made: those remembered, and the latest."""
        history = [self.sketch, *reversed(self._undo)]
        latest = next((sketch.problem() for sketch in history if sketch.is_made), None)
        problems = dict.fromkeys([*self._remembered, latest])
        return [problem for problem in problems if problem and problem != history[-1].problem()]

    @property
    def unsaved(self) -> list[Problem]:
        return [problem for problem in self.edited if problem not in self.kept]

    def remember(self) -> None:
        """Count the latest edit as a problem of its own, which later edits do not supersede."""
        self._remembered = self.edited

    @property
    def held(self) -> Block | None:
        return None if self.lifted is None else self.sketch.sides[self.side][self.lifted][-1]

    def columns(self, side: int) -> Towers:
        """The towers as drawn: without the held block, and with an empty place at the end."""
        towers = list(self.sketch.sides[side])
        if side == self.side and self.lifted is not None:
            towers[self.lifted] = towers[self.lifted][:-1]
        return (*towers, ())

    def move_hand(self, columns: int) -> None:
        """Move the hand. An empty one crosses between the start and the goal at the edges."""
        column = self.column + columns
        if self.lifted is None and not 0 <= column < len(self.columns(self.side)):
            self.side = 1 - self.side
            column = 0 if columns > 0 else -1
        self.column = column % len(self.columns(self.side))

    def point_at(self, side: int, column: int) -> None:
        if side != self.side:
            self.lifted = None
        self.side, self.column = side, min(column, len(self.columns(side)) - 1)

    def pick_or_drop(self) -> None:
        towers = list(self.columns(self.side))
        if (block := self.held) is None:
            self.lifted = self.column if towers[self.column] else None
        elif self.column == self.lifted:
            self.lifted = None
        else:
            towers[self.column] += (block,)
            self.column -= towers[: self.column].count(())
            self._commit(self.sketch.with_side(self.side, tuple(filter(None, towers))))

    def add_block(self) -> None:
        taken = set(self.problem.blocks)
        if len(taken) == MAX_BLOCKS:
            raise InputError(f"a problem has at most {MAX_BLOCKS:,} blocks")
        new = next(name for name in chain(block_names(26), map("b{}".format, count(27))) if name not in taken)
        start, goal = ((*towers, (new,)) for towers in self.sketch.sides)
        self.column = len(self.sketch.sides[self.side])
        self._commit(replace(self.sketch, sides=(start, goal), origin=None))

    def remove_block(self) -> None:
        """Remove the held block, or the top one under the hand, or else the last by name."""
        if len(self.problem.blocks) == 1:
            raise InputError("a problem needs at least one block")
        gone = self.held or (self.columns(self.side)[self.column] or self.problem.blocks)[-1]
        sketch = self.sketch
        if gone in sketch.floating:  # what stood on it may now stand anywhere
            sketch = replace(
                sketch,
                floating=sketch.floating.union(*(tower[1:2] for tower in sketch.sides[GOAL] if tower[0] == gone)),
            )
        for side in (START, GOAL):
            towers = (tuple(block for block in tower if block != gone) for tower in sketch.sides[side])
            sketch = sketch.with_side(side, tuple(filter(None, towers)))
        self._commit(sketch)

    def toggle_floating(self) -> None:
        self._commit(replace(self.sketch, floating=self.sketch.floating ^ {self._goal_tower()[0]}, origin=None))

    def toggle_clear(self) -> None:
        self._commit(replace(self.sketch, clear=self.sketch.clear ^ {self._goal_tower()[-1]}, origin=None))

    def randomise(self) -> None:
        self.replace(random_problem(self._rng, self.problem.blocks))

    def replace(self, problem: Problem) -> None:
        if problem.name:
            self.remember()
        self._commit(Sketch.of(problem))

    def undo(self) -> None:
        self._swap(self._undo, self._redo)

    def redo(self) -> None:
        self._swap(self._redo, self._undo)

    def _goal_tower(self) -> Tower:
        if self.side != GOAL or not (tower := self.columns(GOAL)[self.column]):
            raise InputError("put the hand over a tower of the goal first")
        return tower

    def _swap(self, source: list[Sketch], other: list[Sketch]) -> None:
        if source and self.lifted is None:
            other.append(self.sketch)
            self._show(source.pop())
        self.lifted = None

    def _commit(self, sketch: Sketch) -> None:
        self._undo.append(self.sketch)
        self._redo.clear()
        self._show(sketch)

    def _show(self, sketch: Sketch) -> None:
        self.sketch, self.problem, self.lifted = sketch, sketch.problem(), None
        self.point_at(self.side, self.column)
