"""Files: how quickly long runs and traces open, and every public problem, checked by unified-planning."""

import gc
import json
import os
import resource
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import pexpect
import psutil
from common import BLOCKSTEP, costs, domain_of, heading, parser, problem_files, row, share, solve
lazy from unified_planning.engines import SequentialPlanValidator
lazy from unified_planning.io import PDDLReader

from blockstep.engine.api import Options, Run, Settings, load_problem, seeded_problem
from blockstep.engine.run.as_trace import to_trace
from blockstep.engine.run.saved import load_run, save_run
from blockstep.tui.cli import main as blockstep
from blockstep.tui.session.trace_session import open_trace

NO_PLAN = ("unsolvable", "impossible", "not-standard")
PEER_BLOCKS = 30
"""The validator takes minutes on larger problems."""


def run(*words: object) -> int:
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        return blockstep([str(word) for word in words])


def peer_accepts(domain: Path, problem: Path, plan: Path) -> bool | None:
    """None where the validator cannot read the problem."""
    reader = PDDLReader()
    try:
        task = reader.parse_problem(str(domain), str(problem))
    except Exception:
        return None
    return bool(SequentialPlanValidator().validate(task, reader.parse_plan(task, str(plan))).status)


def check_writing(paths: list[Path], scratch: Path) -> None:
    plan, exported, domain = (scratch / name for name in ("plan", "exported.pddl", "domain.pddl"))
    own, converted = [], []
    for path in paths:
        assert run("solve", path, "--search", "exact", "--plan-out", plan) == 0
        own.append(peer_accepts(domain_of(path), path, plan))
        assert run("export", path, "-o", exported, "--domain-out", domain) == 0
        assert run("solve", exported, "--search", "exact", "--plan-out", plan) == 0
        converted.append(bool(peer_accepts(domain, exported, plan)))
    plan.write_text("".join(plan.read_text().splitlines(keepends=True)[1:]))
    assert peer_accepts(domain, exported, plan) is False, "the validator accepts a plan with its first step missing"
    readable = [verdict for verdict in own if verdict is not None]
    row("`--plan-out` accepted by unified-planning", f"{share(readable)} (it cannot read {own.count(None)} more)")
    row("`export` read, and its plan accepted, by unified-planning", share(converted))


def check_verdicts(folder: Path, scratch: Path) -> None:
    agreed = []
    for case in json.loads((folder / "llm_plans.json").read_text()):
        (scratch / "plan").write_text("\n".join(case["plan"]))
        agreed.append(run("validate", folder / case["problem"], scratch / "plan") == (0 if case["valid"] else 1))
    row("`validate` agrees with the published verdict", share(agreed))


def cpu_seconds(work: Callable[..., object], *arguments: object) -> str:
    gc.collect()
    began = time.process_time()
    kept = work(*arguments)  # freeing it is not part of the work
    seconds = time.process_time() - began
    del kept
    return f"{seconds:.2f} s"


def command_seconds(command: str, path: Path) -> str:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([BLOCKSTEP, command, path], capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return f"{after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime:.2f} s"


def first_frame_seconds(trace: Path) -> str:
    """Give the CPU time that `blockstep TRACE` has used when the trace's last event appears in its terminal."""
    terminal = os.environ | {"TERM": "xterm-256color"}
    with pexpect.spawn(str(BLOCKSTEP), [str(trace)], env=terminal, dimensions=(40, 120), timeout=120) as app:
        app.expect_exact("The trace ends here")
        used = psutil.Process(app.pid).cpu_times()
        app.kill(signal.SIGKILL)
        app.wait()
    return f"{used.user + used.system:.2f} s"


def time_long_runs(scratch: Path) -> None:
    """Print CPU times, at about 10,000 and 100,000 nodes."""
    of_trace = "Lines as a trace", "Open the trace", "Its first frame", "`audit` it"
    heading("Run", "Nodes", "Save", "MB", "`load_run`", "`shot`", *of_trace)
    saved, trace = scratch / "run.json", scratch / "run.jsonl"
    for search, budget in (("best-first", 360), ("best-first", 3600), ("mcts", 9000), ("mcts", 90_000)):
        live = Run(seeded_problem(12, 41), Settings(search, "uniform", "noisy:9", options=Options(budget, c=30)))
        live.finish()
        nodes, saving, lines = len(live.tree.nodes), cpu_seconds(save_run, saved, live), to_trace(live)
        trace.write_text(lines)
        del live
        opening = f"{saved.stat().st_size / 1e6:.1f}", cpu_seconds(load_run, saved), command_seconds("shot", saved)
        tracing = cpu_seconds(open_trace, trace), first_frame_seconds(trace), command_seconds("audit", trace)
        row(search, f"{nodes:,}", saving, *opening, f"{lines.count('\n'):,}", *tracing)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--only-runs", action="store_true", help="leave out the problem files")
    given = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        time_long_runs(Path(scratch))
    if not given.only_runs:
        check_problems(given.data)


def check_problems(data: Path) -> None:
    problems, known = data / "problems", costs(data)
    heading("Check", "Result")
    basic = [path for folder in problems.glob("planbench/generated_basic*") for path in problem_files(folder)]
    results = solve(*basic, "--search", "best-first", "--value", "exact")
    optimal = (result["moves"] == known[path]["published"] for result, path in zip(results, basic, strict=True))
    row("Best-first with the exact value meets PlanBench's published optimum", share(optimal))

    paths = [path for path in problem_files(problems) if not any(word in str(path) for word in NO_PLAN)]
    row("`solve` with no options, on every solvable file", share(each.get("solved", False) for each in solve(*paths)))
    small = [path for path in paths if len(load_problem(path).problem.blocks) <= PEER_BLOCKS]
    with tempfile.TemporaryDirectory() as scratch:
        check_verdicts(problems / "planbench", Path(scratch))
        check_writing(
            [path for index, path in enumerate(small) if "dialects" in path.parts or index % 5 == 0], Path(scratch)
        )


if __name__ == "__main__":
    main()
