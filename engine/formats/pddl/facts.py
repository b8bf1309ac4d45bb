"""The facts in a problem's :init and :goal, sorted by what they mean."""

from collections import defaultdict
from collections.abc import Callable

from ...errors import InputError
from ...world.state import TABLE, Block
from .dialect import USUAL_MEANINGS, Meaning, plain
from .domain import TOTAL_COST
from .encoding import ARITIES, Encoding
from .syntax import Atom, Form, conjuncts, literal

type Facts = defaultdict[Meaning, list[Atom]]
STATIC_MEANINGS = (Meaning.STATIC, Meaning.IS_BLOCK, Meaning.IS_TABLE)


def read_facts(definition: Form, name: str, encoding: Encoding | None) -> tuple[Facts, Facts]:
    """The facts that a section affirms, and those that it denies."""
    section = definition.section(name)
    if section is None:
        raise definition.error(f"the problem has no ({name} …)")
    affirmed: Facts = defaultdict(list)
    denied: Facts = defaultdict(list)
    for form in [*conjuncts(item, section) for item in section[1:]]:
        if name == ":init" and form.head == "=" and form.forms and (encoding or form[1] == [TOTAL_COST]):
            continue  # a domain whose actions read a number has been refused, so this one changes nothing
        atom = literal(form)
        meaning = _meaning(atom, encoding)
        arities = ARITIES.get(meaning, (1,))
        if encoding and meaning in encoding.predicates:
            arities = (encoding.domain.arities[encoding.predicates[meaning]],)
        if meaning is not Meaning.STATIC and len(atom.arguments) not in arities:
            raise atom.error(f"{atom} has the wrong number of arguments")
        if atom.holds:
            affirmed[meaning].append(atom)
        else:
            denied[meaning].append(atom)
    return affirmed, denied


def _meaning(atom: Atom, encoding: Encoding | None) -> Meaning:
    if encoding and atom.predicate in encoding.meanings:
        return encoding.meanings[atom.predicate]
    usual = USUAL_MEANINGS.get(plain(atom.predicate))
    if encoding is None:
        if usual is None:
            raise atom.error(f"the meaning of {atom} is unknown; give the domain file with --domain")
        return usual
    if usual in (Meaning.IS_TABLE, Meaning.IS_BLOCK):
        return usual
    domain = encoding.domain
    if atom.predicate in domain.predicates or atom.predicate in domain.arities:
        return Meaning.STATIC
    if usual in encoding.predicates:  # on-table where the domain says ontable
        return usual
    raise atom.error(f"domain {domain.name[:40]} has no predicate {atom.predicate[:40]}")


def static_atoms(facts: Facts) -> list[Atom]:
    return [*facts[meaning] for meaning in STATIC_MEANINGS]


def locations(facts: Facts, table: str | None) -> list[tuple[Block, Block | None, Atom]]:
    """Each block and its support. A held block counts as on the table."""
    atoms = sorted(facts[Meaning.ON] + facts[Meaning.ON_TABLE] + facts[Meaning.HOLDING], key=lambda atom: atom.line)
    return [
        (atom.arguments[0], TABLE if atom.arguments[1:] in ((), (table,)) else atom.arguments[1], atom)
        for atom in atoms
    ]


def held_block(facts: Facts, error: Callable[[Atom, str], InputError]) -> Block | None:
    """The block in the arm, which can be nowhere else and carry nothing."""
    if not facts[Meaning.HOLDING]:
        return None
    holding = facts[Meaning.HOLDING][0]
    (block,) = holding.arguments
    others = [atom for atom in facts[Meaning.HOLDING] if atom.arguments != (block,)] + facts[Meaning.ARM_EMPTY]
    others += [atom for atom in facts[Meaning.ON] + facts[Meaning.ON_TABLE] if block in atom.arguments]
    if others:
        raise error(others[0], f"{others[0]} contradicts {holding}")
    return block
