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
from ..stopping import Stop
from ..world.exact import distance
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

    def figures_of(self, run: Run, stop: Stop) -> Row:
        value = look_up("value", self.settings.value).load(Context(self.settings.seed, stop))
        problem, rng = run.problem, random.Random(f"states|{run.problem.name}")
        states = [random_state(rng, problem.blocks) for _ in range(_RANDOM_STATES)]
        samples = {
            "picked": [(node.state, node.value) for node in run.tree.expanded if node.valued_at != NEVER],
            "random": list(zip(states, estimate(value, [(problem, state) for state in states]), strict=True)),
        }
        row = super().figures_of(run, stop) | _prunings(run, stop)
        for name, sample in samples.items():
            errors = [guess - distance(state, problem.goal, stop) for state, guess in sample] or [math.nan]
            row |= {f"error_{name}": fmean(map(abs, errors)), f"bias_{name}": fmean(errors)}
        return row


def _prunings(run: Run, stop: Stop) -> Row:
    """The layers that lost a state, and how many of them kept one as near to the goal as any that they lost."""
    layers: defaultdict[int, list[Node]] = defaultdict(list)
    for node in run.tree.nodes:
        if node.valued_at != NEVER:
            layers[node.depth].append(node)
    kept = []
    for layer in layers.values():
        if pruned := [node for node in layer if node.fate is Fate.PRUNED]:
            best = min(distance(node.state, run.problem.goal, stop) for node in layer if node.fate is None)
            # The count of misplaced blocks is a lower bound, and spares most of the proofs.
            rivals = (node for node in pruned if run.problem.goal.misplaced(node.state) < best)
            kept.append(all(distance(node.state, run.problem.goal, stop) >= best for node in rivals))
    return {"prunings": len(kept), "best_kept": sum(kept)}


def _leaning(results: Results, beam: Cell) -> str:
    """Whether the value's bias differs between picked and random states, on the problems that have both."""
    columns = results.column(beam, "bias_picked"), results.column(beam, "bias_random")
    pairs = [(picked, anywhere) for picked, anywhere in zip(*columns, strict=True) if not math.isnan(picked)]
    shift = intervals.mean([picked - anywhere for picked, anywhere in pairs])
    if shift is None:
        return "The beam expanded no state that it had valued, so the value's bias there is unknown."

    where = "on the states that the beam picked than on random ones"
    if shift.high < 0:
        claim = f"is more hopeful {where}"
    elif shift.low > 0:
        claim = f"is less hopeful {where}"
    else:
        claim = f"cannot be shown to be more or less hopeful {where}"
    biases = [fmean(column) for column in zip(*pairs, strict=True)]
    style = "z.2f" if abs(shift.value) >= 0.01 else "z.2g"  # or a small difference would be rounded away
    return f"The learned value {claim}: a bias of {biases[0]:{style}} against {biases[1]:{style}}."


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
            sentences.append(_leaning(results, learned[0]))
        return sentences

    return Study("value", "How the value decides success", tables, conclude, parts_of(cells))
