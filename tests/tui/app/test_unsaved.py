"""The user's work outlasts a switch to something else, and the app itself."""

from pathlib import Path

from driving import opened

from blockstep.engine.api import load_problem
from blockstep.engine.run.saved import load_run
from blockstep.tui.cli.open_app import keep_work
from blockstep.tui.scripting.script import load_script


def sizes(app):
    return [len(session.problem.blocks) for session in app.app.stepper.runs.sessions]


async def test_each_edited_problem_stays_in_the_list_and_is_written(tmp_path):
    async with opened() as app:
        await app.press("e + enter a right enter")
        assert sizes(app) == [6]
        await app.press("e + enter g enter")
        assert sizes(app)[:-1] == [6, 7]
    keep_work(app.app)
    assert sorted(len(load_problem(path).problem.blocks) for path in (tmp_path / "problems").iterdir()) == [6, 7]


async def test_a_branch_outlasts_opening_a_run_and_is_written_unless_saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with opened() as app:
        await app.press("space*2 x enter enter s enter space*2 x down enter 9 enter r o")
        await app.type("run.json")
        await app.press("enter")
        assert [len(session.run.edits) for session in app.app.stepper.runs.sessions] == [0, 1, 2, 1]
    keep_work(app.app)
    assert [len(load_run(path).run.edits) for path in (tmp_path / "runs").iterdir()] == [2]


async def test_a_second_recording_does_not_replace_an_unsaved_one(tmp_path):
    async with opened() as app:
        await app.press("ctrl+r space ctrl+r esc ctrl+r z ctrl+r esc")
    keep_work(app.app)
    assert len(list((tmp_path / "recordings").iterdir())) == 2


async def test_a_lesson_and_a_failed_open_leave_the_folder_alone(file):
    script = load_script(str(file("lesson.script", "format 1\nopen --start ab --goal ba --search astar\nsay Hello")))
    async with opened() as app:
        await app.press("e + enter o")
        await app.type("nowhere/x.pddl")
        await app.press("enter")
        app.app.hook.teach(script)
        await app.until(lambda: app.app.hook.lesson.shown)
        app.interrupt("escape")
        await app.press("")
        assert (app.app.folder, sizes(app)) == (Path(), [2, 6])
