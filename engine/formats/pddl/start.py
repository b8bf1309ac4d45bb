"""Reading a problem's :init as towers, and checking that it says all that the actions need."""

from ...errors import UnsolvableError
from ...wording import listed
from ...world.goal import Goal
from ...world.notation import check_name
from ...world.state import Block, State
from .behaviour import Mode, open_facts
from .dialect import Meaning
from .encoding import Encoding
from .facts import Facts, held_block, locations
from .scenes import Scene
from .syntax import Atom, Type, not_standard

_TABLE_NAMES = ("table", "floor", "ground")


def find_table(init: Facts, objects: dict[str, Type], encoding: Encoding | None) -> str | None:
    """The object that stands for the table, in encodings that have one."""
    placed = {block for block, _, _ in locations(init, None)}
    on_bases = [atom for atom in init[Meaning.ON] if atom.arguments[1] not in placed]
    bases = {atom.arguments[1]: atom for atom in on_bases}
    tables = {atom.arguments[0]: atom for atom in init[Meaning.IS_TABLE]}
    for name, atom in bases.items():
        is_called_table = name in _TABLE_NAMES or objects.get(name) == ("table",)
        is_named_by_actions = encoding is not None and name in encoding.domain.named_objects
        is_lone_base = len(bases) == 1 and not init[Meaning.ON_TABLE]
        if is_called_table or (is_lone_base and (is_named_by_actions or name not in objects or len(on_bases) > 1)):
            tables[name] = atom
    if len(tables) > 1:
        raise list(tables.values())[1].error(f"not standard Blocksworld: {listed(sorted(tables))} are separate tables")
    table = next(iter(tables), None)
    if table in placed:
        raise tables[table].error(f"not standard Blocksworld: the table {table[:40]} is placed like a block")
    return table


def find_arm(init: Facts) -> str | None:
    """The object that stands for the arm, in encodings that have one."""
    arms = {atom.arguments[0]: atom for atom in init[Meaning.ARM_EMPTY] + init[Meaning.ARM_FULL] if atom.arguments}
    if len(arms) > 1:
        raise list(arms.values())[1].error(f"not standard Blocksworld: {listed(sorted(arms))} are separate arms")
    return next(iter(arms), None)


def add_implied_table(init: Facts, objects: dict[str, Type], encoding: Encoding, arm: str | None) -> None:
    """In a domain with no word for the table, each movable object that is nowhere else stands on it."""
    domain = encoding.domain
    movable = [action.parameters[schema.block] for action, schema in zip(domain.actions, encoding.schemas, strict=True)]
    placed = {block for block, _, _ in locations(init, None)}
    for name, kind in objects.items():
        if name not in placed and name != arm and any(domain.is_a(kind, wanted) for wanted in movable):
            init[Meaning.ON_TABLE].append(Atom("ontable", (name,), line=1))


def read_start(init: Facts, table: str | None) -> tuple[State, Block | None]:
    """The towers at the start, and the block in the arm."""
    held = held_block(init, Atom.error)
    below: dict[Block, tuple[Block | None, Atom]] = {}
    above: dict[Block, Atom] = {}
    for block, support, atom in locations(init, table):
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
    try:
        return Goal.from_conditions((block, support) for block, (support, _) in below.items()).towers, held
    except UnsolvableError as error:
        raise next(iter(above.values())).error(str(error).replace("the goal", "the start", 1)) from None


def check_denials(init: Facts, denied: Facts) -> None:
    """A fact that :init denies is false anyway, unless :init affirms it too."""
    for meaning, atoms in denied.items():
        affirmed = {atom.fact for atom in init[meaning]}
        for atom in atoms:
            if atom.fact in affirmed:
                raise atom.error(f"{atom} contradicts {atom.negated()}")


def starting_mode(init: Facts, scene: Scene, encoding: Encoding, table: str | None, arm: str | None) -> Mode:
    """Raises InputError unless :init has exactly the facts that describe its towers in this domain."""
    given = {
        (predicate, atom.arguments): atom
        for meaning, predicate in encoding.predicates.items()
        for atom in init[meaning]
    }
    expected = encoding.facts(scene.spots(), table, arm)
    if missing := expected - given.keys():
        raise not_standard(f"the start lacks {Atom(*min(missing))}; add it to :init if it is true")
    left_open = open_facts(encoding, table, scene.held)
    for fact, atom in given.items():
        if fact not in expected and fact not in left_open:
            raise atom.error(f"not standard Blocksworld: {atom} does not fit where the start puts its blocks")
    entries = frozenset(entry for fact, entry in left_open.items() if fact in given)
    return Mode(scene.held is not None, entries)
