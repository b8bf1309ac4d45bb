"""The main screen's keys, and choosing the problem, the search and the models."""

from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from ....engine.errors import InputError
from ....engine.formats.files import is_json
from ....engine.formats.problem_file import load_problem
from ....engine.run.driver import Run
from ....engine.run.parts import ROLES
from ....engine.run.saved import SavedRun, load_run
from ....engine.run.settings import Settings
from ....engine.world.problem import Problem
from ...kit.view import key
from ...session.session import Session
from .screen import PANELS, Stepper

_PAGE = 10


class Playground(Stepper):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space,right", "step(1)", "step", "Step forwards one expansion", shown="space", bar=True),
        key("left", "step(-1)", "back", "Step back", shown="←", bar=True),
        key("p", "play", "play", "Play or pause", bar=True),
        key("e", "edit", "edit", "Edit the problem", bar=True),
        key("a", "pick_search", "search", "Choose the search and its options", bar=True),
        key("m", "pick_parts", "models", "Choose the policy, value and world", bar=True),
        key("full_stop", "phase(1)", "phase", "Step forwards one phase", shown=".", bar=True),
        key("comma", "phase(-1)", "", "Step back one phase", shown=","),
        key("up,k", "move(-1)", "tree", "Move up in the active panel", shown="↑", bar=False),
        key("down,j", "move(1)", "tree", "Move down in the active panel", shown="↓", bar=True),
        key("pageup", f"move(-{_PAGE})", "", "Move up ten rows"),
        key("pagedown", f"move({_PAGE})", "", "Move down ten rows"),
        key("left_square_bracket", "along(-1)", "", "Go up the path, to see an earlier choice", shown="["),
        key("right_square_bracket", "along(1)", "", "Go down the path", shown="]"),
        key("g", "gallery", "examples", "Open an example", bar=True),
        key("v", "play_back", "plan", "Play back the plan, or the path to the cursor", bar=True),
        key("w", "explain", "", "Explain the true distance: misplaced blocks and deadlocks"),
        key("i", "transcript", "", "Show a language model's prompt and raw output"),
        key("f", "switch_family", "", "Switch between the sequence and the relational models"),
        key("home", "jump(False)", "", "Go to the start"),
        key("end", "jump(True)", "", "Run to the end"),
        key("shift+left", "scrub(-1)", "", "Scrub back along the timeline"),
        key("shift+right", "scrub(1)", "", "Scrub forwards along the timeline; the mouse drags it too"),
        key("r", "restart", "", "Restart the run"),
        key("plus,equals_sign", "speed(1)", "", "Play faster", shown="+"),
        key("minus", "speed(-1)", "", "Play slower", shown="-"),
        key("tab", "cycle(1)", "", "Activate the next panel; 1 to 5 go straight to one"),
        key("shift+tab", "cycle(-1)", "", "Activate the previous panel"),
        *(Binding(str(number), f"activate('{name}')", show=False) for number, name in enumerate(PANELS, 1)),
        key("z", "zoom", "", "Enlarge the active panel, or shrink it again"),
        key("escape", "follow", "", "Put the cursor back on the search", shown="esc"),
        key("o", "open", "", "Open a problem or a saved run"),
        key("t", "app.switch_theme", "", "Switch between light and dark"),
    ]
    LEGEND = (
        ("true", "The exact number of moves to the goal. A range gives bounds, where it is not proven."),
        ("value", "The value's estimate of that number. ! marks one that is off by a move or more."),
        ("✓", "The move brings the goal one move nearer, whatever came before it. ? means not known."),
        ("P", "The policy's prior for the move, among the legal moves."),
        ("legal mass", "How much of its probability the policy put on legal moves."),
        ("N, Q", "A move's visits and their mean return. An untried move borrows its node's worth, γ^value."),
        ("U", "c·P·√(ΣN+1)/(1+N). MCTS takes the move with the highest Q+U."),
        ("!", "On the timeline: a step with a mistake of a model, whether or not it changed the result."),
        ("▸3", "A folded node, with three children."),
        ("g", "The moves made so far."),
        ("≠  ►a◄", "A state, or a block, that the world model has got wrong. true and ✓ are for what it imagines."),
        ("cropped", "The picture leaves blocks out. Its arrows count them, or their towers; z enlarges it."),
        ("*  ∘", "In a goal: this tower may stand anywhere; nothing may be on this block."),
    )

    def start(self, problem: Problem, settings: Settings) -> None:
        """Begin a clean run. Settings that cannot run on the problem give way to the defaults."""
        is_same = problem == self.session.problem
        truth = self.truth if is_same else None
        try:
            session = Session(Run(problem, settings), settings, truth)
        except InputError as error:
            self.shell.tell(f"Using the default models: {error}.", "warning")
            options = replace(settings.options, moves=None)
            settings = Settings(settings.search, seed=settings.seed, options=options)
            session = Session(Run(problem, settings), settings, truth)
        self.switch(session)
        if not is_same:
            self._announce(problem)

    def action_switch_family(self) -> None:
        settings, used = self.session.chosen, self.session.settings
        names = [used.part(role) for role in used.roles] + [used.watch]
        old, new = ("sequence", "relational") if "sequence" in names else ("relational", "sequence")
        for role in (*ROLES, "watch"):
            settings = settings.with_part(role, new) if used.part(role) == old else settings
        try:
            settings.resolved(self.session.problem)
        except InputError as error:
            self.shell.tell(str(error), "error")
        else:
            self.start(self.session.problem, settings)

    # The other screens are imported when they are first opened, which keeps the first frame quick.

    def action_pick_search(self) -> None:
        from ...dialogs.pickers import SearchPicker

        self.app.push_screen(SearchPicker(self.session.problem, self.session.chosen), self._use_settings)

    def action_pick_parts(self) -> None:
        from ...dialogs.pickers import PartPicker

        self.app.push_screen(PartPicker(self.session.problem, self.session.chosen), self._use_settings)

    def action_edit(self) -> None:
        from ..editor.screen import Editor

        self.app.push_screen(Editor(self.shell.draft_of(self.session.problem)), self._use_problem)

    def action_gallery(self) -> None:
        from ...dialogs.gallery import Gallery

        self.app.push_screen(
            Gallery(), lambda example: self.start(example.problem, example.settings) if example else None
        )

    def action_open(self) -> None:
        from ...dialogs.files import open_file

        def use(opened: SavedRun | Problem) -> None:
            if isinstance(opened, SavedRun):
                self.switch(Session(opened.run, watched=opened.watched))
            else:
                self._use_problem(opened)

        def read(path: Path) -> SavedRun | Problem:
            return load_run(path) if is_json(path) else load_problem(path).problem

        open_file(self.shell, "Open a problem or a saved run", read, use)

    def action_play_back(self) -> None:
        from ...session.plan_steps import playback_of

        self.shell.play_back(playback_of(self.session))

    def action_explain(self) -> None:
        from ...dialogs.explanation import Explanation

        self.app.push_screen(Explanation(self.truth, self.session.cursor.state))

    def action_transcript(self) -> None:
        from .transcript import Transcript

        self.app.push_screen(Transcript(self.session))

    def _use_settings(self, settings: Settings | None) -> None:
        if settings and settings != self.session.chosen:
            self.start(self.session.problem, settings)

    def _use_problem(self, problem: Problem | None) -> None:
        if problem and problem != self.session.problem:
            self.start(problem, self.session.chosen)
