"""The wordings of problems and plans, which are kept as data in wordings.toml."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path
from typing import Any
lazy import tomllib

from ..world.state import Block


@cache
def wordings() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("wordings.toml").read_text(encoding="utf-8"))


def either(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(patterns)})"


@cache
def phrase(table: str, key: str) -> re.Pattern[str]:
    """A pattern for any of the phrases in one list of the file."""
    return re.compile(either(wordings()[table][key]), re.MULTILINE)


def other_names(blocks: Collection[Block]) -> dict[str, Block]:
    """Spellings such as `object_a` and `red-block`, with the block that each means."""
    names = {}
    for noun in wordings()["names"]["nouns"]:
        for block in blocks:
            for joint in ("_", "-", ""):
                names[f"{noun}{joint}{block}"] = names[f"{block}{joint}{noun}"] = block
    return {name: block for name, block in names.items() if name not in blocks}


def colour_names(blocks: Collection[Block]) -> dict[str, Block]:
    """PlanBench's colour for each block, if the blocks have PlanBench's letters."""
    colours = dict(zip(wordings()["names"]["colours"], "abcdefghijkl", strict=True))
    if set(blocks) <= set(colours.values()):
        return {colour: letter for colour, letter in colours.items() if letter in blocks}
    return {}
