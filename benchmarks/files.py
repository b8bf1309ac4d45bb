"""Every public problem file through the command line, with what is written checked by unified-planning."""

import json
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

from common import costs, domain_of, heading, parser, problem_files, row, share, solve
from unified_planning.engines import SequentialPlanValidator
from unified_planning.io import PDDLReader

from blockstep.engine.api import load_problem
from blockstep.tui.cli import main as blockstep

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


def main() -> None:
    data = parser(__doc__).parse_args().data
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
