import pytest

from blockstep.engine.api import read_problem, seeded_problem, validate
from blockstep.engine.world.exact.schedule import plan_with_detours


@pytest.mark.parametrize(
    ("start", "goal", "detours", "plan"),
    [
        ("ab", "ab", "", ""),
        ("abc", "cba", "", "c_ bc ab"),
        ("a;b;c", "cba", "", "bc ab"),
        ("ac;bd", "ad;bc", "c", "c_ da cb"),
        ("ac;bd", "ad;bc", "d", "d_ cb da"),
        ("ab;c", "*ac", "", "b_ ca"),
        ("ab;cd", "cb;d", "b", "d_ bc"),
    ],
)
def test_a_block_visits_the_table_only_when_no_block_can_go_to_its_place(start, goal, detours, plan):
    problem = read_problem(start, goal)
    assert problem.write_plan(plan_with_detours(problem.start, problem.goal, set(detours))) == plan


@pytest.mark.parametrize("seed", range(10))
def test_allowing_every_detour_gives_a_valid_plan(seed):
    problem = seeded_problem(12, seed)
    assert validate(problem, plan_with_detours(problem.start, problem.goal, set(problem.blocks))).valid
