"""The table of named policies, values and worlds. Naming a part costs nothing; only loading one imports torch."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..guides import oracles, rules
from ..nets.sequence.alphabet import LETTERS
from ..world.exact import Stop
from .options import real_number

ROLES = ("policy", "value", "world")


@dataclass(frozen=True)
class Context:
    """What a part may need from its run."""

    seed: int
    stop: Stop


@dataclass(frozen=True)
class PartInfo:
    summary: str
    load: Callable[[str, Context], Any]
    """Takes the text after the colon in the part's name."""
    learned: bool = False
    max_blocks: int | None = None
    argument: str | None = None
    """The default for the text after the colon, if the part takes any."""
    suggestions: tuple[str, ...] = ()


def _shipped(family: str, role: str, summary: str, max_blocks: int | None = None) -> PartInfo:
    def load(_: str, context: Context) -> Any:
        from ..nets.shipped import shipped_guide

        return shipped_guide(family, role)

    return PartInfo(summary, load, learned=True, max_blocks=max_blocks)


def _sequence(role: str, job: str) -> PartInfo:
    return _shipped("sequence", role, f"A small transformer that {job}. Trained on 3 to 5 blocks.", len(LETTERS))


_sigma = real_number(0, 1000)

PARTS: dict[str, dict[str, PartInfo]] = {
    "policy": {
        "sequence": _sequence("policy", "writes plans"),
        "uniform": PartInfo("Every legal move is equally likely.", lambda *_: rules.uniform_policy),
    },
    "value": {
        "sequence": _sequence("value", "guesses the distance"),
        "exact": PartInfo("The true distance: a perfect value.", lambda _, run: oracles.exact_value(run.stop)),
        "misplaced": PartInfo(
            "The blocks that must still move. Never too high.", lambda *_: rules.misplaced_value
        ),
        "noisy": PartInfo(
            "The true distance plus independent Gaussian noise of this σ.",
            lambda sigma, run: oracles.noisy_oracle(_sigma(sigma), run.seed, run.stop),
            argument="1",
            suggestions=("0.5", "1", "2", "4"),
        ),
        "shuffled": PartInfo(
            "The true distance plus the learned value's errors, dealt to other states.",
            lambda source, run: oracles.shuffled_oracle(load_part("value", source, run), run.seed, run.stop),
            argument="sequence",
        ),
    },
    "world": {
        "simulator": PartInfo("The true rules.", lambda *_: rules.simulator),
        "sequence": _sequence("world", "writes the next state"),
    },
}
ALTERNATIVES = {"policy": "uniform", "value": "misplaced or exact", "world": "simulator"}


def look_up(role: str, name: str) -> tuple[PartInfo, str]:
    """The part and its argument. Raises InputError for a name that cannot be loaded."""
    kind, colon, argument = name.partition(":")
    info = PARTS[role].get(kind)
    if info is None or (colon and info.argument is None):
        raise InputError(f"there is no {role} named {name[:40]!r}; choose from {', '.join(PARTS[role])}")
    argument = argument if colon else info.argument or ""
    if kind == "noisy":
        try:
            _sigma(argument)
        except InputError as error:
            raise InputError(f"the σ in noisy:σ {error}") from None
    elif kind == "shuffled":
        if argument.startswith(kind):
            raise InputError("shuffled takes its errors from another value, such as shuffled:sequence")
        look_up(role, argument)
    return info, argument


def underlying(role: str, name: str) -> PartInfo:
    """The part that does the work: itself, or the value whose errors it shuffles."""
    info, argument = look_up(role, name)
    return look_up(role, argument)[0] if info is PARTS["value"]["shuffled"] else info


def fits(role: str, name: str, blocks: int) -> bool:
    return blocks <= (underlying(role, name).max_blocks or blocks)


def check_fits(role: str, name: str, blocks: int) -> None:
    if not fits(role, name, blocks):
        raise InputError(
            f"the {name} {role} takes at most {underlying(role, name).max_blocks} blocks and this problem has "
            f"{blocks:,}; choose {ALTERNATIVES[role]} instead"
        )


def load_part(role: str, name: str, context: Context) -> Any:
    info, argument = look_up(role, name)
    return info.load(argument, context)


def choices(role: str) -> list[str]:
    """The names that a picker offers."""
    return [
        name
        for kind, info in PARTS[role].items()
        for name in [f"{kind}:{argument}" for argument in info.suggestions] or [kind]
    ]
