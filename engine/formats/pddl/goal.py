"""Reading a problem's :goal as conditions on blocks."""

from collections import defaultdict
from dataclasses import dataclass

from ...errors import InputError, UnsolvableError
from ...world.goal import Goal
from ...world.state import Block
from .behaviour import Behaviour
from .dialect import Dialect, Meaning, Place
from .facts import STATIC_MEANINGS, Facts, held_block, locations, static_atoms
from .syntax import Atom, Fact

_ABOUT_BLOCKS = (Meaning.ON, Meaning.ON_TABLE, Meaning.HOLDING, Meaning.CLEAR, Meaning.COVERED)
_ABOUT_THE_ARM = (Meaning.HOLDING, Meaning.ARM_EMPTY, Meaning.ARM_FULL)
_MAX_NEGATIVE_WORK = 1_000_000
"""Each negative condition is tested against all the others."""


@dataclass(frozen=True)
class GoalReader:
    """What the start and the domain say that a goal's meaning depends on."""

    blocks: set[Block]
    dialect: Dialect
    static: set[Fact]
    behaviour: Behaviour | None

    def read(self, wanted: Facts, denied: Facts) -> tuple[Goal, Block | None]:
        """The goal, and the block that it wants in the arm."""
        for facts in (wanted, denied):
            for meaning, atoms in facts.items():
                for atom in atoms:
                    self._check_subject(atom, meaning)
        for atom in static_atoms(wanted) + static_atoms(denied):
            if atom.predicate in ("=", "eq") or (atom.fact in self.static) != atom.holds:
                raise atom.error(f"the goal {atom} is not about where blocks are")
        goal, held = self._positive(wanted)
        if held:
            self._check_held_is_clear(wanted, held)
        elif wanted[Meaning.ARM_FULL]:
            atom = wanted[Meaning.ARM_FULL][0]
            raise atom.error(f"the goal {atom} does not say which block the arm holds")
        self._check_negatives(wanted, denied, held)
        return goal, held

    def _check_subject(self, atom: Atom, meaning: Meaning) -> None:
        """Refuse a condition on something that is not in play."""
        dialect = self.dialect
        if meaning in _ABOUT_THE_ARM and not dialect.has_arm:
            raise atom.error(f"the goal {atom} needs an arm, but the start lacks a fact such as (handempty)")
        if meaning in (Meaning.ARM_EMPTY, Meaning.ARM_FULL) and atom.arguments not in ((), (dialect.arm,)):
            raise atom.error(f"the goal {atom} names an arm that the start does not have")
        if meaning not in _ABOUT_BLOCKS:
            return
        if meaning is Meaning.CLEAR and atom.arguments == (dialect.table,):
            if not atom.holds or (self.behaviour and not self.behaviour.is_clear(Place.TABLE)):
                raise atom.error(f"the goal {atom} is not about where blocks are")
            return
        names = atom.arguments[:1] if atom.arguments[1:] == (dialect.table,) else atom.arguments
        for name in names:
            if name not in self.blocks:
                raise atom.error(f"the goal {atom} needs {name[:40]}, which is nowhere at the start")
        is_on_itself = atom.holds and len(names) == 2 and names[0] == names[1]
        for schema in dialect.schemas:
            if is_on_itself and schema.may_stack_on_itself:
                raise atom.error(f"not standard Blocksworld: action {schema.name[:40]} can reach the goal {atom}")

    def _positive(self, wanted: Facts) -> tuple[Goal, Block | None]:
        table = self.dialect.table
        held = held_block(wanted, lambda _, message: UnsolvableError(f"in the goal, {message}"))
        clear = {atom.arguments[0] for atom in wanted[Meaning.CLEAR] + wanted[Meaning.HOLDING]} - {table}
        return Goal.from_conditions([(block, support) for block, support, _ in locations(wanted, table)], clear), held

    def _check_held_is_clear(self, wanted: Facts, held: Block) -> None:
        is_clear = self.behaviour.is_clear(Place.ARM) if self.behaviour else None
        for atom in wanted[Meaning.CLEAR]:
            if atom.arguments != (held,) or is_clear:
                continue
            if is_clear is None:
                raise atom.error(f"the goal wants {held} both held and {atom}, which only some domains allow")
            raise UnsolvableError(f"the goal wants {held} both held and {atom}, but a held block is not clear")

    def _check_negatives(self, wanted: Facts, denied: Facts, held: Block | None) -> None:
        """Accept a negative condition only if the rest of the goal implies it, so that it can be left out."""
        negatives = [(meaning, atom) for meaning in denied.keys() - STATIC_MEANINGS for atom in denied[meaning]]
        negatives += [(Meaning.CLEAR, atom) for atom in wanted[Meaning.COVERED]]
        if len(negatives) * sum(map(len, wanted.values())) > _MAX_NEGATIVE_WORK:
            raise InputError(f"the goal has {len(negatives):,} negative conditions, which is too many for its size")
        for meaning, atom in sorted(negatives, key=lambda pair: (pair[1].line, pair[1])):
            if not atom.holds and any(other.fact == atom.fact for other in wanted[meaning]):
                raise UnsolvableError(f"the goal wants both {atom.negated()} and {atom}")
            if not self._is_ruled_out(meaning, atom, wanted, held):
                raise atom.error(f"the goal {atom} is negative, and the rest of the goal does not imply it")

    def _is_ruled_out(self, meaning: Meaning, atom: Atom, wanted: Facts, held: Block | None) -> bool:
        """Whether the fact is false in every state that meets the positive conditions."""
        if meaning is Meaning.ARM_FULL:
            return bool(wanted[Meaning.ARM_EMPTY])
        if meaning is Meaning.COVERED:
            return atom.arguments != (held,) and any(
                other.arguments == atom.arguments for other in wanted[Meaning.CLEAR]
            )
        if meaning is Meaning.CLEAR and atom.arguments == (held,):
            return not atom.holds and self.behaviour is not None and self.behaviour.is_clear(Place.ARM) is False
        both: Facts = defaultdict(list, wanted)
        both[meaning] = [*wanted[meaning], atom]
        try:
            self._positive(both)
        except UnsolvableError:
            return True
        return False
