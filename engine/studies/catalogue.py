"""The named studies."""

from collections.abc import Sequence

from .design import Study
lazy from . import algorithms, value, world_model

STUDIES = {
    "algorithms": "The same proposer inside each search",
    "value": "How the value decides success",
    "world-model": "Searching inside a learned world",
}
PROBLEMS = 100


def named_study(
    name: str, problems: int = PROBLEMS, seed: int = 0, family: str = "sequence", sizes: Sequence[int] = ()
) -> Study:
    """Without sizes, the study uses its own."""
    make = {"algorithms": algorithms.study, "value": value.study, "world-model": world_model.study}[name]
    if sizes:
        return make(problems, seed, family, sorted(set(sizes)))
    return make(problems, seed, family)
