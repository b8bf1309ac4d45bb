"""Playing a trace's moves in the simulator, to learn each node's true state and where the trace departs from it."""

from typing import NamedTuple

from ..puzzle.protocol import Move, Puzzle, State
from .record import Label, Trace, TraceNode

_MOST_MOVES_TRIED = 10_000


class Step(NamedTuple):
    """What the simulator makes of one edge."""

    state: State | None = None
    """Where the move leads. None if it is illegal, or if that cannot be told."""
    move: Move | None = None
    """The move, which is worked out from the states if the trace left it out."""
    why_illegal: str | None = None
    is_unreachable: bool = False
    """Whether the trace gave no move, and none leads to the state that it wrote."""


class Replay:
    """The states of a trace of a known puzzle, by each node's index. Call `catch_up` when the trace has grown."""

    def __init__(self, trace: Trace, problem: Puzzle) -> None:
        self.trace = trace
        self.problem = problem
        self.believed: list[State | None] = []
        """The state that the trace wrote, or else where the move leads from the parent's."""
        self.steps: list[Step] = []
        """The edge from the parent's believed state."""
        self.true: list[State | None] = []
        """Where the moves really lead from the start. None after an illegal move, or if that cannot be told."""
        self.reached: set[State] = {problem.start}
        """Every true state."""
        self._successors: dict[State, dict[State, Move]] = {}
        self.catch_up()

    def catch_up(self) -> None:
        for node in self.trace.nodes[len(self.true) :]:
            if node.parent is None:
                self._add_root(node)
            else:
                self._add_child(node, node.parent)

    def step(self, state: State | None, move: Move | None, written: State | None) -> Step:
        """Make a move. Without one, look for the move that leads to the written state."""
        problem = self.problem
        if state is None or isinstance(state, Label) or isinstance(move, Label):
            return Step()
        if state not in self.reached and not problem.is_possible(state):
            return Step(move=move)
        if move is not None:
            if reason := problem.why_illegal(state, move):
                return Step(None, move, reason)
            return Step(problem.apply(state, move), move)

        if written is None or len(problem.moves(state)) > _MOST_MOVES_TRIED:
            return Step()
        if state not in self._successors:  # siblings come together, so one state's are enough to keep
            self._successors = {state: {problem.apply(state, each): each for each in problem.moves(state)}}
        move = self._successors[state].get(written)
        return Step(is_unreachable=True) if move is None else Step(written, move)

    def _add_root(self, node: TraceNode) -> None:
        """A later root is a new plan. It is real if legal moves have led to its state."""
        state = node.state
        if state is None and node.index == 0:
            state = self.problem.start
        self.believed.append(state)
        self.steps.append(Step())
        self.true.append(state if state in self.reached else None)

    def _add_child(self, node: TraceNode, parent: TraceNode) -> None:
        believed_before, true_before = self.believed[parent.index], self.true[parent.index]
        step = self.step(believed_before, node.move, node.state)
        true = step.state if true_before == believed_before else self.step(true_before, step.move, None).state
        self.believed.append(step.state if node.state is None else node.state)
        self.steps.append(step)
        self.true.append(true)
        if true is not None:
            self.reached.add(true)
