"""What one encoding of Blocksworld calls things, and how its actions move blocks."""

from dataclasses import dataclass, field
from enum import Enum, auto

from ...world.state import Block


class Meaning(Enum):
    """What a predicate says about blocks, whatever it is called."""

    ON = auto()
    ON_TABLE = auto()
    CLEAR = auto()
    COVERED = auto()
    HOLDING = auto()
    ARM_EMPTY = auto()
    ARM_FULL = auto()
    IS_TABLE = auto()
    IS_BLOCK = auto()
    STATIC = auto()
    """A fact that no action changes."""


class Place(Enum):
    """Where an action takes a block from or to, when no parameter says."""

    TABLE = auto()
    ARM = auto()


@dataclass(frozen=True)
class Schema:
    """An action of the domain. `source` and `target` are parameters or fixed places."""

    name: str
    parameters: tuple[str, ...]
    block: str
    source: str | Place
    target: str | Place
    only_table: frozenset[str] = frozenset()
    only_blocks: frozenset[str] = frozenset()
    may_stay: bool = True
    """Whether the action can be applied with its source as its target, which changes nothing."""
    may_stack_on_itself: bool = False
    """Whether the action can put a block on itself, as some published domains allow by oversight."""


@dataclass(frozen=True)
class Dialect:
    """What is needed to read and write plans for one problem file."""

    schemas: tuple[Schema, ...]
    from_domain: bool = False
    """Whether the actions come from a domain file, or are the usual ones for this spelling."""
    predicates: frozenset[str] = field(default_factory=frozenset)
    table: str | None = None
    arm: str | None = None
    held_at_start: Block | None = None
    held_in_goal: Block | None = None
    arm_ends_empty: bool = False
    held_is_clear: bool = False
    """Whether a block in the arm satisfies `(clear …)`. In most domains it does not."""

    @property
    def has_arm(self) -> bool:
        return any(schema.target is Place.ARM for schema in self.schemas)


def plain(name: str) -> str:
    """`pick-up`, `pick_up` and `pickup` are one name."""
    return name.replace("-", "").replace("_", "")


_SPELLINGS = {
    Meaning.ON: "on ontop ontopof onblock stackedon",
    Meaning.ON_TABLE: "ontable onthetable onfloor onground attable",
    Meaning.CLEAR: "clear isclear cleartop nothingon",
    Meaning.HOLDING: "holding holds held inhand isholding armholding",
    Meaning.ARM_EMPTY: "handempty armempty emptyhand emptyarm handfree armfree gripperempty handisempty armisempty",
    Meaning.ARM_FULL: "handfull armfull",
    Meaning.IS_TABLE: "table istable",
    Meaning.IS_BLOCK: "block isblock",
    Meaning.STATIC: "pickup putdown stack unstack eq =",  # PDDLGym lists the possible actions as facts
}
USUAL_MEANINGS = {name: meaning for meaning, names in _SPELLINGS.items() for name in names.split()}


def arm_schemas(pick_up: str = "pick-up", put_down: str = "put-down", *extra: str) -> tuple[Schema, ...]:
    return (
        Schema(pick_up, ("x", *extra), "x", Place.TABLE, Place.ARM),
        Schema(put_down, ("x", *extra), "x", Place.ARM, Place.TABLE),
        Schema("stack", ("x", "y", *extra), "x", Place.ARM, "y", only_blocks=frozenset("y")),
        Schema("unstack", ("x", "y", *extra), "x", "y", Place.ARM, only_blocks=frozenset("y")),
    )


ARMLESS_SCHEMAS = (
    Schema("move-b-to-b", ("x", "y", "z"), "x", "y", "z", only_blocks=frozenset("yz")),
    Schema("move-b-to-t", ("x", "y"), "x", "y", Place.TABLE, only_blocks=frozenset("y")),
    Schema("move-t-to-b", ("x", "z"), "x", Place.TABLE, "z", only_blocks=frozenset("z")),
)
TABLE_OBJECT_SCHEMAS = (Schema("move", ("x", "y", "z"), "x", "y", "z"),)
