"""Where each node goes on the map. The work depends on the map's size, and not on the tree's.

An expanded node is a bar, as wide as the expansions in its subtree. Its expanded children lie under it, side by side.
That leaves a gap one expansion wide, the node's own, and its unexpanded children are marked there.
"""

from collections.abc import Sequence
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
        self.cells_each = min(WIDEST_EXPANSION, columns / max(self.effort, full_effort, 1))
        """The width of one expansion."""
        self._starts: dict[Node, int] = {}
        """For each node that has a bar, the effort that lies to its left."""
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
        column = self._column_of_hidden(hidden[0], bar)
        return max(bar.left, min(column, bar.right - 1)), hidden

    def _place_all(self) -> None:
        cells_each = self.cells_each
        waiting = [(self.top, 0, self.effort)]
        while waiting:
            node, start, effort = waiting.pop()
            self._starts[node] = start
            left = column = int(start * cells_each + 0.5)
            for child, share in self._index.shares(node, effort, self._when):
                next_column = int((start + share) * cells_each + 0.5)
                if column < next_column:
                    waiting.append((child, start, share))
                start += share
                column = next_column
            right = max(int((start + 1) * cells_each + 0.5), left + 1)
            self.bars[node] = Bar(node, left, right, gap=column)

    def _column_of_hidden(self, child: Node, bar: Bar) -> int:
        """Give the column at which a child without a bar would begin. An unexpanded one belongs in the gap."""
        start = self._starts[bar.node]
        for sibling, share in self._index.shares(bar.node, self._index.of(bar.node, self._when), self._when):
            if sibling is child:
                break
            start += share
        return int(start * self.cells_each + 0.5)
