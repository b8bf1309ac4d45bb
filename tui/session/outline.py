"""The tree as a list of rows, walked outwards from the cursor, so that its size never matters."""

from bisect import bisect_left
from collections.abc import Iterator, Set
from itertools import islice
from operator import attrgetter

from ...engine.search.tree import Node


def sibling(node: Node, offset: int, when: int) -> Node | None:
    if node.parent is None:
        return None
    siblings = node.parent.children
    index = bisect_left(siblings, node.rank, key=attrgetter("rank")) + offset
    return siblings[index] if 0 <= index < len(siblings) and siblings[index].born <= when else None


class Outline:
    """The tree at one time. A folded node hides its subtree, unless the cursor is in there."""

    def __init__(self, when: int, folded: Set[Node] = frozenset(), cursor: Node | None = None) -> None:
        self.when = when
        self.folded = folded - set(islice(cursor.upwards(), 1, None)) if folded and cursor else folded

    def shown_children(self, node: Node) -> int:
        return 0 if node in self.folded else node.child_count(self.when)

    def below(self, node: Node) -> Iterator[Node]:
        while True:
            if self.shown_children(node):
                node = node.children[0]
            elif following := next(filter(None, (sibling(above, 1, self.when) for above in node.upwards())), None):
                node = following
            else:
                return
            yield node

    def above(self, node: Node) -> Iterator[Node]:
        while parent := node.parent:
            if earlier := sibling(node, -1, self.when):
                node = earlier
                while children := self.shown_children(node):
                    node = node.children[children - 1]
            else:
                node = parent
            yield node


def window(cursor: Node, outline: Outline, height: int) -> tuple[list[Node], list[Node]]:
    """The cursor's ancestors that would be out of sight, to be pinned on top, and the rows around the cursor."""
    below = list(islice(outline.below(cursor), height - 1))
    room = max(height // 2, height - 1 - len(below))
    above = list(islice(outline.above(cursor), room))
    ancestors = list(islice(cursor.upwards(), 1, 1 + height))
    while True:
        shown = set(above)
        pinned = [node for node in ancestors if node not in shown][: height // 3]
        if len(above) + len(pinned) <= room or not above:
            break
        above.pop()
    rows = [*reversed(above), cursor, *below]
    return pinned[::-1], rows[: height - len(pinned)]
