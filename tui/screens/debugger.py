"""The stepper's keys for finding out why a search failed: mistakes, breakpoints, branches and comparisons."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain, islice
from typing import ClassVar

from textual.binding import BindingType

from ...engine.debug.breakpoints import ANY_MISTAKE, SYNTAX, Breakpoint, Hit, parse_breakpoint, state_pattern
from ...engine.debug.departure import Departure
from ...engine.errors import InputError
from ...engine.formats.notation import show_move
from ...engine.run.answers import Edits
from ...engine.run.driver import Run
from ...engine.run.options import OPTIONS, real_number
from ...engine.run.settings import Settings
from ...engine.search.events import name_of
from ...engine.search.puct import Puct
from ...engine.search.tree import Node
from ...engine.wording import printable
from ...engine.world.state import LegalMoves, Move
from ..ink import Line
from ..jobs import Jobs
from ..lockstep import distinctions
from ..session import Hunt, Session
from ..widgets.figures import optimal_mark
from .base import HELP, QUIT, key
from .playground import Playground

_FIXED_PLANS = ("open-loop", "rollout", "exact")
_PREVIEWS = (0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 2.0, 5.0, 10.0)


class Debugger(Playground):
    BINDINGS: ClassVar[list[BindingType]] = [
        *Playground.BINDINGS,
        key("n", "mistake(1)", "", "Go to the next mistake of a model"),
        key("N", "mistake(-1)", "", "Go to the previous mistake"),
        key("d", "diagnose", "", "Diagnose the run: where it went wrong, and which part is to blame"),
        key("u", "run_until", "", "Run until a step, a state, a mistake or a comparison"),
        key("slash", "find", "", "Find a state in the tree", shown="/"),
        key("enter", "fold", "", "Fold or unfold the subtree under the cursor"),
        key("less_than_sign", "preview(-1)", "", "Preview the table with a lower c", shown="<"),
        key("greater_than_sign", "preview(1)", "", "Preview the table with a higher c", shown=">"),
        key("x", "what_if", "", "What if: force a move, give a value, or start afresh from this node"),
        key("c", "compare", "", "Compare with a copy of this run that has other settings"),
        key("b", "runs", "", "List the branches and copies, to switch to one or compare with it"),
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

    def hunt(self, condition: Breakpoint, missed: str, direction: int = 1) -> Hunt:
        self.player.pause()
        self.session.begin(hunt := Hunt(condition, direction, missed))
        self.player.serve()
        return hunt

    def action_mistake(self, direction: int) -> None:
        self.session.wants_review = True
        proven = "" if self.truth.instant else " that could be proven"
        self.hunt(ANY_MISTAKE, f"There is no {'later' if direction > 0 else 'earlier'} mistake{proven}.", direction)

    def run_until(self, text: str) -> Hunt:
        condition = parse_breakpoint(text, self.session.problem)
        self._condition = text
        return self.hunt(condition, "The run ended before that happened.")

    def action_run_until(self) -> None:
        from .dialog import Prompt

        def checked(text: str) -> str:
            parse_breakpoint(text, self.session.problem)
            return text

        def run(text: str | None) -> None:
            if text:
                self.run_until(text)

        prompt = Prompt({"run until": self._condition}, SYNTAX, checked)
        self.app.push_screen(prompt, run)

    def action_find(self) -> None:
        from .dialog import Prompt

        def find(text: str) -> Node:
            session, matches = self.session, state_pattern(text, self.session.problem)
            nodes, first, end = (
                session.run.tree.nodes,
                session.tree.node.id,
                session.timeline.counters(session.when).nodes,
            )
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
        c = ladder[
            min(
                max(ladder.index(rule.c if session.preview is None else session.preview) + direction, 0),
                len(ladder) - 1,
            )
        ]
        session.preview = None if c == rule.c else c
        self.action_activate("moves") if self.has_class("compact") else self.redraw()

    def action_diagnose(self) -> None:
        from .diagnosis import DiagnosisScreen

        def go(departure: Departure | None) -> None:
            if departure:
                self.session.arrive(departure.when, Hit(departure.node, departure.sentence))
            self.player.serve()

        self.app.push_screen(DiagnosisScreen(self.session), go)

    def action_what_if(self) -> None:
        from .dialog import Menu

        listed, cursor = name_of(self.session.decision[0]), name_of(self.session.cursor)
        choices: list[tuple[str, Callable[[], None]]] = [
            (f"Force a move from {listed}, in a branch", self._force),
            (f"Give {cursor} another value, in a branch", self._give_value),
            (f"Start a new run from {cursor}", self._start_here),
        ]
        menu = Menu("What if", len(choices), lambda index: [(choices[index][0], "")])
        self.app.push_screen(menu, lambda index: None if index is None else choices[index][1]())

    def _force(self) -> None:
        from .dialog import Menu

        session, node = self.session, self.session.decision[0]
        priors, legal = node.priors if node.expanded_at <= session.when else None, LegalMoves(node.state)
        if session.settings.planner in _FIXED_PLANS or not legal:
            self.shell.tell("There is no choice to force here. h lets you make the moves yourself.")
            return

        def move(rank: int) -> Move:
            return legal[priors.order[rank] if priors else rank]

        def row(rank: int) -> Line:
            prior = f"P {priors.probabilities[rank]:.2f}" if priors else ""
            truth = (f"  true {session.distance_after(node, move(rank), None) or 'impossible'}", "accent")
            mark = optimal_mark(session.truth.is_optimal(node.state, move(rank)))
            return [(show_move(move(rank)).ljust(16) + prior, ""), truth, mark]

        def force(rank: int | None) -> None:
            if rank is not None:
                self._branch(Edits(moves={node.state: move(rank)}), node, f"{show_move(move(rank))} is forced here")

        self.app.push_screen(Menu(f"Force a move from {name_of(node)}", len(priors or legal), row), force)

    def _give_value(self) -> None:
        from .dialog import Prompt

        session, node = self.session, self.session.cursor
        if node.value_at(session.when) is None:
            self.shell.tell(f"{session.settings.info.title} has not asked the value about this state.")
            return

        def give(value: float | None) -> None:
            if value is not None:
                self._branch(Edits(values={node.state: value}), node, f"this state's value is {value:g}")

        truth = session.distance(node)
        hint = f"The estimated moves to the goal. The truth is {truth or 'that the state is impossible'}."
        self.app.push_screen(Prompt({"value": str(truth.low) if truth else ""}, hint, real_number(-1e6, 1e6)), give)

    def _branch(self, edits: Edits, node: Node, change: str) -> None:
        """The branch opens at the step where the edit first takes effect."""
        branch = Session(self.session.run.branch(edits), self.session.chosen, self.truth)
        sentence = f"A branch in which {change}. The original is kept: b lists both."

        def takes_effect(_: object, when: int) -> Hit | None:
            for each in branch.timeline.events[when].touched(when):
                if each.state == node.state and (each.expanded_at if edits.moves else each.valued_at) <= when:
                    return Hit(each, sentence)
            return None

        self.keep(branch)
        self.hunt(takes_effect, "The branch ended without using the change.")

    def _start_here(self) -> None:
        session, problem = self.session, self.session.problem
        if not problem.is_possible(session.cursor.state):
            self.shell.tell("That state is impossible, so no run can start from it.")
            return
        moved = replace(problem, start=session.cursor.state, name=f"{problem.name} +{session.cursor.depth}", notices=())
        self.keep(Session(Run(moved, session.chosen), session.chosen))

    def action_compare(self) -> None:
        from .pickers import CopyPicker

        def copy(settings: Settings | None) -> None:
            if settings:
                session = self.session
                other = Session(Run(session.problem, settings, edits=session.run.edits), settings, self.truth)
                self.sessions.append(other)
                self._compare_with(other)

        self.app.push_screen(CopyPicker(self.session.problem, self.session.chosen), copy)

    def _compare_with(self, other: Session) -> None:
        from .compare import Comparison

        self.app.push_screen(
            Comparison(self.session, other), lambda chosen: self.player.switch_to(chosen or self.session)
        )

    def action_runs(self) -> None:
        from .dialog import Menu

        def row(index: int) -> Line:
            each, first = self.sessions[index], self.sessions[0]
            changes = ", ".join(f"{name} {value}" for name, value in distinctions(each, first) if name != "search")
            about = f"{each.settings.info.title}  {changes}  {each.problem.name * (each.problem != first.problem)}"
            return [(f"{index + 1}  {printable(about)}", ""), ("  on screen" * (each is self.session), "primary")]

        def compare(index: int) -> None:
            if self.sessions[index] is self.session or self.sessions[index].problem != self.session.problem:
                self.shell.tell("Choose another run on the same problem. x and c make one.")
            else:
                self._compare_with(self.sessions[index])

        menu = Menu("Runs", len(self.sessions), row, other=("compare", compare))
        self.app.push_screen(menu, lambda index: None if index is None else self.player.switch_to(self.sessions[index]))

    def action_play_by_hand(self) -> None:
        from ..hand import Game
        from .hand import HandPlay

        session, jobs = self.session, self.shell.jobs
        start = session.real_state(session.cursor) or session.problem.start
        self.app.push_screen(HandPlay(Game(session.problem, session.settings, start, lambda: jobs.closed), self.truth))

    def action_plots(self) -> None:
        from .plots import Plots

        self.app.push_screen(Plots(self.player))

    def action_save(self) -> None:
        from .files import save_as

        title = "Save the run as .json, or export it as .trace.json, .dot or .csv"
        save_as(self.shell, title, "run.json", self.session.save)
