"""The named studies. A study's module is imported when it is asked for."""

from collections.abc import Sequence
from importlib import import_module

from .design import Study

STUDIES = {
    "algorithms": "The same proposer inside each search",
    "value": "How the value decides success",
    "world-model": "Searching inside a learned world",
}
PROBLEMS = 100


def named_study(
    name: str, problems: int = PROBLEMS, seed: int = 0, family: str = "sequence", sizes: Sequence[int] = ()
) -> Study:
    module = import_module(f".{name.replace('-', '_')}", __package__)
    study: Study = module.study(problems, seed, family, *[sorted(set(sizes))] * bool(sizes))
    return study
