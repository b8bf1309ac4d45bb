"""The table of drawings: for each kind of puzzle that has pictures, the artist that draws them."""

from collections.abc import Callable
from typing import Any

from ...engine.puzzle.protocol import Puzzle
from .artist import Artist
from .blocksworld.artist import BlocksArtist

ARTISTS: dict[str, Callable[[Any], Artist]] = {"blocksworld": BlocksArtist}
"""By `Puzzle.kind`. Each is given a problem of its own kind."""


def artist_for(problem: Puzzle) -> Artist:
    return ARTISTS.get(problem.kind, Artist)(problem)
