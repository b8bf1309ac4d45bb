"""PDDL's parentheses, with the line that each form starts on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...errors import InputError
from ..notation import fold

MAX_NESTING = 100
_TOKEN = re.compile(r"[()\n]|;.*|[^\s();]+")


class Form(list["str | Form"]):
    line = 1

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
    predicate: str
    arguments: tuple[str, ...]
    holds: bool = True
    line: int = 0

    def __str__(self) -> str:
        text = f"({' '.join((self.predicate, *self.arguments))})"[:80]
        return text if self.holds else f"(not {text})"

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


def name_in(form: Form | None) -> str:
    """The name in `(problem name)` or `(:domain name)`."""
    return form[1] if form and len(form) > 1 and isinstance(form[1], str) else ""


def typed_names(form: Form | None, skip: int = 1) -> dict[str, str]:
    """The names in `a b - block c`, each with its type, or an empty one."""
    types: dict[str, str] = {}
    waiting: list[str] = []
    items = iter(form[skip:] if form else ())
    for item in items:
        if isinstance(item, Form):
            raise item.error("a name is expected here, not a list")
        if item == "-":
            types |= dict.fromkeys(waiting, str(next(items, "")))
            waiting = []
        else:
            waiting.append(item)
    return types | dict.fromkeys(waiting, "")


def conjuncts(item: str | Form, parent: Form) -> Iterator[Form]:
    if isinstance(item, str):
        raise parent.error(f"{item[:40]!r} is outside parentheses")
    if item.head == "and":
        for inner in item[1:]:
            yield from conjuncts(inner, item)
    elif item:
        yield item


def literal(form: Form) -> Atom:
    if form.head == "not" and len(form) == 2 and form.forms:
        atom = literal(form.forms[0])
        return atom._replace(holds=not atom.holds)
    names = [item for item in form if isinstance(item, str)]
    if len(names) < len(form):
        raise form.error(f"({form.head[:40]} …) is not part of standard Blocksworld")
    return Atom(names[0] if names else "", tuple(names[1:]), True, form.line)
