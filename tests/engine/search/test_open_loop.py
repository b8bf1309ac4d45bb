from graphs import ending, expansions, searched, story

from blockstep.engine.search.task import Reason


def test_the_policys_plan_is_played_as_written():
    run = searched("S:Ga a:G", "open-loop", wrote="aG")
    assert story(run)[:2] == [
        ["S: The search is at the start state."],
        ["S: The policy wrote a plan of 2 moves: →a →G."],
    ]
    assert (run.result.plan, run.result.calls["policy"]) == (["a", "G"], 1)


def test_a_policy_that_writes_no_plans_is_followed_without_memory():
    run = searched("S:a a:SG", "open-loop", {"a": [0.9, 0.1]}, max_depth=4)
    assert (expansions(run), ending(run)) == ("SaSa", (Reason.DEPTH, "S"))
