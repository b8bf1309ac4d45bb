"""How the value decides success: does it matter how large its errors are, or where they fall?"""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from ..run.driver import Run
from ..run.parts import Context, look_up
from ..run.queries import estimate
from ..run.settings import Settings
from ..search.task import Options
from ..search.tree import NEVER, Fate, Node
from ..world.exact import Stop, distance
from ..world.generate import random_state
from . import intervals
from .design import Cell, Figure, Row, Study, Table, having
from .results import Results
from .trials import FIGURES, Generated, Trials, parts_of

_SIGMAS = (0.5, 1, 2, 3)
_SEARCHES = ("beam", "best-first", "mcts")
_BUDGET, _RANDOM_STATES = 100, 16
_ERRORS = {name: Figure(name) for name in ("error_picked", "error_random", "bias_picked", "bias_random")}
_KEPT = {"best_kept": Figure("best_kept", "share", "prunings")}


@dataclass(frozen=True)
class BeamTrials(Trials):
    """Also holds the value's figures up to the truth."""

    def measure(self, indices: range, stop: Stop) -> list[Row]:
        runs = self.run(indices, stop)
        value = look_up("value", self.settings.value).load(Context(self.settings.seed, stop))
        rows = []
        for run in runs:
            problem, rng = run.problem, random.Random(f"states|{run.problem.name}")
            states = [random_state(rng, problem.blocks) for _ in range(_RANDOM_STATES)]
            samples = {
                "picked": [(node.state, node.value) for node in run.tree.expanded if node.valued_at != NEVER],
                "random": list(zip(states, estimate(value, [(problem, state) for state in states]), strict=True)),
            }
            rows.append(row := self.figures_of(run) | _prunings(run))
            for name, sample in samples.items():
                errors = [guess - distance(state, problem.goal) for state, guess in sample] or [math.nan]
                row |= {f"error_{name}": fmean(map(abs, errors)), f"bias_{name}": fmean(errors)}
        return rows


def _prunings(run: Run) -> Row:
    """The layers that lost a state, and how many of them kept one as near to the goal as any that they lost."""
    layers: defaultdict[int, list[Node]] = defaultdict(list)
    for node in run.tree.nodes:
        if node.valued_at != NEVER:
            layers[node.depth].append(node)
    kept = []
    for layer in layers.values():
        if pruned := [node for node in layer if node.fate is Fate.PRUNED]:
            best = min(distance(node.state, run.problem.goal) for node in layer if node.fate is None)
            # The count of misplaced blocks is a lower bound, and spares most of the proofs.
            rivals = (node for node in pruned if run.problem.goal.misplaced(node.state) < best)
            kept.append(all(distance(node.state, run.problem.goal) >= best for node in rivals))
    return {"prunings": len(kept), "best_kept": sum(kept)}


def study(problems: int, seed: int, family: str = "sequence", sizes: Sequence[int] = (7,)) -> Study:
    values = {"learned": family, "shuffled": f"shuffled:{family}", "misplaced": "misplaced", "exact": "exact"}
    values |= {f"noisy:{sigma:g}": f"noisy:{sigma:g}" for sigma in _SIGMAS}
    cells = [
        Cell(
            {"value": name, "search": search, "blocks": blocks},
            (BeamTrials if search == "beam" else Trials)(
                Settings(search, family, value, seed=seed, options=Options(_BUDGET)), Generated(blocks, seed, problems)
            ),
            FIGURES | (_KEPT | _ERRORS if search == "beam" else {}),
        )
        for blocks in sizes
        for name, value in values.items()
        for search in _SEARCHES
    ]
    tables = []
    for blocks in sizes:
        sized, beams = having(cells, blocks=blocks), having(cells, blocks=blocks, search="beam")
        tables += [
            Table(f"Solved, at {blocks} blocks with a budget of {_BUDGET}", sized, "value", ["solved"], "search", True),
            Table(
                f"The value's mean error in the beam, at {blocks} blocks",
                beams,
                "value",
                list(_ERRORS)[:2],
                charted=True,
            ),
            Table(
                f"Its bias, and prunings that kept the best, at {blocks} blocks",
                beams,
                "value",
                [*list(_ERRORS)[2:], *_KEPT],
            ),
        ]

    def conclude(results: Results) -> list[str]:
        sentences = []
        for blocks in sizes:
            learned, shuffled = (having(cells, blocks=blocks, value=name) for name in ("learned", "shuffled"))
            claims = [
                f"in {one.fields['search']}, " + results.versus(one, other, ("shuffled", "learned"))
                for one, other in zip(shuffled, learned, strict=True)
            ]
            sizes_of_errors = " and ".join(results.shown(each[0], "error_random") for each in (shuffled, learned))
            sentences.append(
                f"At {blocks} blocks, with errors of {sizes_of_errors} on random states: {'; '.join(claims)}."
            )
            picked, anywhere = (results.column(learned[0], f"bias_{name}") for name in ("picked", "random"))
            shift = intervals.mean([a - b for a, b in zip(picked, anywhere, strict=True)])
            leaning = (
                "is more hopeful"
                if shift and shift.high < 0
                else "is less hopeful"
                if shift and shift.low > 0
                else "cannot be shown to lean otherwise"
            )
            biases = " against ".join(results.shown(learned[0], f"bias_{name}") for name in ("picked", "random"))
            where = "on the states that the beam picked than on random ones"
            sentences.append(f"The learned value {leaning} {where}: a bias of {biases}.")
        return sentences

    return Study("value", "How the value decides success", tables, conclude, parts_of(cells))
