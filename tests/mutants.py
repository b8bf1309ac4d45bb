"""Measure how many small faults the tests catch: `make mutants`, or `python tests/mutants.py [AREA ...]`.

mutmut makes the faults, which it calls mutants. Each area is checked by its own tests alone, in a copy of the sources
under build/mutants/. The mutants that no test caught are written to build/mutants/AREA/survivors.diff.

mutmut changes only the bodies of functions. It leaves alone the constants and tables of a module or a class, and
whatever is inside a call of `len` or `isinstance`.
"""

import argparse
import ast
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from mutmut.configuration import reset_config
from mutmut.mutation.diff_apply import get_diff_for_mutant
from mutmut.stats import status_by_exit_code

ROOT = Path(__file__).parent.parent
SCRATCH = ROOT / "build" / "mutants"


class Area(NamedTuple):
    sources: list[str]
    """Patterns, below engine/."""
    tests: list[str]
    """Patterns, below tests/engine/."""


AREAS = {
    "search": Area(["search/*.py"], ["search/*.py"]),
    "debug": Area(["debug/*.py"], ["debug/*.py"]),
    "world": Area(["world/*.py", "puzzle/*.py", "run/truth.py"], ["world/*.py", "puzzle/*.py", "run/test_truth.py"]),
    "exact": Area(["world/exact/*.py"], ["world/exact/*.py"]),
    "statistics": Area(
        ["studies/intervals.py", "studies/results.py"], ["studies/test_intervals.py", "studies/test_results.py"]
    ),
}
BROAD_TESTS = {
    "test_contract.py",
    "test_limits.py",
    "test_baseline_cases.py",
    "test_real_runs.py",
    "test_large_problems.py",
    "test_second_puzzle.py",
}
"""These make many long runs, which is too slow to repeat for each mutant."""

CONFIGURATION = '''
[tool.pytest.ini_options]
pythonpath = ["tests"]
# pytest starts once for each mutant, so it goes without the plugins that slow its start and its end.
addopts = """--import-mode=importlib --assert=plain -p no:cacheprovider -p no:unraisableexception -p no:doctest
    -p no:threadexception -p no:faulthandler -p no:junitxml -p no:logging -p no:pastebin -p no:warnings"""

[tool.mutmut]
source_paths = ["blockstep"]
only_mutate = {sources}
pytest_add_cli_args_test_selection = {tests}
pytest_add_cli_args = ["--tb=no"]
process_isolation = "forkserver"  # so that no mutant meets anything that a run of the true code left behind
timeout_constant = 60.0  # only for a mutant that waits for ever; see the limit on CPU time below
timeout_multiplier = 2.0
use_git_change_detection = false
track_dependencies = false
'''
ADDED_TO_CONFTEST = """
import math, os, resource, time
from hypothesis import Phase, settings

# A failure is enough. Finding its smallest example would only take time.
settings.register_profile("mutants", settings.default, phases=[Phase.explicit, Phase.generate])
settings.load_profile("mutants")

def pytest_runtest_setup():
    if "__mutmut_" in os.environ["MUTANT_UNDER_TEST"]:
        # Each test gets three seconds of CPU time. By the clock, a busy machine would make any mutant look endless.
        _, most = resource.getrlimit(resource.RLIMIT_CPU)
        resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(time.process_time()) + 3, most))
"""
_LEFT_DECORATED = {"classmethod", "staticmethod", "overload"}
_CACHES = {"cache", "lru_cache"}


def without_decorators(source: str) -> str:
    """Write `@property def f` as `def f` and then `f = property(f)`, because mutmut skips decorated functions.

    A cache is dropped, or else mutmut would not see that a test which is answered from it uses the function.
    """
    lines = source.splitlines(keepends=True)
    for function in ast.walk(ast.parse(source)):
        if not isinstance(function, ast.FunctionDef):
            continue
        for decorator in reversed(function.decorator_list):
            name = ast.unparse(decorator)
            if name in _LEFT_DECORATED:
                continue
            lines[decorator.lineno - 1] = ""
            if name.partition("(")[0] not in _CACHES:
                indent = " " * function.col_offset
                lines[function.end_lineno - 1] += f"{indent}{function.name} = {name}({function.name})\n"
    return "".join(lines)


def lay_out(area: Area, folder: Path) -> None:
    """Copy the project as it is installed, because mutmut takes a module's name from its path."""
    shutil.rmtree(folder, ignore_errors=True)
    caches = shutil.ignore_patterns("__pycache__")
    for name in ("engine", "tui", "checkpoints"):
        shutil.copytree(ROOT / name, folder / "blockstep" / name, ignore=caches)
    (folder / "blockstep" / "__init__.py").touch()
    shutil.copytree(ROOT / "tests", folder / "tests", ignore=caches)
    with (folder / "tests" / "conftest.py").open("a") as conftest:
        conftest.write(ADDED_TO_CONFTEST)

    sources = [*(folder / "blockstep" / "engine").glob(pattern) for pattern in area.sources]
    for path in sources:
        path.write_text(without_decorators(path.read_text()))
    tests = [*(folder / "tests" / "engine").glob(pattern) for pattern in area.tests]
    configuration = CONFIGURATION.format(
        sources=json.dumps([str(path.relative_to(folder)) for path in sources]),
        tests=json.dumps(sorted(str(path.relative_to(folder)) for path in tests if path.name not in BROAD_TESTS)),
    )
    (folder / "pyproject.toml").write_text(configuration)


def run_mutmut(folder: Path, *words: str) -> None:
    """Run one test process at a time, and keep what mutmut prints."""
    mutmut = Path(sys.executable).with_name("mutmut")
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    log = folder / "mutmut.log"
    with log.open("w") as output:
        command = [mutmut, "run", "--max-children", "1", *words]
        ended = subprocess.run(command, cwd=folder, env=environment, stdout=output, stderr=output, check=False)
    if ended.returncode != 0:
        sys.exit(f"mutmut failed; see {log}")


def report(folder: Path) -> str:
    """Write down the survivors, and give the count. A mutant that makes a test run for ever is caught too."""
    statuses: Counter[str] = Counter()
    survivors = []
    with chdir(folder):
        reset_config()
        for record in sorted(Path("mutants").rglob("*.py.meta")):
            source = record.relative_to("mutants").with_suffix("")
            for name, exit_code in json.loads(record.read_text())["exit_code_by_key"].items():
                status = status_by_exit_code[exit_code]
                statuses[status] += 1
                if status not in ("killed", "timeout"):
                    survivors.append(f"# {name}: {status}\n{get_diff_for_mutant(name, path=source)}\n")
    (folder / "survivors.diff").write_text("\n".join(survivors))
    total = statuses.total()
    caught = total - len(survivors)
    return f"{caught:,} / {total:,} caught ({caught / total:.1%}), {statuses['timeout']} of them by the time limit"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", choices=AREAS, help="all of them, if none is named")
    for name in parser.parse_args().areas or AREAS:
        folder = SCRATCH / name
        lay_out(AREAS[name], folder)
        run_mutmut(folder)
        print(f"{name}: {report(folder)}", flush=True)


if __name__ == "__main__":
    main()
