"""How many expansions had been spent below any node at any time, without walking the tree.

Keeping the times of all the expansions below each node would cost the tree's depth for each expansion. So a node's
first expanded child, its heir, keeps none: its effort is its parent's, less the parent's own and the other children's.
A line of heirs then costs nothing however long it is, and every other node finds its effort by bisection.
"""

from array import array
from bisect import bisect_right

from ..search.tree import Node, Tree


class Effort:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._read = 0
        """How many of the tree's expansions are in the index."""
        self._heirs: dict[Node, Node] = {}
        self._keepers: dict[Node, Node] = {}
        """For each heir, the nearest node above it that is no heir."""
        self._times: dict[Node, array[int]] = {}
        """For each node that is no heir and has expansions below it, their times."""

    def of(self, node: Node, when: int) -> int:
        """Count the expansions of this node and of all below it."""
        self._read_to(when)
        keeper = self._keepers.get(node, node)
        effort = self._kept(keeper, when)
        while keeper is not node and effort:
            heir = self._heirs[keeper]
            effort = dict(self.shares(keeper, effort, when)).get(heir, 0)
            keeper = heir
        return effort

    def shares(self, node: Node, effort: int, when: int) -> list[tuple[Node, int]]:
        """Split a node's effort among its children, in their order. Those that have had none are left out."""
        if effort <= 1:
            return []
        heir = self._heirs[node]
        children = [child for child in node.children if child.expanded_at <= when]
        efforts = [0 if child is heir else self._kept(child, when) for child in children]
        efforts[children.index(heir)] = effort - 1 - sum(efforts)
        return list(zip(children, efforts, strict=True))

    def _kept(self, node: Node, when: int) -> int:
        if node.expanded_at > when:
            return 0
        times = self._times.get(node)
        return 1 + bisect_right(times, when) if times else 1

    def _read_to(self, when: int) -> None:
        expanded = self._tree.expanded
        while self._read < len(expanded) and expanded[self._read].expanded_at <= when:
            self._add(expanded[self._read])
            self._read += 1

    def _add(self, node: Node) -> None:
        keepers, times = self._keepers, self._times
        above = node.parent
        if above and self._heirs.setdefault(above, node) is node:
            keepers[node] = keepers.get(above, above)
        while above:
            keeper = keepers.get(above, above)
            if keeper not in times:
                times[keeper] = array("i")
            times[keeper].append(node.expanded_at)
            above = keeper.parent
