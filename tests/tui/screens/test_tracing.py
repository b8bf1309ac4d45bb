"""A trace in the app."""

import json

from driving import opened

HEADER = {"blockstep_trace": 1, "puzzle": "blocksworld", "start": "ac;b", "goal": "abc", "values": "reward"}
LINES = [
    {"node": "root", "state": "ac;b"},
    {"node": "fine", "parent": "root", "move": "c_", "prior": 0.25, "value": 0.75},
    {"step": True},
    {"node": "[b]odd", "parent": "root", "move": "ab", "prior": 0.75},
    {"step": True},
]


def text_of(*lines):
    return "".join(json.dumps(line) + "\n" for line in lines)


async def test_a_finding_is_counted_listed_and_gone_to(file):
    async with opened() as app:
        app.app.folder = file("mine.jsonl", text_of(HEADER, *LINES)).parent
        await app.type(["o", *"mine.jsonl", "enter"])
        assert "1 finding" in await app.press("home space")
        assert app.shows("Added fine (c→table) below root: P 0.25, value 0.75.")
        assert "0.75!" not in app.text
        assert "line 5" in await app.press("A")
        await app.press("enter")
        assert (app.session.step, app.session.cursor.name, app.shows("a is under c")) == (2, "[b]odd", True)
        await app.press("r")
        assert app.shows("only records a search")


async def test_a_growing_file_is_followed_and_a_new_one_is_opened_afresh(file):
    path = file("mine.jsonl", text_of(HEADER, *LINES[:3]))
    async with opened(str(path)) as app:
        first = app.session
        with path.open("a") as more:
            more.write(text_of(*LINES[3:]) + '{"node": "half')
        await app.until(lambda: "1 finding" in app.text)
        assert (app.session is first, app.shows("It has 3 nodes")) == (True, True)

        path.write_text(text_of({"blockstep_trace": 1}, *({"node": number, "text": "x" * 99} for number in range(5))))
        await app.until(lambda: app.shows("It has 5 nodes, and there is no truth"))


def test_a_posthoc_trace_has_labels_and_exports(cli, file, tmp_path):
    events = [{"type": "source", "id": "A"}, {"type": "generating", "id": "B", "pId": "A", "f": 7.5}]
    path = file("mine.trace.json", json.dumps({"version": "1.4.0", "events": events}))
    _, screen, _ = cli("shot", path, "--keys", "left")
    assert ("no truth" in screen, "Added B below A: score 7.5, “generating”." in screen) == (True, True)
    assert "0 -> 1" in cli("export", path, "--format", "dot")[1]
    assert "takes no --value" in cli("shot", path, "--value", "exact")[2]
    assert "is a trace already" in cli("export", path, "-o", tmp_path / "again.jsonl")[2]


async def test_s_offers_a_name_that_a_trace_can_be_written_to(file):
    path = file("mine.jsonl", text_of(HEADER, *LINES))
    async with opened(str(path)) as app:
        app.app.folder = path.parent
        await app.press("s enter")
    assert len((path.parent / "nodes.csv").read_text().splitlines()) == 1 + 3


async def test_the_plots_show_a_trace_s_visits_and_say_why_not_its_rewards(file):
    visit = {"node": "fine", "n": 1, "q": 0.75}
    async with opened(str(file("mine.jsonl", text_of(HEADER, *LINES[:2], visit, {"step": True})))) as app:
        await app.press("l")
        assert app.shows("does not call its values distances")
        assert (app.shows("The root's moves · visits N"), app.shows("c→table ✓")) == (True, True)
