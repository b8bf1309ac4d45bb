"""Finding the nodes of a tree that hold the same state."""

from itertools import islice

from ..puzzle.protocol import State
from ..search.tree import Node, Tree


class Twins:
    """An index of the states below one root. It reads the tree only as far as it is asked about."""

    def __init__(self, tree: Tree, root: Node) -> None:
        self._tree = tree
        self._first: dict[State, Node] = {}
        self._read = root.id

    def earlier(self, node: Node) -> Node | None:
        """Give the first node that reached this node's state, unless that is the node itself."""
        if self._read <= node.id:
            for each in self._tree.nodes[self._read : node.id + 1]:
                self._first.setdefault(each.state, each)
            self._read = node.id + 1
        first = self._first[node.state]
        return None if first is node else first

    def following(self, node: Node, when: int) -> Node | None:
        """Give the next node that has this node's state at a time, going round to the first after the last."""
        for later in islice(self._tree.nodes, node.id + 1, None):
            if later.born > when or later.parent is None:
                break
            if later.state == node.state:
                return later
        return self.earlier(node)
