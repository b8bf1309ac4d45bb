"""Finding out whether a run would have done better with more room: a wider beam, a larger budget, a greater depth."""

from typing import NamedTuple

from ..run.options import spell
from ..run.result import Result
from ..search.task import Reason
from ..wording import count, listed
from .reruns import Reruns

_FACTORS = (2, 4, 16)
_SECONDS_A_TRY = 2.0
_LIMITS = frozendict(
    budget=(Reason.BUDGET,), inner_budget=(Reason.BUDGET,), simulations=(Reason.SIMULATIONS, Reason.BUDGET)
)
"""The options that only end a run, and the endings that they can cause. Raising one changes no other ending."""


class Widening(NamedTuple):
    """What raising one option did: at the first value that helped, or else at the highest that gave an answer."""

    option: str
    value: float
    result: Result
    helped: bool
    label: str

    @property
    def setting(self) -> str:
        return f"{self.label} {spell(self.value)}"


def try_widening(reruns: Reruns) -> list[Widening]:
    """Raise each of the search's own options in turn. An option is left out if no rerun with it gave an answer."""
    settings = reruns.run.settings
    widenings = []
    for name in settings.option_names:
        value = settings.option(name)
        if not settings.option_info(name).widens or value is None:
            continue
        if name in _LIMITS and reruns.original.reason not in _LIMITS[name]:
            continue
        if widening := _raise_until_it_helps(reruns, name, value):
            widenings.append(widening)
    return widenings


def describe_widenings(widenings: list[Widening]) -> str:
    sentences = []
    for each in widenings:
        if each.helped and each.result.plan is not None:
            plan = f"{count(len(each.result.plan), 'move')} after {count(each.result.expansions, 'expansion')}"
            sentences.append(f"With {each.setting} and the same parts: solved in {plan}.")
    if useless := [each.setting for each in widenings if not each.helped]:
        sentences.append(f"No better with {listed(useless)}{', each by itself' if len(useless) > 1 else ''}.")
    return " ".join(sentences)


def _raise_until_it_helps(reruns: Reruns, name: str, value: float) -> Widening | None:
    last = None
    for factor in _FACTORS:
        raised = value * factor or factor / 2  # a slack of 0 cannot be multiplied
        result = reruns.with_option(name, raised, _SECONDS_A_TRY)
        if result is None:
            break
        last = Widening(name, raised, result, reruns.helps(result), reruns.run.settings.option_info(name).label)
        if last.helped:
            break
    return last
