"""Reading a PDDL domain in full. Whatever cannot be evaluated is refused by name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import zip_longest

from ...errors import InputError
from .conditions import ALWAYS, Condition, Junction, Quantifier, atoms_in, free_names, read_condition, walk
from .syntax import Atom, Fact, Form, Type, conjuncts, literal, name_in, not_standard, typed_names

TOTAL_COST = "total-cost"
_SECTIONS = ("domain", ":requirements", ":types", ":constants", ":predicates", ":functions", ":action")
_ACTION_PARTS = (":parameters", ":precondition", ":effect")
_NUMBER = re.compile(r"\d{1,12}(\.\d{0,12})?")


@dataclass(frozen=True)
class Effect:
    """A fact that an action adds or deletes, if the condition holds before the action."""

    condition: Condition
    atom: Atom


@dataclass(frozen=True, eq=False)
class Action:
    name: str
    parameters: dict[str, Type]
    precondition: Condition
    effects: tuple[Effect, ...]
    cost: Decimal
    """What it adds to `(total-cost)`."""

    @cached_property
    def changes(self) -> list[Atom]:
        return [effect.atom for effect in self.effects]

    @cached_property
    def needed_facts(self) -> set[Fact]:
        """The facts that the precondition mentions without `not`."""
        return {atom.fact for atom in atoms_in(self.precondition) if atom.holds}

    @cached_property
    def everything(self) -> Condition:
        """All that the action tests or changes, as one condition to search through."""
        tested = [effect.condition for effect in self.effects]
        return Junction(needs_all=True, parts=(self.precondition, *tested, *self.changes))

    @cached_property
    def atoms(self) -> list[Atom]:
        return atoms_in(self.everything)

    @cached_property
    def quantifiers(self) -> list[Quantifier]:
        return [part for part in walk(self.everything) if isinstance(part, Quantifier)]

    @cached_property
    def constants(self) -> set[str]:
        """The objects that the action mentions by name."""
        return free_names(self.everything) - self.parameters.keys()

    def refuse(self, difference: str) -> InputError:
        return not_standard(f"action {self.name[:40]} {difference}")


@dataclass(frozen=True, eq=False)
class Domain:
    name: str
    actions: tuple[Action, ...]
    constants: dict[str, Type]
    supertypes: dict[str, Type]
    predicates: dict[str, dict[str, Type]]
    """The declared predicates, with their parameters."""
    arities: dict[str, int]
    """How many arguments each predicate has in the actions."""

    @cached_property
    def named_objects(self) -> set[str]:
        return {*action.constants for action in self.actions}

    def is_a(self, kind: Type, wanted: Type) -> bool:
        """Whether an object of this type can be given where the other is wanted."""
        ancestors = {"object"}
        waiting = list(kind)
        while waiting:
            name = waiting.pop()
            if name not in ancestors:
                ancestors.add(name)
                waiting += self.supertypes.get(name, ())
        return not ancestors.isdisjoint(wanted)


def read_domain(definition: Form) -> Domain:
    for form in definition.forms:
        if form.head not in _SECTIONS:
            raise form.error(f"not standard Blocksworld: the domain has {form.brief}")
    actions = tuple(_read_action(form) for form in definition.forms if form.head == ":action")
    declared = definition.section(":predicates") or Form()
    return Domain(
        name=name_in(definition.forms[0]),
        actions=actions,
        constants=typed_names(definition.section(":constants")),
        supertypes=typed_names(definition.section(":types")),
        predicates={form.head: typed_names(form) for form in declared.forms},
        arities=_arities(actions),
    )


def _arities(actions: tuple[Action, ...]) -> dict[str, int]:
    arities = {"=": 2}
    for action in actions:
        for atom in action.atoms:
            if arities.setdefault(atom.predicate, len(atom.arguments)) != len(atom.arguments):
                raise action.refuse(f"gives {atom} another number of arguments than it has elsewhere")
    return arities


def _read_action(form: Form) -> Action:
    name = name_in(form)
    try:
        parts = _action_parts(form)
        effects, cost = _read_effects(parts[":effect"])
        parameters = typed_names(parts[":parameters"], skip=0)
        action = Action(name, parameters, read_condition(parts[":precondition"]), effects, cost)
        for variable in sorted(action.constants):
            if variable.startswith("?"):
                raise form.error(f"{variable[:40]} is not a parameter")
        for parameter in parameters:
            if not parameter.startswith("?") or parts[":parameters"].count(parameter) > 1:
                raise form.error(f"the parameter {parameter[:40]} must start with ? and be listed once")
    except InputError as error:
        raise InputError(f"{error}, in action {name[:40]}") from None
    return action


def _action_parts(form: Form) -> dict[str, Form]:
    parts: dict[str, Form] = {}
    for key, value in zip_longest(form[2::2], form[3::2]):
        if not isinstance(key, str) or key not in _ACTION_PARTS:
            raise form.error(f"{str(key)[:40]} is not part of standard Blocksworld")
        if key in parts or not isinstance(value, Form):
            raise form.error(f"{key} must come once, with one list after it")
        parts[key] = value
    return {key: parts.get(key, Form()) for key in _ACTION_PARTS}


def _read_effects(form: Form) -> tuple[tuple[Effect, ...], Decimal]:
    effects: list[Effect] = []
    cost = Decimal(0)
    for part in conjuncts(form, form):
        match part:
            case ["increase", [function], str() as amount] if function == TOTAL_COST and _NUMBER.fullmatch(amount):
                cost += Decimal(amount)
            case ["when", Form() as condition, Form() as consequence]:
                effects += _effects_under(read_condition(condition), consequence)
            case _:
                effects += _effects_under(ALWAYS, part)
    return tuple(effects), cost


def _effects_under(condition: Condition, form: Form) -> Iterator[Effect]:
    for part in conjuncts(form, form):
        yield Effect(condition, literal(part))
