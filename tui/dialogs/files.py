"""Opening and saving files from the app."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input

from ...engine.errors import InputError, UnsolvableError
from ...engine.wording import printable
from ..kit.panel import Drawing
from ..kit.text import clipped
from ..kit.view import Host, View, key
from .confirm import Confirm
from .menu import draw_list


def _shared_beginning(names: list[str]) -> str:
    """The characters that all the names begin with."""
    shared = ""
    for characters in zip(*names, strict=False):
        if len(set(characters)) > 1:
            break
        shared += characters[0]
    return shared


class FileDialog(View[Path | None], ModalScreen[Path | None]):
    """A field for a path, above a list of the names that begin with it."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("up", "choose(-1)", "", "Previous name"),
        key("down", "choose(1)", "choose", "Next name", shown="↑↓", bar=True),
        Binding("tab", "complete", "complete", key_display="tab", priority=True),
        key("enter", "accept", "accept", "Take the file, or go into the folder", bar=True),
        key("escape", "dismiss", "cancel", "Close without a change", shown="esc", bar=True),
    ]

    def __init__(self, title: str, folder: Path, name: str = "") -> None:
        super().__init__()
        self.heading, self.folder, self.typed = title, folder, name
        self.index: int | None = None
        self.names = self._list("")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog files"):
            field = Input(self.typed)
            field.border_title, field.cursor_blink = Content(self.heading), False
            yield field
            yield self.panel(self._draw, classes="box", scroll=self.action_choose)
            yield self.key_bar()

    def _list(self, typed: str) -> list[str]:
        """List the paths that begin with what is typed, folders first."""
        within, beginning = os.path.split(typed)
        try:
            with os.scandir(self._path(within)) as entries:
                names = [entry.name + os.sep if os.path.isdir(entry) else entry.name for entry in entries]
        except OSError, ValueError:
            names = []
        shown = [name for name in names if name.startswith(beginning) and (beginning or not name.startswith("."))]
        shown.sort(key=lambda name: (not name.endswith(os.sep), name.lower()))
        if not beginning:
            shown.insert(0, os.pardir + os.sep)
        return [os.path.join(within, name) for name in shown]

    def _path(self, typed: str) -> Path:
        return self.folder / os.path.expanduser(typed)

    def _draw(self, width: int, height: int) -> Drawing:
        def row(index: int) -> list[tuple[str, str]]:
            name = self.names[index]
            return [(printable(name), "primary" if name.endswith(os.sep) else "")]

        title = clipped("This folder" if self.folder == Path() else os.path.normpath(self.folder), width - 4)
        return draw_list(title, len(self.names), self.index, row, self._click, width, height)

    def _click(self, index: int) -> None:
        self.index = index
        self.action_accept()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value != self.typed:
            self.typed, self.index, self.names = event.value, None, self._list(event.value)
            self.redraw()

    def on_input_submitted(self) -> None:
        self.action_accept()

    def action_choose(self, rows: int) -> None:
        if self.names:
            if self.index is None:
                self.index = -1 if rows > 0 else 0  # so that the move lands on the first name, or the last
            self.index = (self.index + rows) % len(self.names)
            self.redraw()

    def action_complete(self) -> None:
        field = self.query_one(Input)
        shared = _shared_beginning(self.names)
        field.value = (shared if self.index is None else self.names[self.index]) or field.value
        field.cursor_position = len(field.value)

    def action_accept(self) -> None:
        typed = self.query_one(Input).value.strip() if self.index is None else self.names[self.index]
        if not os.path.isdir(path := self._path(typed)):
            self.dismiss(path)
            return
        if self.index is None:
            self.query_one(Input).value = self.typed = ""
        self.folder, self.index = path, None
        self.names = self._list("")
        self.redraw()


def open_file[T](app: Host, title: str, read: Callable[[Path], T], use: Callable[[T], object]) -> None:
    """Ask for a file, read it in a thread, and use what it holds."""

    def read_or_say(path: Path) -> T:
        try:
            return read(path)
        except UnsolvableError as error:
            raise InputError(f"{path.name} is unsolvable: {error}") from None

    def opened(path: Path, content: T) -> None:
        app.folder = path.parent
        use(content)

    def chosen(path: Path | None) -> None:
        app.hook.note_opening(path)
        if path:
            failed = partial(app.hook.note_failure, f"{path} did not open")
            app.jobs.in_thread(partial(read_or_say, path), partial(opened, path), failed, file_use="open")

    app.open(FileDialog(title, app.folder), chosen)


def save_as(app: Host, title: str, name: str, write: Callable[[Path], object]) -> None:
    """Ask for a path, and write to it in a thread. If that fails, ask again, so that nothing is lost."""

    def ask() -> None:
        app.open(FileDialog(title, app.folder, name), chosen)

    def save(path: Path) -> None:
        def done(_: object) -> None:
            app.folder = path.parent
            app.tell(f"Saved {os.path.normpath(path)}.")

        app.jobs.in_thread(partial(write, path), done, on_error=ask, file_use="save")

    def answered(path: Path, replace: bool | None) -> None:
        if replace:
            save(path)
        else:
            ask()

    def chosen(path: Path | None) -> None:
        if path and os.path.lexists(path):
            question = Confirm(f"{path.name} already exists. Replace it?")
            app.open(question, partial(answered, path))
        elif path:
            save(path)

    if app.hook.is_scripted:
        app.tell("A script cannot save files.")
        return
    app.hook.note_saving()
    ask()
