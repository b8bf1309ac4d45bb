"""How the sequence models spell states, moves and prompts. Blocks become letters in the order of their names."""

from collections.abc import Sequence
from functools import lru_cache

from ...guides.protocols import Unreadable
from ...world.state import TABLE, Block, Move, Plan, State, Tower, make_state

LETTERS = "abcdefghijkl"
DIGITS = "0123456789"
PAD, END = " ", "$"
VOCABULARY = PAD + LETTERS + DIGITS + ";?|_" + END
_MOST_TOWERS = 20_000


class Spelling:
    """The letters for one problem's blocks. A spare letter that a model writes becomes a block named like `?k`."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        names = [*blocks, *(f"?{letter}" for letter in LETTERS[len(blocks) :])]
        self.name = dict(zip(LETTERS, names, strict=True))
        self.letter: dict[Block | None, str] = {TABLE: "_"} | {name: letter for letter, name in self.name.items()}
        self._towers: dict[Tower, str] = {}

    def state(self, state: State) -> str:
        try:
            return ";".join(map(self._towers.__getitem__, state))
        except KeyError:
            self._towers = {} if len(self._towers) > _MOST_TOWERS else self._towers
            spelled = ["".join([self.letter[block] for block in tower]) for tower in state]
            self._towers.update(zip(state, spelled, strict=True))
            return ";".join(spelled)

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


@lru_cache(maxsize=64)
def spelling(blocks: tuple[Block, ...]) -> Spelling:
    return Spelling(blocks)
