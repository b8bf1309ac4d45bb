"""Which code may import which, and what stays unloaded."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

from blockstep.tui.scripting.picture import font

ROOT = Path(__file__).parent.parent
LAYERS = [
    "errors",
    "stopping",
    "collector",
    "signals",
    "workers",
    "wording",
    "puzzle",
    "world",
    "game24",
    "formats",
    "guides",
    "search",
    "nets",
    "server",
    "run",
    "traces",
    "debug",
    "thoughts",
    "studies",
    "audit",
    "monkeys",
    "api",
]


def imports(path):
    package = ".".join(("blockstep", *path.relative_to(ROOT).parent.parts))
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield resolve_name("." * node.level + (node.module or ""), package)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_each_engine_folder_imports_only_from_those_above_it():
    for path in (ROOT / "engine").glob("**/[a-z]*.py"):
        own = path.relative_to(ROOT / "engine").parts[0].removesuffix(".py")
        for parts in (name.split(".") for name in imports(path)):
            assert parts[0] not in ("textual", "rich"), path
            assert parts[0] != "torch" or own == "nets", path
            if parts[0] == "blockstep":
                assert parts[1] == "engine", path
                assert LAYERS.index(parts[2]) <= LAYERS.index(own), path


@pytest.mark.parametrize(
    ("code", "unloaded"),
    [
        ("main(['solve', '--random', '9', '--search', 'astar', '--policy', 'sequence'])", "numpy textual highspy"),
        (
            "main(['solve', '--random', '5', '--search', 'mcts', '--policy', 'sequence'])",
            "torch textual openai",
        ),
        ("main(['export', '--random', '9'])", "torch textual numpy"),
        ("main([])", "torch highspy numpy"),
    ],
)
def test_heavy_libraries_load_only_when_needed(code, unloaded):
    script = f"import sys; from blockstep.tui.cli import main; {code}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "blockstep.engine.world.state" in loaded
    assert not set(unloaded.split()) & set(loaded)


def test_the_font_has_every_symbol_that_the_screen_uses():
    sources = [
        *(ROOT / "tui").rglob("*.py"),
        *(ROOT / "engine" / "search").glob("*.py"),
        *(ROOT / "engine" / "run").glob("*.py"),
    ]
    symbols = {symbol for path in sources for symbol in path.read_text() if not symbol.isascii()}
    for bold in (False, True):
        missing = bytes(font(bold).getmask("\U0010ffff"))
        assert [symbol for symbol in symbols if bytes(font(bold).getmask(symbol)) == missing] == []
