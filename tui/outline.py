"""The tree as a list of rows, walked outwards from the cursor, so that its size never matters."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from operator import attrgetter

from ..engine.search.tree import Node


def sibling(node: Node, offset: int, when: int) -> Node | None:
    if node.parent is None:
        return None
    siblings = node.parent.children
    index = bisect_left(siblings, node.rank, key=attrgetter("rank")) + offset
    return siblings[index] if 0 <= index < len(siblings) and siblings[index].born <= when else None


def rows_below(node: Node, when: int) -> Iterator[Node]:
    while True:
        if node.child_count(when):
            node = node.children[0]
        elif following := next(filter(None, (sibling(above, 1, when) for above in node.upwards())), None):
            node = following
        else:
            return
        yield node


def rows_above(node: Node, when: int) -> Iterator[Node]:
    while parent := node.parent:
        if earlier := sibling(node, -1, when):
            node = earlier
            while children := node.child_count(when):
                node = node.children[children - 1]
        else:
            node = parent
        yield node


def window(cursor: Node, when: int, height: int) -> tuple[list[Node], list[Node]]:
    """The cursor's ancestors that would be out of sight, to be pinned on top, and the rows around the cursor."""
    below = list(islice(rows_below(cursor, when), height - 1))
    room = max(height // 2, height - 1 - len(below))
    above = list(islice(rows_above(cursor, when), room))
    ancestors = list(islice(cursor.upwards(), 1, 1 + height))
    while True:
        shown = set(above)
        pinned = [node for node in ancestors if node not in shown][: height // 3]
        if len(above) + len(pinned) <= room or not above:
            break
        above.pop()
    rows = [*reversed(above), cursor, *below]
    return pinned[::-1], rows[: height - len(pinned)]
