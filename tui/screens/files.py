"""Opening and saving files from the app."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from rich.text import Text
from textual_fspicker import FileOpen, FileSave, Icons

from ...engine.errors import InputError, UnsolvableError
from .dialog import Confirm

if TYPE_CHECKING:
    from ..app import BlockstepApp

T = TypeVar("T")

Icons.set_picker(lambda location: Text("▸" if Path(location).is_dir() else " "))  # emoji vary in width


class _Save(FileSave):
    AUTO_FOCUS = "Input"


def open_file(app: "BlockstepApp", title: str, read: Callable[[Path], T], use: Callable[[T], object]) -> None:
    def read_or_say(path: Path) -> T:
        try:
            return read(path)
        except UnsolvableError as error:
            raise InputError(f"{path.name} is unsolvable: {error}") from None

    def chosen(path: Path | None) -> None:
        if path:
            app.folder = path.parent
            app.jobs.in_thread(lambda: read_or_say(path), use)

    app.push_screen(FileOpen(app.folder, title), chosen)


def save_as(app: "BlockstepApp", title: str, name: str, write: Callable[[Path], object]) -> None:
    def save(path: Path) -> None:
        app.folder = path.parent
        app.jobs.in_thread(lambda: write(path), lambda _: app.tell(f"Saved {path.name}."))

    def chosen(path: Path | None) -> None:
        if path and path.exists():
            question = Confirm(f"{path.name} already exists. Replace it?")
            app.push_screen(question, lambda yes: save(path) if yes else None)
        elif path:
            save(path)

    app.push_screen(_Save(app.folder, title, default_file=name), chosen)
