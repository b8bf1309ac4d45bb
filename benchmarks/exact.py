"""The exact solver on folders of problems, beside Fast Downward's A* with LM-cut (pip install up-fast-downward)."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from importlib.resources import files
from pathlib import Path
from statistics import median

from common import costs, domain_of, heading, parser, problem_files, row, share, solve

from blockstep.engine.api import distance, load_problem, seeded_problem

FOLDERS = ["planbench/hard", "ipc2000", "ipc2023/easy", "ipc2023/medium", "ipc2023/hard"]
GIVE_UP_AFTER = 3
"""Fast Downward is given a folder's problems smallest first, until this many in a row run out of time."""


def downward(problem: Path, seconds: float) -> tuple[int, float] | None:
    """Its plan's moves, and its own total time, which leaves out starting up and translating."""
    script = files("up_fast_downward") / "downward" / "fast-downward.py"
    command = [sys.executable, str(script), "--alias", "seq-opt-lmcut", str(domain_of(problem)), str(problem)]
    with tempfile.TemporaryDirectory() as folder:
        child = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True, start_new_session=True)
        try:
            log = child.communicate(timeout=seconds)[0]
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            child.wait()
            return None
    length, took = re.search(r"Plan length: (\d+)", log), re.search(r"Total time: ([\d.]+)s", log)
    return (int(length[1]) // 2, float(took[1])) if length and took else None


def peer_cells(results: list[dict], blocks: dict[Path, int], seconds: float) -> list[str]:
    pairs, misses = [], 0
    for result in results:
        if misses == GIVE_UP_AFTER:
            break
        found = downward(Path(result["problem"]), seconds)
        misses = 0 if found else misses + 1
        if found:
            assert found[0] == result["moves"], f"the two optima differ on {result['problem']}"
            pairs.append((result, found[1]))
    if not pairs:
        return [f"0/{len(results)}", ""]
    largest = max(blocks[Path(result["problem"])] for result, _ in pairs)
    times = f"{sum(took for _, took in pairs):.1f} s against {sum(result['seconds'] for result, _ in pairs):.3f} s"
    return [f"{len(pairs)}/{len(results)}, to {largest} blocks", times]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("folders", nargs="*", default=FOLDERS, help="under problems/, or any path")
    arguments.add_argument("--time-limit", type=float, default=60)
    arguments.add_argument("--peer-limit", type=float, default=10, help="0 leaves Fast Downward out")
    given = arguments.parse_args()
    known = costs(given.data)

    times = []
    for problem in (seeded_problem(26, 77, index) for index in range(2000)):
        began = time.perf_counter()
        distance(problem.start, problem.goal)
        times.append(time.perf_counter() - began)
    print(f"The exact distance at 26 blocks: median {1e3 * median(times):.3f} ms")

    ours = ("Blocks", "Solved", "Proven", "Known optima met", "Moves", "Lower bound", "Published", "Slowest")
    heading("Folder", *ours, "Slowest to 150 blocks", "Fast Downward", "Its time against ours on those")
    for folder in given.folders:
        paths = [path for path in problem_files(given.data / "problems" / folder) if path in known or folder[0] == "/"]
        blocks = {path: len(load_problem(path).problem.blocks) for path in paths}
        paths.sort(key=blocks.__getitem__)
        results = solve(*paths, "--search", "exact", "--time-limit", given.time_limit)
        facts = [known.get(path, {}) for path in paths]
        pairs = list(zip(results, facts, strict=True))
        compared = [(result["moves"], fact["published"]) for result, fact in pairs if fact.get("published")]
        small = [result["seconds"] for result, path in zip(results, paths, strict=True) if blocks[path] <= 150]
        row(
            folder,
            f"{min(blocks.values())}–{max(blocks.values())}",
            share(result["solved"] for result in results),
            share(result["proven"] for result in results),
            share(each["proven"] and each["moves"] == fact["optimal"] for each, fact in pairs if fact.get("optimal")),
            f"{sum(result['moves'] for result in results):,}",
            f"{sum(result['lower_bound'] for result in results):,}",
            f"{sum(pair[1] for pair in compared) / sum(pair[0] for pair in compared) - 1:+.1%}" if compared else "",
            f"{max(result['seconds'] for result in results):.3g} s",
            f"{max(small):.2g} s" if small else "",
            *(peer_cells(results, blocks, given.peer_limit) if given.peer_limit else ("", "")),
        )


if __name__ == "__main__":
    main()
