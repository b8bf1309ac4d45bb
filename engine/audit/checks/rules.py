"""Checks against the puzzle's rules: the start, each move, each state, and the goal as the end of a path."""

from collections.abc import Iterator

from ...traces.record import Label, Link, Trace, TraceNode
from ...traces.replay import Replay
from ..report import Finding
from .wording import finding, named


def check_start(replay: Replay) -> Iterator[Finding]:
    trace, start = replay.trace, replay.problem.start
    if not trace.nodes:
        return
    root = trace.nodes[0]
    if root.state is None or root.state == start:
        return
    message = (
        f"The root, {named(root)}, holds {trace.show_state(root.state)}, but the problem starts at "
        f"{trace.show_state(start)}. Was the tree kept from another problem?"
    )
    yield finding("wrong start", root, root.line, message)


def check_moves(replay: Replay) -> Iterator[Finding]:
    """Each move is judged in the state that the search believed, so a world model's error is not blamed on it."""
    trace = replay.trace
    illegal = [node for node in trace.nodes if replay.steps[node.index].why_illegal and not _was_rejected(node)]
    if not illegal:
        return
    node = illegal[0]
    assert node.parent is not None
    message = (
        f"The move to {named(node)}, {trace.show_move(node.move)}, cannot be made in "
        f"{trace.show_state(replay.believed[node.parent.index])}: {replay.steps[node.index].why_illegal}."
    )
    yield finding("illegal move", node, node.line, message, len(illegal))


def _was_rejected(node: TraceNode) -> bool:
    """A model may propose an illegal move. A search that drops it at once has done nothing wrong."""
    return node.pruned and node.state is None and not node.children and not node.n


def wrong_states(replay: Replay) -> list[TraceNode]:
    """Give the nodes whose state does not follow from their parent's."""
    wrong = []
    for node, step in zip(replay.trace.nodes, replay.steps, strict=True):
        is_comparable = node.state is not None and step.state is not None
        if step.is_unreachable or (is_comparable and node.state != step.state):
            wrong.append(node)
    return wrong


def check_states(replay: Replay) -> Iterator[Finding]:
    trace = replay.trace
    if trace.header.world_is_model or not (wrong := wrong_states(replay)):
        return
    node = wrong[0]
    assert node.parent is not None
    step = replay.steps[node.index]
    before = trace.show_state(replay.believed[node.parent.index])
    truth = f"no move leads there from {before}"
    if step.state is not None:
        truth = f"{trace.show_move(step.move)} from {before} gives {trace.show_state(step.state)}"
    message = f"The state of {named(node)} is written as {trace.show_state(node.state)}, but {truth}."
    yield finding("wrong state", node, node.line, message, len(wrong))


def check_changed_states(trace: Trace) -> Iterator[Finding]:
    """A node is one state. In a model, or with labels, a second try at the same move may well differ."""
    if trace.header.world_is_model or trace.header.problem is None:
        return
    for update in trace.updates:
        node = update.node
        if update.state is not None and update.state != node.state:
            message = (
                f"The state of {named(node)} was {trace.show_state(node.state)}, and becomes "
                f"{trace.show_state(update.state)}. Do two nodes share a name, or was a state changed in place?"
            )
            yield finding("changed state", node, update.line, message)
            return


def check_parents(replay: Replay) -> Iterator[Finding]:
    """A node may get another parent, by a cheaper path or a transposition, but only one that leads to its state."""
    trace = replay.trace
    if trace.header.world_is_model:
        return
    broken = [link for link in trace.links if _is_broken(link, replay)]
    if not broken:
        return
    node, parent, move, line = broken[0]
    which = "no move leads" if move is None else f"{trace.show_move(move)} does not lead"
    message = (
        f"The parent of {named(node)} becomes {named(parent)}, but {which} from "
        f"{trace.show_state(replay.believed[parent.index])} to {trace.show_state(replay.believed[node.index])}."
    )
    yield finding("changed parent", node, line, message, len(broken))


def _is_broken(link: Link, replay: Replay) -> bool:
    state = replay.believed[link.node.index]
    if state is None:
        return False
    step = replay.step(replay.believed[link.parent.index], link.move, state)
    return step.is_unreachable or step.why_illegal is not None or step.state not in (None, state)


def believes_goal(node: TraceNode, replay: Replay) -> bool:
    state = replay.believed[node.index]
    return state is not None and not isinstance(state, Label) and replay.problem.is_goal(state)


def check_goal_is_terminal(replay: Replay, virtual_visits: float) -> Iterator[Finding]:
    """Listing a goal's moves does no harm. Going on through them does."""
    beyond = []
    for node in replay.trace.nodes:
        goal = node.parent
        if goal and (node.children or (node.n or 0) > virtual_visits) and believes_goal(goal, replay):
            beyond.append(node)
    if not beyond:
        return
    node = beyond[0]
    assert node.parent is not None
    message = (
        f"The search went on through the goal, {named(node.parent)}, and {'expanded' if node.children else 'visited'} "
        f"its child {named(node)}. Selection must stop at a terminal node."
    )
    yield finding("past the goal", node.parent, node.line, message, len(beyond))
