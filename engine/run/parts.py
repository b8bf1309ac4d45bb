"""The policies, values and worlds that a name can stand for. Naming a part is cheap; only loading imports numpy."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..guides import custom, oracles, rules
from ..guides.user_code import load_function
from ..nets.card import SUFFIX, read_card, shipped_path, user_folder
from ..nets.sequence.alphabet import LETTERS
from ..world.exact import Stop
from .options import real_number

SAVED = "saved"
ROLES = ("policy", "value", "world")
EXACT = {"policy": "exact", "value": "exact", "world": "simulator"}
_MAX_BLOCKS = {"sequence": len(LETTERS)}
_ALTERNATIVES = {"policy": "relational or uniform", "value": "relational or exact", "world": "relational or simulator"}


@dataclass(frozen=True)
class Context:
    """What a part may need from its run."""

    seed: int
    stop: Stop


@dataclass(frozen=True)
class Part:
    summary: str
    load: Callable[[Context], Any]
    max_blocks: int | None = None
    slow: bool = False
    """Whether one call may take long enough to hold up the keyboard."""
    file: Path | None = None
    needs_consent: bool = False
    """Whether loading it runs code or downloads, which only the user's own command line or picker may ask for."""


@lru_cache(maxsize=16)
def _load_network(path: Path, modified: int) -> Any:
    from ..nets.checkpoint import load_guide

    return load_guide(path)


@cache
def shipped_guide(name: str, role: str) -> Any:
    return _load_network(shipped_path(name, role), 0)


def _network(path: Path, family: str, summary: str) -> Part:
    return Part(summary, lambda _: _load_network(path, path.stat().st_mtime_ns), _MAX_BLOCKS.get(family), file=path)


def _shipped(role: str, by_sequence: str, by_relations: str) -> dict[str, Part]:
    summaries = {
        "sequence": f"A small transformer that {by_sequence}. Trained on 3 to 5 blocks, and worse beyond.",
        "relational": f"A network over the blocks' relations that {by_relations}, at any size.",
    }
    return {family: _network(shipped_path(family, role), family, summary) for family, summary in summaries.items()}


_NAMED = {
    "policy": _shipped("policy", "writes plans", "scores moves")
    | {
        "uniform": Part("Every legal move is equally likely.", lambda _: rules.uniform_policy),
        "exact": Part("Only the optimal moves: a perfect policy.", lambda run: oracles.exact_policy(run.stop)),
    },
    "value": _shipped("value", "guesses the distance", "estimates the distance")
    | {
        "exact": Part("The true distance: a perfect value.", lambda run: oracles.exact_value(run.stop)),
        "misplaced": Part("The blocks that must still move. Never too high.", lambda _: rules.misplaced_value),
    },
    "world": {"simulator": Part("The true rules.", lambda _: rules.simulator)}
    | _shipped("world", "writes the next state", "predicts the next state"),
}
_ORACLES = ("noisy:0.5", "noisy:1", "noisy:2", "shuffled")


def look_up(role: str, name: str) -> Part:
    """Raises InputError for a name that stands for nothing. Runs no code of the user's."""
    kind, colon, argument = name.partition(":")
    file, _, function = name.rpartition(":")
    if name in _NAMED[role]:
        return _NAMED[role][name]
    if kind == SAVED:
        return _saved(role, argument)
    if role == "value" and kind == "noisy":
        return _noisy(argument if colon else "1")
    if role == "value" and kind == "shuffled":
        return _shuffled(argument if colon else "sequence")
    if kind == "hf" and argument:
        return _language_model(role, argument)
    if file.endswith(".py"):
        return _function(role, Path(file).expanduser(), function)
    if name.endswith(".py"):
        return _function(role, Path(name).expanduser(), role)
    if name.endswith(SUFFIX):
        return _checkpoint(role, Path(name).expanduser())
    for path in (user_folder() / f"{name}{SUFFIX}", Path(name).expanduser()):
        if os.path.isfile(path):  # unlike Path.is_file, this is false for a name too long to be a file's
            return _checkpoint(role, path)
    raise InputError(
        f"there is no {role} named {name[:60]!r}; choose {', '.join(choices(role))}, a checkpoint or file.py:name"
    )


def _noisy(text: str) -> Part:
    try:
        sigma = real_number(0, 1000)(text)
    except InputError as error:
        raise InputError(f"the σ in noisy:σ {error}") from None
    summary = f"The true distance plus independent Gaussian noise, with σ = {sigma:g}."
    return Part(summary, lambda run: oracles.noisy_oracle(sigma, run.seed, run.stop))


def _shuffled(name: str) -> Part:
    if name.startswith("shuffled"):
        raise InputError("shuffled takes its errors from another value, as in shuffled:sequence")
    source = look_up("value", name)
    return replace(
        source,
        summary=f"The true distance plus the {name} value's own errors, dealt out to other states.",
        load=lambda run: oracles.shuffled_oracle(source.load(run), run.seed, run.stop),
    )


def _checkpoint(role: str, path: Path) -> Part:
    card = read_card(path)
    recipe = card.recipe
    if recipe.role != role:
        raise InputError(f"{path} holds a {recipe.role}, not a {role}")
    trained = f"{card.steps_done:,} steps on {recipe.min_blocks} to {recipe.max_blocks} blocks"
    return _network(path, recipe.family, f"Your {recipe.family} {role}, trained for {trained}.")


def _function(role: str, path: Path, name: str) -> Part:
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    return Part(
        f"Your function {name} in {path.name}.",
        lambda _: custom.ADAPTERS[role](load_function(path, name)),
        slow=True,
        file=path,
        needs_consent=True,
    )


def _language_model(role: str, model: str) -> Part:
    if role == "value":
        raise InputError("a language model can be the policy or the world, but not the value")

    def load(run: Context) -> Any:
        from ..nets.language import language_guide

        return language_guide(model, role, run.stop)

    return Part(f"The language model {model}, after a few worked examples.", load, 26, slow=True, needs_consent=True)


def _saved(role: str, name: str) -> Part:
    def load(_: Context) -> Any:
        raise InputError(f"only the saved outputs of this {role} are here; to go on, open the run with --{role} {name}")

    return Part("Only its outputs in the saved run.", load)


def named_by_file(role: str, name: str) -> str:
    """The name as a file may give it: one that needs consent, or is not here, stands for its saved outputs alone."""
    try:
        return f"{SAVED}:{name}" if look_up(role, name).needs_consent else name
    except InputError:
        return f"{SAVED}:{name}"


def fits(role: str, name: str, blocks: int) -> bool:
    return blocks <= (look_up(role, name).max_blocks or blocks)


def check_fits(role: str, name: str, blocks: int) -> None:
    if not fits(role, name, blocks):
        raise InputError(
            f"the {name} {role} takes at most {look_up(role, name).max_blocks} blocks and this problem has "
            f"{blocks:,}; choose {_ALTERNATIVES[role]} instead"
        )


def is_reserved(name: str) -> bool:
    """Whether a trained model of this name would be hidden by a built-in part."""
    return name in ("auto", "none", "noisy", "shuffled") or any(name in named for named in _NAMED.values())


def choices(role: str) -> list[str]:
    """The names that a picker offers: the built-in parts, then the user's trained models."""
    trained = []
    for path in sorted(user_folder().glob(f"*{SUFFIX}")):
        try:
            trained += [path.stem] * (read_card(path).recipe.role == role)
        except InputError:
            continue  # naming it gives the reason
    return [*_NAMED[role], *_ORACLES * (role == "value"), *trained]
