"""The report card, against figures that are worked out by hand or by a plain count."""

import json
import math
import shlex
from itertools import combinations
from pathlib import Path
from statistics import fmean

import pytest
from driving import opened
from hypothesis import given
from hypothesis import strategies as st

from blockstep.engine.api import Settings, distance, read_problem, seeded_problem
from blockstep.engine.guides.priors import Priors
from blockstep.engine.stopping import never
from blockstep.engine.studies.card.layout import lay_out
from blockstep.engine.studies.card.marking import mark_policy, mark_value, mark_world, ordering
from blockstep.engine.studies.card.samples import Sample, samples_of
from blockstep.engine.studies.grid import Grid
from blockstep.engine.studies.problems import Generated

EXAMPLES = Path(__file__).parents[3] / "examples"
CARD = ("study", "card", "--blocks", 4, "--problems", 6, "--jobs", 1)
# From ac;b to abc, c to the table leaves 2 moves. c onto b leaves 3, and b onto c leaves 4.
SUSSMAN = read_problem("ac;b", "abc")
MOVES = [("c", None), ("c", "b"), ("b", "c")]
SAMPLE = Sample(SUSSMAN, 3, MOVES, [SUSSMAN.apply(SUSSMAN.start, move) for move in MOVES], [2, 3, 4])


def cells(out, **fields):
    return [cell for cell in map(json.loads, out.splitlines()) if fields.items() <= cell.items()]


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from([1, 2, 3, math.inf]))))
def test_ordering_counts_what_a_look_at_every_pair_counts(siblings):
    pairs = [sorted(pair, key=lambda each: each[1]) for pair in combinations(siblings, 2) if pair[0][1] != pair[1][1]]
    right = sum(1 if near < far else 0.5 for (near, _), (far, _) in pairs if near <= far)
    scores, truths = [score for score, _ in siblings], [truth for _, truth in siblings]
    assert ordering(scores, truths) == {"pairs": len(pairs), "pairs_right": right}


def test_a_values_marks():
    marks, badness, *_ = mark_value(SAMPLE, 4.5, [1, 5, 5], bins=[2, 4, 6])
    assert (badness, marks["pairs"], marks["pairs_right"], marks["too_high"]) == (1.5, 3, 2.5, True)
    assert (marks["scored_4"], marks["bias_sum_4"], marks["dead_ends_wrong"]) == (1, 1.5, False)


@pytest.mark.parametrize(("truth", "said", "wrong"), [(3, math.inf, True), (math.inf, 2, True), (math.inf,) * 2 + (0,)])
def test_a_dead_end_real_or_supposed_has_no_error_in_moves(truth, said, wrong):
    marks, badness, *_ = mark_value(SAMPLE._replace(distance=truth), said, [1, 1, 1], bins=[2])
    assert (marks["dead_ends_wrong"], "scored" in marks, badness > 1000) == (wrong, False, wrong)


def test_a_policys_marks_share_a_tie_for_first():
    priors = Priors.from_scores(SUSSMAN, SUSSMAN.start, [math.log(share) for share in (0.45, 0.1, 0.45)])
    marks, badness, _, move = mark_policy(SAMPLE, priors)
    assert (marks["top_right"], marks["top_right_0.5"], marks["pairs_right"], move) == (0.5, 0.5, 1.5, 2)
    assert (marks["mass_sum"], badness) == pytest.approx((0.45, 0.55))


def test_a_worlds_marks():
    marks, badness, _, move = mark_world(SAMPLE, [(("a",),), *SAMPLE.children[1:]], [math.inf, 3, 4])
    assert (marks["predictions_right"], marks["predictions_impossible"], marks["pairs_right"]) == (2, 1, 1)
    assert (badness, move) == (1 / 3, 0)


def test_the_figures_are_those_of_a_plain_count_and_two_parts_are_paired(cli, file):
    mine = file("mine.py", "def value(state, goal): return 5\ndef other(state, goal): return 5")
    problems = [seeded_problem(4, 0, index) for index in range(6)]
    states = [sample.problem for problem in problems for sample in samples_of(problem, 0, never)]
    errors = [5 - distance(state.start, state.goal) for state in states]

    _, out, _ = cli(*CARD, "--value", mine, "--json")
    (own,) = cells(out, part=str(mine), test="truth")
    expected = (fmean(map(abs, errors)), fmean(errors), fmean(error > 0 for error in errors), 0.5)
    assert [own[name] for name in ("mean_error", "bias", "too_high", "ordered")] == pytest.approx(expected, abs=1e-6)
    assert [cell["estimate"] for cell in cells(out, part=str(mine), test="calibration") if cell["bias"]] == [5]
    assert [(cell["mean_error"], cell["ordered"]) for cell in cells(out, part="exact", test="truth")] == [(0, 1)]

    words = " ".join(cli(*CARD, "--value", f"exact,{mine}")[1].split())
    assert f"its mean error is lower by {fmean(map(abs, errors)):.2f} ±" in words
    assert "higher" not in cli(*CARD, "--value", f"{mine},{mine}:other")[1]


@pytest.mark.parametrize(
    "flags",
    [
        ("--value", EXAMPLES / "my_value.py", "--blocks", 4),
        ("--policy", EXAMPLES / "my_parts.py", "--blocks", 4),
        ("--world", "slippery:0.3", "--blocks", 4, "--seed", 2, "--search", "astar"),
        ("--value", "closeness", "--puzzle", 24, "--search", "beam"),
        ("--value", EXAMPLES / "jugs.py", "--puzzle", f"{EXAMPLES}/jugs.py:Jugs"),
    ],
)
def test_a_worst_case_comes_with_a_command_that_runs(cli, flags):
    status, out, _ = cli("study", "card", "--problems", 3, "--jobs", 1, *flags)
    command = next(shlex.split(line) for line in out.splitlines() if line.startswith("   blockstep"))
    solved, _, error = cli("solve", *command[1:])
    assert (status, solved in (0, 1), error, str(flags[1]) in command) == (0, True, "", True)


def test_the_printed_state_has_the_printed_truth(cli):
    lines = cli(*CARD, "--value", "blind")[1].splitlines()
    words = shlex.split(lines[-1])
    problem = read_problem(words[2], words[4])
    assert lines[-2].endswith(f"said 1 where the truth is {distance(problem.start, problem.goal)}.")


def test_a_part_that_fails_gets_no_marks(cli, file):
    status, out, error = cli(*CARD, "--value", file("mine.py", "def value(state, goal): return 1 / 0"))
    assert (status, "ZeroDivisionError" in error, "part failed" in out, "beside" in out) == (1, True, True, False)


def test_a_folder_is_split_by_size(cli, file):
    file("set/a.txt", "start: ac;b\ngoal: abc"), file("set/b.txt", "start: cab\ngoal: *bc")
    folder = file("set/c.txt", "start: ab\ngoal: ba").parent
    out = cli("study", "card", "--value", "blind", "--folder", folder, "--json", "--jobs", 1)[1]
    assert [(cell["blocks"], cell["problems"]) for cell in cells(out, part="blind", test="truth")] == [(2, 1), (3, 2)]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("card", "name the part to judge"),
        ("card --value exact --policy uniform", "--judge policy or --judge value"),
        ("card --value exact --judge world", "name the world"),
        ("card --value exact --search greedy", "greedy asks no value"),
        ("card --value exact --blocks 31", "at most 30 blocks"),
        ("value --judge value", "goes with study card"),
    ],
)
def test_a_card_that_cannot_be_made_is_refused(cli, words, message):
    status, out, error = cli("study", *words.split())
    assert (status, out, message in error) == (2, "", True)


async def test_the_worst_case_opens_in_the_stepper():
    study = lay_out(Grid(Settings(), {"value": ["blind"]}, [Generated(4, 0, 5)]))
    worst = max(sample.distance for index in range(5) for sample in samples_of(seeded_problem(4, 0, index), 0, never))
    async with opened() as app:
        app.app.navigation.open_study(study, jobs=1)
        first, *_ = [row for row in (await app.press("enter")).splitlines() if "random-4" in row]
        assert f"said 1 where the truth is {worst}" in first
        await app.press("enter")
        problem = app.session.problem
        assert (distance(problem.start, problem.goal), app.session.settings.value) == (worst, "blind")
