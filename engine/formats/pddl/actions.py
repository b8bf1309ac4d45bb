"""Which of a dialect's actions makes a given move."""

from collections.abc import Sequence

from ...world.state import Block
from .dialect import Place, Schema

type Spot = Block | Place
"""Where a block is: on another, on the table or in the arm."""


def accepts(schema: Schema, end: str | Place, spot: Spot) -> bool:
    """Whether the schema's source or target can be this spot."""
    if isinstance(end, Place):
        return end is spot
    if spot is Place.TABLE:
        return end not in schema.only_blocks
    return spot is not Place.ARM and end not in schema.only_table


def makes(schema: Schema, source: Spot, target: Spot) -> bool:
    """Whether the action takes a block from this source to this target."""
    return accepts(schema, schema.source, source) and accepts(schema, schema.target, target)


def schema_for(schemas: Sequence[Schema], source: Spot, target: Spot) -> Schema | None:
    return next((schema for schema in schemas if makes(schema, source, target)), None)


def arguments_for(schema: Schema, hop: tuple[Block, Spot, Spot], table: str | None, arm: str | None) -> list[str]:
    """The action's arguments for taking a block from one spot to another. Any other parameter is the arm."""
    block, source, target = hop
    given: dict[str | Place, Spot] = {schema.block: block, schema.source: source, schema.target: target}
    spots = [given.get(parameter, str(arm)) for parameter in schema.parameters]
    return [spot if isinstance(spot, str) else str(table) for spot in spots]
