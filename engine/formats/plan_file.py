"""Checking a written plan against a problem, and writing one."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..wording import count
from ..world.state import TABLE, Block, Move, Plan, State, apply_move, supports, why_illegal
from ..world.validate import Verdict
from .files import read_text
from .notation import Notation, fold
from .pddl import write as pddl_write
from .pddl.actions import Spot, accepts
from .pddl.dialect import ARMLESS_SCHEMAS, TABLE_OBJECT_SCHEMAS, USUAL_MEANINGS, Dialect, Place, arm_schemas, plain
from .plan_text import Step, find_actions
from .problem_file import Source, naming

_USUAL_SCHEMAS = arm_schemas() + ARMLESS_SCHEMAS + TABLE_OBJECT_SCHEMAS


@dataclass(frozen=True)
class CheckedPlan:
    verdict: Verdict
    """Its step counts the steps as written: with an arm, two to a move."""
    steps: int
    moves: list[Move]
    """The whole moves before the first bad step. One may put a block back where it was."""
    bad_step: str = ""
    notices: list[str] = field(default_factory=list)


def format_plan(source: Source, plan: Plan) -> str:
    """In the actions of the problem's domain, or in the move notation if it had none."""
    if source.dialect:
        return pddl_write.write_plan(source.problem, source.dialect, plan)
    return Notation.for_blocks(source.problem.blocks).plan(plan) + "\n"


def load_plan(path: Path, source: Source) -> CheckedPlan:
    with naming(path):
        return check_plan(read_text(path), source)


def check_plan(text: str, source: Source) -> CheckedPlan:
    world = _World(source)
    dialect = world.dialect
    names = {*source.problem.blocks, dialect.table or "table", dialect.arm or ""}
    actions = {plain(schema.name) for schema in world.schemas}
    steps, notices = find_actions(text, actions, {*USUAL_MEANINGS, *map(plain, dialect.predicates)} - actions, names)
    written = steps or _move_steps(text, source)
    for number, step in enumerate(written, 1):
        try:
            world.act(step) if steps else world.move(step.words[0])
        except InputError as error:
            shown = str(step) if steps else step.words[0][:40]
            verdict = Verdict(False, number, f"{shown} on line {step.line}: {error}")
            return CheckedPlan(verdict, len(written), world.moves, shown, notices)
    world.finish()
    unmet = world.unmet(by_arm=bool(steps) or (not written and dialect.has_arm))
    verdict = Verdict(False, len(written) + 1, f"the goal is not reached: {unmet}") if unmet else Verdict(True)
    return CheckedPlan(verdict, len(written), world.moves, notices=notices)


def _move_steps(text: str, source: Source) -> list[Step]:
    """A plan in the move notation, as steps of one word each."""
    notation, blocks = Notation.for_blocks(source.problem.blocks), set(source.problem.blocks)
    tokens = []
    for number, line in enumerate(fold(text).split("\n"), 1):
        line = re.sub(r"^\s*(?:;.*|\d+[.:)]\s|- )|#.*", "", line)
        line = re.sub(r"\s*(?:→|->)\s*", ",", line)
        line = re.sub(r"\s*,\s*", ",", line) if notation.words else re.sub(r"(?<=\S\S),\s*", " ", line)
        line = line if "table" in blocks else re.sub(r",table\b", ",_", line)
        tokens += [Step((token,), number) for token in line.replace(";", " ").split()]

    def is_move(token: str) -> bool:
        try:
            return notation.read_move(token)[0] in blocks
        except InputError:
            return False

    if len(tokens) > 1 and 2 * sum(is_move(step.words[0]) for step in tokens) < len(tokens):
        raise InputError("no plan was found: expected actions such as (unstack c a), or moves such as c_ ba")
    return tokens


class _World:
    """The simulator with an arm. A held block is kept on the table in `state`."""

    def __init__(self, source: Source) -> None:
        self.problem, self.dialect = source.problem, source.dialect or Dialect(())
        self.schemas = self.dialect.schemas + (() if self.dialect.from_domain else _USUAL_SCHEMAS)
        self.state: State = source.problem.start
        self.below = supports(self.state)
        self.held = self.dialect.held_at_start
        self._lifted_from: Spot | None = None
        self.moves: list[Move] = []
        self._notation = Notation.for_blocks(source.problem.blocks)

    def move(self, token: str) -> None:
        move = self._notation.read_move(token)
        if reason := why_illegal(self.state, move):
            raise InputError(reason)
        self._put(*move)
        self.moves.append(move)

    def act(self, step: Step) -> None:
        block, source, target = self._read(step)
        if source is Place.ARM:
            if self.held != block:
                raise InputError(f"the arm holds {self.held or 'nothing'}, not {block}")
        elif self.held:
            raise InputError(f"the arm already holds {self.held}")
        elif (self.below[block] or Place.TABLE) != source:
            raise InputError(f"{block} is on {self.below[block] or 'the table'}, not on {_named(source)}")
        destination = TABLE if isinstance(target, Place) else target
        stays = self.below[block] == destination
        is_alone = destination is TABLE and (block,) in self.state
        if not is_alone and (reason := why_illegal(self.state, (block, destination))):
            raise InputError(reason)
        if not stays:
            self._put(block, destination)
        if target is Place.ARM:
            self.held, self._lifted_from = block, source
            return
        if not (stays and source is Place.ARM and self._lifted_from is None):  # held from the start: already counted
            self.moves.append((block, destination))
        self.held = None

    def finish(self) -> None:
        """A block left in the arm counts as on the table, which is a move if it came off another block."""
        if self.held and isinstance(self._lifted_from, str):
            self.moves.append((self.held, TABLE))

    def unmet(self, by_arm: bool) -> str | None:
        goal, dialect = self.problem.goal, self.dialect
        if by_arm and self.held != dialect.held_in_goal:
            if dialect.held_in_goal:
                return f"the arm holds {self.held or 'nothing'}, not {dialect.held_in_goal}"
            if dialect.arm_ends_empty or self.held in goal.support or self.held in goal.clear:
                return f"the arm still holds {self.held}"
        return goal.first_unmet(self.state)

    def _put(self, block: Block, target: Block | None) -> None:
        self.state, self.below[block] = apply_move(self.state, (block, target)), target

    def _read(self, step: Step) -> tuple[Block, Spot, Spot]:
        name, *arguments = step.words
        named = [schema for schema in self.schemas if plain(schema.name) == plain(name)]
        if step.unclosed:
            raise InputError("its ) is missing")
        if not named:
            raise InputError(f"there is no action {name[:40]}")
        schema = next((schema for schema in named if len(schema.parameters) == len(arguments)), None)
        if schema is None:
            raise InputError(f"{name} takes {count(len(named[0].parameters), 'argument')}, not {len(arguments)}")
        given = dict(zip(schema.parameters, arguments, strict=True))

        def spot(end: str | Place) -> Spot:
            if isinstance(end, Place):
                return end
            argument = given.pop(end)
            is_table = argument not in self.below and argument == (self.dialect.table or "table")
            if not is_table and argument not in self.below:
                raise InputError(f"there is no block {argument[:40]}")
            found = Place.TABLE if is_table else argument
            if not accepts(schema, end, found) or (is_table and end == schema.block):
                raise InputError(f"{name} cannot take {_named(found)} there")
            return found

        block, source, target = str(spot(schema.block)), spot(schema.source), spot(schema.target)
        if self.dialect.arm and (strangers := set(given.values()) - {self.dialect.arm}):
            raise InputError(f"the arm is {self.dialect.arm}, not {min(strangers)[:40]}")
        return block, source, target


def _named(spot: Spot) -> str:
    return spot if isinstance(spot, str) else f"the {spot.name.lower()}"
