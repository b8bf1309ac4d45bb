"""What a language model was shown about the node under the cursor, and what it gave back."""

from ....engine.guides.protocols import Exchange
from ....engine.wording import printable
from ...dialogs.reader import Reader
from ...kit.text import Line, wrapped
from ...session.session import Session

_NOTHING = (
    "There is no language model's prompt for this node. To use one, press m, then =, and type hf:MODEL or openai:MODEL."
)


class Transcript(Reader[None]):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.exchanges: dict[str, Exchange] = session.exchanges()

    def text(self, width: int) -> tuple[str, list[Line]]:
        def passage(text: str, ink: str) -> list[Line]:
            rows = (wrapped([(printable(row), ink)], width - 4) for row in text.strip("\n").split("\n"))
            return [[("   ", ""), *line] for row in rows for line in row]

        lines: list[Line] = []
        for role, exchange in self.exchanges.items():
            lines += [[(f" The {role} was asked", "bold")], *passage(exchange.question, "")]
            lines += [[(" and gave", "bold")], *passage(exchange.answer, "primary")]
            if exchange.reading:
                lines += [[(" which was read as", "bold")], *passage(exchange.reading, "")]
            lines.append([])
        for role, exchange in self.exchanges.items():
            lines += [[(f" Every question to the {role} follows this", "bold")], *passage(exchange.preamble, "dim"), []]
        return "Prompt and raw output", lines or passage(_NOTHING, "dim")
