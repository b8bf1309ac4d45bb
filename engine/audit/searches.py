"""The audit of one search, from a trace or a saved run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..collector import rare_collections
from ..traces.builder import Builder
from ..traces.lines import update_from
from ..traces.posthoc import load_posthoc
from ..traces.reader import load_trace
from ..traces.record import Trace, TraceNode
from ..traces.replay import Replay
from ..traces.spelling import read_header
from ..wording import count
from .checks import figures, ranking, rules, selection
from .checks.backup import Backups
from .checks.rounds import rounds_of, shares_statistics
from .checks.visits import Visits
from .checks.wording import named
from .report import Finding, Item, Report
from .trace_beam import beam_layers, where_lost
lazy from ..run.as_trace import trace_lines
lazy from ..run.saved import load_run

NOT_REACHED = "goal not reached"


class SearchAudit:
    """Runs every check that applies to a trace."""

    @rare_collections()
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        problem = trace.header.problem
        self._replay = Replay(trace, problem) if problem else None
        self._layers = beam_layers(trace)
        self._virtual_visits: float = 0
        self.remarks: list[str] = []
        """What is worth knowing but is no fault, and what could not be checked."""
        found = [*self._check_figures(), *self._check_rules()]
        self.findings: list[Finding] = sorted(found, key=lambda finding: finding.line or 0)
        """In the order in which they first show."""

    def _check_figures(self) -> Iterator[Finding]:
        trace = self.trace
        yield from figures.check_numbers(trace)
        yield from figures.check_priors(trace, self._replay)
        if any(node.n for node in trace.nodes):
            yield from self._check_simulations()
        elif self._layers:
            states = self._replay.believed if self._replay else [node.state for node in trace.nodes]
            yield from ranking.check_beam_slots(trace, self._layers)
            yield from ranking.check_beam_order(trace, self._layers, states)
            self._remark_on_repeats(states)
        else:
            yield from ranking.check_expansion_order(trace)

    def _check_simulations(self) -> Iterator[Finding]:
        trace = self.trace
        rounds = rounds_of(trace)
        if shares_statistics(trace, rounds, self._replay):
            self._virtual_visits = float("inf")
            self.remarks.append("Several paths share their counts, so visits, backups and choices were not checked.")
            return
        visits = Visits(trace, rounds)
        self._virtual_visits = visits.virtual
        yield from visits.findings()
        choices = selection.choices_of(visits.rounds.whole, visits.virtual)
        yield from selection.check_use_of_priors(choices, visits.virtual)
        if trace.header.fields.get("players", 1) != 1:
            self.remarks.append("Several players take turns, so backups and choices by q were not checked.")
            return
        backups = Backups(trace, visits)
        faults = list(backups.findings())
        yield from faults
        if not faults:
            self.remarks.append(backups.description())
        if backups.better and backups.siblings_compare:
            yield from selection.check_preference(choices, backups.better)

    def _check_rules(self) -> Iterator[Finding]:
        replay = self._replay
        if replay is None:
            return
        yield from rules.check_start(replay)
        yield from rules.check_moves(replay)
        yield from rules.check_states(replay)
        yield from rules.check_changed_states(self.trace)
        yield from rules.check_parents(replay)
        yield from rules.check_goal_is_terminal(replay, self._virtual_visits)
        if self.trace.header.world_is_model and (wrong := rules.wrong_states(replay)):
            self.remarks.append(
                f"The world model predicted {count(len(wrong), 'state')} wrongly, first at {named(wrong[0])}."
            )

    def _remark_on_repeats(self, states: Sequence[object]) -> None:
        for layer in self._layers:
            kept = Counter(states[node.index] for node in layer if not node.pruned and states[node.index] is not None)
            for state, slots in kept.most_common(1):
                if slots > 1:
                    where = f"{slots:,} of the beam's {kept.total():,} slots at depth {layer[0].depth:,}"
                    self.remarks.append(f"The state {self.trace.show_state(state)} fills {where}.")
                    return

    def item(self, path: Path) -> tuple[Item, str]:
        """Give the verdict, and a sentence that says it."""
        trace, replay = self.trace, self._replay
        item = Item(str(path), trace.header.name or path.name, None, findings=self.findings)
        item = replace(item, more={"nodes": len(trace.nodes), "remarks": self.remarks})
        if reason := self._why_no_verdict():
            return replace(item, reason=reason), f"There is no verdict on the plan: {reason}."
        assert replay is not None
        if goal := self._nearest_goal(replay):
            moves = count(goal.depth, "move")
            sentence = f"Solved: the simulator confirms that {named(goal)}, {moves} below its root, is at the goal."
            return replace(item, solved=True), sentence
        if self._layers and (loss := where_lost(self._layers, replay)):
            more = {**item.more, "step": loss.step}
            return replace(item, solved=False, cause=loss.cause, more=more), f"Not solved. {loss.sentence}"
        claimed = next((node for node in trace.nodes if not node.pruned and rules.believes_goal(node, replay)), None)
        if claimed:
            sentence = f"Not solved: {named(claimed)} holds the goal, but its moves do not lead there from the start."
            return replace(item, solved=False, cause="false goal"), sentence
        return replace(item, solved=False, cause=NOT_REACHED), "Not solved: the search kept no node at the goal."

    def _why_no_verdict(self) -> str | None:
        header, nodes = self.trace.header, self.trace.nodes
        if header.problem is None:
            named_as = f"blockstep does not know the puzzle {header.puzzle[:40]}"
            return named_as if header.puzzle else "the trace names no puzzle"
        assert self._replay is not None
        blank = next((node for node in nodes if node.parent and node.move is None and node.state is None), None)
        if blank and not self._nearest_goal(self._replay):
            return f"{named(blank)} has neither a move nor a state"
        return None

    def _nearest_goal(self, replay: Replay) -> TraceNode | None:
        """Give a node that is really at the goal, and that the search knew for a goal and kept."""
        goals = [
            node
            for node, state in zip(self.trace.nodes, replay.true, strict=True)
            if state is not None and replay.problem.is_goal(state) and rules.believes_goal(node, replay)
            if not (node.pruned and self._layers)  # other searches may mark any terminal node so
        ]
        return min(goals, key=lambda node: node.depth, default=None)


@rare_collections()
def audit_trace(path: Path) -> Report:
    return report_on(load_trace(path), path)


@rare_collections()
def audit_posthoc(path: Path) -> Report:
    return report_on(load_posthoc(path), path, place="event")


def report_on(trace: Trace, path: Path, place: str = "line") -> Report:
    audit = SearchAudit(trace)
    item, verdict = audit.item(path)
    return _report(audit, item, verdict, place)


@rare_collections()
def audit_saved_run(path: Path, puzzle: str | None = None) -> Report:
    """Check a run as its exported trace would be checked. The run itself knows best how it ended.

    A run of the user's own puzzle opens only if they name the `puzzle` again.
    """
    run = load_run(path, {"puzzle": puzzle} if puzzle else None).run
    lines = trace_lines(run)
    builder = Builder(Trace(), read_header(next(lines)))
    for number, line in enumerate(lines, 2):
        builder.add(update_from(line), number)
    audit = SearchAudit(builder.trace)
    item, verdict = audit.item(path)

    if run.result is None:
        item, verdict = replace(item, solved=False, cause="unfinished", reason=None), "The run has not ended."
    elif run.result.solved:
        item, verdict = replace(item, solved=True, cause=None, reason=None), run.result.summary()
    elif "step" not in item.more:
        item, verdict = replace(item, solved=False, cause=str(run.result.reason), reason=None), run.result.summary()
    return _report(audit, item, verdict, "exported line")


def _report(audit: SearchAudit, item: Item, verdict: str, place: str) -> Report:
    trace = audit.trace
    summary = [f"{count(len(trace.nodes), 'node')} in {count(len(trace.step_ends()), 'step')}. {verdict}"]
    summary += audit.remarks
    summary.append(f"{count(len(audit.findings), 'fault')} in the search:" if audit.findings else "No fault was found.")
    summary += [f"- {each.check}, {place} {each.line:,}: {each.message}" for each in audit.findings]
    return Report([item], summary, passed=not audit.findings, notices=trace.notices)
