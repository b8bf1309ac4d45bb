"""CPU time per expansion with the sequence models, alone and pooled in a sweep, beside the lecture's scripts."""

import gc
import re
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean, median

from common import heading, parser, row

from blockstep.engine.api import Options, Run, Settings
from blockstep.engine.studies.problems import Generated
from blockstep.engine.studies.sweep import measure_chunk
from blockstep.engine.studies.trials import Trials

SEARCHES = {
    "greedy": Settings("greedy"),
    "beam(policy)": Settings("beam", options=Options(by="policy")),
    "beam(value)": Settings("beam"),
    "best-first": Settings("best-first", options=Options(100)),
    "mcts": Settings("mcts", options=Options(100)),
    "astar-in-model": Settings("astar", world="sequence", options=Options(100)),
}
SIZES = (5, 6, 7, 8)
ALONE, POOLED = 15, 50
"""Problems in a round."""


def baseline(data: Path, problems: int, seed: int) -> dict[tuple[str, int], float]:
    command = [sys.executable, "-B", "measure.py", str(problems), str(seed)]
    printed = subprocess.run(command, cwd=data / "baseline", capture_output=True, text=True, check=True).stdout
    return {
        (name, int(blocks)): float(ms) for blocks, name, ms in re.findall(r"(?m)^ +(\d) +(\S+) .* ([\d.]+)$", printed)
    }


def alone(settings: Settings, problems: Generated) -> tuple[float, int]:
    """Seconds and expansions, with the history kept."""
    listed = [problems[index] for index in range(problems.count)]
    gc.collect()  # what earlier cells left behind
    began = time.process_time()
    expansions = sum(Run(problem, settings).finish().expansions for problem in listed)
    return time.process_time() - began, expansions


def pooled(settings: Settings, problems: Generated) -> tuple[float, int]:
    """One chunk of a study. That includes making the problems, finding their optima and freeing the trees."""
    gc.collect()
    began = time.process_time()
    columns = measure_chunk((Trials(settings, problems), range(problems.count))).columns
    return time.process_time() - began, int(sum(columns["expansions"]))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--seeds", type=int, nargs="+", default=[141, 151, 161], help="one round for each")
    given = arguments.parse_args()
    for settings in SEARCHES.values():
        alone(settings, Generated(4, 0, 1))  # loads the models
    rounds: defaultdict[tuple[str, int], list[list[float]]] = defaultdict(list)
    for seed in given.seeds:
        for (name, blocks), theirs in baseline(given.data, ALONE, seed).items():
            ours = [
                way(SEARCHES[name], Generated(blocks, seed, count)) for way, count in ((alone, ALONE), (pooled, POOLED))
            ]
            rounds[name, blocks].append([theirs, *(1e3 * seconds / expansions for seconds, expansions in ours)])
    times = {cell: [*map(median, zip(*each, strict=True))] for cell, each in rounds.items()}
    single = {cell: theirs / one for cell, (theirs, one, _) in times.items()}
    swept = {cell: theirs / many for cell, (theirs, _, many) in times.items()}
    heading("The lecture's ms per expansion; how much faster alone, and in a sweep", *(f"{n} blocks" for n in SIZES))
    for name in SEARCHES:
        row(name, *(f"{times[name, n][0]:.2f}; {single[name, n]:.1f}x, {swept[name, n]:.1f}x" for n in SIZES))
    ends = {cell: ratio for cell, ratio in single.items() if cell[1] in (5, 8)}
    worst = min(ends, key=ends.__getitem__)
    print(f"\nAlone, at 5 and 8 blocks: {geometric_mean(ends.values()):.1f}x; the least is {ends[worst]:.2f}x, {worst}")
    print(f"In a sweep: {geometric_mean(swept.values()):.1f}x (geometric means)")


if __name__ == "__main__":
    main()
