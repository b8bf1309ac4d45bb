"""How the sequence models spell states, moves and prompts. Blocks become letters in the order of their names."""

from collections.abc import Sequence
from functools import lru_cache

from ...guides.protocols import Unreadable
from ...world.state import TABLE, Block, Move, Plan, State, make_state

LETTERS = "abcdefghijkl"
DIGITS = "0123456789"
PAD, END = " ", "$"
VOCABULARY = PAD + LETTERS + DIGITS + ";?|_" + END


class Spelling:
    """The letters for one problem's blocks. A spare letter that a model writes becomes a block named like `?k`."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        names = [*blocks, *(f"?{letter}" for letter in LETTERS[len(blocks) :])]
        self.name = dict(zip(LETTERS, names, strict=True))
        self.letter: dict[Block | None, str] = {TABLE: "_"} | {name: letter for letter, name in self.name.items()}

    def state(self, state: State) -> str:
        letter = self.letter
        return ";".join(["".join([letter[block] for block in tower]) for tower in state])

    def plan(self, plan: Plan) -> str:
        return "".join(self.letter[block] + self.letter[target] for block, target in plan)

    def goal_prompt(self, state: State, target: State) -> str:
        return f"{self.state(state)}?{self.state(target)}|"

    def move_prompt(self, state: State, move: Move) -> str:
        return f"{self.state(state)}?{self.plan([move])}|"

    def read_state(self, written: str) -> State:
        """The towers as written, whichever blocks they hold."""
        towers = written.removesuffix(END).split(";")
        if not any(towers) or not set("".join(towers)) <= self.name.keys():
            return Unreadable(written)
        return make_state([self.name[letter] for letter in tower] for tower in towers)

    def read_plan(self, written: str) -> list[Move]:
        """The moves as written, legal or not, up to the first pair of characters that is not a move."""
        plan: list[Move] = []
        for block, target in zip(written[::2], written[1::2], strict=False):
            if block not in LETTERS or target not in LETTERS + "_":
                break
            plan.append((self.name[block], self.name.get(target, TABLE)))
        return plan


@lru_cache(maxsize=1024)
def spelling(blocks: tuple[Block, ...]) -> Spelling:
    return Spelling(blocks)
