import json

import pytest

PLAN = "(unstack c a)(put-down c)(pick-up b)(stack b a)(pick-up c)(stack c b)"
PROBLEM = "start: ac;b\ngoal: abc\n"


def test_the_domain_may_come_first_as_it_does_for_val(cli, file, tmp_path):
    problem, domain, plan = tmp_path / "p.pddl", tmp_path / "rules.pddl", file("plan", PLAN)
    assert cli("export", file("p.txt", PROBLEM), "-o", problem, "--domain-out", domain)[0] == 0
    assert cli("validate", domain, problem, plan) == (0, "Valid: 3 moves (6 actions), which is optimal.\n", "")
    assert cli("validate", domain, problem, "--json", plan)[0] == 0
    assert cli("validate", problem, "--domain", domain, plan)[0] == 0
    # Only the domain says that there is no such action.
    armless = file("armless", "(move c a table)(move b table a)(move c table b)")
    assert cli("validate", domain, problem, armless)[0] == 1
    status, _, error = cli("validate", domain, problem, plan, "--domain", domain)
    assert (status, "give the domain once" in error) == (2, True)


def test_a_refusal_names_the_file_and_the_line(cli, file):
    plan = file("plan", f"{PLAN}\npick up a\n")
    status, out, error = cli("validate", file("p.txt", PROBLEM), plan, "--json")
    assert (status, out) == (2, "")
    assert error.startswith(f"blockstep: {plan}: line 2: 'pick up a'")


@pytest.mark.parametrize("plan", ["(unstack c a)(put-down c)", "(unstack c a)(put-down c)(pick-up b)"])
def test_a_plan_with_actions_to_spare_is_called_optimal_only_in_moves(cli, file, plan):
    # (unstack c a) alone clears a.
    status, out, _ = cli("validate", file("p.txt", "start: ac;b\ngoal: a.\n"), file("plan", plan))
    assert (status, "optimal in moves" in out) == (0, True)


def test_an_optimum_that_is_not_proven_in_time_is_a_range(cli, tmp_path):
    problem, plan = tmp_path / "p.txt", tmp_path / "plan"
    cli("export", "--random", 400, "--format", "text", "-o", problem)
    cli("solve", problem, "--search", "exact", "--time-limit", 0.05, "--plan-out", plan)
    verdict = json.loads(cli("validate", problem, plan, "--time-limit", 0.001, "--json")[1])
    assert (verdict["valid"], verdict["optimal"]) == (True, None)
    assert verdict["lower_bound"] < verdict["upper_bound"] <= verdict["moves"]
