"""The moments at which a part misled the search. Only what the truth proves counts: a tie or a bound is no mistake."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from ..guides.priors import ForcedMove
from ..guides.protocols import Unreadable
from ..puzzle.distance import DEAD_END
from ..puzzle.protocol import Move, Puzzle, State
from ..run.driver import Run
from ..run.searches import PlanSource
from ..run.truth import Truth
from ..search.events import Evaluated, Event, Expanded, Pruning, name_of
from ..search.rollout import Played
from ..search.tree import Node
from ..wording import count

_MOVES_SEARCHED = 200
"""How far down a large state's moves to look for an optimal one."""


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
    """Yield the mistakes in the event at this time."""
    event = run.timeline.events[when]
    if isinstance(event, Expanded):
        yield from _bad_favourite(truth, event.node)
    elif isinstance(event, Played) and run.settings.planner.plan_source is PlanSource.POLICY:
        yield from _bad_written_move(truth, event.node)
    elif isinstance(event, Evaluated):
        yield from _bad_order(run, truth, event, when)
    elif isinstance(event, Pruning):
        yield from bad_pruning(run, truth, event, when)
    if not run.answerer.simulated:
        yield from _bad_prediction(run, event, when)


def wrong_predictions(run: Run) -> tuple[int, int]:
    """Count the distinct predictions that were wrong, and all of them. One from an impossible state is left out."""
    problem = run.problem
    wrong = judged = 0
    for (state, move), predicted in run.answerer.outputs["world"].items():
        if problem.is_possible(state):
            judged += 1
            wrong += predicted != problem.apply(state, move)
    return wrong, judged


def is_mispredicted(node: Node) -> bool:
    """Say whether the node's state is not what its move really makes of its parent's."""
    parent, puzzle = node.parent, node.puzzle
    return (
        parent is not None and puzzle.is_possible(parent.state) and node.state != puzzle.apply(parent.state, node.move)
    )


def has_no_proposal(node: Node) -> bool:
    """Say whether the node has legal moves, and the policy proposed none of them."""
    return node.priors is not None and node.priors.proposes_nothing


def best_optimal_move(truth: Truth, node: Node) -> tuple[int, Move] | None:
    """Find the likeliest move that is known to be optimal, and give its rank too."""
    moves = node.priors.moves() if node.priors else node.puzzle.moves(node.state)
    for rank, move in enumerate(islice(moves, _MOVES_SEARCHED)):
        if truth.is_optimal(node.state, move):
            return rank, move
    return None


def prediction_mistake(parent: Node, move: Move, predicted: State, shown: Node) -> Mistake:
    """Describe a wrong prediction. `shown` is the node to look at."""
    puzzle = parent.puzzle
    fault = _fault(puzzle, predicted, puzzle.apply(parent.state, move))
    return Mistake(Kind.WORLD, shown, f"After {puzzle.show_move(move)}, the world model {fault}.")


def _fault(puzzle: Puzzle, predicted: State, real: State) -> str:
    if isinstance(predicted, Unreadable):
        return "wrote something that is not a state"
    return puzzle.show_difference(predicted, real)


def _bad_favourite(truth: Truth, node: Node) -> Iterator[Mistake]:
    """The policy's favourite is not optimal, and every optimal move has a lower prior."""
    priors = node.priors
    if has_no_proposal(node) and best_optimal_move(truth, node):
        yield Mistake(Kind.POLICY, node, "The policy proposed no legal move.")
    if not priors or isinstance(priors, ForcedMove):
        return
    highest = priors.probabilities[0]
    if highest == priors.probabilities[-1] and len(priors) == len(priors.legal):
        return  # it has no favourite
    favourites = islice(priors.moves(), priors.tied_for_first())
    if any(truth.is_optimal(node.state, move) is not False for move in favourites):
        return
    if truth.distance(node.state) == DEAD_END or node.puzzle.is_goal(node.state):
        return  # no move is optimal

    show = node.puzzle.show_move
    sentence = f"The policy ranks {show(priors.move(0))} first (P {highest:.2f}), which is not optimal"
    if best := best_optimal_move(truth, node):
        rank, move = best
        sentence += f"; {show(move)} is, with P {priors.probabilities[rank]:.2f}"
    yield Mistake(Kind.POLICY, node, f"{sentence}.")


def _bad_written_move(truth: Truth, node: Node) -> Iterator[Mistake]:
    if node.parent and truth.is_optimal(node.parent.state, node.move) is False:
        yield Mistake(Kind.POLICY, node, f"The policy wrote {node.move_name}, which is not optimal.")


def _bad_order(run: Run, truth: Truth, event: Evaluated, when: int) -> Iterator[Mistake]:
    """The sibling that the value likes best is truly further from the goal than one that it likes less."""
    parents = dict.fromkeys(node.parent for node in event.nodes if node.parent)
    for parent in parents:
        valued = [node for node in parent.children if node.valued_at <= when and node.state not in run.edits.values]
        if len(valued) < 2:
            continue
        distances = {node: distance for node in valued if (distance := truth.distance(node.state))}
        if not distances:
            continue
        liked = min(distances, key=lambda node: (node.value, distances[node].low))
        nearest = min(distances, key=lambda node: (distances[node].high, node.value))
        far, near = distances[liked], distances[nearest]

        is_misordered = near.high < far.low and liked.value < nearest.value
        is_news = when in (liked.valued_at, nearest.valued_at)  # or it was reported with an earlier sibling
        if is_misordered and is_news:
            preferred = f"{liked.move_name} ({liked.value:.1f}, truly {far})"
            passed_over = f"{nearest.move_name} ({nearest.value:.1f}, truly {near})"
            yield Mistake(Kind.VALUE, liked, f"The value prefers {preferred} to {passed_over}.")


def bad_pruning(run: Run, truth: Truth, event: Pruning, when: int) -> Iterator[Mistake]:
    """A node that is surely on a shortest plan was pruned, and no node that is left might be on one."""
    started, frontier = run.timeline.trees.at(when), run.timeline.frontiers.at(when)
    optimum = truth.distance(started.node.state) if started else None
    if optimum is None or frontier is None:
        return

    def is_on_shortest_plan(node: Node, *, surely: bool) -> bool:
        distance = truth.distance(node.state)
        if distance is None:
            return False
        fits = node.depth + distance.high <= optimum.low if surely else node.depth + distance.low <= optimum.high
        # A world model can jump to a state near the goal, which no real plan reaches so soon.
        return fits and (run.answerer.simulated or not any(map(is_mispredicted, node.upwards())))

    lost = next((node for node in event.pruned if is_on_shortest_plan(node, surely=True)), None)
    if lost is None:
        return
    if any(is_on_shortest_plan(node, surely=False) for node in event.survivors(frontier, when)):
        return
    estimate = f"value {lost.value:.1f}" if lost.valued_at <= when else f"P {lost.prior:.2f}"
    figures = f"{event.rating(lost) or estimate}, truly {truth.distance(lost.state)} from the goal"
    yield Mistake(Kind.PRUNE, lost, f"The last node on a shortest plan was pruned: {name_of(lost)} ({figures}).")


def _bad_prediction(run: Run, event: Event, when: int) -> Iterator[Mistake]:
    """The world model predicted a wrong state. One that was dropped as a repeat has no node, and counts too."""
    problem = run.problem
    wrong: dict[tuple[Node, Move], tuple[State, Node]] = {}
    """By parent and move: the prediction, and the node to look at."""
    for node in run.tree.born_at(when):
        if node.parent and is_mispredicted(node):
            wrong[node.parent, node.move] = node.state, node
    if isinstance(event, Expanded) and event.dropped and problem.is_possible(event.node.state):
        parent, predictions = event.node, run.answerer.outputs["world"]
        for move in problem.moves(parent.state):
            real = problem.apply(parent.state, move)
            if (predicted := predictions.get((parent.state, move), real)) != real:
                wrong.setdefault((parent, move), (predicted, parent))
    if not wrong:
        return

    # A wrong state that could exist misleads most.
    worst = max(wrong, key=lambda key: problem.is_possible(wrong[key][0]))
    mistake = prediction_mistake(*worst, *wrong[worst])
    if others := len(wrong) - 1:
        mistake = mistake._replace(sentence=f"{mistake.sentence} It got {count(others, 'other move')} wrong too.")
    yield mistake
