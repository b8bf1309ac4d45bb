"""Saying how a predicted state differs from the real one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..wording import listed
from .state import Block, State, blocks_of, supports


@dataclass(frozen=True)
class Difference:
    lost: Sequence[Block] = ()
    doubled: Sequence[Block] = ()
    invented: Sequence[Block] = ()
    moved: Sequence[tuple[Block, Block | None, Block | None]] = ()
    """A block, its predicted support and its real one."""

    @property
    def blocks(self) -> set[Block]:
        return {*self.lost, *self.doubled, *self.invented, *(block for block, _, _ in self.moved)}

    def __str__(self) -> str:
        kinds = (("lost", self.lost), ("doubled", self.doubled), ("invented", self.invented))
        faults = [f"{verb} {listed(blocks, 4)}" for verb, blocks in kinds if blocks]
        faults += [
            f"put {block} on {given or 'the table'}, not {real or 'the table'}" for block, given, real in self.moved
        ]
        return "; ".join(faults)


def compare(predicted: State, real: State) -> Difference:
    counts, real_support = Counter(blocks_of(predicted)), supports(real)
    return Difference(
        lost=sorted(real_support.keys() - counts.keys()),
        doubled=sorted(block for block, count in counts.items() if count > 1 and block in real_support),
        invented=sorted(counts.keys() - real_support.keys()),
        moved=[
            (block, given, real_support[block])
            for block, given in supports(predicted).items()
            if counts[block] == 1 and real_support.get(block, given) != given
        ],
    )
