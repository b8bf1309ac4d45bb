"""Reading a PDDL problem, with its domain or by the usual names of its predicates."""

from collections import defaultdict
from collections.abc import Callable

from ...errors import InputError, UnsolvableError
from ...wording import listed
from ...world.goal import Goal
from ...world.problem import Problem
from ...world.state import MAX_BLOCKS, TABLE, Block, State
from ..notation import check_name
from .actions import fit_schemas, usual_schemas
from .dialect import USUAL_MEANINGS, Dialect, Meaning, plain
from .domain import Domain
from .syntax import Atom, Form, conjuncts, literal, name_in, typed_names

Facts = defaultdict[Meaning, list[Atom]]
_ARITIES = {Meaning.ON: (2,), Meaning.ARM_EMPTY: (0, 1), Meaning.ARM_FULL: (0, 1)}
_SECTIONS = ("problem", ":domain", ":requirements", ":objects", ":init", ":goal", ":length", ":metric")
_TABLE_NAMES = ("table", "floor", "ground")


def read_problem(definition: Form, domain: Domain | None) -> tuple[Problem, Dialect]:
    for form in definition.forms:
        if form.head not in _SECTIONS:
            raise form.error(f"({form.head[:40]} …) is not a section of a Blocksworld problem")
    objects = typed_names(definition.section(":objects")) | (domain.constants if domain else {})
    if len(objects) > MAX_BLOCKS + 2:  # a table and an arm
        raise definition.error(f"the problem has {len(objects):,} objects; the limit is {MAX_BLOCKS:,} blocks")
    init, wanted = (_facts(definition, section, domain) for section in (":init", ":goal"))
    table, arm = _table(init, objects), _arm(init)
    notices: list[str] = []

    start, held = _start(init, table, notices)
    blocks = {block for tower in start for block in tower}
    if unplaced := sorted(objects.keys() - blocks - {table, arm}):
        notices.append(f"Left out {listed(unplaced)}: declared, but never placed.")
    if objects and (undeclared := sorted(blocks - objects.keys())):
        notices.append(f"Kept {listed(undeclared)}: placed, but missing from :objects.")
    goal, held_in_goal = _goal(wanted, table or next((n for n in _TABLE_NAMES if n not in blocks), None), blocks)
    for block, when in ((held, "at the start"), (held_in_goal, "in the goal")):
        if block:
            notices.append(f"The arm holds {block} {when}; for moves and distances it counts as on the table.")
    if domain and Meaning.ARM_EMPTY in domain.meanings.values() and not held and not init[Meaning.ARM_EMPTY]:
        notices.append("The file does not say that the arm starts empty; it is taken to.")

    static = init[Meaning.STATIC] + init[Meaning.IS_BLOCK] + init[Meaning.IS_TABLE]
    schemas = fit_schemas(domain, static, blocks, table) if domain else usual_schemas(init, table, arm)
    predicates = frozenset(atom.predicate for facts in (init, wanted) for atoms in facts.values() for atom in atoms)
    ends_empty = bool(wanted[Meaning.ARM_EMPTY])
    dialect = Dialect(schemas, domain is not None, predicates, table, arm, held, held_in_goal, ends_empty)
    return Problem(start, goal, name_in(definition.forms[0]), tuple(notices)), dialect


def _facts(definition: Form, name: str, domain: Domain | None) -> Facts:
    section = definition.section(name)
    if section is None:
        raise definition.error(f"the problem has no ({name} …)")
    facts: Facts = defaultdict(list)
    for form in (form for item in section[1:] for form in conjuncts(item, section)):
        if form.head == "=" and form.forms and name == ":init":  # (= (total-cost) 0)
            continue
        atom = literal(form)
        meaning = _meaning(atom, domain)
        if meaning is not Meaning.STATIC and len(atom.arguments) not in _ARITIES.get(meaning, (1,)):
            raise atom.error(f"{atom} has the wrong number of arguments")
        if atom.holds:
            facts[meaning].append(atom)
        elif name == ":goal":
            raise atom.error(f"the goal {atom} is negative; a Blocksworld goal says only what must hold")
    return facts


def _meaning(atom: Atom, domain: Domain | None) -> Meaning:
    usual = USUAL_MEANINGS.get(plain(atom.predicate))
    if domain is None:
        if usual is None:
            raise atom.error(f"the meaning of {atom} is unknown; give the domain file with --domain")
        return usual
    if atom.predicate in domain.meanings:
        return domain.meanings[atom.predicate]
    if usual in (Meaning.IS_TABLE, Meaning.IS_BLOCK):
        return usual
    if usual and usual in domain.meanings.values():  # on-table where the domain says ontable
        return usual
    if atom.predicate not in domain.predicates:
        raise atom.error(f"domain {domain.name[:40]} has no predicate {atom.predicate[:40]}")
    return Meaning.STATIC


def _table(init: Facts, objects: dict[str, str]) -> str | None:
    """The object that stands for the table, in encodings that have one."""
    placed = {
        atom.arguments[0] for meaning in (Meaning.ON, Meaning.ON_TABLE, Meaning.HOLDING) for atom in init[meaning]
    }
    bases = {atom.arguments[1]: atom for atom in init[Meaning.ON] if atom.arguments[1] not in placed}
    tables = {atom.arguments[0]: atom for atom in init[Meaning.IS_TABLE]}
    carried = [atom.arguments[1] for atom in init[Meaning.ON] if atom.arguments[1] in bases]
    for name, atom in bases.items():
        is_lone_base = len(bases) == 1 and not init[Meaning.ON_TABLE] and (name not in objects or len(carried) > 1)
        if name in _TABLE_NAMES or objects.get(name) == "table" or is_lone_base:
            tables[name] = atom
    if len(tables) > 1:
        raise list(tables.values())[1].error(f"not standard Blocksworld: {listed(sorted(tables))} are separate tables")
    return next(iter(tables), None)


def _arm(init: Facts) -> str | None:
    arms = {atom.arguments[0]: atom for atom in init[Meaning.ARM_EMPTY] + init[Meaning.ARM_FULL] if atom.arguments}
    if len(arms) > 1:
        raise list(arms.values())[1].error(f"not standard Blocksworld: {listed(sorted(arms))} are separate arms")
    return next(iter(arms), None)


def _locations(facts: Facts, table: str | None) -> list[tuple[Block, Block | None, Atom]]:
    """Each block and its support. A held block counts as on the table."""
    atoms = sorted(facts[Meaning.ON] + facts[Meaning.ON_TABLE] + facts[Meaning.HOLDING], key=lambda atom: atom.line)
    return [
        (atom.arguments[0], TABLE if atom.arguments[1:] in ((), (table,)) else atom.arguments[1], atom)
        for atom in atoms
    ]


def _held(facts: Facts, error: Callable[[Atom, str], InputError]) -> Block | None:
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


def _start(init: Facts, table: str | None, notices: list[str]) -> tuple[State, Block | None]:
    held = _held(init, Atom.error)
    below: dict[Block, tuple[Block | None, Atom]] = {}
    above: dict[Block, Atom] = {}
    for block, support, atom in _locations(init, table):
        check_name(block, f"line {atom.line}")
        if (earlier := below.setdefault(block, (support, atom)))[0] != support:
            raise atom.error(f"block {block} is in two places: {atom}, and {earlier[1]} on line {earlier[1].line}")
        if support is not None and (rival := above.setdefault(support, atom)).arguments[0] != block:
            raise atom.error(f"two blocks are on {support[:40]}: {atom}, and {rival} on line {rival.line}")
    for support, atom in above.items():
        if support not in below:
            raise atom.error(f"{atom}, but nothing says where {support[:40]} is")
    for atom in init[Meaning.CLEAR]:
        if cover := above.get(atom.arguments[0]):
            raise atom.error(f"{atom} contradicts {cover} on line {cover.line}")
    said_clear = {atom.arguments[0] for atom in init[Meaning.CLEAR]}
    if unsaid := sorted(below.keys() - above.keys() - said_clear - {held}):
        notices.append(
            f"The file does not say that {listed(unsaid)} can be moved (clear); nothing is on top, so it can."
        )
    try:
        return Goal.from_conditions((block, support) for block, (support, _) in below.items()).towers, held
    except UnsolvableError as error:
        raise next(iter(above.values())).error(str(error).replace("the goal", "the start", 1)) from None


def _goal(wanted: Facts, table: str | None, blocks: set[Block]) -> tuple[Goal, Block | None]:
    for meaning in (Meaning.ON, Meaning.ON_TABLE, Meaning.HOLDING, Meaning.CLEAR):
        for atom in wanted[meaning]:
            names = atom.arguments if meaning is not Meaning.ON or atom.arguments[1] != table else atom.arguments[:1]
            for name in names:
                if name not in blocks and (meaning, name) != (Meaning.CLEAR, table):
                    raise atom.error(f"the goal {atom} needs {name[:40]}, which is nowhere at the start")
    for atom in wanted[Meaning.STATIC] + wanted[Meaning.ARM_FULL] * (not wanted[Meaning.HOLDING]):
        raise atom.error(f"the goal {atom} is not about where blocks are")
    held = _held(wanted, lambda _, message: UnsolvableError(f"in the goal, {message}"))
    clear = {atom.arguments[0] for atom in wanted[Meaning.CLEAR] + wanted[Meaning.HOLDING]} - {table}
    return Goal.from_conditions([(block, support) for block, support, _ in _locations(wanted, table)], clear), held
