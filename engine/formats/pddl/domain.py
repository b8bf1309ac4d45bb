"""Recognising Blocksworld in a domain by what its actions do, whatever it calls things."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from ...errors import InputError
from .dialect import Meaning, Place, Schema
from .syntax import Atom, Form, conjuncts, literal, name_in, typed_names

EQUALITY = ("=", "eq")
_LOCATIONS = (Meaning.ON, Meaning.ON_TABLE, Meaning.HOLDING)
_Fact = tuple[Meaning, tuple[str, ...]]


@dataclass(frozen=True)
class Domain:
    name: str
    meanings: dict[str, Meaning]
    """For the predicates that actions change."""
    schemas: tuple[Schema, ...]
    constants: dict[str, str]
    predicates: frozenset[str]


@dataclass(frozen=True)
class _Action:
    name: str
    form: Form
    parameters: tuple[str, ...]
    needs: list[Atom]
    effects: list[Atom]

    def changed(self, added: bool, arity: int) -> list[Atom]:
        return [atom for atom in self.effects if atom.holds == added and len(atom.arguments) == arity]

    def refuse(self, why: str) -> InputError:
        return self.form.error(f"not standard Blocksworld: action {self.name[:40]} {why}")


def read_domain(definition: Form) -> Domain:
    actions = [_read_action(form) for form in definition.forms if form.head == ":action"]
    meanings = _meanings(definition, actions)
    declared = definition.section(":predicates")
    return Domain(
        name_in(definition.forms[0]),
        meanings,
        tuple(_schema(action, meanings) for action in actions),
        typed_names(definition.section(":constants")),
        frozenset(form.head for form in (declared.forms if declared else ())),
    )


def _read_action(form: Form) -> _Action:
    parts = {key: value for key, value in pairwise(form) if isinstance(key, str) and isinstance(value, Form)}
    name = name_in(form)
    try:
        needs = [literal(part) for part in conjuncts(parts.get(":precondition", Form()), form)]
        effects = list(_effects(parts.get(":effect", Form()), form))
    except InputError as error:
        raise InputError(f"{error}, in action {name[:40]}") from None
    return _Action(name, form, tuple(typed_names(parts.get(":parameters"), skip=0)), needs, effects)


def _effects(effect: str | Form, parent: Form) -> Iterator[Atom]:
    for form in conjuncts(effect, parent):
        # The one conditional effect that Blocksworld uses spares the table: (when (not (= ?y table)) …).
        if form.head == "when" and len(form) == 3 and form.forms and literal(form.forms[0]).predicate in EQUALITY:
            yield from _effects(form[2], form)
        elif form.head != "increase":  # plans are measured in moves, whatever the actions cost
            yield literal(form)


def _meanings(definition: Form, actions: list[_Action]) -> dict[str, Meaning]:
    """Start from the one relation between two blocks, and follow what happens when a block leaves another."""
    relations = {atom.predicate for action in actions for atom in action.changed(True, 2)}
    if len(relations) != 1:
        raise definition.error("not standard Blocksworld: its actions do not change exactly one relation of two things")
    meanings = dict.fromkeys(relations, Meaning.ON)

    def learn(atoms: Iterable[Atom], meaning: Meaning, about: str | None = None) -> None:
        for atom in atoms:
            if about is None or atom.arguments == (about,):
                meanings.setdefault(atom.predicate, meaning)

    # Only with an arm is there an action that involves no second block: picking up from the table.
    single = [action for action in actions if not any(atom.predicate in relations for atom in action.effects)]
    lifts = [(action, atom.arguments) for action in actions for atom in action.changed(False, 2)]
    for action, (_, below) in lifts:
        learn(action.changed(True, 1), Meaning.CLEAR, below)
    for action, (block, _) in lifts:
        learn(action.changed(True, 1), Meaning.HOLDING if single else Meaning.ON_TABLE, block)
        if single:
            learn((atom for atom in action.effects if not atom.holds), Meaning.ARM_EMPTY)
            learn((atom for atom in action.effects if atom.holds), Meaning.ARM_FULL)
    for action in single:
        learn(action.changed(True, 1), Meaning.ON_TABLE)
    if len(set(meanings.values())) < len(meanings) or Meaning.CLEAR not in meanings.values():
        raise definition.error("not standard Blocksworld: its predicates are not on, on-table, clear and an arm's")
    return meanings


def _schema(action: _Action, meanings: dict[str, Meaning]) -> Schema:
    """The action as one block going from one place to another, under exactly the usual conditions."""

    def facts(atoms: Iterable[Atom], holds: bool) -> set[_Fact]:
        arm = (Meaning.ARM_EMPTY, Meaning.ARM_FULL)
        known = (
            (meanings[atom.predicate], atom) for atom in atoms if atom.predicate in meanings and atom.holds == holds
        )
        return {(meaning, () if meaning in arm else atom.arguments) for meaning, atom in known}

    def place(location: _Fact) -> str | Place:
        meaning, arguments = location
        if meaning is Meaning.HOLDING:
            return Place.ARM
        return arguments[1] if meaning is Meaning.ON and arguments[1] in action.parameters else Place.TABLE

    for atom in action.effects + action.needs:
        meaning = meanings.get(atom.predicate)
        if meaning is None and atom in action.effects:
            raise action.refuse(f"also changes {atom}")
        if meaning in (*_LOCATIONS, Meaning.CLEAR) and len(atom.arguments) != 1 + (meaning is Meaning.ON):
            raise action.refuse(f"has the wrong number of arguments in {atom}")
    needs, added, deleted = facts(action.needs, True), facts(action.effects, True), facts(action.effects, False)
    left, reached = ([fact for fact in change if fact[0] in _LOCATIONS] for change in (deleted, added))
    if len(left) != 1 or len(reached) != 1 or left[0][1][0] != reached[0][1][0]:
        raise action.refuse("does not move exactly one block")
    block, source, target = left[0][1][0], place(left[0]), place(reached[0])
    if block not in action.parameters:
        raise action.refuse(f"moves only {block}")

    def clear(what: str | Place) -> set[_Fact]:
        return {(Meaning.CLEAR, (what,))} if isinstance(what, str) else set()

    # A target that need not be clear can only be the table; the problem's static facts must confirm that.
    only_table = frozenset([target] if isinstance(target, str) and not clear(target) <= needs else [])
    covered = set() if only_table else clear(target)
    required = {left[0]} | covered | (set() if source is Place.ARM else clear(block))
    required |= {(Meaning.ARM_EMPTY, ())} if target is Place.ARM else set()
    harmless = clear(block) | {(Meaning.ARM_EMPTY, ()), (Meaning.ARM_FULL, ())}
    if not required <= needs <= required | harmless or facts(action.needs, False) - {reached[0]} - harmless:
        raise action.refuse("has other preconditions than that the block and its target are clear")
    if added - harmless != {reached[0]} | clear(source) or deleted - harmless != {left[0]} | covered:
        raise action.refuse("does not leave its source clear and its target covered")
    static = tuple(atom for atom in action.needs if atom.predicate not in meanings)
    return Schema(action.name, action.parameters, block, source, target, only_table, static=static)
