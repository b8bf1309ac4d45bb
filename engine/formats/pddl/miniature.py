"""A small copy of a problem, on which a domain's actions can be run in every state.

It keeps the problem's types, static facts and other objects. It has fewer blocks, which is a fair test only if the
domain cannot tell the blocks apart, so that is checked here.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from math import perm

from ...world.state import Block
from .domain import Action
from .encoding import Encoding
from .syntax import ANY_TYPE, Fact, Type, not_standard, show_type

MAX_PARAMETERS = 4
"""A block, its source, its target and the arm."""
_MAX_OTHER_OBJECTS = 12
_NAMES = "ABCDEFGHIJ"  # names in files are folded to lower case, so these are free

type Pattern = tuple[str, tuple[str | int, ...]]
"""A fact with its blocks replaced by numbers. It stands for that fact about any blocks."""


@dataclass(frozen=True)
class Miniature:
    """Equal miniatures behave alike, so one check serves a whole folder of problems."""

    blocks: tuple[Block, ...]
    types: frozendict[str, Type]
    """For every object, whether it is a block or not."""
    table: str | None
    arm: str | None
    static: frozenset[Pattern]


def shrink(
    encoding: Encoding,
    blocks: Collection[Block],
    types: dict[str, Type],
    static: set[Fact],
    table: str | None,
    arm: str | None,
) -> Miniature:
    """Raises InputError if the domain treats some blocks differently from others."""
    domain = encoding.domain
    for action in domain.actions:
        if special := action.constants.intersection(blocks):
            raise action.refuse(f"treats block {min(special)} specially")
    block_type = _shared_type(encoding, blocks, types)
    used = {fact for fact in static if fact[0] in domain.arities}
    patterns = shared_patterns(used, blocks)

    # An action sees its own blocks, whether each has another above and below it, and the arm. To show every such view
    # takes one block between each two of its own, one at each end, and one in the arm.
    most = max(_block_parameters(encoding, action, block_type) for action in domain.actions)
    size = min(len(blocks), 2 * most + 1 + int(encoding.has_arm))
    names = tuple(_NAMES[: max(size, min(len(blocks), 2))])

    mentioned = {*arguments for _, arguments in used} | domain.named_objects | {name for name in (table, arm) if name}
    others = _other_objects(types, mentioned, blocks)
    return Miniature(names, frozendict(dict.fromkeys(names, block_type) | others), table, arm, patterns)


def pattern_of(fact: Fact, blocks: Collection[Block]) -> Pattern:
    predicate, arguments = fact
    return predicate, tuple([arguments.index(name) if name in blocks else name for name in arguments])


def shared_patterns(facts: Iterable[Fact], blocks: Collection[Block]) -> frozenset[Pattern]:
    """The patterns of static facts. Raises InputError unless each holds for every choice of blocks."""
    patterns = {fact: pattern_of(fact, blocks) for fact in sorted(facts)}
    counts = Counter(patterns.values())
    for (predicate, arguments), pattern in patterns.items():
        chosen = {place for place in pattern[1] if isinstance(place, int)}
        if counts[pattern] != perm(len(blocks), len(chosen)):
            example = f"({predicate} {' '.join(arguments)})"[:80]
            raise not_standard(f"the predicate {predicate[:40]} holds for only some blocks, as in {example}")
    return frozenset(counts)


def _shared_type(encoding: Encoding, blocks: Collection[Block], types: dict[str, Type]) -> Type:
    """A type that can stand for every block's, because the domain takes them all in the same places."""
    domain = encoding.domain
    examples = {types.get(block, ANY_TYPE): block for block in sorted(blocks, reverse=True)}
    wanted = [
        (f"action {action.name[:40]}", kind)
        for action in domain.actions
        for kind in (*action.parameters.values(), *(quantifier.type for quantifier in action.quantifiers))
    ]
    for predicate in encoding.meanings:
        wanted += [(f"predicate {predicate[:40]}", kind) for kind in domain.predicates.get(predicate, {}).values()]
    for user, kind in wanted:
        left_out = [own for own in examples if not domain.is_a(own, kind)]
        if 0 < len(left_out) < len(examples):
            block, own = examples[left_out[0]], show_type(left_out[0])
            raise not_standard(f"{user} takes type {show_type(kind)}, but block {block} has type {own}")
    return min(examples)


def _block_parameters(encoding: Encoding, action: Action, block_type: Type) -> int:
    if len(action.parameters) > MAX_PARAMETERS:
        raise action.refuse(f"has {len(action.parameters)} parameters, and a move needs at most {MAX_PARAMETERS}")
    return sum(encoding.domain.is_a(block_type, kind) for kind in action.parameters.values())


def _other_objects(types: dict[str, Type], mentioned: set[str], blocks: Collection[Block]) -> dict[str, Type]:
    """The objects that are not blocks. Of those that nothing mentions, a few of each type stand for the rest."""
    others = {name: types.get(name, ANY_TYPE) for name in sorted(mentioned) if name not in blocks}
    kept: Counter[Type] = Counter()
    for name, kind in types.items():
        if name not in blocks and name not in mentioned and kept[kind] <= MAX_PARAMETERS:
            kept[kind] += 1
            others[name] = kind
    if len(others) > _MAX_OTHER_OBJECTS:
        raise not_standard(f"more than {_MAX_OTHER_OBJECTS} objects, such as {max(others)[:40]}, are not blocks")
    return others
