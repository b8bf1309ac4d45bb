"""Reading a problem that has no domain, by assuming the usual actions for its spelling."""

from ...errors import InputError
from ...world.state import Block
from .dialect import ARMLESS_SCHEMAS, TABLE_OBJECT_SCHEMAS, Meaning, Schema, arm_schemas
from .facts import Facts, static_atoms
from .miniature import shared_patterns
from .scenes import Scene
from .syntax import ANY_TYPE, Type, show_type

_ADVICE = "give the domain file with --domain"


def usual_schemas(init: Facts, table: str | None, arm: str | None) -> tuple[Schema, ...]:
    if not init[Meaning.ARM_EMPTY] and not init[Meaning.HOLDING]:
        return TABLE_OBJECT_SCHEMAS if table else ARMLESS_SCHEMAS
    extra = ["arm"] if arm else []
    # The domains that write on-table write pickup, and those that write ontable write pick-up.
    if any(atom.predicate == "on-table" for atom in init[Meaning.ON_TABLE]):
        return arm_schemas("pickup", "putdown", *extra)
    return arm_schemas("pick-up", "put-down", *extra)


def check_usual(init: Facts, scene: Scene, blocks: set[Block], objects: dict[str, Type], table: str | None) -> None:
    """Raises InputError if the start has anything whose effect only the domain could tell."""
    types = sorted({objects[block] for block in blocks if block in objects} - {ANY_TYPE})
    if types and any(objects.get(block, types[0]) != types[0] for block in blocks):
        second = show_type([*types, ANY_TYPE][1])
        raise InputError(f"the blocks have several types, {show_type(types[0])} and {second}; {_ADVICE}")
    try:
        shared_patterns({atom.fact for atom in static_atoms(init)}, blocks)
    except InputError as error:
        raise InputError(f"{error}; if that does not matter, {_ADVICE}") from None

    said_clear = {atom.arguments[0] for atom in init[Meaning.CLEAR]}
    if unsaid := {tower[-1] for tower in scene.towers} - said_clear - {scene.held}:
        raise InputError(f"the start lacks (clear {min(unsaid)}); add it to :init, or {_ADVICE}")
    for atom in init[Meaning.CLEAR]:
        if atom.arguments[0] not in blocks and atom.arguments[0] != table:
            raise atom.error(f"{atom}, but nothing says where {atom.arguments[0][:40]} is")
    if init[Meaning.ARM_FULL] and not scene.held:
        atom = init[Meaning.ARM_FULL][0]
        raise atom.error(f"{atom}, but the arm holds no block")
