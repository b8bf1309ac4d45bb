"""The named studies. Each is a preset of the one engine in `grid`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..run.settings import Settings
from .design import Study
lazy from . import algorithms, custom, value, world_model
lazy from .grid import Grid
lazy from .problems import Generated


class Preset(NamedTuple):
    sizes: Sequence[int]
    """The numbers of blocks, where the user chooses none."""
    lay_out: Callable[[Grid], Study]


PRESETS = frozendict(
    {
        "algorithms": Preset((5, 6, 7, 8), lambda grid: algorithms.lay_out(grid)),
        "value": Preset((7,), lambda grid: value.lay_out(grid)),
        "world-model": Preset((5, 6, 7), lambda grid: world_model.lay_out(grid)),
        "custom": Preset((5, 6, 7), lambda grid: custom.lay_out(grid)),
    }
)
STUDIES = {
    "algorithms": "The same proposer inside each search",
    "value": "How the value decides success",
    "world-model": "Searching inside a learned world",
}
"""The presets that need no more choices, and their titles in the app's menu."""
PROBLEMS = 100


def named_study(
    name: str, problems: int = PROBLEMS, seed: int = 0, family: str = "sequence", sizes: Sequence[int] = ()
) -> Study:
    """Give a preset on random Blocksworld problems. Without sizes, it uses its own."""
    preset = PRESETS[name]
    sets = [Generated(size, seed, problems) for size in sorted(set(sizes or preset.sizes))]
    return preset.lay_out(Grid(Settings(family=family, seed=seed), {}, sets))
