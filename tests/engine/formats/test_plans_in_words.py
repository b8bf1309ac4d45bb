"""Plans in words, as language models lay them out. Orange is on red, and the goal is orange on blue on red."""

# ruff: noqa: E501

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import SUSSMAN

from blockstep.engine.api import InputError
from blockstep.engine.formats.english_problem import read_statement
from blockstep.engine.formats.pddl.dialect import Dialect, arm_schemas
from blockstep.engine.formats.plan_file import check_plan
from blockstep.engine.formats.plans.spans import find_spans
from blockstep.engine.formats.problem_file import Source

COLOURS = Source(
    *read_statement(
        "As initial conditions I have that, the hand is empty, the orange block is on top of the red block, the red "
        "block is on the table and the blue block is on the table. My goal is to have that the blue block is on top "
        "of the red block and the orange block is on top of the blue block."
    )[:2],
    is_english=True,
)
MYSTERY = Source(
    *read_statement(
        "As initial conditions I have that, object c craves object a, harmony, planet object a and planet object b. "
        "My goal is to have that object b craves object a and object c craves object b."
    )[:2],
    is_english=True,
)
STEPS = ["unstack orange red", "put orange", "pick blue", "stack blue red", "pick orange", "stack orange blue"]
MOVES = [("orange", None), ("blue", "red"), ("orange", "blue")]
WORDINGS = [
    "unstack the X block from on top of the Y block|put down the X block|pick up the X block|stack the X block on top of the Y block",
    "Unstack X from Y|Put down X|Pick up X|Stack X on Y",
    "**Unstack** the **X** block off the Y block|**Put** the X block **down** on the table|Pick the X block up from the table|Stack it onto the Y block",
    "Remove the X block from the Y block|Place the X block on the table|Grab the X block|Place the X block on the Y block",
    "Unstack(X, Y)|PutDown(X)|`PickUp(X)`|Stack(X, Y)",
    "unstack X (which is clear) from Y|put down X to free the hand|pickup X|stack X back on top of Y (goal)",
    "UNSTACK 'X' FROM 'Y'|PUT-DOWN 'X'|PICK-UP 'X'|STACK 'X' ATOP 'Y'",
]


def words(steps=STEPS, wording=WORDINGS[0]):
    templates = dict(zip(("unstack", "put", "pick", "stack"), wording.split("|"), strict=True))
    return [templates[verb].replace("X", x).replace("Y", "".join(y)) for verb, x, *y in map(str.split, steps)]


def each(template, said=None, first=1):
    return "".join(template.format(n=n, s=step) for n, step in enumerate(said or words(), first))


LINES, NUMBERED = each("{s}\n"), each("{n}. {s}\n")
DRAFT = "1. pick up the blue block\n2. stack the blue block on top of the red block\n"
STATE = "* The orange block is on the red block.\n* The hand is empty.\n"
LAYOUTS = [
    lambda said: each("{s}\n", said) + "[PLAN END]",
    lambda said: "[PLAN]\n" + each("{s}\n", said) + "[PLAN END]\n\nThis plan achieves your goal.",
    lambda said: "Here's the plan:\n\n" + each("{n}. {s}.\n", said) + "\nLet me know if you need more!",
    lambda said: each("{n}) {s}\r\n\r\n", said),
    lambda said: each("* {s}\n", said),
    lambda said: each("1. {s}\n", said),
    lambda said: "```\n" + each("{s}\n", said) + "```",
    lambda said: each("**Step {n}:** {s}\n\n", said),
    lambda said: each("## Step {n}: {s}\nThe hand is as it should be.\n\n", said) + "The final answer is: $\\boxed{6}$",
    lambda said: each("### Step {n}\n\n**Action:** {s}\n\n**State:** the hand is ready\n\n", said),
    lambda said: each(
        "{n}. **{s}**\n   - Preconditions: it is clear.\n   - Now you can pick up the red block.\n", said
    ),
    lambda said: each("{n}. **{s}**: Since it is clear, you can do so.\n   - *Action*: {s}\n", said),
    lambda said: each("{n}. Prepare the next block: {s}\n", said),
    lambda said: each("{n}. {s}\n- The hand is ready.\n\n", said),
    lambda said: "| Step | Action | Result |\n|---|---|---|\n" + each("| {n} | {s} | It is done |\n", said),
    lambda said: (
        f"**Initial state:**\n{STATE}\n**Plan:**\n" + each("{n}. {s}\n", said) + f"\n**Final state:**\n{STATE}"
    ),
    lambda said: (
        f"1. Initial state:\n{STATE}\n2. Plan:\n" + each("   {n}. {s}\n", said) + "\n3. Verification: it works."
    ),
    lambda said: f"<think>\n{DRAFT}Wait, that is impossible.\n</think>\n\n" + each("{n}. {s}\n", said),
    lambda said: f"Okay, so:\n{DRAFT}</think>\n" + each("{n}. {s}  \n", said),
    lambda said: f"{DRAFT}\nWait, red is not clear. Here is the corrected plan:\n\n" + each("{n}. {s}\n", said),
    lambda said: f"{DRAFT}\n### Final Answer\n\n" + each("{n}. {s}\n", said),
    lambda said: each("{n}. {s}\n", said) + "\n**Summary of actions:**\n" + each("- {s}\n", said),
    lambda said: "First, we need to move the orange block to the table.\n\n" + each("{n}. {s}\n", said),
    lambda said: each("{n}. {s}\n", said) + "\nExplanation:\n- First, we move the orange block to the table.",
    lambda said: "**Clear red**\n" + each("{n}. {s}\n", said[:2]) + "\n**Build**\n" + each("{n}. {s}\n", said[2:], 3),
    lambda said: (
        "First, clear red:\n" + each("{n}. {s}\n", said[:2]) + "\nThen build:\n" + each("{n}. {s}\n", said[2:])
    ),
    lambda said: "1. Clear red:\n" + each("   - {s}\n", said[:2]) + "2. Build:\n" + each("   - {s}\n", said[2:]),
    lambda said: "First, " + ". Then, ".join(said) + ".",
    lambda said: "Plan: " + ", ".join(said),
    lambda said: " -> ".join(said),
    lambda said: each("{n}. {s} ", said),
    lambda said: (
        each("{s}\n", said) + "[PLAN END]\n\n[STATEMENT]\nMy plan is as follows:\n[PLAN]\npick up the red block"
    ),
    lambda said: "Actions:\n- Pick up a block\n- Put down a block\n\n" + each("{n}. {s}\n", said),
    lambda said: each("{n}. {s}\n", said) + f"{len(said) + 1}. The goal is now achieved.",
    lambda said: "\\[\n\\boxed{\n\\begin{array}{l}\n" + each("\\text{{{n}. {s}}} \\\\\n", said) + "\\end{array}}\n\\]",
    lambda said: "<answer>\n" + each("{s}\n", said) + "</answer>",
]


@pytest.mark.parametrize("layout", LAYOUTS, ids=range(len(LAYOUTS)))
def test_a_right_plan_is_valid_in_every_wording(layout):
    for wording in WORDINGS:
        plan = check_plan(layout(words(wording=wording)), COLOURS)
        assert (plan.verdict.reason, plan.moves) == ("", MOVES), wording


def solves(steps):
    """The four actions, written out apart from the simulator."""
    on, held = {"red": "table", "blue": "table", "orange": "red"}, None
    for verb, block, *rest in map(str.split, steps):
        other, clear = rest[0] if rest else "table", set(on) - set(on.values())
        if verb in ("pick", "unstack") and held is None and block in clear and on[block] == other:
            held = block
            del on[block]
        elif verb in ("put", "stack") and held == block and other in (*clear, "table"):
            held, on[block] = None, other
        else:
            return False
    return on.get("blue") == "red" and on.get("orange") == "blue"


ADDED = st.lists(st.sampled_from([*STEPS, "pick red", "put blue", "unstack orange blue", "pick green"]), max_size=2)


@settings(max_examples=300)
@given(st.sampled_from(LAYOUTS), st.sampled_from(WORDINGS[:2]), st.integers(0, 6), st.integers(0, 1), ADDED)
def test_a_changed_plan_gets_the_right_verdict(layout, wording, place, removed, added):
    steps = STEPS[:place] + added + STEPS[place + removed :]
    assert check_plan(layout(words(steps, wording)), COLOURS).verdict.valid == solves(steps)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"plan": words()}),
        "".join(f"{said}\n{call}\n\n" for said, call in zip(words(), words(wording=WORDINGS[4]), strict=True)),
        "".join(f"- {call} ({said})\n" for said, call in zip(words(), words(wording=WORDINGS[4]), strict=True)),
        NUMBERED + "\nThis sequence will:\n- Move orange out of the way\n- Put blue on red",
        "We need to:\n1. Remove orange from red\n2. Stack blue on red\n3. Stack orange on blue\n\n" + NUMBERED,
        NUMBERED.replace("stack the blue block on top of the red block", "stack blue (on red)"),
        NUMBERED.replace(
            "put down the orange block", "put down orange on an empty spot. We will pick up orange later."
        ),
        NUMBERED.replace("blue block", "blue block (B)"),
        NUMBERED.replace("3. pick", "3. stack red on blue is not possible, so pick"),
        NUMBERED.replace("put down the orange block", "put down the orange block (not necessary, but allowed)"),
        f"{DRAFT} Let me redo the plan\n\n{NUMBERED}",
        f"{DRAFT}\nHmm.\n\n" * 100 + f"Final plan:\n{NUMBERED}",
        "1. Move orange to the table:\n" + each("   - {s}\n", words()[:2]) + each("{n}. {s}\n", words()[2:], 2),
        "1. Unstack orange from red and put it down.\n2. Pick up blue, then stack it on red.\n"
        "3. Pick up orange. Stack it on blue.",
        NUMBERED.replace("unstack the orange block from on top of the red block", "unstack the orange block"),
        NUMBERED + "\nThere is no plan with fewer steps, and no solution is shorter.",
        "At first the goal seems impossible.\n\n" + NUMBERED,
    ],
)
def test_other_right_plans(text):
    assert check_plan(text, COLOURS).moves == MOVES


@pytest.mark.parametrize(
    ("text", "step", "reason"),
    [
        (NUMBERED + "\nFinally, unstack the orange block from the blue block.", 8, "still holds orange"),
        (NUMBERED.replace("unstack the orange", "pick up the orange"), 1, "only from the table"),
        (DRAFT, 2, "red is under orange"),
        (LINES.replace("pick up the blue block", "unstack the blue block from the table"), 3, "not the table"),
        (LINES.replace("on top of the red block\npick", "under the red block\npick"), 4, "under another"),
        (LINES.replace("pick up the blue", "pick up the green"), 3, "there is no block green"),
        (LINES.replace("stack the blue block on top of the red block", "stack the blue block"), 4, "second block"),
        (LINES + "unstack the orange block from the blue block", 8, "still holds orange"),
        (NUMBERED + "\nFinal plan:\n" + DRAFT, 2, "red is under orange"),
        (DRAFT + "3. juggle the blue block", 2, "red is under orange"),
        ("I am sorry, I cannot help with that.", 1, "no plan in it"),
        ("<think>\n" + NUMBERED, 1, "no plan in it"),
        ("The red block is covered, so **there is no valid plan**.", 1, "but one does"),
    ],
)
def test_a_wrong_plan_fails_at_its_bad_step(text, step, reason):
    verdict = check_plan(text, COLOURS).verdict
    assert (verdict.valid, verdict.step) == (False, step)
    assert reason in verdict.reason


@pytest.mark.parametrize(
    "text",
    [
        NUMBERED + "7. Knock the tower over",
        NUMBERED + "\nOops, skip step 2.",
        NUMBERED + "\nActually, do step 3 before step 1.",
        NUMBERED + "\nAfter that, the orange block goes on the table.",
        NUMBERED + "\nFinal plan:\n1. Hoist blue\n2. Balance it on red",
        "Here is a plan that does not work:\n" + NUMBERED,
        NUMBERED.replace("pick up the blue block", "pick up blue; throw red away"),
        "unstack_orange_from_red\nput_down_orange",
        NUMBERED + "\nAlternatively:\n" + DRAFT,
        NUMBERED + "\nSo the goal cannot be achieved.",
        NUMBERED.replace("3. pick up the blue block", "3. ~~pick up the blue block~~"),
        NUMBERED.replace("pick up the blue block", "pick up the blue block or the orange block"),
        NUMBERED.replace("pick up the blue block", "pick up the blue block and the orange block"),
        NUMBERED.replace("pick up the blue block", "pick up the blue block twice"),
        NUMBERED.replace("pick up the blue block", "pick up the blue block (not needed)"),
        NUMBERED.replace("pick up the blue block", "hoist the blue block"),
        NUMBERED.replace("stack the blue", "put down the blue"),
        NUMBERED.replace("1. unstack", "1. detach"),
        NUMBERED.replace("4.", "3."),
        LINES.replace("pick up the blue block", "hoist the blue block"),
        LINES.replace("unstack", "detach"),
        LINES.replace("stack the orange block on top of the blue", "balance the orange block on top of the blue"),
        "1. Move orange to the table.\n2. Move blue onto red.\n3. Move orange onto blue.",
        "Let R be red and O orange.\n1. unstack O from R\n2. put down O",
        "1. Nimm den orangen Block.\n2. Lege ihn ab.",
        "First, unstack orange from red and put it down. Then blue goes onto red. Finally, pick up orange.",
    ],
)
def test_an_answer_whose_verdict_depends_on_its_reading_gets_none(text):
    with pytest.raises(InputError):
        check_plan(text, COLOURS)


@pytest.mark.parametrize(
    "wording",
    [
        "feast object X from object Y|succumb object X|attack object X|overcome object X from object Y",
        "Feast X from Y|Succumb X|Attack X|Overcome X from Y",
        "(feast object_X object_Y)|(succumb object_X)|(attack object X)|(overcome X from Y)",
        "Feast(X from Y)|Succumb(X)|Attack(object X)|Overcome(X) from (Y)",
        "Object X feasts from object Y|Object X succumbs|Object X attacks|Object X overcomes object Y",
    ],
)
def test_the_mystery_wording(wording):
    steps = ["unstack c a", "put c", "pick b", "stack b a", "pick c", "stack c b"]
    for source in (MYSTERY, Source(MYSTERY.problem, MYSTERY.dialect)):
        assert check_plan(each("{n}. {s}\n", words(steps, wording)), source).verdict.valid
        assert check_plan(each("{n}. {s}\n", words(steps[2:], wording)), source).verdict.step == 2


def test_colours_stand_for_the_letters_of_a_pddl_problem_only():
    plan = check_plan(LINES, Source(SUSSMAN, Dialect(arm_schemas())))
    assert plan.verdict.valid
    assert "red is a" in plan.notices[0]
    with pytest.raises(InputError, match="none of the problem's names"):
        check_plan(LINES, Source(SUSSMAN))


def test_whole_moves_are_read_where_the_problem_allows_them():
    text = "1. Move C to the table\n2. Put B on A\n3. Move block C from the table onto B"
    assert check_plan(text, Source(SUSSMAN)).moves == [("c", None), ("b", "a"), ("c", "b")]


def test_each_step_knows_its_own_words():
    text = "İ think:\r\n\r\n1. **Unstack** Orange from Red, then put it down.\r\n2. `PickUp(blue)` ✓"
    spans = find_spans(text, check_plan(text, COLOURS).written)
    assert [text[start:end] for start, end in spans] == ["Unstack** Orange from Red", "put it down", "PickUp(blue"]
