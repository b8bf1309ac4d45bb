import pytest
from support import SUSSMAN, finished, run_of

from blockstep.engine.guides import rules
from blockstep.engine.run.answers import Edits


def test_calls_are_queries_whatever_a_cache_holds():
    asked = []

    def policy(queries):
        asked.extend(queries)
        return rules.uniform_policy(queries)

    first, second = (run_of(SUSSMAN, "greedy", {"policy": policy}, memory=False).finish() for _ in range(2))
    assert first.calls == second.calls == {"policy": 12, "value": 0, "world": 12}
    assert len(asked) < 24


@pytest.mark.parametrize("search", ["greedy", "beam", "best-first", "astar", "dfs", "mcts", "uct", "gumbel", "mpc"])
def test_a_forced_move_is_the_only_one_taken_from_its_state(search):
    original = finished(SUSSMAN, search, policy="exact", value="exact")
    branch = original.branch(Edits(moves={SUSSMAN.start: ("b", "c")}))
    branch.finish()
    assert [child.move for child in branch.tree.nodes[0].children] == [("b", "c")]
    assert len(original.result.plan) == 3
