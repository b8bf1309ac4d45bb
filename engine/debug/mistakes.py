"""The moments at which a part misled the search. Only what the truth proves counts: a tie or a bound is no mistake."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from ..formats.notation import show_move
from ..guides.protocols import Unreadable
from ..run.driver import Run
from ..run.truth import Truth
from ..search.events import Evaluated, Event, Expanded, Pruning, name_of
from ..search.rollout import Played
from ..search.tree import Node
from ..wording import count
from ..world.difference import compare
from ..world.state import LegalMoves, Move, State, apply_move

_MOVES_SEARCHED = 200


class Kind(StrEnum):
    POLICY = "policy"
    VALUE = "value"
    PRUNE = "prune"
    WORLD = "world"


class Mistake(NamedTuple):
    kind: Kind
    node: Node
    """The node to look at."""
    sentence: str


def mistakes_at(run: Run, truth: Truth, when: int) -> Iterator[Mistake]:
    event = run.timeline.events[when]
    if isinstance(event, Expanded):
        yield from _bad_favourite(run, truth, event.node)
    elif isinstance(event, Played) and run.settings.planner == "open-loop":
        yield from _bad_written_move(truth, event.node)
    elif isinstance(event, Evaluated):
        yield from _bad_order(run, truth, event, when)
    elif isinstance(event, Pruning):
        yield from _bad_pruning(run, truth, event, when)
    if not run.answerer.simulated:
        yield from _bad_prediction(run, event, when)


def wrong_predictions(run: Run) -> tuple[int, int]:
    """How many distinct predictions were wrong, and of how many. One from an impossible state has no right answer."""
    asked = [(*key, after) for key, after in run.answerer.outputs["world"].items() if run.problem.is_possible(key[0])]
    return sum(after != apply_move(state, move) for state, move, after in asked), len(asked)


def best_optimal_move(truth: Truth, node: Node) -> tuple[int, Move] | None:
    """The rank and the move of the likeliest move that is known to be optimal."""
    moves = enumerate(islice(node.priors.moves() if node.priors else LegalMoves(node.state), _MOVES_SEARCHED))
    return next(((rank, move) for rank, move in moves if truth.is_optimal(node.state, move)), None)


def _bad_favourite(run: Run, truth: Truth, node: Node) -> Iterator[Mistake]:
    priors = node.priors
    if not priors or node.state in run.edits.moves or truth.is_optimal(node.state, priors.move(0)) is not False:
        return
    best, highest = best_optimal_move(truth, node), priors.probabilities[0]
    prior = priors.probabilities[best[0] if best else -1]
    if prior < highest:
        better = f"; {show_move(best[1])} is, with P {prior:.2f}" if best else ""
        favourite = f"{show_move(priors.move(0))} first (P {highest:.2f})"
        yield Mistake(Kind.POLICY, node, f"The policy ranks {favourite}, which is not optimal{better}.")


def _bad_written_move(truth: Truth, node: Node) -> Iterator[Mistake]:
    if node.parent and truth.is_optimal(node.parent.state, node.move) is False:
        yield Mistake(Kind.POLICY, node, f"The policy wrote {show_move(node.move)}, which is not optimal.")


def _bad_order(run: Run, truth: Truth, event: Evaluated, when: int) -> Iterator[Mistake]:
    """The sibling that the value likes best is truly further from the goal than one that it likes less."""
    for parent in filter(None, dict.fromkeys(node.parent for node in event.nodes)):
        valued = [node for node in parent.children if node.valued_at <= when and node.state not in run.edits.values]
        known = [(node, distance) for node in valued if (distance := truth.distance(node.state))] if valued[1:] else []
        if not known:
            continue
        liked, far = min(known, key=lambda pair: (pair[0].value, pair[1].low))
        nearest, near = min(known, key=lambda pair: (pair[1].high, pair[0].value))
        if near.high < far.low and liked.value < nearest.value and when in (liked.valued_at, nearest.valued_at):
            first, second = (f"{show_move(node.move)} ({node.value:.1f}" for node in (liked, nearest))
            yield Mistake(Kind.VALUE, liked, f"The value prefers {first}, truly {far}) to {second}, truly {near}).")


def _bad_pruning(run: Run, truth: Truth, event: Pruning, when: int) -> Iterator[Mistake]:
    started, frontier = run.timeline.trees.at(when), run.timeline.frontiers.at(when)
    optimum = truth.distance(started.node.state) if started else None
    if optimum is None or frontier is None:
        return

    def on_shortest_plan(node: Node, surely: bool) -> bool:
        distance = truth.distance(node.state)
        if distance is None:
            return False
        return node.depth + distance.high <= optimum.low if surely else node.depth + distance.low <= optimum.high

    lost = next((node for node in event.pruned if on_shortest_plan(node, surely=True)), None)
    kept = (each.node for each in frontier.candidates(when) if each.node and not each.node.fate_at(when))
    if lost and not any(on_shortest_plan(node, surely=False) for node in kept):
        estimate = f"value {lost.value:.1f}" if lost.valued_at <= when else f"P {lost.prior:.2f}"
        figures = f"{estimate}, truly {truth.distance(lost.state)} from the goal"
        yield Mistake(Kind.PRUNE, lost, f"The last node on a shortest plan was pruned: {name_of(lost)} ({figures}).")


def _bad_prediction(run: Run, event: Event, when: int) -> Iterator[Mistake]:
    """A wrong state that could exist misleads most. One that was dropped as a repeat has no node, and counts too."""
    made = [(node.parent, node.move, node.state, node) for node in run.tree.born_at(when) if node.parent]
    if isinstance(event, Expanded) and event.dropped:
        node, known = event.node, run.answerer.outputs["world"]
        asked = (move for move in LegalMoves(node.state) if (node.state, move) in known)
        made += [(node, move, known[node.state, move], node) for move in asked]
    wrong = [
        (move, predicted, real, shown)
        for parent, move, predicted, shown in made
        if run.problem.is_possible(parent.state) and predicted != (real := apply_move(parent.state, move))
    ]
    if wrong:
        move, predicted, real, shown = max(wrong, key=lambda each: run.problem.is_possible(each[1]))
        others = len({each[0] for each in wrong}) - 1
        more = f" It got {count(others, 'other move')} wrong too." * bool(others)
        yield Mistake(Kind.WORLD, shown, f"After {show_move(move)}, the world model {_fault(predicted, real)}.{more}")


def _fault(predicted: State, real: State) -> str:
    return "wrote something that is not a state" if isinstance(predicted, Unreadable) else str(compare(predicted, real))
