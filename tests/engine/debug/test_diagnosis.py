import math

import pytest
from graphs import Graph, searched, start_run

from blockstep.engine.debug import diagnosis as module
from blockstep.engine.debug.diagnosis import diagnose
from blockstep.engine.errors import Interrupted
from blockstep.engine.run.answers import Edits
from blockstep.engine.search.task import Reason
from blockstep.engine.stopping import never

FORK = "S:ab a:c c:e e:G b:d d:G"
"""By way of a, the plan has one move too many."""
TRAP = "S:ab a:c b:G"
"""By way of a, there is no plan."""
TO_A = {"S": [0.9, 0.1]}
FORCED = Edits(moves={"S": "a"})
SOLVES, SHORTENS = "the same search solves the problem.", "the same search finds a shorter plan."
NO_WASTE = "0 (0%) revisited a state, 0 (0%) led no further and 0 (0%) were impossible states."


def blame(*arguments, **keywords):
    diagnosis = diagnose(searched(*arguments, **keywords))
    return list(diagnosis.blamed), diagnosis.verdict


def test_a_worked_report():
    assert diagnose(searched(FORK, "greedy", TO_A)).paragraphs() == [
        ("Result", "Solved in 4 moves after 4 expansions, verified in the simulator. The optimum is 3."),
        ("Blame", f"The policy: with it made exact, {SHORTENS}"),
        (
            "Path",
            "It was on a shortest plan only at its root, until step 1. "
            "From there, the optimal →b was not followed: the policy ranked it 2 of 2, with P 0.10.",
        ),
        ("Work", f"Of 5 nodes, {NO_WASTE}"),
        (
            "Policy",
            "It favoured a non-optimal move in 1 of 4 expansions. Made exact: solved in 3 moves after 3 expansions.",
        ),
        ("Options", "No better with depth 256."),
    ]


def test_the_report_of_a_run_that_could_not_have_done_better():
    best = diagnose(searched(FORK, "greedy", "exact"))
    assert (best.blamed, best.optimum) == ((), (3, 3))
    assert best.paragraphs()[1:] == [
        ("Blame", "Nothing: no plan is shorter."),
        ("Path", "It found a shortest plan."),
        ("Work", f"Of 4 nodes, {NO_WASTE}"),
    ]
    hopeless = dict(diagnose(searched("S:a", "exact")).paragraphs())
    assert hopeless["Result"] == "Not solved after 0 expansions: unsolvable. No plan exists."
    assert (hopeless["Blame"], list(hopeless)) == ("Nothing: no plan exists.", ["Result", "Blame", "Work"])


def test_a_rerun_that_fails_or_does_not_finish_is_reported_so():
    report = dict(diagnose(searched(TRAP, "beam", TO_A, {"b": math.nan}, top=1)).paragraphs())
    assert report["Policy"].endswith(". Made exact: the rerun did not finish.")
    assert report["Value"].endswith(". Made exact: not solved (nothing left to try) after 1 expansion.")


def test_each_part_that_erred_and_whose_cure_helps_is_blamed():
    either = (["policy", "value"], f"The policy and value: with either made exact, {SHORTENS}")
    assert blame(FORK, "dfs", TO_A, {}, slack=9) == either
    assert blame(FORK, "dfs", TO_A, {}, {"ac": "G"}, slack=9) == (
        ["policy", "value", "world"],
        f"The policy, value and world: with any one of them made exact, {SOLVES}",
    )
    assert blame(FORK, "dfs", None, {}, slack=9) == (["value"], f"The value: with it made exact, {SHORTENS}")


@pytest.mark.parametrize("lies", [{"Sb": "c", "ac": "a"}, {"Sb": "c"}], ids=["both erred", "one had no chance to"])
def test_two_parts_that_help_only_together_are_blamed_together(lies):
    verdict = f"The policy and world together: with both made exact, {SOLVES} None of them is enough by itself."
    assert blame(TRAP, "greedy", TO_A, lies=lies) == (["policy", "world"], verdict)


def test_parts_that_erred_are_blamed_together_before_one_that_did_not():
    """An exact policy would go round both faults, by way of b. But the uniform one has made no mistake."""
    graph = "S:afb a:cd d:G f:h h:i i:G b:G"
    values = {"S": 9, "f": 9, "c": 0, "d": 2}
    blamed, verdict = blame(graph, "beam", None, values | {"a": 1, "b": 0.5}, {"dG": "x", "ac": "e"}, top=2, width=1)
    assert (blamed, verdict.startswith("The value and world together: ")) == (["value", "world"], True)


def test_three_parts_may_be_needed():
    priors = {"S": [0.5, 0.4, 0.1]}
    assert blame("S:acb b:de d:G", "beam", priors, {"e": 0}, {"dG": "x"}, top=2, width=1) == (
        ["policy", "value", "world"],
        f"The policy, value and world together: with all three made exact, {SOLVES} None of them is enough by itself.",
    )


def test_nothing_is_claimed_of_a_rerun_that_did_not_finish():
    """The value fails at b, where only an exact policy goes."""
    together = f"The policy and value together: with both made exact, {SOLVES}"
    assert blame(TRAP, "beam", TO_A, {"b": math.nan}, top=1) == (["policy", "value"], together)
    unknown = "Unknown: no rerun that finished did better, and not all of them finished."
    assert blame(TRAP, "beam", TO_A, {"b": math.nan}, top=1, max_depth=1) == ([], unknown)


def test_a_part_that_helps_without_having_erred_gave_too_little_guidance():
    verdict = f"Too little guidance: the policy made no mistake that could be proven, but with it made exact, {SOLVES}"
    assert blame(TRAP, "greedy") == (["policy"], verdict)
    assert blame(TRAP, "greedy", lies={"ac": "a"}) == (["policy", "world"], f"{verdict} The world erred too.")


def test_a_part_is_not_called_faultless_if_its_mistakes_were_not_counted(monkeypatch):
    monkeypatch.setattr(module, "_SECONDS_TO_REVIEW", -1)
    assert blame(TRAP, "greedy") == (["policy"], f"The policy: with it made exact, {SOLVES}")


def test_a_part_that_failed_is_blamed_for_that():
    diagnosis = diagnose(searched(TRAP, "best-first", values={"S": math.nan}))
    assert (diagnosis.blamed, diagnosis.verdict) == (["value"], "The value: it failed, which ended the run.")
    assert diagnosis.widenings == []


def test_the_search_is_blamed_when_no_part_is():
    search = "The search and its options"
    assert blame(FORK, "astar", budget=2) == ([], f"{search}: with budget 4, it solves the problem.")
    assert blame(FORK, "rollout", moves="aceG") == ([], f"{search}: it uses no part that is not exact.")
    assert blame(TRAP, "greedy", edits=FORCED) == ([], f"{search} and edits: it does no better with every part exact.")


def test_a_run_that_ran_out_of_time_may_have_no_culprit():
    run = start_run(TRAP, "greedy", edits=FORCED)
    next(run)
    run.end(Reason.TIME, "")
    diagnosis = diagnose(run)
    verdict = "Unknown: the run reached its time limit, and no rerun did better in the time that it had."
    assert (diagnosis.blamed, diagnosis.verdict) == ([], verdict)


def test_a_plan_within_the_bounds_may_be_a_shortest_one_unless_a_shorter_one_was_found():
    graph = Graph(FORK, S=(1, 4), a=(1, 4))
    unproven = ([], "Unknown: the plan may be a shortest one, but that is not proven.")
    assert blame(graph, "greedy") == unproven
    wider = ([], "The search and its options: with width 2, it finds a shorter plan.")
    assert blame(graph, "beam", values={}, width=1) == wider
    assert blame(Graph(FORK, S=(1, 4)), "beam", values={"b": 9}, width=1)[0] == ["value"]


def test_without_a_solver_the_optimum_is_unknown():
    graph = Graph(FORK)
    graph.solver = None
    assert diagnose(searched(graph, "greedy")).paragraphs()[0][1].endswith(". The optimum is unknown.")


@pytest.mark.parametrize(("seconds", "shares"), [(8, [2, 4]), (math.inf, [10, 20])])
def test_a_quarter_of_the_time_goes_to_proofs_and_as_much_to_counting(seconds, shares, monkeypatch):
    asked = []
    monkeypatch.setattr(module, "after", lambda seconds, stop=never: asked.append(seconds) or stop)
    diagnose(searched(FORK, "greedy"), seconds=seconds)
    assert asked == shares


def test_a_diagnosis_without_time_claims_nothing():
    diagnosis = diagnose(searched(TRAP, "greedy", TO_A), seconds=-1)
    assert (diagnosis.blamed, diagnosis.verdict[:8]) == ([], "Unknown:")


def test_it_can_be_stopped():
    with pytest.raises(Interrupted):
        diagnose(searched(FORK, "greedy"), stop=lambda: True)
