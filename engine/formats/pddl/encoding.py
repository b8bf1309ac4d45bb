"""Guessing how a domain encodes Blocksworld: what its predicates mean, and what each action moves.

A guess is never trusted. `behaviour` tests it against the simulator.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ...world.state import Block
from .actions import Spot
from .conditions import ALWAYS, atoms_in, split
from .dialect import USUAL_MEANINGS, Meaning, Place, Schema, plain
from .domain import Action, Domain
from .syntax import Atom, Fact, not_standard

ARITIES = frozendict(
    {
        Meaning.ON: (2,),
        Meaning.ON_TABLE: (1,),
        Meaning.CLEAR: (1,),
        Meaning.COVERED: (1,),
        Meaning.HOLDING: (1,),
        Meaning.ARM_EMPTY: (0, 1),
        Meaning.ARM_FULL: (0, 1),
    }
)
"""The meanings that actions can change, and how many arguments each may have."""


@dataclass(frozen=True, eq=False)
class Encoding:
    domain: Domain
    meanings: dict[str, Meaning]
    """For the predicates that actions change."""
    schemas: tuple[Schema, ...]
    """One for each action, in order."""

    @cached_property
    def predicates(self) -> dict[Meaning, str]:
        return {meaning: predicate for predicate, meaning in self.meanings.items()}

    @property
    def has_arm(self) -> bool:
        return Meaning.HOLDING in self.predicates

    def facts(self, spots: dict[Block, Spot], table: str | None, arm: str | None) -> set[Fact]:
        """The facts that describe blocks in these spots. They leave open whether a held block or the table is clear."""
        on, on_table = self.predicates[Meaning.ON], self.predicates.get(Meaning.ON_TABLE)
        clear, covered = self.predicates.get(Meaning.CLEAR), self.predicates.get(Meaning.COVERED)
        taken = set(spots.values())
        facts: set[Fact] = set()
        for block, spot in spots.items():
            if isinstance(spot, str):
                facts.add((on, (block, spot)))
            elif spot is Place.ARM:
                facts.add((self.predicates[Meaning.HOLDING], (block,)))
                continue
            else:
                if on_table:
                    facts.add((on_table, (block,)))
                if table:
                    facts.add((on, (block, table)))
            if top_side := covered if block in taken else clear:
                facts.add((top_side, (block,)))
        if arm_state := self.predicates.get(Meaning.ARM_FULL if Place.ARM in taken else Meaning.ARM_EMPTY):
            facts.add((arm_state, (arm or "?arm",) if self.domain.arities[arm_state] else ()))
        return facts


@lru_cache(maxsize=32)
def guess_encoding(domain: Domain, trust_names: bool) -> Encoding:
    meanings = _usual_meanings(domain) if trust_names else {}
    _learn_meanings(domain, meanings)
    for action in domain.actions:
        for atom in action.changes:
            if atom.predicate not in meanings:
                raise action.refuse(f"also changes {atom._replace(holds=True)}")
        _check_quantifiers(action, meanings)
    return Encoding(domain, meanings, tuple(_schema(action, meanings) for action in domain.actions))


def _learn(meanings: dict[str, Meaning], atoms: Iterable[Atom], meaning: Meaning) -> None:
    """Give the meaning, if it is still free, to the first predicate that has none and could have it."""
    for atom in atoms:
        is_free = meaning not in meanings.values() and atom.predicate not in meanings and atom.predicate != "="
        if is_free and len(atom.arguments) in ARITIES.get(meaning, ()):
            meanings[atom.predicate] = meaning


def _usual_meanings(domain: Domain) -> dict[str, Meaning]:
    meanings: dict[str, Meaning] = {}
    for atom in [*action.changes for action in domain.actions]:
        _learn(meanings, [atom], USUAL_MEANINGS.get(plain(atom.predicate), Meaning.STATIC))
    return meanings


def _telling_changes(action: Action) -> list[Atom]:
    """The action's effects, with the deletions of facts that it needs first, then additions, then other deletions.

    A deletion that the action itself undoes is left out.
    """
    needed = action.needed_facts
    undone = {effect.atom.fact for effect in action.effects if effect.atom.holds and effect.condition is ALWAYS}
    added = [atom for atom in action.changes if atom.holds]
    deleted = [atom for atom in action.changes if not atom.holds and atom.fact not in undone]
    used_up = [atom for atom in deleted if atom.fact in needed]
    return used_up + added + [atom for atom in deleted if atom.fact not in needed]


def _learn_meanings(domain: Domain, meanings: dict[str, Meaning]) -> None:
    """Start from the relation between two blocks, and follow what happens when one block leaves another."""
    _learn(meanings, [*action.changes for action in domain.actions], Meaning.ON)
    if Meaning.ON not in meanings.values():
        raise not_standard(f"no action of domain {domain.name[:40]} puts one thing on another")

    telling = {action: _telling_changes(action) for action in domain.actions}

    def relations(action: Action, added: bool) -> list[Atom]:
        return [atom for atom in telling[action] if meanings.get(atom.predicate) is Meaning.ON and atom.holds == added]

    def about(action: Action, name: str, added: bool) -> list[Atom]:
        return [atom for atom in telling[action] if atom.arguments == (name,) and atom.holds == added]

    deletions = [(action, atom) for action in domain.actions for atom in relations(action, added=False)]
    needed = [(action, atom) for action, atom in deletions if atom.fact in action.needed_facts]
    lifts = [(action, atom.arguments) for action, atom in needed or deletions]
    # Without an arm, some action takes a block straight from one block to another.
    has_arm = not any(relations(action, added=True) for action, _ in lifts)
    for action, (_, below) in lifts:
        _learn(meanings, about(action, below, added=True), Meaning.CLEAR)
        _learn(meanings, about(action, below, added=False), Meaning.COVERED)
    for action, (block, below) in lifts:
        if has_arm and Meaning.HOLDING not in meanings.values():
            _learn(meanings, about(action, block, added=True), Meaning.HOLDING)
        if Meaning.HOLDING in meanings.values():
            others = [atom for atom in telling[action] if atom.arguments not in ((block,), (below,))]
            _learn(meanings, [atom for atom in others if not atom.holds], Meaning.ARM_EMPTY)
            _learn(meanings, [atom for atom in others if atom.holds], Meaning.ARM_FULL)
    for action in domain.actions:
        if not relations(action, added=True):
            _learn(meanings, [atom for atom in action.changes if atom.holds], Meaning.ON_TABLE)


def _check_quantifiers(action: Action, meanings: dict[str, Meaning]) -> None:
    """Refuse a quantifier that can see further than a block's neighbours or the arm.

    It could count towers or measure their height, and then no small instance need show the difference.
    """
    for quantifier in action.quantifiers:
        for part in split(quantifier.body, quantifier.needs_all):
            seen = {
                atom.fact
                for atom in atoms_in(part)
                if atom.predicate in meanings and quantifier.variable in atom.arguments
            }
            is_near = all(
                meanings[predicate] in (Meaning.ON, Meaning.HOLDING) and arguments.count(quantifier.variable) == 1
                for predicate, arguments in seen
            )
            if len(seen) > 1 or not is_near:
                raise action.refuse(f"depends on blocks that it does not touch: {str(quantifier)[:80]}")


def _schema(action: Action, meanings: dict[str, Meaning]) -> Schema:
    """The action as one block going from one place to another."""
    locations = (Meaning.ON, Meaning.ON_TABLE, Meaning.HOLDING)
    changes = [atom for atom in _telling_changes(action) if meanings[atom.predicate] in locations]
    if not changes:
        raise action.refuse("does not move a block")
    block = changes[0].arguments[0]
    changes = [atom for atom in changes if atom.arguments[0] == block]
    if block not in action.parameters:
        raise action.refuse(f"moves only {block[:40]}")

    def place(added: bool) -> str | Place:
        for atom in changes:
            if atom.holds == added and meanings[atom.predicate] is Meaning.HOLDING:
                return Place.ARM
            if atom.holds == added and atom.arguments[-1] in action.parameters.keys() - {block}:
                return atom.arguments[-1]
        return Place.TABLE

    source, target = place(added=False), place(added=True)
    if source == target:
        raise action.refuse(f"does not take {block[:40]} from one place to another")
    return Schema(action.name, tuple(action.parameters), block, source, target)
