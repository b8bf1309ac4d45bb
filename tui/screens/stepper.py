"""The main screen: a search, one step at a time."""

from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from ...engine.errors import InputError
from ...engine.formats.files import is_json
from ...engine.formats.problem_file import load_problem
from ...engine.run.driver import Run
from ...engine.run.parts import ROLES
from ...engine.run.saved import SavedRun, load_run
from ...engine.run.settings import Settings
from ...engine.run.truth import Truth
from ...engine.search.tree import Node
from ...engine.world.problem import Problem
from ..jobs import Jobs
from ..outline import Outline
from ..player import START_SPEED, Player
from ..session import END, Session, Target
from ..widgets import status
from ..widgets.blocks import draw_blocks
from ..widgets.frontier import draw_frontier
from ..widgets.keybar import Button, draw_buttons
from ..widgets.moves import draw_moves, moves_title
from ..widgets.panel import Drawing, Panel
from ..widgets.tree import draw_tree
from ..widgets.world import draw_world
from .base import View, key

PANELS = ("tree", "moves", "frontier", "world", "blocks")
_ALL_PANELS_FROM = (104, 30)
_PAGE, _SCRUBS = 10, 20


class Stepper(View[None]):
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
        ("true", "The exact number of moves to the goal. A range means that it is still being proven."),
        ("value", "The value's estimate of that number. ! marks one that is off by a move or more."),
        ("✓", "The move begins a shortest plan. ? means that this is not known yet."),
        ("P", "The policy's prior for the move, among the legal moves."),
        ("legal mass", "How much of its probability the policy put on legal moves."),
        ("N, Q", "A move's visits and their mean return. An untried move borrows its node's worth, γ^value."),
        ("U", "c·P·√(ΣN+1)/(1+N). MCTS takes the move with the highest Q+U."),
        ("!", "On the timeline: a step at which a model misled the search."),
        ("▸3", "A folded node, with three children."),
        ("g", "The moves made so far."),
        ("≠  ►a◄", "A state, or a block, that the world model has got wrong."),
        ("*  ∘", "In a goal: this tower may stand anywhere; nothing may be on this block."),
    )

    def __init__(self, session: Session, jobs: Jobs) -> None:
        super().__init__()
        self.player = Player(session, jobs, lambda: self.shell.redraw())
        self.sessions = [session]
        """The run on screen, with the branches and copies that have been kept."""
        self.active = "tree"
        self.offsets = dict.fromkeys(PANELS, 0)
        self._scrolled_at: object = None

    @property
    def session(self) -> Session:
        return self.player.session

    @property
    def truth(self) -> Truth:
        return self.session.truth

    def compose(self) -> ComposeResult:
        draw = {
            "blocks": lambda *size: draw_blocks(self.session, *size),
            "world": lambda *size: draw_world(self.session, *size),
            "frontier": lambda *size: draw_frontier(self.session, self.offsets["frontier"], self.point_at, *size),
            "tree": lambda *size: draw_tree(self.session, self.point_at, *size),
            "moves": lambda *size: draw_moves(self.session, self.offsets["moves"], *size),
        }
        panels = {
            name: self.panel(draw[name], id=name, classes="box", scroll=partial(self._scroll, name)) for name in draw
        }
        yield self.panel(lambda *size: status.draw_header(self.session, *size), id="header")
        yield self.panel(self._draw_tabs, id="tabs", classes="row")
        with Horizontal(id="panels"):
            yield Vertical(panels["blocks"], panels["world"], panels["frontier"], id="left")
            yield Vertical(panels["tree"], panels["moves"], id="right")
        yield self.panel(lambda *size: status.draw_sentence(self.session, *size), id="sentence")
        yield self.panel(lambda *size: status.draw_timeline(self.player, self._seek, *size), classes="row", drags=True)
        yield self.key_bar()

    def on_mount(self) -> None:
        self._fit(*self.app.size)
        self.action_activate("tree")
        self.call_after_refresh(self.player.serve)
        self._announce(self.session.problem)

    def on_resize(self, event: events.Resize) -> None:
        self._fit(*event.size)

    def on_screen_suspend(self) -> None:
        self.player.pause()

    def on_click(self, event: events.Click) -> None:
        if isinstance(event.widget, Panel) and event.widget.id in PANELS[:-1]:
            self.action_activate(event.widget.id)

    def redraw(self) -> None:
        if (moment := (self.session, self.session.when, self.session.cursor)) != self._scrolled_at:
            self._scrolled_at, self.offsets = moment, dict.fromkeys(PANELS, 0)
        super().redraw()
        self.player.serve_watcher()

    def key_label(self, binding: Binding) -> str:
        return "pause" if binding.action == "play" and self.player.playing else binding.description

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
        self.replace(session)
        if not is_same:
            self._announce(problem)

    def replace(self, session: Session) -> None:
        self.session.run.cancelled = True
        self.sessions[self.sessions.index(self.session)] = session
        self.player.switch_to(session)

    def reset(self, session: Session) -> None:
        self.sessions, self.player.speed = [session], START_SPEED
        self.remove_class("zoomed")
        self.player.switch_to(session)
        self.highlight("none")
        self.action_activate("tree")
        self._announce(session.problem)

    def highlight(self, name: str) -> None:
        for panel in self.query(".box"):
            panel.set_class(panel.id == name, "lit")
        if name in PANELS and self.has_class("compact"):
            self.action_activate(name)

    def keep(self, session: Session) -> None:
        """Show another run without giving up the one on screen."""
        self.sessions.append(session)
        self.player.switch_to(session)

    def _announce(self, problem: Problem) -> None:
        for notice in problem.notices:
            self.shell.tell(notice)

    def _fit(self, width: int, height: int) -> None:
        self.set_class(width < _ALL_PANELS_FROM[0] or height < _ALL_PANELS_FROM[1], "compact")

    def _draw_tabs(self, width: int, height: int) -> Drawing:
        titles = ("Tree", moves_title(self.session), "Frontier", "World model vs Simulator", "Blocks")
        tabs = [
            Button(
                [(" ", ""), (f" {number} {title} ", "chosen" if name == self.active else "dim")],
                partial(self.action_activate, name),
            )
            for number, (name, title) in enumerate(zip(PANELS, titles, strict=True), 1)
        ]
        return draw_buttons(tabs, width)

    def point_at(self, node: Node, column: int = 0) -> None:
        self.player.pause()
        self.session.pinned = node
        self.redraw()

    def _seek(self, step: int) -> None:
        self.player.pause()
        self.session.go(Target(step))
        self.player.serve()

    def _scroll(self, panel: str, rows: int) -> None:
        if panel in ("moves", "frontier"):
            drawn = self.query_one(f"#{panel}", Panel)
            if rows < 0 or len(drawn.drawing.lines) >= drawn.size.height:
                self.offsets[panel] = max(0, self.offsets[panel] + min(rows, drawn.size.height - 2))
                self.redraw()
        else:
            cursor = self.session.cursor
            outline = Outline(self.session.when, self.session.folded, cursor)
            self.point_at([cursor, *islice((outline.below if rows > 0 else outline.above)(cursor), abs(rows))][-1])

    def action_step(self, steps: int) -> None:
        self.player.pause()
        self.session.go_steps(steps)
        self.player.serve()

    def action_phase(self, phases: int) -> None:
        self.player.pause()
        self.session.go_phases(phases)
        self.player.serve()

    def action_jump(self, to_end: bool) -> None:
        self.player.pause()
        self.session.go(END if to_end else Target(0))
        self.player.serve()

    def action_play(self) -> None:
        if self.player.playing or self.session.target == END or self.session.hunt:
            self.player.pause()
        else:
            if self.session.at_end:
                self.session.go(Target(0))
            self.player.play()
        self.redraw()

    def action_speed(self, notches: int) -> None:
        self.player.change_speed(notches)
        self.redraw()

    def action_restart(self) -> None:
        session = self.session
        self.replace(Session(Run(session.problem, session.chosen, edits=session.run.edits), session.chosen, self.truth))

    def action_scrub(self, direction: int) -> None:
        last = len(self.session.timeline.step_ends) - 1
        self._seek(min(max(self.session.step + direction * max(1, last // _SCRUBS), 0), last))

    def action_move(self, rows: int) -> None:
        self._scroll(self.active, rows)

    def action_along(self, direction: int) -> None:
        session, cursor = self.session, self.session.cursor
        if direction > 0:
            on_path = (node for node in session.headline.node.upwards() if node.parent is cursor)
            self.point_at(next(on_path, cursor.children[0] if cursor.child_count(session.when) else cursor))
        else:
            self.point_at(cursor.parent or cursor)

    def action_follow(self) -> None:
        self.session.pinned = self.session.preview = None
        self.session.remark = ""
        self.remove_class("zoomed")
        self.redraw()

    def action_activate(self, name: str) -> None:
        self.active = name
        for panel in self.query(".box"):
            panel.set_class(panel.id == name, "active")
        self.query_one("#panels").set_classes(f"on-{name} {'on-right' if name in PANELS[:2] else 'on-left'}")
        self.redraw()
        self.call_after_refresh(self.redraw)

    def action_cycle(self, direction: int) -> None:
        self.action_activate(PANELS[(PANELS.index(self.active) + direction) % len(PANELS)])

    def action_zoom(self) -> None:
        self.toggle_class("zoomed")
        self.call_after_refresh(self.redraw)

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
        from .pickers import SearchPicker

        self.app.push_screen(SearchPicker(self.session.problem, self.session.chosen), self._use_settings)

    def action_pick_parts(self) -> None:
        from .pickers import PartPicker

        self.app.push_screen(PartPicker(self.session.problem, self.session.chosen), self._use_settings)

    def action_edit(self) -> None:
        from .editor import Editor

        self.app.push_screen(Editor(self.shell.draft_of(self.session.problem)), self._use_problem)

    def action_gallery(self) -> None:
        from .gallery import Gallery

        self.app.push_screen(
            Gallery(), lambda example: self.start(example.problem, example.settings) if example else None
        )

    def action_open(self) -> None:
        from .files import open_file

        def use(opened: SavedRun | Problem) -> None:
            if isinstance(opened, SavedRun):
                self.replace(Session(opened.run, watched=opened.watched))
            else:
                self._use_problem(opened)

        def read(path: Path) -> SavedRun | Problem:
            return load_run(path) if is_json(path) else load_problem(path).problem

        open_file(self.shell, "Open a problem or a saved run", read, use)

    def action_play_back(self) -> None:
        from ..playback import playback_of

        self.shell.play_back(playback_of(self.session))

    def action_explain(self) -> None:
        from .explanation import Explanation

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
