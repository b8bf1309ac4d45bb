"""Checking a written plan against a problem, and writing one."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path

from ..collector import rare_collections
from ..errors import InputError
from ..puzzle.validate import Verdict
from ..world.notation import Notation
from ..world.state import Block, Move, Plan
from .files import read_text
from .pddl import write as pddl_write
from .pddl.dialect import USUAL_MEANINGS, Dialect, Place, Schema, plain
from .plans.claims import concludes_no_plan_exists, says_nothing_is_needed
from .plans.reader import read_plan
from .plans.replay import Replay, UnjudgeableError, schemas_by_name
from .plans.steps import NoPlanError, NoStepsError, Step, Vocabulary, WrittenPlan
from .problem_file import Source, naming
from .wordings import colour_names, other_names


@dataclass(frozen=True)
class CheckedPlan:
    verdict: Verdict
    """Its step counts the steps as written: with an arm, two to a move."""
    written: list[Step]
    moves: list[Move]
    """The whole moves before the first bad step. One may put a block back where it was."""
    move_ends: list[int]
    """For each move, the number of the step that completes it."""
    bad_step: str = ""
    notices: list[str] = field(default_factory=list)
    has_half_moves: bool = False
    """Whether the arm may start or end full, so that the fewest moves need not be the fewest actions."""
    says_unsolvable: bool = False
    """Whether the text ends by saying that no plan exists."""

    @property
    def steps(self) -> int:
        return len(self.written)


def format_plan(source: Source, plan: Plan) -> str:
    """The plan in the actions of the problem's domain, or in the move notation if it had none."""
    if source.dialect:
        return pddl_write.write_plan(source.problem, source.dialect, plan)
    return Notation.for_blocks(source.problem.blocks).plan(plan) + "\n"


def load_plan(path: Path, source: Source) -> CheckedPlan:
    with naming(path):
        return check_plan(read_text(path), source)


@rare_collections()
def check_plan(text: str, source: Source, *, may_have_none: bool = False) -> CheckedPlan:
    """The verdict on the plan in a text. Raises InputError if the text has readings with different verdicts.

    A text without a plan is refused too, unless it answers a problem in English or `may_have_none` is set.
    """
    vocabulary = _vocabulary(source.problem.blocks, source.dialect, source.is_english)
    gives_up = concludes_no_plan_exists(text, vocabulary)
    try:
        plan = _check_readings(read_plan(text, vocabulary), source)
    except InputError as error:
        if gives_up:
            return _without_plan("the answer says that no plan exists, but one does", says_unsolvable=True)
        is_empty = isinstance(error, NoStepsError)
        if is_empty and says_nothing_is_needed(text):
            return _check_steps([], source)
        if isinstance(error, NoPlanError) and (may_have_none or source.is_english):
            return _without_plan("the answer has no plan in it")
        raise
    if gives_up and plan.verdict.valid:
        raise InputError("the answer gives valid steps, and then says that no plan exists")
    return replace(plan, says_unsolvable=gives_up)


def _without_plan(reason: str, says_unsolvable: bool = False) -> CheckedPlan:
    return CheckedPlan(Verdict(False, 1, reason), [], [], [], says_unsolvable=says_unsolvable)


def _check_readings(written: WrittenPlan, source: Source) -> CheckedPlan:
    plan = _check_steps(written.steps, source, written.simultaneous)
    plan.notices.extend(written.notices)
    for rival in written.rivals:
        if _check_steps(rival, source).verdict.valid != plan.verdict.valid:
            raise _two_readings(written.steps, rival)
    if written.rivals:
        plan.notices.append("The steps can be read in more than one way, and the verdict is the same for each.")
    return plan


def _two_readings(steps: list[Step], rival: list[Step]) -> InputError:
    differing = next(one or other for one, other in zip_longest(steps, rival) if one != other)
    return InputError(
        f"line {differing.line}: {differing} may or may not be a step of the plan, and the verdict depends on it; "
        'give one list, after "Final plan:"'
    )


def _check_steps(steps: list[Step], source: Source, simultaneous: int | None = None) -> CheckedPlan:
    replay = Replay(source.problem, source.dialect or Dialect(()))
    _check_names(steps, source)
    move_ends: list[int] = []
    doubt = None
    for index, step in enumerate(steps):
        if index == simultaneous:
            fault: str | None = _simultaneous_fault(replay, steps[index - 1], step)
        else:
            fault = _fault_in(step, replay)
        if fault:
            verdict = Verdict(False, index + 1, f"{_placed(step)}: {fault}")
            return CheckedPlan(verdict, steps, replay.moves, move_ends, str(step), _passed_over(doubt))
        if len(replay.moves) > len(move_ends):
            move_ends.append(index + 1)
        doubt = doubt or _doubt_about(step, replay, source)
    replay.finish()
    if len(replay.moves) > len(move_ends):
        move_ends.append(len(steps))
    by_arm = not steps[0].is_move if steps else replay.dialect.has_arm
    verdict = Verdict(True)
    if unmet := replay.unmet(by_arm):
        verdict = Verdict(False, len(steps) + 1, f"the goal is not reached: {unmet}")
    elif doubt:
        raise InputError(f"{doubt}; the plan is valid only if that is allowed")
    return CheckedPlan(verdict, steps, replay.moves, move_ends, "", _passed_over(doubt), _has_half_moves(replay))


def _check_names(steps: list[Step], source: Source) -> None:
    """Refuse a plan in words, or for a problem in words, that calls all the blocks by names of its own."""
    if not steps or steps[0].is_move or not (source.is_english or steps[0].deed):
        return
    named = {step.words[1] for step in steps if len(step.words) > 1 and not (step.deed and step.deed.is_vague)}
    if named and named.isdisjoint(source.problem.blocks):
        raise InputError(f"{_placed(steps[0])}: the plan uses none of the problem's names for the blocks")


def _doubt_about(step: Step, replay: Replay, source: Source) -> str | None:
    if step.deed and step.deed.doubt:
        return f"{_placed(step)} {step.deed.doubt}"
    if replay.moved_whole and source.is_english:
        return f"{_placed(step)} is a whole move, and not one of the problem's four actions"
    return None


def _passed_over(doubt: str | None) -> list[str]:
    return [f"The plan fails even though this is allowed: {doubt}."] if doubt else []


@lru_cache(maxsize=64)
def _vocabulary(blocks: tuple[Block, ...], dialect: Dialect | None, is_english: bool) -> Vocabulary:
    colours = colour_names(blocks) if dialect and not is_english else {}
    dialect = dialect or Dialect(())
    schemas = schemas_by_name(dialect)
    facts = {*USUAL_MEANINGS, *map(plain, dialect.predicates), "and", "not"}
    return Vocabulary(
        actions=set(schemas),
        facts=facts - {*schemas, "pickup", "putdown", "stack", "unstack"},
        blocks=set(blocks),
        names={*blocks, *filter(None, (dialect.table or "table", dialect.arm))},
        notation=Notation.for_blocks(blocks),
        roles={name: role for name, named in schemas.items() if (role := _role_of(named[0]))},
        other_names=other_names(set(blocks)) | colours,
        is_english=is_english,
    )


def _role_of(schema: Schema) -> str | None:
    if schema.target is Place.ARM:
        return "pick_up" if schema.source is Place.TABLE else "unstack"
    if schema.source is Place.ARM:
        return "put_down" if schema.target is Place.TABLE else "stack"
    return None


def _placed(step: Step) -> str:
    return f"{step} on line {step.line}" if step.line else str(step)


def _fault_in(step: Step, replay: Replay) -> str | None:
    try:
        replay.take(step)
    except InputError as error:
        return str(error)
    except UnjudgeableError as error:
        raise InputError(f"{_placed(step)}: {error}") from None
    return None


def _simultaneous_fault(replay: Replay, first: Step, second: Step) -> str:
    if not replay.used_arm:  # without an arm, PDDL lets some steps happen together
        raise InputError(f"{_placed(second)} has the same time as {_placed(first)}; give each step a time of its own")
    return f"it has the same time as {_placed(first)}, and the arm does one thing at a time"


def _has_half_moves(replay: Replay) -> bool:
    dialect, goal = replay.dialect, replay.problem.goal
    if not replay.used_arm:
        return False
    if replay.held or dialect.held_at_start:
        return True
    # A block that only has to get out of the way could have been left in the arm.
    moved_free_block = any(block not in goal.support for block, _ in replay.moves)
    return bool(goal.clear) and moved_free_block and not dialect.arm_ends_empty
