"""The table of search options. The command line and the app's picker are both built from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..errors import InputError
from .searches import inner_searches

type Parser = Callable[[str], object]


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        try:
            if low <= (number := int(text)) <= high:
                return number
        except ValueError:
            pass
        raise InputError(f"must be a whole number from {low:,} to {high:,}, not {text[:20]!r}")

    return parse


def real_number(low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if low <= (number := float(text)) <= high:
                return number
        except ValueError:
            pass
        raise InputError(f"must be a number from {low:g} to {high:g}, not {text[:20]!r}")

    return parse


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text not in choices:
            raise InputError(f"must be one of {', '.join(choices)}, not {text[:20]!r}")
        return text

    return parse


def switch(text: str) -> bool:
    return one_of("on", "off")(text) == "on"


def _inner_search(text: str) -> str:
    return one_of(*inner_searches())(text)


def spell(value: object) -> str:
    """Write an option's value as a user would type it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value)


@dataclass(frozen=True)
class OptionInfo:
    label: str
    summary: str
    parse: Parser
    offers: Sequence[object] | Callable[[], Sequence[object]]
    unset: str = ""
    """What leaving it out means, where the default is None."""
    widens: bool = False
    """Whether a higher value lets the search look at more. The diagnosis tries raising such options."""

    @property
    def suggestions(self) -> Sequence[object]:
        """What the picker's arrow keys go through."""
        return self.offers() if callable(self.offers) else self.offers


_COUNT = whole_number(1, 10**9)
_BUDGETS = (None, 10, 25, 50, 100, 200, 500, 1000, 10_000, 100_000)

OPTIONS = {
    "budget": OptionInfo("budget", "The most states to expand.", _COUNT, _BUDGETS, "auto", widens=True),
    "max_depth": OptionInfo(
        "depth", "The longest plan to consider.", _COUNT, (None, 4, 8, 12, 16, 24, 48), "auto", widens=True
    ),
    "memory": OptionInfo("memory", "Never step back into a state already visited.", switch, (True, False)),
    "width": OptionInfo(
        "width", "How many states each layer keeps.", _COUNT, (1, 2, 3, 4, 6, 8, 16, 32, 64), widens=True
    ),
    "by": OptionInfo(
        "by",
        "Rank by each state's value, or by its path's probability under the policy.",
        one_of("value", "policy"),
        ("value", "policy"),
    ),
    "top": OptionInfo(
        "top-b",
        "Try only each state's likeliest moves. Auto: all, up to 30 blocks.",
        _COUNT,
        (None, 1, 2, 3, 5, 8),
        "auto",
        widens=True,
    ),
    "weight": OptionInfo(
        "weight",
        "The w in g + w·value. Above 1, it presses on instead of trying every equally good order of moves.",
        real_number(0, 1e6),
        (None, 1.0, 1.2, 1.5, 2.0, 5.0),
        "auto",
    ),
    "c": OptionInfo(
        "c",
        "The weight of U: higher explores more, lower follows Q.",
        real_number(0, 1e6),
        (None, 0.0, 0.1, 0.3, 0.5, 1.0, 2.0, 5.0),
        "auto",
    ),
    "gamma": OptionInfo(
        "γ",
        "The discount: a state d moves from the goal is worth γ^d.",
        real_number(0.01, 1),
        (None, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99),
        "auto",
    ),
    "simulations": OptionInfo(
        "simulations", "The most descents, counting those that meet a dead end.", _COUNT, _BUDGETS, "auto", widens=True
    ),
    "transpositions": OptionInfo(
        "transpositions",
        "Do not search again below a state that is already in the tree, unless by a shorter way.",
        switch,
        (False, True),
    ),
    "slack": OptionInfo(
        "slack",
        "Prune a state when g + value exceeds the start's value by more than this.",
        real_number(0, 1e6),
        (0.0, 1.0, 2.0, 3.0, 5.0, 10.0),
        widens=True,
    ),
    "rollout": OptionInfo(
        "rollout",
        "The most moves in a rollout. The value judges where it ends.",
        whole_number(0, 10**6),
        (None, 0, 2, 4, 8, 16),
        "auto",
    ),
    "sampled": OptionInfo(
        "m", "How many moves are sampled at each root.", whole_number(1, 10**4), (2, 4, 8, 16), widens=True
    ),
    "per_move": OptionInfo(
        "n",
        "The simulations shared among them before one is made.",
        whole_number(1, 10**6),
        (4, 8, 16, 32, 64, 200),
        widens=True,
    ),
    "inner": OptionInfo("inner", "The search that makes each plan.", _inner_search, inner_searches),
    "inner_budget": OptionInfo(
        "inner budget", "The most states to expand for one plan.", _COUNT, _BUDGETS, "auto", widens=True
    ),
    "moves": OptionInfo("moves", "The moves to play, such as 'c_ ba cb'.", str, (None,), "a shortest plan"),
}
