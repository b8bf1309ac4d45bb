"""A learned world model: how its errors compound, whether searches exploit them, and whether replanning helps."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..debug.mistakes import wrong_predictions
from ..run.driver import Run
from ..run.parts import why_unfit
from ..run.settings import Settings
from ..search.task import Options
from ..stopping import Stop
from ..wording import count, listed
from ..world.notation import Notation
from ..world.problem import Problem
from ..world.state import MAX_BLOCKS, LegalMoves, Move, State, apply_move
from .design import Cell, Figure, Row, Study, Table, having
from .results import Results
from .trials import FIGURES, Generated, Trials, parts_of

_LENGTHS = (1, 2, 4, 8, 16)
_BUDGET = 30
_PLANNERS = {"astar": None, "best-first": 3, "mcts": None, "greedy": None}
"""Each search, and its top-b."""
_RIGHT = {"right": Figure("right", "rate")}
_CLAIMS = {
    "solved": FIGURES["solved"],
    "claimed": Figure("claimed", "rate"),
    "wrong_predictions": Figure("wrong", "share", "predictions"),
}


@dataclass(frozen=True)
class Rollouts(Trials):
    """Random legal moves, played in the model alone. A longer walk begins with the moves of a shorter one."""

    length: int

    def _walk(self, problem: Problem) -> tuple[list[Move], State]:
        rng, state, moves = random.Random(f"walk|{problem.name}"), problem.start, list[Move]()
        for _ in range(self.length):
            moves.append(rng.choice(LegalMoves(state)))
            state = apply_move(state, moves[-1])
        return moves, state

    def settings_for(self, problem: Problem) -> Settings:
        moves = Notation.for_blocks(problem.blocks).plan(self._walk(problem)[0])
        return replace(self.settings, options=Options(max_depth=self.length, moves=moves))

    def figures_of(self, run: Run, stop: Stop) -> Row:
        last = run.tree.nodes[-1]
        return {"right": last.depth == self.length and last.state == self._walk(run.problem)[1]}


@dataclass(frozen=True)
class Imagined(Trials):
    def figures_of(self, run: Run, stop: Stop) -> Row:
        wrong, asked = wrong_predictions(run)
        return super().figures_of(run, stop) | {"predictions": asked, "wrong": wrong}


def study(problems: int, seed: int, family: str = "sequence", sizes: Sequence[int] = (5, 6, 7)) -> Study:
    walking = Settings("rollout", world=family, seed=seed)
    walked_sizes, larger = list(sizes), max(sizes) + 1
    if larger <= MAX_BLOCKS and not why_unfit("world", family, Generated(larger, seed, 1)[0]):
        walked_sizes.append(larger)
    walks = [
        Cell(
            {"part": "rollout", "blocks": blocks, "moves": length},
            Rollouts(walking, Generated(blocks, seed, problems), length),
            _RIGHT,
        )
        for blocks in walked_sizes
        for length in _LENGTHS
    ]

    def planning(search: str, blocks: int, loop: str) -> Cell:
        top = _PLANNERS[search]
        options = Options(_BUDGET, top=top) if loop == "open" else Options(top=top, inner=search, inner_budget=_BUDGET)
        settings = Settings(
            search if loop == "open" else "mpc", family, "misplaced", family, seed=seed, options=options
        )
        fields = {
            "part": "planning",
            "search": search,
            "loop": loop,
            "blocks": blocks,
            "plan": f"{search}, {'once' if loop == 'open' else 'MPC'}",
        }
        return Cell(fields, Imagined(settings, Generated(blocks, seed, problems)), _CLAIMS | FIGURES)

    once = [planning(name, blocks, "open") for name in _PLANNERS for blocks in sizes]
    replanned = [planning(name, blocks, "mpc") for name in ("best-first", "greedy") for blocks in sizes]
    middle = sizes[(len(sizes) - 1) // 2]
    paired = [cell for name in ("best-first", "greedy") for cell in having([*once, *replanned], search=name)]
    tables = [
        Table("One step right", having(walks, moves=1), "part", ["right"], "blocks"),
        Table("Right after this many random moves, by blocks", walks, "blocks", ["right"], "moves", charted=True),
        *(
            Table(
                f"Plans claimed and verified, at {blocks} blocks with a budget of {_BUDGET}",
                having(once, blocks=blocks),
                "search",
                ["claimed", "solved", "wrong_predictions"],
            )
            for blocks in sizes
        ),
        Table("Solved, planning once and with MPC", paired, "plan", ["solved"], "blocks", charted=True),
    ]

    def conclude(results: Results) -> list[str]:
        first, *_, last = having(walks, blocks=middle)
        compounding = results.versus(last, first, (f"being right after {_LENGTHS[-1]} moves", "after one"), "right")
        claimed, verified = (
            round(sum(sum(results.column(cell, name)) for cell in once)) for name in ("claimed", "solved")
        )
        claims = [
            f"with {one.fields['search']}, "
            + results.versus(one, having(once, search=one.fields["search"], blocks=middle)[0], ("MPC", "planning once"))
            for one in having(replanned, blocks=middle)
        ]
        planning_once = f"Planning once, at {listed([str(blocks) for blocks in sizes])} blocks"
        if claimed:
            outcome = (
                f"of {count(claimed, 'plan')} claimed in the model, {claimed - verified:,} failed in the simulator"
            )
        else:
            outcome = "no search claimed a plan"
        return [
            f"At {middle} blocks, {compounding}.",
            f"{planning_once}: {outcome}.",
            f"At {middle} blocks: {'; '.join(claims)}.",
        ]

    return Study(
        "world-model", f"Searching inside the {family} world model", tables, conclude, parts_of([*walks, *paired])
    )
