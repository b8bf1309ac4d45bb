import json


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
