"""CPU time per expansion with the sequence models, alone and pooled in a sweep, beside the lecture's scripts."""

import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import geometric_mean

from common import heading, parser, row

from blockstep.engine.api import Options, Run, Settings
from blockstep.engine.studies.trials import Generated, Trials
from blockstep.engine.world.exact import never

SEARCHES = {
    "greedy": Settings("greedy"),
    "beam(policy)": Settings("beam", options=Options(by="policy")),
    "beam(value)": Settings("beam"),
    "best-first": Settings("best-first", options=Options(100)),
    "mcts": Settings("mcts", options=Options(100)),
    "astar-in-model": Settings("astar", world="sequence", options=Options(100)),
}
SIZES = (5, 6, 7, 8)


def baseline(data: Path, problems: int, seed: int) -> dict[tuple[str, int], float]:
    command = [sys.executable, "-B", "measure.py", str(problems), str(seed)]
    printed = subprocess.run(command, cwd=data / "baseline", capture_output=True, text=True, check=True).stdout
    return {
        (name, int(blocks)): float(ms) for blocks, name, ms in re.findall(r"(?m)^ +(\d) +(\S+) .* ([\d.]+)$", printed)
    }


def alone(trials: Trials, problems: int) -> float:
    began = time.process_time()
    expansions = sum(Run(trials.problems[index], trials.settings).finish().expansions for index in range(problems))
    return 1e3 * (time.process_time() - began) / expansions


def pooled(trials: Trials) -> float:
    began = time.process_time()
    expansions = sum(each["expansions"] for each in trials.measure(range(trials.chunk_size), never))
    return 1e3 * (time.process_time() - began) / expansions


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--problems", type=int, default=10)
    arguments.add_argument("--seed", type=int, default=1)
    given = arguments.parse_args()
    theirs, single, swept = baseline(given.data, given.problems, given.seed), {}, {}
    heading("ms per expansion: lecture, alone, in a sweep", *(f"{blocks} blocks" for blocks in SIZES))
    for name, settings in SEARCHES.items():
        alone(Trials(settings, Generated(4, 0, 1)), 1)
        cells = []
        for blocks in SIZES:
            trials = Trials(settings, Generated(blocks, given.seed, 50))
            base, one, many = theirs[name, blocks], alone(trials, given.problems), pooled(trials)
            single[name, blocks], swept[name, blocks] = base / one, base / many
            cells.append(f"{base:.2f}, {one:.2f}, {many:.3f}")
        row(name, *cells)
    ends = {key: ratio for key, ratio in single.items() if key[1] in (5, 8)}
    worst = min(ends, key=ends.__getitem__)
    print(f"\nAlone, at 5 and 8 blocks: {geometric_mean(ends.values()):.1f}x; the least is {ends[worst]:.1f}x, {worst}")
    print(f"In a sweep: {geometric_mean(swept.values()):.1f}x (geometric means)")


if __name__ == "__main__":
    main()
