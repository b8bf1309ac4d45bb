"""Every heading and mark that a panel prints is explained, for the search that printed it."""

import json

import pytest
from driving import STEADY, opened

from blockstep.engine.formats.notation import read_problem
from blockstep.engine.run.driver import Run
from blockstep.engine.run.searches import SEARCHES
from blockstep.engine.run.settings import Settings
from blockstep.engine.search.task import Options
from blockstep.engine.world.generate import seeded_problem
from blockstep.tui.kit.panel import Drawing
from blockstep.tui.panels.blocks import draw_blocks
from blockstep.tui.panels.frontier import draw_frontier
from blockstep.tui.panels.map.colourings import COLOURINGS
from blockstep.tui.panels.map.drawing import draw_map
from blockstep.tui.panels.map.marks import MEANINGS
from blockstep.tui.panels.moves import draw_moves
from blockstep.tui.panels.tree import draw_tree
from blockstep.tui.panels.world import draw_world
from blockstep.tui.screens.search.explaining import explain, settings_of
from blockstep.tui.screens.search.glossary import GLOSSARY
from blockstep.tui.session.session import Session

PUNCTUATION = set(" .,;:()'/+-=<_·…→↑↓│├└")
PARTIAL = read_problem("ac;bd;e", "*abc;ed")


def drawings(session):
    """Yield a panel's name, a picture of it and the map's colouring."""
    for width, height in ((44, 7), (80, 14)):
        yield "tree", draw_tree(session, print, width, height), ""
        yield "moves", draw_moves(session, 0, width, height), ""
        yield "frontier", draw_frontier(session, 0, print, width, height), ""
        yield "world", draw_world(session, width, height), ""
        yield "blocks", draw_blocks(session, width, height), ""
    for colouring in COLOURINGS:
        yield "map", draw_map(session, 70, 12, colouring=colouring).drawing, colouring.title


def check(session):
    for name, drawing, colouring in drawings(session):
        explained = explain(GLOSSARY[name], drawing, settings_of(session, colouring))
        assert explained.unknown_columns == [], name
        covered = set("".join(term.name + term.meaning for term in explained.columns))
        covered |= set("".join(term.name for term in explained.marks))
        printed = {*text for line in drawing.lines for text, _ in line}
        symbols = {each for each in printed if not (each.isascii() and each.isalnum())}
        assert symbols - covered - PUNCTUATION == set(), (name, colouring)


def check_throughout(problem, settings):
    run = Run(problem, settings)
    list(run)
    session = Session(run)
    ends = session.timeline.step_ends
    for when in {0, ends[len(ends) // 2], session.when - 1}:
        session.show(when)
        check(session)


@pytest.mark.parametrize("search", [name for name, info in SEARCHES.items() if info.file is None])
def test_every_search(search):
    check_throughout(PARTIAL, Settings(search, "uniform", "noisy:1", watch="none", options=Options(budget=14)))


@pytest.mark.parametrize(("blocks", "search"), [(8, "beam"), (20, "mcts"), (200, "greedy")])
def test_a_faulty_world_and_large_problems(blocks, search):
    settings = Settings(search, "uniform", "noisy:1", "slippery:0.5", options=Options(budget=5))
    check_throughout(seeded_problem(blocks, 0), settings)


def test_every_shade_and_mark_of_the_map():
    for colouring in COLOURINGS:
        forms = {*term.forms for term in GLOSSARY["map"].marks if term.only in ("", "imagined", colouring.title)}
        assert {shade.fill for shade in colouring.shades} | set(MEANINGS) <= forms


async def test_a_trace(tmp_path):
    lines = [
        {"blockstep_trace": 1, "puzzle": "blocksworld", "start": "ac;b", "goal": "abc", "values": "reward"},
        {"node": 0, "state": "ac;b"},
        {"node": 1, "parent": 0, "move": "c_", "prior": 0.7, "value": 0.8, "n": 1, "q": 0.8, "score": 2},
        {"node": 2, "parent": 0, "move": "ab", "prior": 0.3},
    ]
    (trace := tmp_path / "search.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    async with opened(str(trace)) as app:
        assert "A findings" in (await app.press("end")).splitlines()[-1]
        check(app.session)
        assert "The visits that the trace gave." in await app.press("2 H")


def test_a_column_that_is_not_ours_gets_no_meaning_of_ours():
    explained = explain(GLOSSARY["frontier"], Drawing([[(" move, state   gap  g true", "")]]), {"", "run"})
    assert ([term.name for term in explained.columns[1:]], explained.unknown_columns) == (["g", "true"], ["gap"])


async def test_the_key_and_a_click_on_a_heading_explain_this_search():
    async with opened(f"{STEADY} --search uct") as app:
        text = await app.press("space*3 2 H")
        assert ("c·√(ln ΣN/N). It is ∞" in text, "c·P·√" in text) == (True, False)
        assert "Columns" not in await app.press("H")
        assert "How far the leaf is from being chosen" in await app.click("gap")
