"""Taking a written plan's steps in the simulator."""

from ...errors import InputError
from ...wording import count
from ...world.notation import Notation
from ...world.problem import Problem
from ...world.state import TABLE, Block, Move, State, make_state, supports
from ..pddl.actions import Spot, accepts
from ..pddl.dialect import ARMLESS_SCHEMAS, TABLE_OBJECT_SCHEMAS, Dialect, Place, Schema, arm_schemas, plain
from .steps import Deed, Step

_USUAL_SCHEMAS = arm_schemas() + ARMLESS_SCHEMAS + TABLE_OBJECT_SCHEMAS


class UnjudgeableError(Exception):
    """A step that the file's domain may allow, and that has no meaning in Blocksworld."""


def schemas_by_name(dialect: Dialect) -> dict[str, list[Schema]]:
    """The actions that a plan may use: the domain's own or, without one, all the usual ones."""
    schemas: dict[str, list[Schema]] = {}
    for schema in dialect.schemas if dialect.from_domain else dialect.schemas + _USUAL_SCHEMAS:
        schemas.setdefault(plain(schema.name), []).append(schema)
    return schemas


class Replay:
    """The blocks and the arm. A held block is kept on the table, and a step takes the same time in any problem."""

    def __init__(self, problem: Problem, dialect: Dialect) -> None:
        self.problem, self.dialect = problem, dialect
        self.schemas = schemas_by_name(dialect)
        self.below = supports(problem.start)
        self.above = {support: block for block, support in self.below.items() if support is not TABLE}
        self.held = dialect.held_at_start
        self.moves: list[Move] = []
        self.used_arm = False
        self.moved_whole = False
        """Whether a step in words has moved a block without picking it up first."""
        self._lifted_from: Spot | None = None
        self._notation = Notation.for_blocks(problem.blocks)

    def take(self, step: Step) -> None:
        """Raises InputError, with the reason, if the step is not legal."""
        if step.deed:
            self._do(step.deed)
        elif step.said:
            raise UnjudgeableError("this may be a step, but cannot be read as one")
        elif step.is_move:
            self._move(*self._notation.read_move(step.words[0]))
        else:
            self._act(*self._read(step))

    def finish(self) -> None:
        """A block left in the arm counts as on the table, which is a move if it came off another block."""
        if self.held and isinstance(self._lifted_from, str):
            self.moves.append((self.held, TABLE))

    def unmet(self, by_arm: bool) -> str | None:
        """A condition of the goal that does not hold, in words."""
        goal, dialect = self.problem.goal, self.dialect
        if by_arm and self.held != dialect.held_in_goal:
            if dialect.held_in_goal:
                return f"the arm holds {self.held or 'nothing'}, not {dialect.held_in_goal}"
            must_be_clear = self.held in goal.clear and not dialect.held_is_clear
            if dialect.arm_ends_empty or self.held in goal.support or must_be_clear:
                return f"the arm still holds {self.held}"
        return goal.first_unmet(self._state())

    def _state(self) -> State:
        towers = [[block] for block, support in self.below.items() if support is TABLE]
        for tower in towers:
            while tower[-1] in self.above:
                tower.append(self.above[tower[-1]])
        return make_state(towers)

    def _move(self, block: Block, target: Block | None) -> None:
        self._check_free(block, target)
        if target is TABLE and self.below[block] is TABLE:
            raise InputError(f"{block} is already on the table")
        self._put(block, target)
        self.moves.append((block, target))

    def _do(self, deed: Deed) -> None:
        """Take a step in words, which may leave open where its block comes from."""
        if deed.fault:
            raise InputError(deed.fault)
        for name in (deed.block, deed.source, deed.target):
            if isinstance(name, str) and name not in self.below:
                raise InputError(f"there is no block {name[:40]}")
        source = deed.source or self.below[deed.block] or Place.TABLE
        if self.held == deed.block and deed.target is not Place.ARM:
            source = Place.ARM
        if deed.needs_a_support and source is Place.TABLE and not self.held:
            raise InputError(f"{deed.block} is on the table, not on a block")
        if Place.ARM not in (source, deed.target):
            self.moved_whole = True
        elif self.dialect.from_domain and not self.dialect.has_arm:
            raise UnjudgeableError("this is a step of an arm, and the domain has none")
        if source is Place.TABLE and deed.target is Place.TABLE and self.below[deed.block] is TABLE:
            raise InputError(f"{deed.block} is already on the table")
        self._act(deed.block, source, deed.target)

    def _act(self, block: Block, source: Spot, target: Spot) -> None:
        if source is Place.ARM:
            if self.held != block:
                raise InputError(f"the arm holds {self.held or 'nothing'}, not {block}")
        elif self.held:
            raise InputError(f"the arm already holds {self.held}")
        elif (self.below[block] or Place.TABLE) != source:
            raise InputError(f"{block} is on {self.below[block] or 'the table'}, not on {_named(source)}")
        destination = TABLE if isinstance(target, Place) else target
        self._check_free(block, destination)
        self._put(block, destination)
        self.used_arm = self.used_arm or Place.ARM in (source, target)
        if target is Place.ARM:
            self.held, self._lifted_from = block, source
            return
        # A block that is held at the start already counts as on the table.
        was_held_at_start = source is Place.ARM and self._lifted_from is None
        if not (was_held_at_start and destination is TABLE):
            self.moves.append((block, destination))
        self.held = None

    def _check_free(self, block: Block, target: Block | None) -> None:
        if block == target:
            raise InputError(f"{block} cannot go on itself")
        for name in filter(None, (block, target)):
            if name not in self.below:
                raise InputError(f"there is no block {name}")
            if name in self.above:
                raise InputError(f"{name} is under {self.above[name]}")

    def _put(self, block: Block, target: Block | None) -> None:
        if (support := self.below[block]) is not TABLE:
            del self.above[support]
        if target is not TABLE:
            self.above[target] = block
        self.below[block] = target

    def _read(self, step: Step) -> tuple[Block, Spot, Spot]:
        """The block that an action moves, where from, and where to."""
        name, *arguments = step.words
        named = self.schemas.get(plain(name))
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
        if source == target and not schema.may_stay:
            raise InputError(f"{name} cannot put {block} back on {_named(target)}")
        if block == target and schema.may_stack_on_itself:
            raise UnjudgeableError(f"the domain lets {name} put a block on itself, which Blocksworld cannot follow")
        return block, source, target


def _named(spot: Spot) -> str:
    return spot if isinstance(spot, str) else f"the {spot.name.lower()}"
