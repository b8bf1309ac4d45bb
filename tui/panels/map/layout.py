"""Where each node goes on the map. The work depends on the map's size, and not on the tree's.

An expanded node is a bar, as wide as the expansions in its subtree. Its expanded children lie under it, side by side.
That leaves a gap one expansion wide, the node's own, and its unexpanded children are marked there.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....engine.run.effort import Effort
from ....engine.search.tree import Node

WIDEST_EXPANSION = 10
"""In cells. A young tree is drawn no wider than this, so that the map grows as the search goes on."""


class Bar(NamedTuple):
    node: Node
    left: int
    right: int
    """One past its last column."""
    gap: int
    """The column from which no child's bar lies under it."""


class Layout:
    """The bars of the tree below `top`, at one time. A subtree that would be narrower than a cell may be left out."""

    def __init__(self, effort: Effort, top: Node, when: int, columns: int, full_effort: int = 0) -> None:
        """`full_effort` is the effort that would fill the width, for maps that share a scale."""
        self.top = top
        self.effort = effort.of(top, when)
        self._index = effort
        self._when = when
        self._cells_each = min(WIDEST_EXPANSION, columns / max(self.effort, full_effort, 1))
        self._shares: dict[Node, tuple[int, int]] = {}
        """For each node that has a bar, and each of its expanded children: the effort to its left, and its own."""
        self.bars: dict[Node, Bar] = {}
        """Parents come before their children."""
        self._place_all()
        self.levels = 1 + max(node.depth for node in self.bars) - top.depth

    def thread_to(self, node: Node) -> tuple[int, Sequence[Node]] | None:
        """Find a column for a node that must be seen. Gives it, with the nodes on the way that have no bar.

        Gives None if the node is not below the top.
        """
        hidden = []
        for above in node.upwards():
            if above in self.bars:
                bar = self.bars[above]
                break
            if above.depth <= self.top.depth:
                return None
            hidden.append(above)
        else:
            return None
        hidden.reverse()

        if not hidden:
            return bar.left, hidden
        column = bar.gap
        if hidden[0] in self._shares:
            effort_to_left, _ = self._shares[hidden[0]]
            column = self._column(effort_to_left)
        return max(bar.left, min(column, bar.right - 1)), hidden

    def _place_all(self) -> None:
        self._shares[self.top] = 0, self.effort
        waiting = [self.top]
        while waiting:
            node = waiting.pop()
            effort_to_left, effort = self._shares[node]
            left = self._column(effort_to_left)
            right = max(self._column(effort_to_left + max(effort, 1)), left + 1)
            gap = self._column(effort_to_left + max(effort - 1, 0))
            self.bars[node] = Bar(node, left, right, gap)
            waiting += self._visible_children(node, effort_to_left, effort)

    def _visible_children(self, node: Node, effort_to_left: int, effort: int) -> Iterator[Node]:
        for child, share in self._index.shares(node, effort, self._when):
            self._shares[child] = effort_to_left, share
            if self._column(effort_to_left) < self._column(effort_to_left + share):
                yield child
            effort_to_left += share

    def _column(self, effort_to_left: int) -> int:
        return int(effort_to_left * self._cells_each + 0.5)
