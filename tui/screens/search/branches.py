"""The stepper's keys for making other runs from this one: branches, fresh starts and copies to compare with."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from textual.binding import BindingType

from ....engine.debug.breakpoints import Hit
from ....engine.run.answers import Edits
from ....engine.run.driver import Run
from ....engine.run.options import real_number
from ....engine.run.searches import PlanSource
from ....engine.run.settings import Settings
from ....engine.search.events import name_of
from ....engine.search.tree import Node
from ....engine.wording import printable
from ....engine.world.notation import show_move
from ....engine.world.state import LegalMoves, Move
from ...kit.text import Line
from ...kit.view import key
from ...panels.figures import optimal_mark
from ...session.lockstep import distinctions
from ...session.session import Session
from .setup import Playground


class Branching(Playground):
    BINDINGS: ClassVar[list[BindingType]] = [
        *Playground.BINDINGS,
        key("x", "what_if", "", "What if: force a move, give a value, or start afresh from this node"),
        key("c", "compare", "", "Compare with a copy of this run that has other settings"),
        key("b", "runs", "", "List the branches and copies, to switch to one or compare with it"),
    ]

    def action_what_if(self) -> None:
        from ...dialogs.base import Menu

        listed, cursor = name_of(self.session.decision[0]), name_of(self.session.cursor)
        choices: list[tuple[str, Callable[[], None]]] = [
            (f"Force a move from {listed}, in a branch", self._force),
            (f"Give {cursor} another value, in a branch", self._give_value),
            (f"Start a new run from {cursor}", self._start_here),
        ]
        menu = Menu("What if", len(choices), lambda index: [(choices[index][0], "")])
        self.app.push_screen(menu, lambda index: None if index is None else choices[index][1]())

    def _force(self) -> None:
        from ...dialogs.base import Menu

        session, node = self.session, self.session.decision[0]
        priors, legal = node.priors if node.expanded_at <= session.when else None, LegalMoves(node.state)
        if session.settings.planner.plan_source is not PlanSource.SEARCH or not legal:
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
        from ...dialogs.base import Prompt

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
        branch.is_unsaved_branch = not self.shell.studio.scripted
        sentence = f"A branch in which {change}. The original is kept: b lists both."

        def takes_effect(_: object, when: int) -> Hit | None:
            for each in branch.timeline.events[when].touched(when):
                if each.state == node.state and (each.expanded_at if edits.moves else each.valued_at) <= when:
                    return Hit(each, sentence)
            return None

        self.keep(branch)
        self.player.hunt(takes_effect, "The branch ended without using the change.")

    def _start_here(self) -> None:
        session, problem = self.session, self.session.problem
        if not problem.is_possible(session.cursor.state):
            self.shell.tell("That state is impossible, so no run can start from it.")
            return
        moved = replace(problem, start=session.cursor.state, name=f"{problem.name} +{session.cursor.depth}", notices=())
        self.keep(Session(Run(moved, session.chosen), session.chosen))

    def action_compare(self) -> None:
        from ...dialogs.pickers import CopyPicker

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
        from ...dialogs.base import Menu

        def row(index: int) -> Line:
            each, first = self.sessions[index], self.sessions[0]
            changes = ", ".join(f"{name} {value}" for name, value in distinctions(each, first) if name != "search")
            about = f"{each.settings.info.title}  {changes}"
            if any(other.problem != each.problem for other in self.sessions):
                about += "  " + (each.problem.name or " to ".join(each.problem.written()))
            mark = "on screen  " if each is self.session else ""
            return [(f"{index + 1}  ", ""), (mark, "primary"), (printable(about), "")]

        def compare(index: int) -> None:
            if self.sessions[index] is self.session or self.sessions[index].problem != self.session.problem:
                self.shell.tell("Choose another run on the same problem. x and c make one.")
            else:
                self._compare_with(self.sessions[index])

        menu = Menu("Runs", len(self.sessions), row, other=("compare", compare))
        self.app.push_screen(menu, lambda index: None if index is None else self.player.switch_to(self.sessions[index]))
