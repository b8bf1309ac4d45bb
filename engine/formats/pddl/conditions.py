"""The conditions in a domain's actions: facts joined by and, or, not, imply, forall and exists."""

from collections.abc import Iterator
from dataclasses import dataclass

from .syntax import Atom, Form, Type, literal, typed_names


@dataclass(frozen=True)
class Junction:
    """An `and` if it needs all of its parts, and otherwise an `or`."""

    needs_all: bool
    parts: tuple[Condition, ...]

    def __str__(self) -> str:
        return f"({'and' if self.needs_all else 'or'} {' '.join(map(str, self.parts))})"


@dataclass(frozen=True)
class Quantifier:
    """A `forall` if it needs all objects of the type, and otherwise an `exists`."""

    needs_all: bool
    variable: str
    type: Type
    body: Condition

    def __str__(self) -> str:
        return f"({'forall' if self.needs_all else 'exists'} ({self.variable}) {self.body})"


type Condition = Atom | Junction | Quantifier
ALWAYS = Junction(needs_all=True, parts=())


def read_condition(form: Form, holds: bool = True) -> Condition:
    """Read a condition, or its negation. Each `not` is moved inwards until it stands before a fact."""
    match form:
        case []:
            return Junction(holds, ())
        case ["not", Form() as inner]:
            return read_condition(inner, not holds)
        case ["and" | "or", *parts] if len(parts) == len(form.forms):
            needs_all = (form.head == "and") == holds
            return Junction(needs_all, tuple(read_condition(part, holds) for part in form.forms))
        case ["imply", Form() as premise, Form() as conclusion]:
            return Junction(not holds, (read_condition(premise, not holds), read_condition(conclusion, holds)))
        case ["forall" | "exists", Form() as variables, Form() as body]:
            needs_all = (form.head == "forall") == holds
            declared = typed_names(variables, skip=0)
            condition = read_condition(body, holds)
            if len(declared) != 1 or any(isinstance(part, Quantifier) for part in walk(condition)):
                raise form.error(f"({form.head} …) over several variables cannot be checked against Blocksworld")
            ((variable, kind),) = declared.items()
            return Quantifier(needs_all, variable, kind, condition)
    atom = literal(form)
    return atom if holds else atom.negated()


def walk(condition: Condition) -> Iterator[Condition]:
    """The condition and everything inside it."""
    yield condition
    if isinstance(condition, Junction):
        for part in condition.parts:
            yield from walk(part)
    elif isinstance(condition, Quantifier):
        yield from walk(condition.body)


def atoms_in(condition: Condition) -> list[Atom]:
    return [part for part in walk(condition) if isinstance(part, Atom)]


def split(condition: Condition, needs_all: bool = True) -> list[Condition]:
    """The parts of an `and`, or of an `or`, however it is nested."""
    if isinstance(condition, Junction) and condition.needs_all == needs_all:
        return [*split(part, needs_all) for part in condition.parts]
    return [condition]


def free_names(condition: Condition) -> set[str]:
    """The parameters and constants that the condition mentions."""
    if isinstance(condition, Atom):
        return set(condition.arguments)
    if isinstance(condition, Quantifier):
        return free_names(condition.body) - {condition.variable}
    return {*free_names(part) for part in condition.parts}
