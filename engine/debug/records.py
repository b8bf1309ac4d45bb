"""What each part got wrong in a run, and how much of the run's work was wasted."""

import math
from statistics import fmean
from typing import NamedTuple

from ..puzzle.distance import DEAD_END
from ..run.driver import Run
from ..search.task import Reason
from ..search.tree import NEVER, Fate, Node
from ..wording import count, listed
from .mistakes import Kind, has_no_proposal, wrong_predictions
from .review import Review

_NOTABLE_ERROR = 0.5


class Record(NamedTuple):
    """One part's errors in a run."""

    sentence: str
    erred: bool


class Waste(NamedTuple):
    """Nodes, each counted under the first of impossible, revisit and dead end that applies."""

    nodes: int
    revisits: int
    dead_ends: int
    impossible: int

    def __str__(self) -> str:
        kinds = {
            "revisited a state": self.revisits,
            "led no further": self.dead_ends,
            "were impossible states": self.impossible,
        }
        shares = [f"{number:,} ({number / self.nodes:.0%}) {words}" for words, number in kinds.items()]
        return f"Of {count(self.nodes, 'node')}, {listed(shares)}."


def waste_of(run: Run) -> Waste:
    seen = set()
    revisits = dead_ends = impossible = 0
    for node in run.tree.nodes:
        if not run.answerer.simulated and not run.problem.is_possible(node.state):
            impossible += 1
        elif node.state in seen:
            revisits += 1
        elif node.fate in (Fate.DEAD_END, Fate.TOO_DEEP) or _led_nowhere(run, node):
            dead_ends += 1
        seen.add(node.state)
    return Waste(len(run.tree.nodes), revisits, dead_ends, impossible)


def has_failed(role: str, run: Run) -> bool:
    """Say whether this part ended the run by failing."""
    assert run.result is not None
    return run.result.reason is Reason.PART and run.result.detail.startswith(f"the {role} ")


def record_of(role: str, review: Review) -> Record:
    """Sum up a part's errors, as far as the review has read."""
    if has_failed(role, review.run):
        return Record("It failed, which ended the run.", True)
    if role == "world":
        return _world_record(review.run)
    if review.behind:
        return Record("There was no time to count its mistakes.", review.counts[Kind(role)] > 0)
    return _policy_record(review) if role == "policy" else _value_record(review)


def _led_nowhere(run: Run, node: Node) -> bool:
    """Say whether the node was expanded, every move was tried or passed over, and none gave a state to go on from."""
    if node.expanded_at == NEVER:
        return False
    has_untried_moves = run.settings.planner.grows_lazily and len(node.children) < len(node.priors or ())
    return not has_untried_moves and all(child.fate for child in node.children)


def _at_least(review: Review) -> str:
    """Where some distances are only bounded, a count of proven mistakes may be too low."""
    return "" if review.truth.complete else "at least "


def _policy_record(review: Review) -> Record:
    run = review.run
    assert run.result is not None
    wrong = review.counts[Kind.POLICY]
    judged = sum(run.answerer.simulated or run.problem.is_possible(node.state) for node in run.tree.expanded)
    fault = "favoured a non-optimal move"
    if any(map(has_no_proposal, run.tree.expanded)):
        fault += ", or proposed no legal one,"
    sentence = f"It {fault} in {_at_least(review)}{wrong:,} of {count(judged, 'expansion')}"
    if judged < run.tree.expansions:
        sentence += " of possible states"
    wrote_illegal = run.result.reason is Reason.ILLEGAL and run.answerer.simulated
    if wrote_illegal:
        sentence += ", and wrote an illegal one"
    return Record(f"{sentence}.", wrong > 0 or wrote_illegal)


def _value_record(review: Review) -> Record:
    run = review.run
    errors = []
    false_dead_ends = 0
    for state, value in run.answerer.outputs["value"].items():
        if run.problem.is_goal(state) or state in run.edits.values:
            continue  # the value was not asked
        true = review.truth.distance(state)
        if true is None or true == DEAD_END:
            continue
        if value == math.inf:
            false_dead_ends += true.high < DEAD_END.high
        else:
            errors.append(true.error_of(value))
    if not errors and not false_dead_ends:
        return Record("It was asked about no state whose distance is known.", False)

    mean_error = fmean(errors) if errors else 0.0
    misordered = review.counts[Kind.VALUE]
    clauses = [f"it put the wrong sibling first {_at_least(review)}{count(misordered, 'time')}"]
    if errors:
        clauses.insert(0, f"its mean error was {_at_least(review)}{mean_error:.2f}")
    if false_dead_ends:
        clauses.append(f"it called {count(false_dead_ends, 'solvable state')} a dead end")
    sentence = ", and ".join(clauses)
    erred = misordered > 0 or false_dead_ends > 0 or mean_error >= _NOTABLE_ERROR
    return Record(f"{sentence[0].upper()}{sentence[1:]}.", erred)


def _world_record(run: Run) -> Record:
    wrong, judged = wrong_predictions(run)
    sentence = f"It got {wrong:,} of {count(judged, 'distinct prediction')} wrong."
    if unjudged := len(run.answerer.outputs["world"]) - judged:
        sentence += f" Another {unjudged:,} began from states that were already impossible."
    return Record(sentence, wrong > 0)
