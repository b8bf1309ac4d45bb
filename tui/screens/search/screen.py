"""The main screen's panels, and moving through a search one step at a time."""

from functools import partial
from itertools import islice

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from ....engine.run.driver import Run
from ....engine.run.truth import Truth
from ....engine.search.tree import Node
from ....engine.world.problem import Problem
from ...kit.jobs import Jobs
from ...kit.keybar import Button, draw_buttons
from ...kit.panel import Drawing, Panel
from ...kit.view import View
from ...panels import status
from ...panels.blocks import draw_blocks
from ...panels.frontier import draw_frontier
from ...panels.moves import draw_moves, moves_title
from ...panels.tree import draw_tree
from ...panels.world import draw_world
from ...session.navigator import END, Target
from ...session.outline import Outline
from ...session.player import START_SPEED, Player
from ...session.session import Session

PANELS = ("tree", "moves", "frontier", "world", "blocks")
_ALL_PANELS_FROM = (104, 30)
_SCRUBS = 20


class Stepper(View[None]):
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

    def draw_panels(self) -> None:
        if (moment := (self.session, self.session.when, self.session.cursor)) != self._scrolled_at:
            self._scrolled_at, self.offsets = moment, dict.fromkeys(PANELS, 0)
        super().draw_panels()
        self.player.serve_watcher()

    def key_label(self, binding: Binding) -> str:
        return "pause" if binding.action == "play" and self.player.playing else binding.description

    def replace(self, session: Session) -> None:
        self.player.discard(self.session)
        self.sessions[self.sessions.index(self.session)] = session
        self.player.switch_to(session)

    def switch(self, session: Session) -> None:
        """Show another run. The one on screen stays in the list if it holds work that no other run does."""
        current = self.session
        others = [each.problem for each in [*self.sessions, session] if each is not current]
        if current.run.edits or (self.shell.is_edited(current.problem) and current.problem not in others):
            self.keep(session)
            self.shell.tell("The run that you left is kept: b lists it.")
        else:
            self.replace(session)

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
        fresh = Session(Run(session.problem, session.chosen, edits=session.run.edits), session.chosen, self.truth)
        fresh.is_unsaved_branch = session.is_unsaved_branch
        self.replace(fresh)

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
