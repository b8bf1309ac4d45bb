"""A start state and a goal."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from operator import eq

from ..errors import InputError
from .goal import Goal
from .state import MAX_BLOCKS, Block, State, blocks_of


@dataclass(frozen=True)
class Problem:
    start: State
    goal: Goal
    name: str = field(default="", compare=False)
    notices: tuple[str, ...] = field(default=(), compare=False)
    """What the reader had to interpret, for showing to the user."""

    def __post_init__(self) -> None:
        if not self.start:
            raise InputError("the start has no blocks")
        if len(self.blocks) > MAX_BLOCKS:
            raise InputError(f"the start has {len(self.blocks):,} blocks; the limit is {MAX_BLOCKS:,}")
        for side, towers in (("start", self.start), ("goal", self.goal.towers)):
            for block, count in Counter(blocks_of(towers)).items():
                if count > 1:
                    raise InputError(f"the {side} has block {block} in {count} places")
        if unknown := set(blocks_of(self.goal.towers)).difference(self.blocks):
            raise InputError(f"the goal names block {min(unknown)}, which is not in the start")

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(sorted(blocks_of(self.start)))

    @cached_property
    def target(self) -> State:
        """The goal as one whole state, for networks: its cheapest completion from the start."""
        return self.goal.completion(self.start)

    @cached_property
    def is_partial(self) -> bool:
        """Whether the goal leaves the support of some block open."""
        return len(self.goal.support) < len(self.blocks)

    def is_possible(self, state: State) -> bool:
        """Whether the state has each block once. A world model's prediction may not."""
        return tuple(sorted(blocks_of(state))) == self.blocks

    @cached_property
    def is_goal(self) -> Callable[[State], bool]:
        """The test of a state. A search makes it at every node, so for a whole goal it is a bare comparison."""
        return self._meets_conditions if self.is_partial else partial(eq, self.goal.towers)

    def _meets_conditions(self, state: State) -> bool:
        return self.goal.misplaced(state) == 0 and self.is_possible(state)
