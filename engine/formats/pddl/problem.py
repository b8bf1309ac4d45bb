"""Reading a PDDL problem, with its domain or by the usual names of its predicates."""

from dataclasses import replace

from ...errors import InputError, UnsolvableError
from ...wording import listed
from ...world.problem import Problem
from ...world.state import MAX_BLOCKS, Block, blocks_of
from .behaviour import Behaviour, Mode, compare
from .costs import check_metric
from .dialect import Dialect, Meaning, Place
from .domain import Domain
from .encoding import Encoding, guess_encoding
from .facts import read_facts, static_atoms
from .goal import GoalReader
from .miniature import Miniature, shrink
from .scenes import Scene
from .start import add_implied_table, check_denials, find_arm, find_table, read_start, starting_mode
from .syntax import Form, Type, name_in, typed_names
from .usual import check_usual, usual_schemas

_SECTIONS = ("problem", ":domain", ":requirements", ":objects", ":init", ":goal", ":length", ":metric")


def read_problem(definition: Form, domain: Domain | None) -> tuple[Problem, Dialect]:
    """Raises InputError, naming the difference, unless the problem is standard Blocksworld."""
    for form in definition.forms:
        if form.head not in _SECTIONS:
            raise form.error(f"({form.head[:40]} …) is not a section of a Blocksworld problem")
    if domain is None:
        return _read(definition, None)
    try:
        return _read(definition, guess_encoding(domain, trust_names=True))
    except UnsolvableError:
        raise
    except InputError as by_names:
        # The names may mislead on purpose. If they do not, the first complaint is the clearer one.
        try:
            return _read(definition, guess_encoding(domain, trust_names=False))
        except UnsolvableError:
            raise
        except InputError:
            raise by_names from None


def _read(definition: Form, encoding: Encoding | None) -> tuple[Problem, Dialect]:
    objects = _objects(definition, encoding)
    init, denied_at_start = read_facts(definition, ":init", encoding)
    wanted, denied = read_facts(definition, ":goal", encoding)
    predicates = frozenset(atom.predicate for facts in (init, wanted) for atoms in facts.values() for atom in atoms)
    check_denials(init, denied_at_start)
    table, arm = find_table(init, objects, encoding), find_arm(init)
    if encoding and not table and Meaning.ON_TABLE not in encoding.predicates:
        add_implied_table(init, objects, encoding, arm)
    start, held = read_start(init, table)
    blocks = set(blocks_of(start))
    if not blocks:
        raise InputError("the start has no blocks")
    if arm in blocks:
        raise InputError(f"not standard Blocksworld: {arm} is both the arm and a block")

    # The actions are checked before the goal, because another puzzle may reach a goal that Blocksworld cannot.
    static = {atom.fact for atom in static_atoms(init)}
    if encoding:
        mode = starting_mode(init, Scene(start, held), encoding, table, arm)
        behaviour = _compare(encoding, shrink(encoding, blocks, objects, static, table, arm), mode, held)
        schemas, held_is_clear = behaviour.schemas, bool(behaviour.is_clear(Place.ARM))
    else:
        check_usual(init, Scene(start, held), blocks, objects, table)
        behaviour, schemas, held_is_clear = None, usual_schemas(init, table, arm), False
    dialect = Dialect(schemas, encoding is not None, predicates, table, arm, held, held_is_clear=held_is_clear)
    notices: list[str] = []
    check_metric(definition.section(":metric"), encoding, notices)
    goal, held_in_goal = GoalReader(blocks, dialect, static, behaviour).read(wanted, denied)

    if unplaced := sorted(objects.keys() - blocks - {table, arm}):
        notices.append(f"Left out {listed(unplaced)}: declared, but never placed.")
    if objects and (undeclared := sorted(blocks - objects.keys())):
        notices.append(f"Kept {listed(undeclared)}: placed, but missing from :objects.")
    for block, when in ((held, "at the start"), (held_in_goal, "in the goal")):
        if block:
            notices.append(f"The arm holds {block} {when}; for moves and distances it counts as on the table.")
    dialect = replace(dialect, held_in_goal=held_in_goal, arm_ends_empty=bool(wanted[Meaning.ARM_EMPTY]))
    return Problem(start, goal, name_in(definition.forms[0]), tuple(notices)), dialect


def _compare(encoding: Encoding, miniature: Miniature, mode: Mode, held: Block | None) -> Behaviour:
    """Compare the domain with the simulator, and blame the start if only its clear held block makes them differ."""
    try:
        return compare(encoding, miniature, mode)
    except InputError as error:
        held_is_clear = (Meaning.CLEAR, Place.ARM)
        if held_is_clear not in mode.open_facts:
            raise
        compare(encoding, miniature, mode._replace(open_facts=mode.open_facts - {held_is_clear}))
        fact = f"({encoding.predicates[Meaning.CLEAR][:40]} {held})"
        raise InputError(f"{error}; remove {fact} from :init, since the arm holds {held}") from None


def _objects(definition: Form, encoding: Encoding | None) -> dict[str, Type]:
    objects = typed_names(definition.section(":objects"))
    if encoding:
        objects |= encoding.domain.constants
    if len(objects) > MAX_BLOCKS + 2:  # a table and an arm
        raise definition.error(f"the problem has {len(objects):,} objects; the limit is {MAX_BLOCKS:,} blocks")
    return objects
