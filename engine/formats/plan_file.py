"""Checking a written plan against a problem, and writing one."""

from dataclasses import dataclass, field
from pathlib import Path

from ..collector import rare_collections
from ..errors import InputError
from ..puzzle.validate import Verdict
from ..world.notation import Notation
from ..world.state import Move, Plan
from .files import read_text
from .pddl import write as pddl_write
from .pddl.dialect import USUAL_MEANINGS, Dialect, plain
from .plans.reader import read_plan
from .plans.replay import Replay, UnjudgeableError
from .plans.steps import Step, Vocabulary
from .problem_file import Source, naming


@dataclass(frozen=True)
class CheckedPlan:
    verdict: Verdict
    """Its step counts the steps as written: with an arm, two to a move."""
    steps: int
    moves: list[Move]
    """The whole moves before the first bad step. One may put a block back where it was."""
    bad_step: str = ""
    notices: list[str] = field(default_factory=list)
    has_half_moves: bool = False
    """Whether the arm may start or end full, so that the fewest moves need not be the fewest actions."""


def format_plan(source: Source, plan: Plan) -> str:
    """The plan in the actions of the problem's domain, or in the move notation if it had none."""
    if source.dialect:
        return pddl_write.write_plan(source.problem, source.dialect, plan)
    return Notation.for_blocks(source.problem.blocks).plan(plan) + "\n"


def load_plan(path: Path, source: Source) -> CheckedPlan:
    with naming(path):
        return check_plan(read_text(path), source)


@rare_collections()
def check_plan(text: str, source: Source) -> CheckedPlan:
    """The verdict on the plan in a text. Raises InputError if the text cannot be read in exactly one way."""
    replay = Replay(source.problem, source.dialect or Dialect(()))
    steps, notices, simultaneous = read_plan(text, _vocabulary(replay))
    for index, step in enumerate(steps):
        if index == simultaneous:
            fault: str | None = _simultaneous_fault(replay, steps[index - 1], step)
        else:
            fault = _fault_in(step, replay)
        if fault:
            verdict = Verdict(False, index + 1, f"{_placed(step)}: {fault}")
            return CheckedPlan(verdict, len(steps), replay.moves, str(step), notices)
    replay.finish()
    by_arm = not steps[0].is_move if steps else replay.dialect.has_arm
    verdict = Verdict(True)
    if unmet := replay.unmet(by_arm):
        verdict = Verdict(False, len(steps) + 1, f"the goal is not reached: {unmet}")
    return CheckedPlan(verdict, len(steps), replay.moves, notices=notices, has_half_moves=_has_half_moves(replay))


def _vocabulary(replay: Replay) -> Vocabulary:
    dialect, blocks = replay.dialect, set(replay.problem.blocks)
    facts = {*USUAL_MEANINGS, *map(plain, dialect.predicates), "and", "not"}
    return Vocabulary(
        actions=set(replay.schemas),
        facts=facts - {*replay.schemas, "pickup", "putdown", "stack", "unstack"},
        blocks=blocks,
        names={*blocks, *filter(None, (dialect.table or "table", dialect.arm))},
        notation=Notation.for_blocks(blocks),
    )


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
