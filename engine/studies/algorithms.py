"""The same proposer inside each search: how much does the search add?"""

from collections.abc import Sequence

from ..run.settings import Settings
from ..search.task import Options
from .design import Cell, Study, Table, having
from .results import Results
from .trials import FIGURES, Generated, Trials, parts_of

_SEARCHES = {
    "open-loop": ("open-loop", "value"),
    "greedy": ("greedy", "value"),
    "beam by policy": ("beam", "policy"),
    "beam by value": ("beam", "value"),
    "best-first": ("best-first", "value"),
    "mcts": ("mcts", "value"),
}
_BUDGET, _BUDGETS = 100, (10, 25, 50, 100, 200)


def study(problems: int, seed: int, family: str = "sequence", sizes: Sequence[int] = (5, 6, 7, 8)) -> Study:
    middle = sizes[(len(sizes) - 1) // 2]
    points = dict.fromkeys([*((blocks, _BUDGET) for blocks in sizes), *((middle, budget) for budget in _BUDGETS)])
    cells = [
        Cell(
            {"search": name, "blocks": blocks, "budget": budget},
            Trials(
                Settings(search, family, family, seed=seed, options=Options(budget, by=by)),
                Generated(blocks, seed, problems),
            ),
            FIGURES,
        )
        for name, (search, by) in _SEARCHES.items()
        for blocks, budget in points
    ]
    by_size = having(cells, budget=_BUDGET)
    by_budget = sorted(having(cells, blocks=middle), key=lambda cell: cell.fields["budget"])
    tables = [
        Table(f"Solved, with a budget of {_BUDGET}", by_size, "search", ["solved"], "blocks", charted=True),
        Table(f"Solved, at {middle} blocks", by_budget, "search", ["solved"], "budget", charted=True),
        Table("Plan length over optimal, where solved", by_size, "search", ["length"], "blocks"),
        Table("Expansions", by_size, "search", ["expansions"], "blocks"),
        Table("Model calls", by_size, "search", ["calls"], "blocks"),
    ]

    def conclude(results: Results) -> list[str]:
        pairs = [("greedy", "open-loop"), ("beam by policy", "greedy"), ("beam by value", "beam by policy")]
        sentences = []
        for blocks in dict.fromkeys([middle, sizes[min(len(sizes) - 1, sizes.index(middle) + 1)]]):
            named = {cell.fields["search"]: cell for cell in having(by_size, blocks=blocks)}
            claims = [results.versus(named[a], named[b], (a, b)) for a, b in (*pairs, ("mcts", "best-first"))]
            sentences.append(f"At {blocks} blocks, {'; '.join(claims)}.")
        if family != "sequence":
            sentences.append(
                f"The {family} policy writes no whole plans, so open-loop here is greedy without its memory of states."
            )
        return sentences

    return Study("algorithms", f"The same {family} proposer inside each search", tables, conclude, parts_of(cells))
