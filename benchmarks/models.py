"""The shipped models on problems that played no part in training or choosing them."""

import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from common import costs, heading, parser, problem_files, row, share, solve

from blockstep.engine.nets.card import MEASURES
from blockstep.engine.nets.quality import fresh_problems, measure
from blockstep.engine.nets.recipe import QUICK
from blockstep.engine.nets.trainer import Trainer
from blockstep.engine.run.parts import Context, look_up
from blockstep.engine.stopping import never

SEED = 2027
SIZES = {"sequence": (3, 4, 5, 6, 7, 8, 12), "relational": (5, 8, 12, 26, 50, 100)}


def guide(role: str, name: str) -> object:
    return look_up(role, name).load(Context(0, never))


def cell(role: str, figure: float) -> str:
    return f"{figure:.3f}" if role == "value" else f"{figure:.1%}"


def quality(data: Path) -> None:
    for family, sizes in SIZES.items():
        heading(family, *(f"{blocks} blocks" for blocks in sizes))
        for role, name in MEASURES.items():
            figures = (measure(role, guide(role, family), blocks, 2000, SEED) for blocks in sizes)
            row(f"{role}: {name}", *(cell(role, figure) for figure in figures))


def compare(label: str, results: list[dict], optima: list[int | None]) -> None:
    pairs = [(result["moves"], best) for result, best in zip(results, optima, strict=True) if best and result["solved"]]
    excess = sum(moves for moves, _ in pairs) / sum(best for _, best in pairs) - 1
    optimal = f"{fmean(moves == best for moves, best in pairs):.1%}"
    slowest = f"{max(result['seconds'] for result in results):.2f} s"
    row(label, share(result["solved"] for result in results), optimal, f"{excess:+.2%}", slowest)


def plans(data: Path) -> None:
    heading("Relational models", "Solved", "Plans optimal", "Moves over optimal", "Slowest")
    runs = [("greedy", 8, 1000), ("greedy", 26, 500), ("greedy", 100, 50), ("mcts", 26, 50), ("best-first", 26, 50)]
    for search, blocks, count in runs:
        problems = ("--random", blocks, "--count", count, "--seed", SEED)
        optima = [result["moves"] for result in solve(*problems, "--search", "exact")]
        compare(f"{search}, {blocks} blocks", solve(*problems, "--search", search), optima)
    paths, known = problem_files(data / "problems" / "ipc2023"), costs(data)
    compare("greedy, IPC 2023", solve(*paths), [known[path].get("optimal") for path in paths])

    value, cells = guide("value", "relational"), []
    for blocks in (50, 500, 5000):
        queries = [(problem, problem.start) for problem in fresh_problems(blocks, 20)]
        value(queries[:1])
        began = time.perf_counter()
        for query in queries:
            value([query])
        cells.append(f"{50 * (time.perf_counter() - began):.1f} ms at {blocks:,} blocks")
    print("\nOne state through the relational value:", ", ".join(cells))


def baseline_training(data: Path, role: str) -> float:
    """CPU seconds for the lecture's recipe, in a copy that has no checkpoints to fall back on."""
    call = {"policy": "plan_lab.train_proposer", "value": "lab.train_value", "world": "lab.train_world_model"}[role]
    script = (
        f"import time, plan_lab, search_lab as lab; t = time.process_time(); {call}(); print(time.process_time() - t)"
    )
    with tempfile.TemporaryDirectory() as folder:
        for path in (data / "baseline").glob("*.py"):
            shutil.copy(path, folder)
        return float(subprocess.check_output([sys.executable, "-c", script], cwd=folder).split()[-1])


def quick(data: Path) -> None:
    heading("`train sequence ROLE --quick`", "CPU seconds", "The lecture's recipe", "At 5 blocks")
    for role, name in MEASURES.items():
        trainer = Trainer(replace(QUICK["sequence", role], seed=SEED))
        for _ in range(trainer.recipe.steps):
            trainer.step()
        figure = measure(role, trainer.guide(), 5, 2000, SEED)
        row(role, f"{trainer.cpu_seconds:.0f}", f"{baseline_training(data, role):.0f}", f"{name} {cell(role, figure)}")


def language(data: Path) -> None:
    name = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"
    heading("Part", "3 blocks", "5 blocks", "Seconds a query")
    for role, part in (("policy", "uniform"), ("policy", name), ("world", name)):
        loaded, began = guide(role, part), time.perf_counter()
        figures = [cell(role, measure(role, loaded, blocks, 50, SEED)) for blocks in (3, 5)]
        row(f"{part} {role}: {MEASURES[role]}", *figures, f"{(time.perf_counter() - began) / 100:.2f}")


TABLES = {table.__name__: table for table in (quality, plans, quick, language)}

if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("tables", nargs="*", default=["quality", "plans"], help=", ".join(TABLES))
    given = arguments.parse_args()
    for table in given.tables:
        TABLES[table](given.data)
