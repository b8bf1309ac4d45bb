"""A user's own search as a run file describes it, so that the run opens without their code."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from ...errors import PartError
from ...search.events import Started
from ...search.task import Outcome, Steps, Task
from ...wording import printable
from ..options import OPTIONS
from ..own_search import Option, describe_option
from ..searches import SEARCHES, PlanSource, SearchInfo
from ..settings import Settings

NOT_LOADED = " (saved)"
"""Ends the name of a search that is only described. Such a name is no `file.py:name`, so nothing can load it."""
_TRAITS = ("self_limiting", "replans", "grows_lazily", "proves_bounds")


def describe_search(settings: Settings) -> dict[str, Any]:
    info = settings.info
    return {
        "title": info.title,
        "summary": info.summary,
        "asks": info.parts_asked(settings.options),
        "options": info.options,
        "defaults": dict(info.own_defaults),
        "plan_source": info.plan_source.name,
        **{trait: getattr(info, trait) for trait in _TRAITS},
    }


def add_described_search(name: str, stored: Mapping[str, Any]) -> str:
    """Add a search that cannot run to the table of searches, and give its name there."""
    defaults = frozendict({printable(option): default for option, default in stored["defaults"].items()})
    traits: dict[str, Any] = {trait: bool(stored[trait]) for trait in _TRAITS}
    name = printable(name)
    SEARCHES[name + NOT_LOADED] = SearchInfo(
        printable(stored["title"]),
        printable(stored["summary"]),
        partial(_refuse, name),
        tuple(role for role in ("policy", "value") if role in stored["asks"]),
        tuple(option for option in stored["options"] if option in OPTIONS or option in defaults),
        can_be_inner=False,
        plan_source=PlanSource[stored["plan_source"]],
        own_options=frozendict({option: describe_option(option, _any_like(each)) for option, each in defaults.items()}),
        own_defaults=defaults,
        **traits,
    )
    return name + NOT_LOADED


def why_not_loaded(name: str) -> str:
    name = name.removesuffix(NOT_LOADED)[:200]
    return f"the search {name} is code, which runs only if you name it yourself: add --search {name}"


def _any_like(default: Any) -> Option:
    return Option(default, "An option of the search that was saved.", low=-(2**63), high=2**63)


def _refuse(name: str, task: Task) -> Steps[Outcome]:
    yield Started(task.tree.root(task.start))
    raise PartError(why_not_loaded(name))
