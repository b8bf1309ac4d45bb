"""How one full screen opens another: by asking the app, so that no screen imports another."""

from collections.abc import Callable
from typing import Protocol, cast

from ...engine.puzzle.protocol import Puzzle
from ...engine.run.truth import Truth
from ..kit.view import Host, View
lazy from ..session.listing import Listing
lazy from ..session.manual_game import Game
lazy from ..session.plan_steps import Playback


class Shell(Host, Protocol):
    """What a full screen may ask of the app."""

    def edit(self, problem: Puzzle, use: Callable[[Puzzle], object]) -> None:
        """Open the editor, and use the problem that the user makes there."""

    def is_edited(self, problem: Puzzle) -> bool:
        """Say whether the user made this problem in the editor."""

    def play_back(self, playback: Playback, truth: Truth) -> None: ...

    def open_listing(self, listing: Listing) -> None: ...

    def play_by_hand(self, game: Game, truth: Truth) -> None: ...


class FullScreen[T](View[T]):
    """A view that opens other full screens."""

    @property
    def shell(self) -> Shell:
        return cast("Shell", self.app)
