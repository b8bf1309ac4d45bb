"""A user's own puzzle, named as `mine.py:name`, adapted to `Puzzle`. Whatever its functions give is checked here."""

import json
import math
import pickle
import random
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any
lazy import ast

from ..errors import InputError, PuzzleError
from ..guides.failures import describe_exception, whole_traceback
from ..guides.protocols import Unreadable
from ..guides.user_code import load_module, place_of
from ..puzzle.distance import DEAD_END, ENDLESS, Distance
from ..puzzle.exploration import Explorer
from ..puzzle.protocol import Move, Plan, Solver, State
from ..puzzle.solving import Downhill
from ..puzzle.walking import random_walk
from ..search.tree import Tree
from ..stopping import Stop
from ..wording import listed, printable

_FUNCTIONS = ("moves", "step", "is_goal")
_DEFAULT_SIZE = 12
_LARGEST_SIZE = 10_000
_MOST_MOVES = 100_000
_UNSAVABLE = "?"
"""Stands for a start that JSON cannot hold."""


class OwnPuzzle:
    """One problem of the user's puzzle. `rules` is their object, class or module."""

    notices = ()

    def __init__(self, kind: str, rules: Any, start: State, name: str, has_own_start: bool = False) -> None:
        self.kind = kind
        self.rules = rules
        self.name = name
        self.start = _hashable(start, "start is")
        self.has_own_start = has_own_start
        """Whether it starts where the user's file says."""
        self.target = getattr(rules, "goal", None)
        self.size = getattr(rules, "size", _DEFAULT_SIZE)
        if not (isinstance(self.size, int) and 1 <= self.size <= _LARGEST_SIZE):
            raise PuzzleError(f"the puzzle's size must be a whole number from 1 to {_LARGEST_SIZE:,}")
        self.moves = lru_cache(maxsize=1024)(self._list_moves)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process must run the user's file before it can unpickle one of their states."""
        return _unpickle, (self.kind, pickle.dumps(self.start), self.name)

    @cached_property
    def solver(self) -> Solver:
        return _GivenTruth(self) if self.has("distance") else Explorer(self)

    def starting_at(self, state: State, name: str) -> OwnPuzzle:
        return OwnPuzzle(self.kind, self.rules, state, name)

    def drawn(self, seed: int, index: int) -> OwnPuzzle:
        """Give a random problem, which is the same for the same seed and index."""
        if not self.has("random_start"):
            raise InputError(f"random problems of {self.kind} need a function random_start(rng)")
        start = self.call("random_start", random.Random(f"{seed}|{index}"))
        return self.starting_at(start, f"random-{seed}-{index}")

    def random_state(self, rng: random.Random) -> State:
        """Make some random moves from the start."""
        _, state = random_walk(self, rng, rng.randint(0, self.size))
        return state

    def has(self, function: str) -> bool:
        return callable(getattr(self.rules, function, None))

    def call(self, function: str, *arguments: Any, then: Callable[[Any], Any] | None = None) -> Any:
        """Call one of the user's functions. `then` converts the answer, which may run more of their code."""
        try:
            answer = getattr(self.rules, function)(*arguments)
            return then(answer) if then else answer
        except (Exception, SystemExit) as error:
            message = f"the puzzle's {function} raised {describe_exception(error)}"
            raise PuzzleError(message, whole_traceback(error)) from error

    # The rules

    def is_goal(self, state: State) -> bool:
        return self.is_possible(state) and self.call("is_goal", state, then=bool)

    def is_possible(self, state: State) -> bool:
        if isinstance(state, Unreadable):
            return False
        return not self.has("is_possible") or self.call("is_possible", state, then=bool)

    def _list_moves(self, state: State) -> tuple[Move, ...]:
        if not self.is_possible(state):
            return ()
        moves = _hashable(self.call("moves", state, then=_in_fixed_order), "moves gave")
        if len(moves) > _MOST_MOVES:
            raise PuzzleError(f"the puzzle has more than {_MOST_MOVES:,} moves in one state")
        return tuple(dict.fromkeys(moves))

    def apply(self, state: State, move: Move) -> State:
        child = _hashable(self.call("step", state, move), "step gave")
        if child is None:
            raise PuzzleError(f"the puzzle's step gave None for {self.show_move(move)}; it must return the next state")
        return child

    def why_illegal(self, state: State, move: Move) -> str | None:
        return None if move in self.moves(state) else f"it is not among the moves of {self.show_state(state)}"

    def why_not_goal(self, state: State) -> str | None:
        return None if self.is_goal(state) else f"{self.show_state(state)} is not a goal"

    # Spelling

    def draw(self, state: State) -> list[str]:
        """Give a picture of the state, as lines of plain text. Without the user's `draw`, it is the state's name."""
        if not (self.has("draw") and self.is_possible(state)):
            return [self.show_state(state)]
        return [printable(line) for line in self.call("draw", state, then=_as_lines)]

    def show_move(self, move: Move) -> str:
        return printable(self.call("show_move", move, then=str) if self.has("show_move") else _spell(move))

    def show_state(self, state: State) -> str:
        if self.has("show_state") and self.is_possible(state):
            return printable(self.call("show_state", state, then=str))
        return printable(_spell(state))

    def show_difference(self, predicted: State, real: State) -> str:
        return f"said {self.show_state(predicted)}, not {self.show_state(real)}"

    def fingerprint(self, state: State) -> str:
        return _spell(state)

    def written(self) -> tuple[str, str]:
        return json.dumps(self.start) if is_plain(self.start) else _UNSAVABLE, ""

    def write_plan(self, plan: Plan) -> str:
        return "; ".join(map(self.show_move, plan))

    def read_plan(self, text: str) -> list[Move]:
        """Read moves from the start, parted by semicolons. Each is found by its name among the legal moves."""
        plan: list[Move] = []
        state = self.start
        for name in filter(None, map(str.strip, text.replace("\n", ";").split(";"))):
            legal = {self.show_move(move): move for move in self.moves(state)}
            if name not in legal:
                there = listed(list(legal)) or "none"
                raise InputError(f"move {len(plan) + 1}, {name[:40]!r}, is not legal; the moves there are {there}")
            plan.append(legal[name])
            state = self.apply(state, legal[name])
        return plan

    def read_state(self, text: str) -> State:
        if self.has("read_state"):
            return _hashable(self.call("read_state", text), "read_state gave")
        if isinstance(self.start, str):
            return text
        state = _literal(text)
        if type(state) is not type(self.start):
            example = _spell(self.start)[:60]
            raise InputError(f"{text[:40]!r} is not a state like {example}; give the puzzle a read_state(text)")
        return state

    def read_move(self, text: str) -> Move:
        try:
            return _literal(text)
        except InputError:
            return text

    def read_pattern(self, text: str) -> Callable[[State], bool]:
        if not text.strip():
            raise InputError("give a state, as the screen spells it")
        return lambda state: self.show_state(state) == text.strip()

    def state_from(self, data: Any) -> State:
        state = _tuples_for_lists(data)
        try:
            hash(state)
        except TypeError:
            raise InputError(f"{repr(data)[:60]}, which cannot be hashed") from None
        return state

    def move_from(self, data: Any) -> Move:
        return self.state_from(data)


class _GivenTruth:
    """The `Solver` of a puzzle that has its own `distance`."""

    instant = True

    def __init__(self, puzzle: OwnPuzzle) -> None:
        self.puzzle = puzzle

    def bounds(self, state: State) -> Distance:
        moves = self.puzzle.call("distance", state)
        if moves is None or moves == math.inf:
            return DEAD_END
        is_whole = isinstance(moves, int) or (isinstance(moves, float) and moves.is_integer())
        if not (is_whole and 0 <= moves < ENDLESS and (moves == 0) == self.puzzle.is_goal(state)):
            gave = f"the puzzle's distance gave {repr(moves)[:40]} for {self.puzzle.show_state(state)}"
            raise PuzzleError(f"{gave}; it must give the fewest moves to a goal, or None at a dead end")
        return Distance(int(moves), int(moves))

    def change(self, state: State, child: State) -> tuple[int, int]:
        return -1, ENDLESS

    def solutions(self, state: State, stop: Stop) -> Iterator[Downhill]:
        yield Downhill(self.puzzle, self, state, *self.bounds(state))


def load_puzzle(name: str) -> OwnPuzzle:
    """Load `file.py:name`, or `file.py` if the file itself is the puzzle. Call this only with what the user typed."""
    place = place_of(name)
    if place is None:
        raise InputError(f"name a puzzle of your own as file.py or file.py:name, not {name[:40]!r}")
    rules: Any = load_module(place.path)
    if place.name:
        if not hasattr(rules, place.name):
            raise InputError(f"{place.path} has nothing named {place.name}")
        rules = getattr(rules, place.name)
    with _blaming(name):
        if callable(rules):  # a class, or a function that makes the puzzle
            rules = rules()
        missing = [function for function in _FUNCTIONS if not callable(getattr(rules, function, None))]
        if not hasattr(rules, "start"):
            missing.insert(0, "start")
    if missing:
        needs = "start, moves(state), step(state, move) and is_goal(state)"
        raise InputError(f"the puzzle {name} lacks {listed(missing)}; a puzzle has {needs}")
    with _blaming(name):
        start = rules.start() if callable(rules.start) else rules.start
    return OwnPuzzle(name, rules, start, place.name or place.path.stem, has_own_start=True)


def read_saved_puzzle(kind: str, start: str, goal: str, name: str) -> OwnPuzzle:
    """Give the problem that `OwnPuzzle.written` spelled. `kind` is what the user typed, not what the file says."""
    puzzle = load_puzzle(kind)
    return puzzle.starting_at(puzzle.state_from(json.loads(start)), name)


def is_plain(value: object) -> bool:
    """Say whether JSON gives this state or move back unchanged, once its lists are made tuples."""
    if type(value) is tuple:
        return all(map(is_plain, value))
    if type(value) is float:
        return math.isfinite(value)
    return value is None or type(value) in (bool, int, str)


def check_savable(tree: Tree) -> None:
    """Refuse a run of a user's puzzle whose states or moves a run file cannot hold."""
    if not isinstance(tree.puzzle, OwnPuzzle):
        return
    for value in (tree.puzzle.start, *[*(node.state, node.move) for node in tree.nodes]):
        if not (is_plain(value) or isinstance(value, Unreadable)):
            raise InputError(
                "a run can be saved only if its states and moves are made of numbers, text, None and plain tuples,"
                f" and this one has {repr(value)[:60]}"
            )


def _unpickle(kind: str, start: bytes, name: str) -> OwnPuzzle:
    puzzle = load_puzzle(kind)
    return puzzle.starting_at(pickle.loads(start), name)


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise PuzzleError(f"the puzzle {name} raised {describe_exception(error)}", whole_traceback(error)) from error


def _hashable[T](value: T, source: str) -> T:
    try:
        hash(value)
    except TypeError:
        advice = "use tuples and frozensets in place of lists, sets and dicts"
        raise PuzzleError(f"the puzzle's {source} {repr(value)[:60]}, which cannot be hashed; {advice}") from None
    return value


def _in_fixed_order(moves: Any) -> tuple[Move, ...]:
    if isinstance(moves, set | frozenset):  # its order differs from one process to the next
        moves = sorted(moves, key=_spell)
    return tuple(islice(moves, _MOST_MOVES + 1))


def _as_lines(picture: Any) -> list[str]:
    return picture.splitlines() if isinstance(picture, str) else [str(line) for line in picture]


def _spell(value: object) -> str:
    """Spell a state or a move as Python would, but with each set in order, so that every process agrees."""
    return value if isinstance(value, str) else _spell_inside(value)


def _spell_inside(value: object) -> str:
    if isinstance(value, Set):
        return "{" + ", ".join(sorted(map(_spell_inside, value))) + "}"
    if type(value) is tuple and len(value) > 1:
        return "(" + ", ".join(map(_spell_inside, value)) + ")"
    return repr(value)


def _literal(text: str) -> Any:
    """Read a Python literal. This runs no code."""
    try:
        value = _tuples_for_lists(ast.literal_eval(text.strip()))
        hash(value)
    except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
        raise InputError(f"{text[:40]!r} is not a Python literal, such as (0, 3)") from None
    return value


def _tuples_for_lists(value: Any) -> Any:
    if type(value) in (list, tuple):
        return tuple(map(_tuples_for_lists, value))
    return frozenset(value) if type(value) is set else value
