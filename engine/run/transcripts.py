"""A run's exchanges with language models, as JSON values. Each preamble is stored once."""

from collections import defaultdict
from typing import Any

from ..guides.protocols import Exchange, Exchanges
from ..puzzle.protocol import Puzzle
from .tape import read_state, write_state


def write_exchanges(exchanges: Exchanges) -> list[Any]:
    by_preamble = defaultdict(list)
    for (state, move), (preamble, *texts) in exchanges.items():
        by_preamble[preamble].append([write_state(state), move, *texts])
    return list(by_preamble.items())


def read_exchanges(problem: Puzzle, stored: list[Any]) -> Exchanges:
    exchanges: Exchanges = {}
    for preamble, rows in stored:
        for state, move, *texts in rows:
            key = read_state(problem, state), None if move is None else problem.move_from(move)
            exchanges[key] = Exchange(str(preamble), *map(str, texts))
    return exchanges
