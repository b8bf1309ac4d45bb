"""Comparing what a domain's actions do with what the simulator does, in every state of a miniature.

Each action that applies must be a legal move with the right result, and each legal move must have an action. Three
harmless habits of published domains are allowed:

- An action may put a block back where it is.
- The table and a held block may count as clear or not. Every combination that arises is tested.
- An action may put a block on itself, if it stays there. The table is never a worse place, so no plan gets shorter.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from ...world.state import Block
from .actions import Spot, arguments_for, makes
from .dialect import Meaning, Place, Schema
from .domain import Action
from .encoding import Encoding
from .interpreter import Binding, Interpreter
from .miniature import Miniature
from .scenes import Hop, Scene, scenes, show_spot
from .syntax import Atom, Fact, not_standard


class Mode(NamedTuple):
    """What a state holds besides its towers."""

    is_holding: bool
    open_facts: frozenset[tuple[Meaning, Place]]
    """Whether the table, and the block in the arm, are said to be clear or covered."""
    has_lost: bool = False


@dataclass(frozen=True)
class Behaviour:
    """What was learned about a domain that passed."""

    schemas: tuple[Schema, ...]
    modes: frozenset[Mode]

    def is_clear(self, place: Place) -> bool | None:
        """Whether the table, or the block in the arm, is clear always or never. None if it varies."""
        modes = [mode for mode in self.modes if mode.is_holding or place is Place.TABLE]
        answers = {(Meaning.CLEAR, place) in mode.open_facts for mode in modes}
        return answers.pop() if len(answers) == 1 else None


def open_facts(encoding: Encoding, table: str | None, held: Block | None) -> dict[Fact, tuple[Meaning, Place]]:
    """The facts on which standard domains disagree, each with its entry in a `Mode`."""
    return {
        (encoding.predicates[meaning], (name,)): (meaning, place)
        for name, place in ((table, Place.TABLE), (held, Place.ARM))
        for meaning in (Meaning.CLEAR, Meaning.COVERED)
        if name and meaning in encoding.predicates
    }


@lru_cache(maxsize=256)
def compare(encoding: Encoding, miniature: Miniature, start: Mode) -> Behaviour:
    """Raises InputError, naming the action, if the domain is not standard Blocksworld."""
    return _Comparison(encoding, miniature).run(start)


class _Trial(NamedTuple):
    """One state, and the hops that each action made in it."""

    scene: Scene
    state: set[Fact]
    legal: list[Hop]
    made: dict[Action, set[Hop]]


class _Comparison:
    def __init__(self, encoding: Encoding, miniature: Miniature) -> None:
        self.encoding, self.blocks = encoding, miniature.blocks
        self.table, self.arm = miniature.table, miniature.arm
        self.interpreter = Interpreter(encoding, miniature)
        self.guesses = dict(zip(encoding.domain.actions, encoding.schemas, strict=True))
        self.open = {held: open_facts(encoding, self.table, held) for held in (None, *self.blocks)}
        self.modes: list[Mode] = []
        self.trials: list[_Trial] = []

    def run(self, start: Mode) -> Behaviour:
        for action, schema in self.guesses.items():
            self._check_parameters(action, schema)
        self.modes.append(start)
        for mode in self.modes:  # the list grows as actions lead to new modes
            for scene in scenes(self.blocks, mode.is_holding, mode.has_lost):
                self._try_actions(scene, mode)
        schemas = {action: self._fitted(action, schema) for action, schema in self.guesses.items()}
        for trial in self.trials:
            if not trial.scene.lost:
                self._check_nothing_is_missing(trial, schemas)
        return Behaviour(tuple(schemas.values()), frozenset(self.modes))

    def _check_parameters(self, action: Action, schema: Schema) -> None:
        others = [name for name in schema.parameters if name not in (schema.block, schema.source, schema.target)]
        if others and not self.arm:
            raise action.refuse(f"has a parameter {others[0][:40]} that is not the block, its source or its target")

    def _try_actions(self, scene: Scene, mode: Mode) -> None:
        """Check that whatever the domain allows in this state is a legal hop, with the right result."""
        spots = scene.spots()
        state = self.encoding.facts(spots, self.table, self.arm)
        state |= {fact for fact, entry in self.open[scene.held].items() if entry in mode.open_facts}
        trial = _Trial(scene, state, scene.hops(self.encoding.has_arm), defaultdict(set))
        self.trials.append(trial)
        # Staying and stacking on itself are allowed only to a block that is free to leave.
        movable = {(block, source) for block, source, target in trial.legal if target is not Place.ARM}
        if not self.encoding.has_arm:
            movable |= {(tower[-1], spots[tower[-1]]) for tower in scene.towers}
        for action, schema in self.guesses.items():
            for binding in self.interpreter.applicable(action, state):
                block, source, target = hop = self._hop(action, schema, binding)
                is_harmless = (block, source) in movable and target in (source, block)
                if hop not in trial.legal and not is_harmless:
                    raise action.refuse(f"allows {_shown(action, binding)} although {scene.why_not(hop)}")
                self._check_result(action, binding, trial, spots | {block: target}, hop)
                trial.made[action].add(hop)

    def _hop(self, action: Action, schema: Schema, binding: Binding) -> Hop:
        def spot(end: str | Place) -> Spot:
            if isinstance(end, Place):
                return end
            return Place.TABLE if binding[end] == self.table else binding[end]

        hop = binding[schema.block], spot(schema.source), spot(schema.target)
        if self.arm and list(binding.values()) != arguments_for(schema, hop, self.table, self.arm):
            raise action.refuse(f"allows {_shown(action, binding)}, although the arm is {self.arm[:40]}")
        return hop

    def _check_result(
        self, action: Action, binding: Binding, trial: _Trial, spots: dict[Block, Spot], hop: Hop
    ) -> None:
        block, _, target = hop
        held = block if target is Place.ARM else None
        after = self.interpreter.apply(action, trial.state, binding)
        left_open = self.open[held]
        expected = self.encoding.facts(spots, self.table, self.arm)
        if wrong := (after ^ expected).difference(left_open):
            fact = min(wrong)
            outcome = f"{Atom(*fact)} is {'true' if fact in after else 'false'}"
            if target == block:
                raise action.refuse(f"can put a block on itself: after {_shown(action, binding)}, {outcome}")
            raise action.refuse(f"has the wrong effect: after {_shown(action, binding)}, {outcome}")
        entries = frozenset([entry for fact, entry in left_open.items() if fact in after])
        mode = Mode(held is not None, entries, has_lost=bool(trial.scene.lost) or target == block)
        if mode not in self.modes:
            self.modes.append(mode)

    def _fitted(self, action: Action, schema: Schema) -> Schema:
        """The schema, with what its source and target were seen to be: the table, blocks or both."""
        hops = {*trial.made[action] for trial in self.trials if not trial.scene.lost}
        real = [(source, target) for block, source, target in hops if target not in (source, block)]
        seen = {schema.source: {source for source, _ in real}, schema.target: {target for _, target in real}}
        ends = {end: spots for end, spots in seen.items() if isinstance(end, str)}
        return replace(
            schema,
            only_table=frozenset(end for end, spots in ends.items() if spots == {Place.TABLE}),
            only_blocks=frozenset(end for end, spots in ends.items() if Place.TABLE not in spots),
            may_stay=any(target == source for _, source, target in hops),
            may_stack_on_itself=any(target == block for block, _, target in hops),
        )

    def _check_nothing_is_missing(self, trial: _Trial, schemas: dict[Action, Schema]) -> None:
        """Check that each legal hop has an action, and that every action for hops of its kind allows it."""
        for hop in trial.legal:
            _, source, target = hop
            actions = [action for action, schema in schemas.items() if makes(schema, source, target)]
            if not actions:  # blame an action that looks as if it were meant for the hop
                actions = [action for action, guess in self.guesses.items() if self._could_make(guess, hop)]
            if not actions:
                raise not_standard(
                    f"no action takes a block that is {show_spot(source)} and puts it {show_spot(target)}"
                )
            for action in actions:
                if hop not in trial.made[action]:
                    arguments = arguments_for(schemas[action], hop, self.table, self.arm)
                    binding = dict(zip(action.parameters, arguments, strict=True))
                    obstacle = self.interpreter.obstacle(action, trial.state, binding)
                    raise action.refuse(f"forbids the legal move {_shown(action, binding)}: {obstacle}")

    def _could_make(self, guess: Schema, hop: Hop) -> bool:
        _, source, target = hop
        if self.table is None:
            guess = replace(guess, only_blocks=frozenset(guess.parameters))
        return makes(guess, source, target)


def _shown(action: Action, binding: Binding) -> str:
    return str(Atom(action.name, tuple(binding.values())))
