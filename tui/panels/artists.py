"""The table of drawings: for each kind of puzzle that has pictures, the artist that draws them."""

from collections.abc import Callable
from typing import Any

from ...engine.puzzle.protocol import Puzzle
from ...engine.run.own_puzzle import OwnPuzzle
from ...engine.run.truth import Truth
from .artist import Artist
from .blocksworld.artist import BlocksArtist
from .game24 import Game24Artist
from .own_puzzle import OwnArtist

ARTISTS: dict[str, Callable[[Any, Truth | None], Artist]] = {"blocksworld": BlocksArtist, "24": Game24Artist}
"""By `Puzzle.kind`. Each is given a problem of its own kind, and the truth about it if that is at hand."""


def artist_for(problem: Puzzle, truth: Truth | None = None) -> Artist:
    if isinstance(problem, OwnPuzzle):
        return OwnArtist(problem, truth)
    return ARTISTS.get(problem.kind, Artist)(problem, truth)
