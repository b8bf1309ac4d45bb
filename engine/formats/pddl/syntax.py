"""PDDL's parentheses, with the line that each form starts on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...errors import InputError
from ...world.notation import fold

MAX_NESTING = 100
_TOKEN = re.compile(r"[()\n]|;.*|\??[^\s();?]+|\?")  # a ? starts a new word, even with no space before it

type Type = tuple[str, ...]
"""A type's name, or the several names in `(either …)`."""
ANY_TYPE: Type = ("object",)
type Fact = tuple[str, tuple[str, ...]]
"""A predicate and its arguments."""


class Form(list["str | Form"]):
    """What is between a pair of parentheses: words and inner forms."""

    line = 1

    def __str__(self) -> str:
        return f"({' '.join(map(str, self))})"

    @property
    def brief(self) -> str:
        """The form for a message: whole if it is short, and otherwise its first words."""
        if len(text := str(self)) <= 60:
            return text
        if self.head.startswith(":") and len(self) > 1:
            return f"({self.head[:20]} {str(self[1])[:40]} …)"
        return f"({self.head[:40]} …)"

    @property
    def head(self) -> str:
        return self[0] if self and isinstance(self[0], str) else ""

    @property
    def forms(self) -> list[Form]:
        return [item for item in self if isinstance(item, Form)]

    def error(self, message: str) -> InputError:
        return InputError(f"line {self.line}: {message}")

    def section(self, name: str) -> Form | None:
        found = [form for form in self.forms if form.head == name]
        if len(found) > 1:
            raise found[1].error(f"a second ({name} …)")
        return found[0] if found else None


class Atom(NamedTuple):
    """A fact such as `(on a b)`, or its negation."""

    predicate: str
    arguments: tuple[str, ...]
    holds: bool = True
    line: int = 0

    def __str__(self) -> str:
        text = f"({' '.join((self.predicate, *self.arguments))})"[:80]
        return text if self.holds else f"(not {text})"

    @property
    def fact(self) -> Fact:
        return self.predicate, self.arguments

    def negated(self) -> Atom:
        return self._replace(holds=not self.holds)

    def error(self, message: str) -> InputError:
        return InputError(f"line {self.line}: {message}")


def parse(text: str) -> Form:
    """The file's top-level forms."""
    stack, line = [Form()], 1
    for match in _TOKEN.finditer(fold(text)):
        token = match[0]
        if token == "\n":
            line += 1
        elif token == "(":
            stack[-1].append(form := Form())
            stack.append(form)
            form.line = line
            if len(stack) > MAX_NESTING:
                raise form.error(f"parentheses nest deeper than the limit of {MAX_NESTING}")
        elif token == ")":
            if len(stack) == 1:
                raise InputError(f"line {line}: this ) closes nothing")
            stack.pop()
        elif token[0] != ";":
            stack[-1].append(token)
    if len(stack) > 1:
        raise stack[-1].error(f"the file ends before ({stack[-1].head[:40]} is closed; it may be cut short")
    return stack[0]


def definitions(top: Form, kind: str) -> list[Form]:
    """Each `(define (KIND name) …)`."""
    return [form for form in top.forms if form.head == "define" and form.forms and form.forms[0].head == kind]


def check_no_strays(top: Form) -> None:
    """Refuse a file in which part of a problem or domain would go unread."""
    for stray in top.forms:
        if stray.head not in ("define", "in-package"):
            raise stray.error(f"({stray.head[:40]} …) is outside (define …); there may be a ) too many before it")
    for kind in ("problem", "domain"):
        if others := definitions(top, kind)[1:]:
            raise others[0].error(f"a second {kind}; put each in a file of its own")


def name_in(form: Form | None) -> str:
    """The name in `(problem name)` or `(:domain name)`."""
    return form[1] if form and len(form) > 1 and isinstance(form[1], str) else ""


def typed_names(form: Form | None, skip: int = 1) -> dict[str, Type]:
    """The names in `a b - block c`, each with its type."""
    if form is None:
        return {}
    pairs: list[tuple[str, Type]] = []
    waiting: list[str] = []
    items = iter(form[skip:])
    for item in items:
        if isinstance(item, Form):
            raise item.error("a name is expected here, not a list")
        if item.startswith("-"):
            kind = _type(item.removeprefix("-") or next(items, ""), form)
            pairs += [(name, kind) for name in waiting]
            waiting = []
        else:
            waiting.append(item)
    pairs += [(name, ANY_TYPE) for name in waiting]

    types: dict[str, Type] = {}
    for name, kind in pairs:
        if types.setdefault(name, kind) != kind:
            raise form.error(f"{name[:40]} is declared twice, with different types")
    return types


def _type(item: str | Form, parent: Form) -> Type:
    if isinstance(item, str) and item:
        return (item,)
    if isinstance(item, Form) and item.head == "either" and not item.forms:
        return tuple(map(str, item[1:]))
    raise parent.error("a type is expected after -")


def show_type(kind: Type) -> str:
    return " or ".join(kind)[:40]


def conjuncts(item: str | Form, parent: Form) -> Iterator[Form]:
    """The parts of `(and …)`, however it is nested."""
    if isinstance(item, str):
        raise parent.error(f"{item[:40]!r} is outside parentheses")
    if item.head == "and":
        for inner in item[1:]:
            yield from conjuncts(inner, item)
    elif item:
        yield item


def literal(form: Form) -> Atom:
    """Read a fact or its negation, and refuse anything else."""
    if form.head == "not" and len(form) == 2 and form.forms:
        return literal(form.forms[0]).negated()
    names = [item for item in form if isinstance(item, str)]
    if len(names) < len(form):
        raise form.error(f"{form.brief} is not part of standard Blocksworld")
    return Atom(names[0] if names else "", tuple(names[1:]), True, form.line)


def not_standard(difference: str) -> InputError:
    return InputError(f"not standard Blocksworld: {difference}")
