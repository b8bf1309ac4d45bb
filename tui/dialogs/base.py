"""The frame that dialogs share: a box over the screen, with a key bar under it."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget

from ..kit.panel import Drawing
from ..kit.view import View, key

CANCEL = key("escape,q", "cancel", "cancel", "Close without a change", shown="esc", bar=True)


class Dialog[T](View[T | None], ModalScreen[T | None]):
    """A dialog that gives a result, or None if it is cancelled."""

    HEIGHT = 22

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as frame:
            frame.styles.height = self.HEIGHT
            yield self.body()
            yield self.key_bar()

    def body(self) -> Widget:
        raise NotImplementedError

    def action_cancel(self) -> None:
        self.dismiss(None)


class DrawnDialog[T](Dialog[T]):
    """A dialog whose body is a panel."""

    def body(self) -> Widget:
        return self.panel(self.draw, classes="box active", scroll=self.action_scroll)

    def draw(self, width: int, height: int) -> Drawing:
        raise NotImplementedError

    def action_scroll(self, rows: int) -> None:
        """Answer the wheel, and the arrow keys where they are bound."""
