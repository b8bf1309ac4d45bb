import pytest
from graphs import Graph, start_run

from blockstep.engine.run.driver import Run


@pytest.mark.parametrize(
    ("search", "wrote", "solved"),
    [
        ("astar", None, True),
        ("exact", None, True),
        ("dfs", None, True),
        ("open-loop", "abG", True),
        ("beam", None, False),
    ],
)
def test_under_the_first_rules_most_searches_went_past_the_depth_limit(search, wrote, solved):
    today = start_run(Graph("S:a a:b b:G"), search, values={"S": 0, "a": 0, "b": 0}, wrote=wrote, max_depth=2)
    then = Run(today.problem, today.settings, parts=today.given, rules=1)
    assert (today.finish().solved, then.finish().solved) == (False, solved)
