"""One simulation worked out at every level: the choices on the way down, and the backup on the way up."""

from itertools import pairwise

from ....engine.search.gumbel import Visited
from ....engine.search.rule import ShowsWorking
from ....engine.search.tree import Node
from ....engine.wording import printable
from ...dialogs.reader import Reader
from ...kit.text import Line, paragraph, width_of
from ...panels.working import formula_line, update_spans, worked_lines
from ...session.choice import Choice, updates_in_step
from ...session.session import Session

_MOST_LEVELS = 200


class Descent(Reader[None]):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def text(self, width: int) -> tuple[str, list[Line]]:
        session, rule = self.session, self.session.tree.rule
        if not isinstance(rule, ShowsWorking) or session.tree.rule is None:
            return "The descent", paragraph(
                [("This search has no formula to work out. MCTS, UCT and Gumbel do.", "")], width
            )
        path = self._path()
        if len(path) < 2:
            return "The descent", paragraph(
                [("This step chose no move. Step on with space, and try again.", "")], width
            )

        levels = list(pairwise(path))[-_MOST_LEVELS:]
        lines: list[Line] = []
        if left_out := len(path) - 1 - len(levels):
            lines += [[(f" The first {left_out:,} levels are left out.", "dim")], []]
        for parent, child in levels:
            lines += [*self._level(parent, child), []]
        title = f"{session.tree.rule.name} at every level of step {session.step:,}"
        if session.preview is not None:
            title += f" · PREVIEW with c {session.preview:g}"
        return title, lines[:-1]

    def _path(self) -> list[Node]:
        """Give the nodes that this step's selection went through, from the root that it began at."""
        when = self.session.selection_time
        if when is None:
            return []
        event = self.session.timeline.events[when]
        first_depth = max(0, event.first.depth - 1) if isinstance(event, Visited) else 0
        return event.node.path()[first_depth:]

    def _level(self, parent: Node, child: Node) -> list[Line]:
        choice = Choice.at(self.session, parent, child)
        heading: Line = [(f" Depth {child.depth}: ", "dim"), (printable(child.move_name), "bold")]
        match choice.is_optimal(child.move):
            case True:
                heading.append(("  ✓ nearer the goal", "good"))
            case False:
                heading.append(("  ✗ no nearer the goal", "bad"))
        if choice.rule is None:
            return [heading]

        names = (self.session.problem.show_move(option.move) for option in choice.taken_and_rival())
        indent = 4 + max(7, *map(width_of, names))
        lines = [heading, formula_line(choice, indent), *worked_lines(choice, indent)]
        for update in updates_in_step(self.session):
            if update.node is child:
                lines.append([("  backup".ljust(indent), "dim"), *update_spans(update, choice.rule.decimals)])
        return lines
