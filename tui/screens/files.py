"""Opening and saving problem files from the app."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from textual_fspicker import FileOpen, FileSave

from ...engine.errors import InputError, UnsolvableError
from ...engine.formats.problem_file import load_problem, save_problem
from ...engine.world.problem import Problem
from .dialog import Confirm

if TYPE_CHECKING:
    from ..app import BlockstepApp


def open_problem(app: "BlockstepApp", use: Callable[[Problem], object]) -> None:
    def chosen(path: Path | None) -> None:
        if path:
            app.folder = path.parent
            try:
                use(load_problem(path).problem)
            except UnsolvableError as error:
                app.tell(f"{path.name} is unsolvable: {error}", "error")
            except InputError as error:
                app.tell(str(error), "error")

    app.push_screen(FileOpen(app.folder, "Open a problem: PDDL or text"), chosen)


def save_problem_as(app: "BlockstepApp", problem: Problem) -> None:
    def save(path: Path) -> None:
        try:
            save_problem(path, problem)
        except InputError as error:
            app.tell(str(error), "error")
        else:
            app.folder = path.parent
            app.tell(f"Saved {path.name}.")

    def chosen(path: Path | None) -> None:
        if path and path.exists():
            app.push_screen(
                Confirm(f"{path.name} already exists. Replace it?"), lambda yes: save(path) if yes else None
            )
        elif path:
            save(path)

    app.push_screen(
        FileSave(app.folder, "Save the problem: text, or PDDL if named .pddl", default_file="problem.txt"), chosen
    )
