"""Saving, reopening, going on, and exporting."""

import json
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import SUSSMAN, run_of

from blockstep.engine.api import InputError, Reason, Run, Settings, seeded_problem
from blockstep.engine.run.answers import Edits
from blockstep.engine.run.saved import load_run, save_run
from blockstep.engine.run.searches import SEARCHES

SAMPLES = sorted((Path(__file__).parents[2] / "data" / "runs").glob("*.json"))


def story(run):
    events = enumerate(run.timeline.events)
    return [(event.describe(when), event.node.state, run.timeline.counters(when)) for when, event in events], [
        *run.timeline.step_ends
    ]


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("events", [1, 9, 10**6])
def test_a_reopened_run_goes_on_to_the_same_result(search, events, tmp_path):
    run = run_of(seeded_problem(6, 8), search, policy="sequence", value="sequence", world="sequence", budget=12)
    list(islice(run, events))
    save_run(tmp_path / "run.json", run)
    reopened = load_run(tmp_path / "run.json").run
    assert (story(reopened), reopened.parts) == (story(run), {})
    run.finish(), reopened.finish()
    assert story(reopened) == story(run)


def test_edits_and_endings_from_outside_are_kept(tmp_path):
    broken = run_of(SUSSMAN, "mcts", {"value": lambda queries: [1 / (len(queries[0][1]) - 3)]})
    hurried = Run(seeded_problem(9, 0), Settings("astar"), time_limit=1e-9)
    branch = run_of(SUSSMAN, "astar").branch(Edits({SUSSMAN.start: ("b", "c")}, {(("a", "c", "b"),): 7.5}))
    for run, reason in ((broken, Reason.PART), (hurried, Reason.TIME), (branch, Reason.EXHAUSTED)):
        assert run.finish().reason is reason
        save_run(tmp_path / "run.json", run)
        assert story(load_run(tmp_path / "run.json").run) == story(run)


def test_a_run_file_never_loads_the_code_that_it_names(file, tmp_path):
    mine = file("mine.py", f"open({str(tmp_path / 'ran')!r}, 'w')\ndef value(state, goal): return len(state)")
    for name in (f"{mine}:value", f"shuffled:{mine}:value"):
        run = run_of(seeded_problem(5, 1), "best-first", value=name)
        list(islice(run, 8))
        save_run(tmp_path / "run.json", run)
        (tmp_path / "ran").unlink()
        result = load_run(tmp_path / "run.json").run.finish()
        assert (result.reason, f"--value {name}" in result.detail, (tmp_path / "ran").exists()) == (
            Reason.PART,
            True,
            False,
        )
        assert load_run(tmp_path / "run.json", {"value": name}).run.finish().plan == run.finish().plan


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_of_each_format_opens_whole(path):
    stored, run = json.loads(path.read_text()), load_run(path).run
    assert [[event.phase, event.node.id] for event in run.timeline.events] == stored["events"]
    assert (run.result and run.result.reason) == (stored["result"] and stored["result"]["reason"])


def test_every_search_has_a_sample():
    assert {path.stem for path in SAMPLES} >= {f"format-1-{search}" for search in SEARCHES}


def test_the_app_opens_a_run_at_its_last_step_without_the_networks():
    path = next(path for path in SAMPLES if path.stem.endswith("mcts"))
    script = (
        f"import sys; sys.modules['numpy'] = None; from blockstep.tui.cli import main; main(['shot', {str(path)!r}])"
    )
    screen = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert ("policy sequence" in screen, "Not solved after 6 expansions" in screen) == (True, True)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: text[:-200], "damaged or cut short"),
        (lambda text: text.replace('"format":1', '"format":2'), "format 2"),
        (lambda text: '{"a": 1}', "not a blockstep run"),
        (lambda text: '{"a":' * 10**5, "damaged"),
        (lambda text: text.replace('["select",1]', '["select",2]'), "does not follow"),
    ],
)
def test_a_damaged_or_newer_file_gets_one_line(change, words, cli, file):
    text = next(path for path in SAMPLES if path.stem.endswith("mcts")).read_text()
    status, _, error = cli("shot", file("run.json", change(text)))
    assert (status, error.count("\n"), words in error) == (2, 1, True)


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), st.randoms(), st.sampled_from([None, -1, 10**30, 1.5, "x", [], {}, [[]], True]))
def test_any_damage_gives_a_run_or_an_input_error(tmp_path_factory, path, rng, junk):
    holder = document = json.loads(path.read_text())
    while isinstance(
        holder[key := rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))], list | dict
    ):
        if not holder[key] or rng.random() < 0.2:
            break
        holder = holder[key]
    holder[key] = junk
    (damaged := tmp_path_factory.getbasetemp() / "damaged.json").write_text(json.dumps(document))
    try:
        assert story(load_run(damaged).run)[0]
    except InputError as error:
        message = str(error)
    else:
        message = str(damaged)
    assert message.startswith(str(damaged))


def test_a_run_of_the_first_rules_goes_on_by_them_and_says_so_when_saved(tmp_path):
    samples = {path.stem.removeprefix("format-1-"): path for path in SAMPLES}
    run = load_run(samples["gumbel-unfinished"]).run
    run.finish()
    assert story(run) == story(load_run(samples["gumbel-five-moves"]).run)
    save_run(tmp_path / "old.json", run)
    assert story(load_run(tmp_path / "old.json").run) == story(run)

    afresh = Run(run.problem, run.settings)
    afresh.finish()
    save_run(tmp_path / "new.json", afresh)
    assert story(afresh) != story(run)
    assert [json.loads((tmp_path / name).read_text())["rules"] for name in ("old.json", "new.json")] == [1, 2]


def test_a_run_of_newer_rules_asks_for_an_upgrade(file):
    with pytest.raises(InputError, match="rules 99; this blockstep knows up to 2, so upgrade it"):
        load_run(file("run.json", SAMPLES[0].read_text().replace('"format":1', '"format":1,"rules":99')))
