"""Which actions a problem's plans use: its domain's, checked against its facts, or else the usual ones."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import perm

from ...errors import InputError
from ...world.state import Block
from .dialect import ARMLESS_SCHEMAS, TABLE_OBJECT_SCHEMAS, Meaning, Place, Schema, arm_schemas
from .domain import EQUALITY, Domain
from .syntax import Atom

Spot = Block | Place
"""Where a block is: on another, on the table or in the arm."""


def usual_schemas(init: Mapping[Meaning, Sequence[Atom]], table: str | None, arm: str | None) -> tuple[Schema, ...]:
    if init[Meaning.ARM_EMPTY] or init[Meaning.HOLDING]:
        # The domains that write on-table write pickup, and those that write ontable write pick-up.
        joined = any(atom.predicate == "on-table" for atom in init[Meaning.ON_TABLE])
        return arm_schemas(*(("pickup", "putdown") if joined else ("pick-up", "put-down")), *(["arm"] if arm else []))
    return TABLE_OBJECT_SCHEMAS if table else ARMLESS_SCHEMAS


def accepts(schema: Schema, end: str | Place, spot: Spot) -> bool:
    """Whether the schema's source or target can be this spot."""
    if isinstance(end, Place):
        return end is spot
    return spot is not Place.ARM and end not in (schema.only_blocks if spot is Place.TABLE else schema.only_table)


def schema_for(schemas: Sequence[Schema], source: Spot, target: Spot) -> Schema | None:
    return next((s for s in schemas if accepts(s, s.source, source) and accepts(s, s.target, target)), None)


def fit_schemas(domain: Domain, static: Sequence[Atom], blocks: set[Block], table: str | None) -> tuple[Schema, ...]:
    """Raises InputError unless the actions allow every Blocksworld move between these blocks."""
    true_of: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for atom in static:
        true_of[atom.predicate].add(atom.arguments)
    schemas = tuple(_fit(schema, true_of, blocks, table) for schema in domain.schemas)
    names: dict[Spot, str] = {"x": "a block", Place.TABLE: "the table", Place.ARM: "the arm"}
    spots: list[Spot] = ["x", Place.TABLE]
    if Meaning.HOLDING in domain.meanings.values():
        needed: list[tuple[Spot, Spot]] = [pair for spot in spots for pair in ((spot, Place.ARM), (Place.ARM, spot))]
    else:
        needed = [("x", "x"), ("x", Place.TABLE), (Place.TABLE, "x")]
    for source, target in needed:
        if schema_for(schemas, source, target) is None:
            raise InputError(f"not standard Blocksworld: no action moves from {names[source]} to {names[target]}")
    return schemas


def _fit(schema: Schema, true_of: Mapping[str, set[tuple[str, ...]]], blocks: set[Block], table: str | None) -> Schema:
    """Static preconditions may tell the table from blocks. Any that tell blocks apart make another puzzle."""
    ends = {end for end in (schema.source, schema.target) if isinstance(end, str)}
    only_table: set[str] = set()
    only_blocks = set() if table else set(ends)
    for atom in schema.static:
        about = [name for name in atom.arguments if name in ends or name == schema.block]
        if atom.predicate in EQUALITY:
            if table in atom.arguments:
                (only_table if atom.holds else only_blocks).update(about)
            elif atom.holds or len(about) == 1:
                raise _singles_out(schema, atom)
        elif about:
            facts = true_of.get(atom.predicate, set())
            among_blocks = sum(len(set(fact) & blocks) == len(fact) for fact in facts)
            if facts == {(table,)}:
                (only_table if atom.holds else only_blocks).update(about)
            elif among_blocks != (perm(len(blocks), len(atom.arguments)) if atom.holds else 0):
                raise _singles_out(schema, atom)
            elif atom.holds and (table,) not in facts:
                only_blocks.update(about)
    if not schema.only_table <= only_table:
        raise InputError(f"not standard Blocksworld: action {schema.name[:40]} puts a block on one that is not clear")
    return replace(schema, only_table=frozenset(only_table), only_blocks=frozenset(only_blocks))


def _singles_out(schema: Schema, atom: Atom) -> InputError:
    return InputError(f"not standard Blocksworld: action {schema.name[:40]} needs {atom}, which only some blocks have")
