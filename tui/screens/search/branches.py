"""The search screen's keys for making other runs from this one: branches, fresh starts and copies to compare with."""

from collections.abc import Callable

from ....engine.debug.breakpoints import Hit
from ....engine.puzzle.distance import DEAD_END
from ....engine.puzzle.protocol import Move
from ....engine.run.answers import Edits
from ....engine.run.driver import Run
from ....engine.run.options import real_number
from ....engine.run.searches import PlanSource
from ....engine.run.settings import Settings
from ....engine.search.events import name_of
from ....engine.search.tree import Node
from ....engine.traces.stepping.puzzles import plain
from ....engine.wording import printable
from ...kit.text import Line
from ...panels.figures import optimal_mark
from ...session.session import Session
from .part import Part
lazy from ...dialogs.menu import LongMenu, Menu
lazy from ...dialogs.pickers import copy_picker
lazy from ...dialogs.prompt import Prompt
lazy from ...session.lockstep import distinctions
lazy from .compare import Comparison


class Branches(Part):
    def what_if(self) -> None:
        if self.refuses_to_rerun():
            return
        listed, cursor = name_of(self.session.decision[0]), name_of(self.session.cursor)
        choices: list[tuple[str, Callable[[], None]]] = [
            (f"Force a move from {listed}, in a branch", self._force),
            (f"Give {cursor} another value, in a branch", self._give_value),
            (f"Start a new run from {cursor}", self._start_here),
        ]
        menu = Menu("What if", [[(label, "")] for label, _ in choices])
        self.shell.ask(menu, lambda index: choices[index][1]())

    def _force(self) -> None:
        session, node = self.session, self.session.decision[0]
        problem = session.problem
        priors = node.priors.with_unproposed() if node.priors and node.expanded_at <= session.when else None
        legal = problem.moves(node.state)
        if session.settings.planner.plan_source is not PlanSource.SEARCH or not legal:
            self.shell.tell("There is no choice to force here. h lets you make the moves yourself.")
            return

        def move(rank: int) -> Move:
            return legal[priors.order[rank] if priors else rank]

        def row(rank: int) -> Line:
            prior = f"P {priors.probabilities[rank]:.2f}" if priors else ""
            truth = (f"  true {session.distance_after(node, move(rank), None) or 'impossible'}", "accent")
            mark = optimal_mark(session.truth.is_optimal(node.state, move(rank)))
            return [(problem.show_move(move(rank)).ljust(16) + prior, ""), truth, mark]

        def force(rank: int) -> None:
            change = f"{problem.show_move(move(rank))} is forced here"
            self._branch(Edits(moves={node.state: move(rank)}), node, change)

        self.shell.ask(LongMenu(f"Force a move from {name_of(node)}", len(priors or legal), row), force)

    def _give_value(self) -> None:
        session, node = self.session, self.session.cursor
        if node.value_at(session.when) is None:
            self.shell.tell(f"{session.settings.info.title} has not asked the value about this state.")
            return

        def give(value: float) -> None:
            self._branch(Edits(values={node.state: value}), node, f"this state's value is {value:g}")

        truth = session.distance(node)
        suggestion = "" if truth is None or truth == DEAD_END else str(truth.low)
        hint = f"The estimated moves to the goal. The truth is {truth or 'that the state is impossible'}."
        self.shell.ask(Prompt({"value": suggestion}, hint, real_number(-1e6, 1e6)), give)

    def _branch(self, edits: Edits, node: Node, change: str) -> None:
        """Make a branch, and open it at the step where the edit first takes effect."""
        branch = Session(self.session.run.branch(edits), self.session.chosen, self.session.truth)
        branch.is_unsaved_branch = not self.shell.hook.is_scripted
        sentence = f"A branch in which {change}. The original is kept: b lists both."

        def takes_effect(_: object, when: int) -> Hit | None:
            for each in branch.timeline.events[when].touched(when):
                if each.state == node.state and (each.expanded_at if edits.moves else each.valued_at) <= when:
                    return Hit(each, sentence)
            return None

        self.runs.keep(branch)
        self.player.hunt(takes_effect, "The branch ended without using the change.")

    def _start_here(self) -> None:
        session, problem = self.session, self.session.problem
        if not problem.is_possible(session.cursor.state):
            self.shell.tell("That state is impossible, so no run can start from it.")
            return
        moved = problem.starting_at(session.cursor.state, f"{problem.name} +{session.cursor.depth}")
        self.runs.keep(Session(Run(moved, session.chosen), session.chosen))

    def compare(self) -> None:
        def copy(settings: Settings) -> None:
            session = self.session
            other = Session(Run(plain(session.problem), settings, edits=session.run.edits), settings, session.truth)
            self.runs.sessions.append(other)
            self._compare_with(other)

        self.shell.ask(copy_picker(plain(self.session.problem), self.session.chosen), copy)

    def _compare_with(self, other: Session) -> None:
        self.shell.open(Comparison(self.session, other), lambda chosen: self.player.switch_to(chosen or self.session))

    def list_runs(self) -> None:
        sessions = self.runs.sessions

        def compare(index: int) -> None:
            if sessions[index] is self.session or sessions[index].problem != self.session.problem:
                self.shell.tell("Choose another run on the same problem. x and c make one.")
            else:
                self._compare_with(sessions[index])

        rows = [self._run_row(number, session) for number, session in enumerate(sessions, 1)]
        menu = Menu("Runs", rows, other=("compare", compare))
        self.shell.ask(menu, lambda index: self.player.switch_to(sessions[index]))

    def _run_row(self, number: int, session: Session) -> Line:
        sessions, problem = self.runs.sessions, session.problem
        changes = [f"{name} {value}" for name, value in distinctions(session, sessions[0]) if name != "search"]
        about = f"{session.settings.info.title}  {', '.join(changes)}"
        if any(other.problem != problem for other in sessions):
            about += "  " + (problem.name or " to ".join(problem.written()))
        mark = "on screen  " if session is self.session else ""
        return [(f"{number}  ", ""), (mark, "primary"), (printable(about), "")]
