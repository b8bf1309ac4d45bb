import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import problems

from blockstep.engine.api import InputError, UnsolvableError, distance, load_problem, read_problem, solve
from blockstep.engine.formats.pddl.write import DOMAIN, write_problem
from blockstep.engine.formats.plan_file import check_plan, format_plan

EXPECTED = read_problem("ac;b", "*cba")
INIT = "(handempty) (ontable a) (on c a) (ontable b) (clear c) (clear b)"
TABLE_INIT = "(on a floor) (on c a) (on b floor) (clear c) (clear b)"
ARMLESS = """(define (domain blocks) (:predicates (over ?x ?y) (free ?x) (low ?x))
  (:action hop :parameters (?to ?x ?from) :precondition (and (free ?x) (free ?to) (over ?x ?from))
    :effect (and (over ?x ?to) (free ?from) (not (free ?to)) (not (over ?x ?from))))
  (:action fall :parameters (?x ?from) :precondition (and (free ?x) (over ?x ?from))
    :effect (and (low ?x) (free ?from) (not (over ?x ?from))))
  (:action climb :parameters (?x ?to) :precondition (and (free ?x) (free ?to) (low ?x))
    :effect (and (over ?x ?to) (not (free ?to)) (not (low ?x)))))"""
ONE_ACTION = """(define (domain blocks) (:constants floor) (:predicates (on ?x ?y) (clear ?x) (smaller ?x ?y))
  (:action go :parameters (?x ?from ?to) :precondition (and (on ?x ?from) (clear ?x) (clear ?to))
    :effect (and (on ?x ?to) (not (on ?x ?from)) (clear ?from) (when (not (= ?to floor)) (not (clear ?to))))))"""


def pddl(init=INIT, goal="(on a b) (on b c)", objects="a b c"):
    return f"(define (problem p) (:domain blocks)\n(:objects {objects})\n(:init {init})\n(:goal (and {goal})))"


def plan_for(source):
    return format_plan(source, solve(source.problem.start, source.problem.goal).plan).replace("\n", "")


@given(problem=problems(30))
def test_exported_problems_and_their_plans_round_trip(file, problem):
    source = load_problem(file("p.pddl", write_problem(problem)), file("d.pddl", DOMAIN))
    plan = solve(problem.start, problem.goal).plan
    checked = check_plan(format_plan(source, plan), source)
    assert source.problem == problem
    assert (checked.verdict.valid, checked.moves, checked.steps) == (True, plan, 2 * len(plan))


def test_names_that_pddl_forbids_are_replaced(file):
    problem = read_problem("块,1;and,block1", "and,1")
    text = write_problem(problem)
    again = load_problem(file("p.pddl", text)).problem
    assert "; block2 is 1\n" in text
    assert again.blocks == ("block1", "block2", "block3", "block4")
    assert distance(again.start, again.goal) == distance(problem.start, problem.goal)


@pytest.mark.parametrize(
    "text",
    [
        pddl(),
        "\ufeff; (a comment\r\n" + pddl().upper().replace("\n", "\r\n"),
        pddl(objects="a b - block c - block"),
        pddl(INIT.replace("ontable", "onTable").replace("handempty", "arm_empty")),
        pddl(INIT.replace("(handempty)", "")),
        pddl(f"(and {INIT}) (not (clear a)) (= (total-cost) 0)", "(and (on a b)) (on b c) (handempty)"),
        pddl(TABLE_INIT),
        pddl(
            TABLE_INIT.replace("floor", "t") + "(is-table t) (block a) (block b) (block c) (clear t)", objects="a b c t"
        ),
        pddl(
            INIT.replace("(handempty)", "(handempty r) (pickup a) (pickup b) (pickup c)"),
            objects="a b c - block r - robot",
        ),
        DOMAIN + pddl(),
    ],
)
def test_every_encoding_gives_the_same_problem(file, text):
    problem = load_problem(file("p.pddl", text)).problem
    assert (problem, problem.notices) == (EXPECTED, ())


def test_renamed_predicates_are_known_by_what_the_actions_do(file):
    swaps = {
        "on": "loves",
        "ontable": "clear",
        "clear": "ontable",
        "handempty": "calm",
        "holding": "sad",
        "unstack": "eat",
    }

    def renamed(text):
        return re.sub(r"[a-z-]+", lambda word: swaps.get(word[0], word[0]), text)

    path = file("set/p.pddl", renamed(pddl()))
    with pytest.raises(InputError, match=r"line 3: the meaning of \(calm\) is unknown; give the domain"):
        load_problem(path)
    file("domain.pddl", renamed(DOMAIN))
    source = load_problem(path)
    assert source.problem == EXPECTED
    assert plan_for(source).startswith("(eat c a)(put-down c)")


@pytest.mark.parametrize(
    ("domain", "init", "goal", "plan"),
    [
        (ARMLESS, "(low a) (over c a) (low b) (free c) (free b)", "(over c b) (over a c)", "(hop b c a)(climb a c)"),
        (ONE_ACTION, TABLE_INIT + "(clear floor)", "(on c floor) (on a b)", "(go c a floor)(go a floor b)"),
    ],
)
def test_plans_use_the_domains_own_actions(file, domain, init, goal, plan):
    source = load_problem(file("p.pddl", pddl(init, goal)), file("d.pddl", domain))
    assert plan_for(source) == plan
    assert check_plan(plan, source).verdict.valid


@pytest.mark.parametrize(
    ("goal", "plan"),
    [
        ("(on c b)", "(stack c b)"),
        ("(on a b)", "(put-down c)(pick-up a)(stack a b)"),
        ("(holding c)", ""),
        ("(holding a)", "(put-down c)(pick-up a)"),
    ],
)
def test_a_held_block_counts_as_on_the_table_and_plans_get_their_half_moves(file, goal, plan):
    source = load_problem(file("p.pddl", pddl("(holding c) (ontable a) (ontable b) (clear a) (clear b)", goal)))
    assert source.problem.start == (("a",), ("b",), ("c",))
    assert "counts as on the table" in source.problem.notices[0]
    assert plan_for(source) == plan
    assert check_plan(plan, source).verdict.valid


def test_an_unplaced_object_is_left_out_unless_the_goal_needs_it(file):
    problem = load_problem(file("p.pddl", pddl(objects="a b c d"))).problem
    assert (problem, problem.notices) == (EXPECTED, ("Left out d: declared, but never placed.",))
    with pytest.raises(InputError, match=r"line 4: the goal \(on d a\) needs d"):
        load_problem(file("p.pddl", pddl(goal="(on d a)", objects="a b c d")))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (pddl()[:-6], r"line 4: the file ends before \(on is closed"),
        (pddl() + ")", r"line 4: this \) closes nothing"),
        (DOMAIN, "line 1: this is a domain"),
        (pddl() + pddl(), "a second problem"),
        (pddl(INIT + "\n(on c b)"), "line 4: block c is in two places"),
        (pddl(INIT.replace("(ontable b)", "(on b a)")), "two blocks are on a"),
        (pddl(INIT.replace("(ontable a)", "")), "nothing says where a is"),
        (pddl("(on a b) (on b a)"), "the start is a loop"),
        (pddl(INIT + "(clear a)"), r"\(clear a\) contradicts \(on c a\)"),
        (pddl(INIT + "(holding b)"), r"contradicts \(holding b\)"),
        (pddl(INIT + "(on a)"), "wrong number of arguments"),
        (pddl(goal="(or (on a b) (on b a))"), r"line 4: \(or .*\) is not part of standard"),
        (pddl(goal="(not (on c a))"), "is negative"),
        (pddl("(table t) (table u) (on a t) (on b u)"), "t and u are separate tables"),
        (pddl(INIT + "(handempty left) (handempty right)"), "separate arms"),
        (pddl(INIT.replace("(clear b)", "")), r"the start lacks \(clear b\)"),
        (pddl(INIT + "(clear d)", objects="a b c d"), "nothing says where d is"),
        (pddl(INIT + "(not (clear b))"), r"\(not \(clear b\)\) contradicts"),
        (pddl(INIT + "(heavy a)"), r"the meaning of \(heavy a\) is unknown"),
        (pddl(INIT + "(= (weight a) 3)"), r"\(weight a\)"),
        (pddl(INIT + "(stack a b)"), "stack holds for only some blocks"),
        (pddl(INIT + "(block a) (block b)"), "block holds for only some blocks"),
        (pddl(objects="a b - cube c - cone"), "several types, cone and cube"),
        (pddl(objects="a b - cube c"), "several types, cube and object"),
        (pddl()[:-1] + "(:metric minimize (total-cost)))", "the :metric depends on the actions' costs"),
        (pddl()[:-1] + "(:metric maximize (total-time)))", "does not ask for the fewest moves"),
        (pddl()[:-1] + "(:constraints (always (ontable a))))", ":constraints"),
        (pddl(INIT.replace("(handempty)", ""), "(holding a)"), "needs an arm"),
        (pddl(goal="(on a b) (not (on b c))"), "is negative"),
        (pddl(goal="(on a b) (not (clear a))"), "is negative"),
        ("(" * 1000, "nest deeper"),
        (pddl(objects=" ".join(f"b{number}" for number in range(6000))), "the limit is 5,000"),
    ],
    ids=lambda value: value[-30:],
)
def test_bad_problems_get_their_cause_and_place(file, text, message):
    with pytest.raises(InputError, match=message) as caught:
        load_problem(file("p.pddl", text))
    assert not isinstance(caught.value, UnsolvableError)


@pytest.mark.parametrize(
    ("domain", "init"),
    [
        (DOMAIN.replace("(and (holding ?x) (clear ?y))", "(and (holding ?x) (clear ?y) (ontable ?y))"), INIT),
        (DOMAIN.replace("(and (holding ?x) (clear ?y))", "(holding ?x)"), INIT),
        (
            DOMAIN.replace(
                ":effect (and (not (holding ?x)) (handempty)", ":effect (oneof (not (holding ?x)) (handempty)"
            ),
            INIT,
        ),
        (
            DOMAIN.replace("(holding ?x) (clear ?y))))", "(holding ?x))))").replace(
                " (holding ?x) (clear ?y)))", " (holding ?x)))"
            ),
            INIT,
        ),
        (ARMLESS[: ARMLESS.rindex("(:action")] + ")", "(low a) (low b) (low c)"),
        (
            ONE_ACTION.replace("(clear ?x) (clear ?to)", "(clear ?x) (clear ?to) (smaller ?x ?to)"),
            TABLE_INIT + "(smaller a b)",
        ),
    ],
    ids=["low-towers", "piling", "chance", "sticky", "no-way-up", "hanoi"],
)
def test_another_puzzle_is_refused(file, domain, init):
    with pytest.raises(InputError, match="standard Blocksworld"):
        load_problem(file("p.pddl", pddl(init, "")), file("d.pddl", domain))


@pytest.mark.parametrize(
    "negative", ["(on b a)", "(on c a)", "(on a c)", "(ontable a)", "(clear b)", "(holding b)", "(on a a)"]
)
@pytest.mark.parametrize("domain", ["", DOMAIN], ids=["alone", "with its domain"])
def test_a_negative_goal_that_the_rest_implies_is_left_out(file, domain, negative):
    path = file("p.pddl", domain + pddl(goal=f"(on a b) (not {negative}) (on b c)"))
    assert load_problem(path).problem == EXPECTED


def test_the_source_lists_the_domain_that_was_found(file):
    path = file("set/p1.pddl", pddl())
    assert load_problem(path).files == (path,)
    above = file("domain.pddl", DOMAIN)
    assert load_problem(path).files == (path, above)
    file("set/p0-domain.pddl", ARMLESS)
    own = file("set/p1-domain.pddl", DOMAIN)
    assert load_problem(path).files == (path, own)


@pytest.mark.parametrize(
    ("domain", "message"),
    [
        (DOMAIN[:-3], "cut short"),
        (DOMAIN + "(:action fly :parameters (?x) :effect (clear ?x))", r"\(:action …\) is outside"),
    ],
    ids=["cut", "closed early"],
)
def test_a_damaged_domain_beside_the_problem_is_not_passed_over(file, domain, message):
    file("domain.pddl", domain)
    with pytest.raises(InputError, match=message):
        load_problem(file("p.pddl", pddl()))


def test_a_domain_is_read_again_when_its_file_changes(file):
    path = file("p.pddl", pddl())
    file("domain.pddl", DOMAIN)
    assert load_problem(path).problem == EXPECTED
    file("domain.pddl", DOMAIN.replace("(and (holding ?x) (clear ?y))", "(holding ?x)"))
    with pytest.raises(InputError, match="action stack"):
        load_problem(path)


@pytest.mark.parametrize(
    "goal", ["(on a b) (on b a)", "(holding a) (on a b)", "(holding a) (handempty)", "(on a b) (not (on a b))"]
)
def test_an_impossible_goal_is_unsolvable(file, goal):
    with pytest.raises(UnsolvableError, match=r"\ba\b"):
        load_problem(file("p.pddl", pddl(goal=goal)))


WORDS = re.findall(r"[()]|[^\s()]+", DOMAIN + ARMLESS + pddl())


@given(data=st.data())
def test_a_damaged_file_is_read_or_refused_and_never_crashes(file, data):
    for _ in range(10):
        words = re.findall(r"[()]|[^\s()]+", DOMAIN + pddl())
        index = data.draw(st.integers(0, len(words) - 1))
        words[index] = data.draw(st.sampled_from(["", "()", "(x)", *WORDS]))
        try:
            source = load_problem(file("p.pddl", " ".join(words)))
        except InputError:
            continue
        assert check_plan(plan_for(source), source).verdict.valid
