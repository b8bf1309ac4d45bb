"""Saying how a predicted state differs from the real one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..wording import listed
from .state import Block, State, blocks_of, supports

_BLOCKS_NAMED = 4


@dataclass(frozen=True)
class Difference:
    """What a prediction got wrong. As a string, it is words that follow "the world model", such as "lost c"."""

    lost: Sequence[Block] = ()
    doubled: Sequence[Block] = ()
    invented: Sequence[Block] = ()
    moved: Sequence[tuple[Block, Block | None, Block | None]] = ()
    """A block, its predicted support and its real one."""

    @property
    def blocks(self) -> set[Block]:
        """Every block that the prediction got wrong."""
        moved = [block for block, _, _ in self.moved]
        return {*self.lost, *self.doubled, *self.invented, *moved}

    def __str__(self) -> str:
        kinds = (("lost", self.lost), ("doubled", self.doubled), ("invented", self.invented))
        faults = [f"{verb} {listed(blocks, _BLOCKS_NAMED)}" for verb, blocks in kinds if blocks]
        for block, predicted, real in self.moved:
            faults.append(f"put {block} on {predicted or 'the table'}, not {real or 'the table'}")
        return "; ".join(faults)


def compare(predicted: State, real: State) -> Difference:
    """Find how a prediction differs from the real state. A doubled or invented block is not also called moved."""
    counts = Counter(blocks_of(predicted))
    real_support = supports(real)
    moved = []
    for block, support in supports(predicted).items():
        if counts[block] == 1 and block in real_support and support != real_support[block]:
            moved.append((block, support, real_support[block]))
    return Difference(
        lost=sorted(real_support.keys() - counts.keys()),
        doubled=sorted(block for block, count in counts.items() if count > 1 and block in real_support),
        invented=sorted(counts.keys() - real_support.keys()),
        moved=moved,
    )
