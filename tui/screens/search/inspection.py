"""The stepper's keys for finding out why a search failed: mistakes, breakpoints, the diagnosis and plots."""

from itertools import chain, islice
from typing import ClassVar

from textual import events
from textual.binding import BindingType

from ....engine.debug.breakpoints import SYNTAX, Hit, parse_breakpoint
from ....engine.debug.departure import Departure
from ....engine.errors import InputError
from ....engine.run.options import OPTIONS
from ....engine.search.puct import Puct
from ....engine.search.tree import Node
from ...kit.jobs import Jobs
from ...kit.view import HELP, QUIT, TRACEBACK, key
from ...session.navigator import Hunt
from ...session.session import Session
from .branches import Branching

_PREVIEWS = (0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 2.0, 5.0, 10.0)


class Debugger(Branching):
    BINDINGS: ClassVar[list[BindingType]] = [
        *Branching.BINDINGS,
        key("n", "mistake(1)", "", "Go to the next mistake of a model: first those that affected the result"),
        key("N", "mistake(-1)", "", "Go to the previous mistake, in the same order"),
        key("d", "diagnose", "", "Diagnose the run: where it went wrong, and which part is to blame"),
        TRACEBACK,
        key("u", "run_until", "", "Run until a step, a state, a mistake or a comparison"),
        key("slash", "find", "", "Find a state in the tree", shown="/"),
        key("enter", "fold", "", "Fold or unfold the subtree under the cursor"),
        key("less_than_sign", "preview(-1)", "", "Preview the table with a lower c", shown="<"),
        key("greater_than_sign", "preview(1)", "", "Preview the table with a higher c", shown=">"),
        key("h", "play_by_hand", "", "Play by hand from this node"),
        key("l", "plots", "", "Plot the value, the progress and the root's statistics"),
        key("s,ctrl+s", "save", "", "Save the run, or export it for Posthoc, Graphviz or a spreadsheet"),
        key("S", "app.studies", "", "Run a study over many problems"),
        key("M", "app.lab", "", "Open the CodeMonkeys lab"),
        key("L", "app.lessons", "", "Take a guided lesson"),
        key("ctrl+r", "app.record", "", "Start recording a script from this step, or stop"),
        key("ctrl+t", "app.picture", "", "Save any screen as a PNG or an SVG"),
        HELP,
        QUIT,
    ]

    def __init__(self, session: Session, jobs: Jobs) -> None:
        super().__init__(session, jobs)
        self._condition = self._sought = ""

    def reset(self, session: Session) -> None:
        self._condition = self._sought = ""
        super().reset(session)

    # The other screens are imported when they are first opened, which keeps the first frame quick.

    def action_mistake(self, direction: int) -> None:
        self.session.wants_review = True
        proven = "" if self.truth.instant else " that could be proven"
        which = "further" if direction > 0 else "earlier"
        self.player.hunt(self.session.tour, f"There is no {which} mistake{proven}.", direction)

    def must_wait(self, event: events.Key) -> bool:
        return event.key in ("n", "N") and self.session.is_touring

    def run_until(self, text: str) -> Hunt:
        condition = parse_breakpoint(text, self.session.problem)
        self._condition = text
        return self.player.hunt(condition, "The run ended before that happened.")

    def action_run_until(self) -> None:
        from ...dialogs.base import Prompt

        def checked(text: str) -> str:
            parse_breakpoint(text, self.session.problem)
            return text

        def run(text: str | None) -> None:
            if text:
                self.run_until(text)

        prompt = Prompt({"run until": self._condition}, SYNTAX, checked)
        self.app.push_screen(prompt, run)

    def action_find(self) -> None:
        from ...dialogs.base import Prompt

        def find(text: str) -> Node:
            session, matches = self.session, self.session.problem.read_pattern(text)
            nodes, first = session.run.tree.nodes, session.tree.node.id
            end = session.timeline.counters(session.when).nodes
            order = chain(islice(nodes, session.cursor.id + 1, end), islice(nodes, first, session.cursor.id + 1))
            self._sought = text
            if found := next((node for node in order if matches(node.state)), None):
                return found
            raise InputError("no node has that state so far; u can run until one does")

        hint = "A state such as ac;b, or part of one such as *ab. Enter again finds the next."
        self.app.push_screen(
            Prompt({"find": self._sought}, hint, find), lambda node: self.point_at(node) if node else None
        )

    def action_fold(self) -> None:
        session, node = self.session, self.session.cursor
        node = node if node.child_count(session.when) else node.parent or node
        session.folded ^= {node}
        self.point_at(node)

    def action_preview(self, direction: int) -> None:
        session, rule = self.session, self.session.tree.rule
        if not isinstance(rule, Puct):
            self.shell.tell(f"{session.settings.info.title} has no {OPTIONS['c'].label} to preview.")
            return
        ladder = sorted({0.0, *_PREVIEWS, rule.c})
        rung = ladder.index(rule.c if session.preview is None else session.preview) + direction
        c = ladder[min(max(rung, 0), len(ladder) - 1)]
        session.preview = None if c == rule.c else c
        if self.has_class("compact"):
            self.action_activate("moves")
        self.redraw()

    def action_diagnose(self) -> None:
        from .diagnosis import DiagnosisScreen

        def go(departure: Departure | None) -> None:
            if departure:
                self.session.arrive(departure.when, Hit(departure.node, departure.sentence))
            self.player.serve()

        self.app.push_screen(DiagnosisScreen(self.session), go)

    def action_play_by_hand(self) -> None:
        from ...session.manual_game import Game
        from ..manual.screen import HandPlay

        session, jobs = self.session, self.shell.jobs
        start = session.real_state(session.cursor) or session.problem.start
        self.app.push_screen(HandPlay(Game(session.problem, session.settings, start, lambda: jobs.closed), self.truth))

    def action_traceback(self) -> None:
        self.shell.show_failures(self.session.failures)

    def action_plots(self) -> None:
        from .plots import Plots

        self.app.push_screen(Plots(self.player))

    def action_save(self) -> None:
        from ...dialogs.files import save_as

        title = "Save the run as .json, or export it as .trace.json, .dot or .csv"
        save_as(self.shell, title, "run.json", self.session.save)
