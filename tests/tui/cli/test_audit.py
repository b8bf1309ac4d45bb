import json
from pathlib import Path


def test_a_bad_file_does_not_stop_the_rest(cli, file, tmp_path):
    saved = tmp_path / "run.json"
    cli("solve", "--start", "ac;b", "--goal", "abc", "--search", "astar", "--save", saved)
    status, out, error = cli("audit", tmp_path / "missing", file("a.txt", "hello"), file("b", ""), saved, "--json")
    assert status == 2
    missing, unknown, empty = error.splitlines()
    assert "missing: No such file" in missing
    assert "a.txt: this is not" in unknown
    assert "b: the file is empty" in empty
    item = json.loads(out)
    assert (item["file"], item["solved"], item["cause"], item["findings"]) == (str(saved), True, None, [])
    assert cli("audit", saved)[0] == 0


def test_a_run_and_its_exports_are_audited(cli, tmp_path):
    saved, trace, posthoc = (tmp_path / name for name in ("run.json", "run.jsonl", "run.trace.json"))
    parts = ["--policy", "uniform", "--value", "misplaced"]
    cli("solve", "--start", "ac;b", "--goal", "abc", "--search", "mcts", *parts, "--save", saved)
    for export in (trace, trace, posthoc):
        assert cli("export", saved, "-o", export)[0] == 0
    status, out, _ = cli("audit", saved, trace, posthoc, "--json")
    items = [json.loads(line) for line in out.splitlines()]
    assert (status, [item["solved"] for item in items]) == (0, [True, True, None])
    assert len({item["nodes"] for item in items}) == 1


def test_a_finding_fails_and_its_text_stays_text(cli, file):
    path = file("t.txt", '{"blockstep_trace": 1}\n{"node": "\\u001b[2J", "value": NaN}\n{"node": 2, "par')
    status, out, error = cli("audit", path)
    assert status == 1
    assert "not a number, line 2: The value of \\x1b[2J is NaN" in out
    assert "line 3, the last, is cut off" in error
    (finding,) = json.loads(cli("audit", path, "--json")[1])["findings"]
    assert (list(finding), finding["node"]) == (["check", "node", "message"], "\x1b[2J")


def test_a_run_of_an_own_puzzle_is_audited_once_the_puzzle_is_named(cli, file, tmp_path):
    saved, jugs = tmp_path / "run.json", f"{Path(__file__).parents[3] / 'examples' / 'jugs.py'}:Jugs"
    cli("solve", "--puzzle", jugs, "--save", saved)
    status, _, error = cli("audit", saved)
    assert (status, "add --puzzle" in error) == (2, True)
    status, out, _ = cli("audit", saved, "--puzzle", jugs, "--json")
    assert (status, json.loads(out)["solved"]) == (0, True)
    status, _, error = cli("audit", file("a.jsonl", '{"blockstep_trace": 1}\n'), "--puzzle", jugs)
    assert (status, "only for a saved run" in error) == (2, True)
