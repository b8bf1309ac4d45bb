import csv
import io
import json
import re

from support import SUSSMAN, run_of

from blockstep.engine.api import distance, read_problem, seeded_problem
from blockstep.engine.guides.protocols import Unreadable
from blockstep.engine.run.exports import to_csv, to_dot, to_posthoc


def test_exports_hold_the_tree_and_the_truth():
    run = run_of(seeded_problem(5, 2), "best-first", value="noisy:1")
    plan, nodes = run.finish().plan, run.tree.nodes
    rows = list(csv.DictReader(io.StringIO(to_csv(run))))
    assert [(float(row["value"]), int(row["true"])) for row in rows] == [
        (node.value, distance(node.state, run.problem.goal)) for node in nodes
    ]
    assert (to_dot(run).count(" -> "), to_dot(run).count("penwidth")) == (len(nodes) - 1, 2 * len(plan) + 1)
    events = json.loads(to_posthoc(run))["events"]
    assert (events[0]["type"], events[-1]["type"]) == ("source", "destination")
    assert [event["id"] for event in events if event["type"] == "expanding"] == [
        str(node.id) for node in run.tree.expanded
    ]
    born = [event["id"] for event in events if event["type"] in ("source", "generating")]
    assert all(born.index(event["pId"]) < born.index(event["id"]) for event in events if event["pId"])


def test_text_stays_text_in_exports():
    run = run_of(
        read_problem("-a,b;c", "c,b,-a"), "greedy", {"world": lambda queries: [Unreadable('=1 "x" \\N &lt;\n')]}
    )
    run.finish()
    assert [row["state"] for row in csv.DictReader(io.StringIO(to_csv(run)))] == ["'-a,b;c", '\'=1 "x" \\N &lt;\\n']
    assert r'"=1 \"x\" \\N &amp;lt;\\n\nimpossible"' in to_dot(run)


def test_solve_saves_and_export_converts(cli, tmp_path):
    saved = tmp_path / "run.json"
    assert cli("solve", "--start", "ac;b", "--goal", "abc", "--search", "astar", "--save", saved)[0] == 0
    for name, opening in (("t.trace.json", '{"version"'), ("t.dot", "digraph"), ("t.csv", "id,"), ("t.txt", "format")):
        assert cli("export", saved, "-o", tmp_path / name)[0] == 0
        assert (tmp_path / name).read_text().startswith(opening)
    assert "saved run" in cli("solve", saved)[2]
    assert "takes no --budget" in cli("shot", saved, "--budget", "5")[2]


def test_a_csv_has_true_distances_beyond_thirty_blocks():
    run = run_of(seeded_problem(35, 0), "greedy", budget=6)
    run.finish()
    rows = csv.DictReader(io.StringIO(to_csv(run)))
    assert [int(row["true"]) for row in rows] == [distance(node.state, run.problem.goal) for node in run.tree.nodes]


def test_a_posthoc_trace_has_a_view_and_a_place_for_each_node():
    run = run_of(SUSSMAN, "astar", budget=1)
    run.finish()
    trace = json.loads(to_posthoc(run))
    born = [event for event in trace["events"] if event["type"] in ("source", "generating")]
    assert [(event["x"], event["y"], event["px"]) for event in born] == [
        (1.5, 0, 1.5),
        (0.5, 3, 1.5),
        (1.5, 3, 1.5),
        (2.5, 3, 1.5),
    ]
    used = set(re.findall(r"\$\.(\w+)", json.dumps(trace["views"]["main"])))
    assert all(used <= event.keys() for event in trace["events"])
