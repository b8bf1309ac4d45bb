"""How the value decides success: does it matter how large its errors are, or where they fall?"""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean

from ..errors import InputError
from ..puzzle.protocol import State
from ..run.driver import Run
from ..run.parts import default_part
from ..run.queries import estimate
from ..search.tree import NEVER, Fate, Node
from ..stopping import Stop
from . import intervals
from .design import Cell, Curves, Failure, Figure, Row, Study, Table, having
from .grid import Grid, capitalised
from .problems import Problems, true_distance
from .questioning import Questioned
from .results import Results
from .trials import FIGURES, Trials

_BASELINES = ("misplaced", "exact", "noisy:0.5", "noisy:1", "noisy:2", "noisy:3")
_SEARCHES = ("beam", "best-first", "mcts")
_BUDGET, _RANDOM_STATES = 100, 16
_SIZES_OF_ERRORS = ("error_picked", "error_random")
_BIASES = ("bias_picked", "bias_random")
_ERRORS = frozendict({name: Figure(name) for name in (*_SIZES_OF_ERRORS, *_BIASES)})
_KEPT = frozendict(best_kept=Figure("best_kept", "share", "prunings"))


@dataclass(frozen=True)
class Examined(Trials):
    """Trials that also hold the value's estimates up to the truth."""

    def measure(self, indices: range, stop: Stop) -> list[Row | Failure]:
        value = Questioned("value", self.settings.value, self.settings.seed, stop)
        rows = []
        for run in self.run(indices, stop):
            with value.for_one_problem() as run.parts["value"]:
                rows.append(self.row_of(run, stop))
            run.release()
        return rows

    def figures_of(self, run: Run, stop: Stop) -> Row:
        problem = run.problem
        row = super().figures_of(run, stop) | dict.fromkeys([*_ERRORS, "prunings", "best_kept"], math.nan)
        if not self.knows_truth(problem):
            return row

        truth = cache(lambda state: true_distance(problem, state, stop))
        rng = random.Random(f"states|{problem.name}")
        states = [problem.random_state(rng) for _ in range(_RANDOM_STATES)]
        guesses = estimate(run.parts["value"], [(problem, state) for state in states])
        samples = {
            "picked": [(node.state, node.value) for node in run.tree.expanded if node.valued_at != NEVER],
            "random": list(zip(states, guesses, strict=True)),
        }
        for name, sample in samples.items():
            # A dead end, real or supposed, has no error in moves.
            errors = list(filter(math.isfinite, [guess - truth(state) for state, guess in sample]))
            if errors:
                row |= {f"error_{name}": fmean(map(abs, errors)), f"bias_{name}": fmean(errors)}
        return row | _prunings(run, truth)


def _prunings(run: Run, truth: Callable[[State], float]) -> Row:
    """Count the layers that lost a state, and those that kept one as near to the goal as any that they lost."""
    problem = run.problem
    layers: defaultdict[int, list[Node]] = defaultdict(list)
    for node in run.tree.nodes:
        if node.valued_at != NEVER and problem.is_possible(node.state):
            layers[node.depth].append(node)

    prunings = best_kept = 0
    assert problem.solver is not None
    for layer in layers.values():
        pruned = [node.state for node in layer if node.fate is Fate.PRUNED]
        if not pruned:
            continue
        best = min((truth(node.state) for node in layer if node.fate is None), default=math.inf)
        rivals = (state for state in pruned if problem.solver.bounds(state).low < best)  # this spares most proofs
        prunings += 1
        best_kept += all(truth(state) >= best for state in rivals)
    return {"prunings": prunings, "best_kept": best_kept}


def lay_out(grid: Grid) -> Study:
    values, rivals = _values(grid)
    searches = grid.axes.get("search", _SEARCHES)
    budgets = grid.axes.get("budget", [_BUDGET])
    with_budget = f" with a budget of {budgets[0]}" if len(budgets) == 1 else ""

    tables, curves = [], []
    cells = {problems: _cells(grid, problems, values, searches) for problems in grid.sets}
    for problems, sized in cells.items():
        examined = [cell for cell in sized if isinstance(cell.experiment, Examined)]
        search, where = _with_article(examined[0].fields["search"]), problems.where
        tables += [
            Table(f"Solved, {where}{with_budget}", sized, "value", ["solved"], "search", charted=True),
            Table(f"The value's mean error in {search}, {where}", examined, "value", _SIZES_OF_ERRORS, charted=True),
        ]
        if "best_kept" in examined[0].figures:
            title = f"Its bias, and prunings that kept the best, {where}"
            tables.append(Table(title, examined, "value", [*_BIASES, *_KEPT]))
        else:
            tables.append(Table(f"Its bias, {where}", examined, "value", _BIASES))
        for column in dict.fromkeys(cell.fields["search"] for cell in sized):
            curves.append(Curves(f"{capitalised(where)}, in {column}", having(sized, search=column), "value"))

    def conclude(results: Results) -> list[str]:
        sentences = []
        for problems, sized in cells.items():
            for name, rival in rivals.items():
                own = having(sized, value=name)
                if rival:
                    sentences.append(_comparison(results, problems, having(sized, value=rival), own))
                sentences.append(_leaning(results, own[0]))
        return sentences

    return grid.study("value", "How the value decides success", tables, conclude, curves)


def _values(grid: Grid) -> tuple[dict[str, str], dict[str, str | None]]:
    """Give each row's part by the row's name. Give also, for each value under study, the row to compare it with."""
    if "value" in grid.axes:
        studied = {name: name for name in grid.axes["value"]}
    elif grid.is_blocksworld:
        studied = {"learned": grid.base.family}
    else:
        usual = default_part("value", grid.base.family, grid.middle.example())
        studied = {usual: usual}

    baselines = {name: name for name in _BASELINES if grid.fits("value", name)}
    rows, rivals = {}, dict[str, str | None]()
    for name, part in studied.items():
        rows[name] = part
        rivals[name] = "exact" if "exact" in baselines and name != "exact" else None
        if grid.is_blocksworld and not part.startswith("shuffled"):
            shuffled = "shuffled" if name == "learned" else f"shuffled:{name}"
            rows[shuffled] = f"shuffled:{part}"
            rivals[name] = shuffled
    return rows | baselines, rivals


def _cells(grid: Grid, problems: Problems, values: dict[str, str], searches: Sequence[str]) -> list[Cell]:
    """Run each value in each search. The errors are measured in the first search."""
    rest = grid.without("search", "value")
    cells = []
    for name, value in values.items():
        variants = [
            *rest.variants(search=search, policy=grid.learned, value=value, budget=_BUDGET) for search in searches
        ]
        for variant in variants:
            search = variant.settings.search
            if "value" not in variant.settings.roles:
                raise InputError(f"{variant.label(search)} asks no value here, so this study has nothing to vary in it")
            fields = {"value": name, "search": variant.label(search)}
            if variant is not variants[0]:
                cells.append(variant.cell(problems, fields))
            elif search == "beam":
                cells.append(variant.cell(problems, fields, FIGURES | _KEPT | _ERRORS, Examined))
            else:
                cells.append(variant.cell(problems, fields, FIGURES | _ERRORS, Examined))
    return cells


def _with_article(search: str) -> str:
    return "the beam" if search == "beam" else search


def _comparison(results: Results, problems: Problems, rival: Sequence[Cell], own: Sequence[Cell]) -> str:
    """Compare two rows in each search."""
    names = rival[0].fields["value"], own[0].fields["value"]
    claims = [
        f"in {one.fields['search']}, {results.versus(one, other, names)}" for one, other in zip(rival, own, strict=True)
    ]
    errors = " and ".join(results.shown(row[0], "error_random") for row in (rival, own))
    return f"{capitalised(problems.where)}, with errors of {errors} on random states: {'; '.join(claims)}."


def _leaning(results: Results, cell: Cell) -> str:
    """Say whether the value's bias differs between picked and random states, on the problems that have both."""
    name, search = cell.fields["value"], _with_article(cell.fields["search"])
    columns = results.column(cell, "bias_picked"), results.column(cell, "bias_random")
    pairs = [pair for pair in zip(*columns, strict=True) if not math.isnan(sum(pair))]
    shift = intervals.mean([picked - anywhere for picked, anywhere in pairs])
    if shift is None:
        return f"No problem gave the {name} value's bias both on states that {search} picked and on random ones."

    where = f"on the states that {search} picked than on random ones"
    if shift.high < 0:
        claim = f"is more hopeful {where}"
    elif shift.low > 0:
        claim = f"is less hopeful {where}"
    else:
        claim = f"cannot be shown to be more or less hopeful {where}"
    biases = [fmean(column) for column in zip(*pairs, strict=True)]
    style = "z.2f" if abs(shift.value) >= 0.01 else "z.2g"  # or a small difference would be rounded away
    return f"The {name} value {claim}: a bias of {biases[0]:{style}} against {biases[1]:{style}}."
