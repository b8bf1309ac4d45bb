"""Training's progress on standard error: a bar with the time left, the loss curve and the quality."""

import math
from statistics import fmean
from typing import Self

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.text import Text

from ...engine.nets.card import MEASURES
from ...engine.nets.recipe import Recipe
from ..kit.chart import draw_columns

_CURVE = (64, 6)


def quality_lines(role: str, quality: dict[int, float]) -> list[str]:
    figures = (f"{figure:8.2f}" if role == "value" else f"{figure:8.1%}" for figure in quality.values())
    return [
        "blocks".ljust(22) + "".join(f"{blocks:8}" for blocks in quality),
        MEASURES[role].ljust(22) + "".join(figures),
    ]


class TrainingDisplay:
    """Without a terminal it prints a line at each measurement instead."""

    def __init__(self, recipe: Recipe, steps_done: int) -> None:
        self.recipe, self.console = recipe, Console(stderr=True, markup=False, highlight=False)
        self.losses: list[float] = []
        self.quality: dict[int, float] = {}
        self.progress = Progress("{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), "left")
        self.task = self.progress.add_task(f"{recipe.family} {recipe.role}", total=recipe.steps, completed=steps_done)
        self.live = Live(console=self.console, get_renderable=self._render, refresh_per_second=2, transient=True)

    def __enter__(self) -> Self:
        if self.console.is_terminal:
            self.live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.live.stop()

    def step(self, loss: float) -> None:
        self.losses.append(loss)
        self.progress.advance(self.task)

    def show_quality(self, quality: dict[int, float]) -> None:
        self.quality = quality
        if not self.console.is_terminal and self.losses:
            task = self.progress.tasks[0]
            left = f", {task.time_remaining:.0f} s left" if task.time_remaining else ""
            figures = " ".join(f"{blocks}:{figure:.2f}" for blocks, figure in quality.items())
            status = f"step {task.completed:.0f}/{task.total}{left}, loss {fmean(self.losses[-20:]):.4f}"
            self.console.print(f"{status}, {MEASURES[self.recipe.role]} by blocks {figures}", soft_wrap=True)

    def _render(self) -> RenderableType:
        rows: list[RenderableType] = [self.progress]
        if losses := self.losses[:]:
            chunk = math.ceil(len(losses) / (_CURVE[0] - 6))
            means = [fmean(losses[start : start + chunk]) for start in range(0, len(losses), chunk)]
            curve = draw_columns(len(means), lambda index: (means[index], ""), 0, *_CURVE)
            rows += [
                Text(f"loss {means[-1]:.4f}"),
                *(Text("".join(text for text, _ in line), "cyan") for line in curve),
            ]
        return Group(*rows, *map(Text, quality_lines(self.recipe.role, self.quality) if self.quality else ()))
