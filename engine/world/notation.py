"""The text notation: `ac;b` is a state, `cb` and `c_` are moves, `*ab` and `ab.` are partial goals."""

import re
import unicodedata
from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Self

from ..errors import InputError
from ..wording import check_readable
from .goal import Goal
from .state import TABLE, Block, Move, Plan, State, Tower, make_state

MAX_NAME = 100
ANYWHERE, _CLEAR, _TABLE = "*", ".", "_"
_WORDS_FOR_TABLE = ("table", "none", "null")
_WORDED_MOVE = re.compile(
    r"""[(\[]?(?:(?:move|put|stack)[ (])?['"]?([\w-]+?)['"]?"""  # the block
    r"(?: ?(?:→|->|=>|>|,) ?| (?:(?:on|onto|to) (?:the )?)?)"
    r"""['"]?([\w-]+)['"]?[)\]]?"""  # its target
)


def fold(text: str) -> str:
    """Make case, full-width forms and the way an accent was typed irrelevant."""
    return unicodedata.normalize("NFKC", text).lower()


def check_name(name: str, where: str) -> Block:
    """Names hold only letters, digits, `-` and `_`, so they are plain text wherever they are printed."""
    check_readable(name, where)
    if len(name) > MAX_NAME:
        raise InputError(f"{where}: the name {name[:20]!r}… is longer than {MAX_NAME} characters")
    if not name:
        raise InputError(f"{where}: a name is missing")
    if name == _TABLE:
        raise InputError(f"{where}: _ is the table, not a block")
    for character in name:
        if character.isspace():
            raise InputError(f"{where}: {name!r} has a space; put a comma between names, or join words with -")
        if character not in "-_" and unicodedata.category(character)[0] not in "LMN":
            raise InputError(f"{where}: {character!r} cannot be part of a block's name")
    return name


def show_move(move: Move) -> str:
    """A move as the screen words it."""
    block, target = move
    return f"{block}→{'table' if target is TABLE else target}"


@dataclass(frozen=True)
class Notation:
    words: bool
    """Whether names are words with commas between them, or single characters."""

    @classmethod
    def for_blocks(cls, blocks: Iterable[Block]) -> Self:
        return cls(any(len(block) > 1 for block in blocks))

    def tower(self, tower: Tower) -> str:
        return ("," if self.words else "").join(tower)

    def state(self, state: State) -> str:
        return ";".join(map(self.tower, state))

    def goal(self, goal: Goal) -> str:
        towers = []
        for tower in goal.towers:
            before = ANYWHERE if tower[0] in goal.floating else ""
            after = _CLEAR if tower[-1] in goal.clear else ""
            towers.append(before + self.tower(tower) + after)
        return ";".join(towers)

    def plan(self, plan: Plan) -> str:
        return " ".join(self.tower((block, target or _TABLE)) for block, target in plan)

    def read_tower(self, text: str, where: str) -> Tower:
        names = [name.strip() for name in text.strip(", \t").split(",")] if self.words else "".join(text.split())
        return tuple(check_name(name, where) for name in names)

    def read_move(self, text: str) -> Move:
        check_readable(text, "a move")
        names = text.split(",") if self.words or "," in text else list(text)
        if len(names) != 2:
            raise InputError(f"{text[:40]!r} is not a move such as {self.plan([('c', 'b'), ('c', TABLE)])}")
        where = f"move {text[:40]!r}"
        return check_name(names[0], where), TABLE if names[1] == _TABLE else check_name(names[1], where)

    def read_any_move(self, text: str, blocks: Container[Block]) -> Move:
        """Read a move as the notation has it, as the screen has it, or in words such as `move c onto the table`."""
        text = fold(text).strip()
        if found := _WORDED_MOVE.fullmatch(text):
            block, target = found.groups()
            if target in _WORDS_FOR_TABLE and target not in blocks:
                target = _TABLE
            text = f"{block},{target}"
        return self.read_move(text)

    def read_plan(self, text: str) -> list[Move]:
        return [self.read_move(move) for move in re.sub(" *, *", ",", fold(text)).replace(";", " ").split()]

    def read_state(self, text: str, where: str) -> State:
        return make_state(self.read_tower(tower, where) for tower in _towers(text))

    def read_goal(self, text: str, blocks: set[Block], where: str = "the goal") -> Goal:
        on: list[tuple[Block, Block | None]] = []
        clear: list[Block] = []
        for written in _towers(text):
            if written == ANYWHERE:
                continue
            tower = self.read_tower(written.removeprefix(ANYWHERE).removesuffix(_CLEAR), where)
            if not tower:
                raise InputError(f"{where}: {written!r} names no block")
            if unknown := set(tower) - blocks:
                raise InputError(f"{where} names block {min(unknown)}, which is not in the start")
            on += zip(tower[1:], tower, strict=False)
            if not written.startswith(ANYWHERE):
                on.append((tower[0], TABLE))
            if written.endswith(_CLEAR):
                clear.append(tower[-1])
        return Goal.from_conditions(on, clear)


def _towers(text: str) -> list[str]:
    return [tower.strip() for tower in fold(text).split(";") if tower.strip(", \t\r\n")]
