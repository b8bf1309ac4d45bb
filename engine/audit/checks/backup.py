"""Checks of the values that are backed up.

In a sound search, a parent's return is `reward + discount · child's return`: a line that rises. The trace does not say
which line, or whether q is a mean or a maximum, so each is fitted. A fault is named only if it explains the figures
exactly and no sound rule does.
"""

import math
import statistics
from collections.abc import Iterator, Sequence
from itertools import islice

from ...traces.record import Trace, TraceNode
from ..report import Finding
from . import returns
from .figures import rounding_error
from .fitting import Fit, Line, Point, fit_line
from .returns import Backup, Rule, along_edges, backups_of, point_of
from .rounds import Change
from .visits import Visits
from .wording import figure, finding, named

_BACKUPS_FITTED = 3000
_MOST, _NEARLY_ALL = 0.6, 0.9
_LEAST_SLOPE = 0.05
_LEAST_CASES = 3
_COARSEST_ROUNDING = 0.01
"""As a share of the returns' spread. With coarser figures, a faulty rule may fit a sound search."""
_SAME = Line(slope=1, offset=0)
_WIDEST_FAMILY = 1000
_OVERWRITTEN = "q becomes return / n, so the earlier returns are lost. Add each return to the total."
_WRONG_RULES: Sequence[tuple[Rule, str]] = (
    (returns.total, "q is a total of the returns, where it should be their mean. Divide it by the visits."),
    (returns.halved, "q becomes (q + return) / 2, which is no mean. Use q + (return − q) / n."),
    (returns.divided_again, "q becomes (q + return) / n, which divides the old mean again. Use q + (return − q) / n."),
    (returns.overwritten, _OVERWRITTEN),
)


class Backups:
    """The backups of one trace, and what they show."""

    def __init__(self, trace: Trace, visits: Visits) -> None:
        self._visits = visits
        self._rounds = visits.rounds.whole
        changes = [*each.values() for each in islice(self._rounds, _BACKUPS_FITTED)]
        self._rounding = rounding_error(change.q for change in changes if change.q is not None)
        self._firsts = [change for change in changes if change.n and not change.n_before and _has_both(change)]

        error = self._rounding + rounding_error(_value(change) for change in self._firsts)
        leaves = [Point(_value(change), _q(change), error, change) for change in self._firsts if change.n == 1]
        leaf_fit = fit_line(leaves)
        self._leaf_fit = leaf_fit if leaf_fit and leaf_fit.share >= _NEARLY_ALL else None
        self._first_return = self._leaf_fit.line if self._leaf_fit else None
        if leaves and all(_SAME.holds(leaf) for leaf in leaves):  # there may be too few for a fit
            self._first_return = _SAME
        self._is_reward = trace.header.values == "reward"
        self.better = _direction(trace.header.values, leaves)
        """1 if a higher q is better, -1 if a lower one is, and 0 if that is not known."""

        moved = (backup for backup in self._backups() if backup.moved_parent)
        self._fitted = list(islice(moved, _BACKUPS_FITTED))
        self._mean = fit_line(self._points(returns.mean))
        self._latest = fit_line(self._points(returns.latest))

    @property
    def siblings_compare(self) -> bool:
        """Whether q alone ranks a node's moves. It may not if each move has a reward of its own."""
        return _explains(self._mean, _MOST) or _explains(self._latest, _MOST) or len(self._fitted) < 2 * _LEAST_CASES

    def description(self) -> str:
        """Say which sound rule the backups follow, so that silence is not mistaken for a proof."""
        for fit, kind in ((self._mean, "a mean"), (self._latest, "a best return")):
            if fit and _explains(fit, _MOST) and fit.line.slope > _LEAST_SLOPE:
                rule = f"a q that is {kind}, with each parent's return {_formula(fit.line)}"
                if fit.off:
                    return f"Of {len(fit.on) + len(fit.off):,} backups that were fitted, {len(fit.on):,} fit {rule}."
                return f"The figures fit {rule}."
        if not self._fitted and any(self._backups()):
            return "No backup ever changed a parent's q. That is right only for a best return that was never beaten."
        return "No one discount and reward could be read from the backups, so only some faults in them would show."

    def findings(self) -> Iterator[Finding]:
        """Yield at most one finding, since one fault often shows in several ways."""
        for check in (self._at_leaves, self._on_paths):
            for found in check():
                yield found
                return

    def _backups(self) -> Iterator[Backup]:
        return backups_of(self._rounds, self._first_return)

    def _points(self, rule: Rule) -> list[Point]:
        return [point for backup in self._fitted if (point := point_of(backup, rule, self._rounding))]

    # A leaf's own first backup

    def _at_leaves(self) -> Iterator[Finding]:
        fit = self._leaf_fit
        if fit and self._is_reward and fit.line.slope < -_LEAST_SLOPE:
            change = _first_clear(fit.on).source
            yield self._about_leaf(change, "The better the value, the worse the q: the sign is wrong.")

        telling = [change for change in self._firsts if abs(_value(change)) > 10 * self._rounding]
        halves = [change for change in telling if change.n == 2 and self._is_near(2 * _q(change), _value(change))]
        if _nearly_all(halves, telling) and not self._visits.virtual:
            yield self._about_leaf(halves[0], "Each visit is counted twice, which halves every mean.")

        telling = [change for change in self._firsts if change.n == 1 and self._differs_from_parent(change)]
        stale = [change for change in telling if self._is_near(_q(change), _parents_value(change))]
        if _nearly_all(stale, telling) and not self._visits.virtual:
            yield self._about_leaf(stale[0], "That is its parent's value: the wrong node's value is backed up.")

    def _is_near(self, first: float, second: float) -> bool:
        return abs(first - second) <= 4 * self._rounding

    def _differs_from_parent(self, change: Change) -> bool:
        return abs(_value(change) - _parents_value(change)) > 20 * self._rounding

    def _about_leaf(self, change: Change, meaning: str) -> Finding:
        message = (
            f"The value of {named(change.node)} is {figure(_value(change))}, but its first backup gives it "
            f"q {figure(_q(change))}. {meaning}"
        )
        return finding("backup", change.node, change.line, message)

    # From a child to its parent

    def _on_paths(self) -> Iterator[Finding]:
        is_mean, is_latest = _explains(self._mean, _MOST), _explains(self._latest, _MOST)
        for fit in (self._mean, self._latest):
            if fit and (fit is self._mean or not is_mean):
                yield from self._wrong_sign(fit)
        # Where most returns are alike, a faulty rule agrees with a sound one in most backups.
        sound_share = max((fit.share for fit in (self._mean, self._latest) if fit), default=0)
        if _MOST <= sound_share < _NEARLY_ALL:
            yield from self._with_wrong_rules()
            yield from self._overwritten()
        if self._mean and is_mean:
            yield from self._growing(self._mean)
            if not is_latest:
                yield from self._lapses(self._mean)
        elif self._latest and is_latest:
            yield from self._growing(self._latest)
            yield from self._worse_than_sibling(self._latest)
        else:
            yield from self._with_other_rules()

    def _wrong_sign(self, fit: Fit) -> Iterator[Finding]:
        """The sign may be turned at every level, or only at some. Then the points lie on two lines."""
        fits = [fit]
        if fit.share < _NEARLY_ALL and (second := fit_line(fit.off)):
            fits.append(second)
        if sum(len(each.on) for each in fits) < _NEARLY_ALL * (len(fit.on) + len(fit.off)):
            return
        for each in fits:
            if each.line.slope < -_LEAST_SLOPE:
                point = _first_clear(each.on)
                meaning = (
                    f"In {len(each.on):,} backups the parent's return is {_formula(each.line)}, so good news for a "
                    "child is bad news for its parent. The sign is wrong, unless two players take turns."
                )
                yield _about_returns(point, meaning)

    def _growing(self, fit: Fit) -> Iterator[Finding]:
        are_gains = self._is_reward and all(point.x >= -point.error for point in fit.on)
        is_sure = _is_sharp(fit) and not all(Line(1, fit.line.offset).holds(point, leeway=10) for point in fit.on)
        if are_gains and is_sure and fit.share >= _NEARLY_ALL and fit.line.slope > 1.01:
            meaning = (
                f"In {len(fit.on):,} backups the parent's return is {_formula(fit.line)}, so a reward grows with its "
                "distance. Is it divided by the discount?"
            )
            yield _about_returns(_first_clear(fit.on), meaning)

    def _lapses(self, fit: Fit) -> Iterator[Finding]:
        """Find the backups that break the rule which the same edge follows at other times."""
        if fit.share < _NEARLY_ALL or len(fit.on) < 20 or self._visits.is_sparse or self._visits.virtual:
            return
        regular: set[TraceNode] = set()
        odd = []
        for backup in self._backups():
            point = point_of(backup, returns.mean, self._rounding) if backup.is_single else None
            if point is None:
                continue
            if fit.line.holds(point):
                regular.add(backup.children[0].node)
            elif not fit.line.holds(point, leeway=20) and not _may_be_set_on_purpose(point):
                odd.append(point)
        lapses = [point for point in odd if point.source.children[0].node in regular]
        if lapses:
            expected = figure(fit.line.at(lapses[0].x))
            meaning = f"The search's other backups follow {_formula(fit.line)}, which would give {expected}."
            yield _about_returns(lapses[0], meaning, len(lapses))

    def _worse_than_sibling(self, fit: Fit) -> Iterator[Finding]:
        """A maximum never takes a worse value from one child while another child holds a better one."""
        if fit.share < _NEARLY_ALL or not self.better or fit.line.slope < _LEAST_SLOPE:
            return
        margin = 10 * self._rounding
        worsened = {}
        for point in fit.on:
            parent = point.source.parent
            if parent.n_before and self.better * (parent.q_before - parent.q) > margin:
                worsened[parent.line] = point
        q_now: dict[TraceNode, float] = {}
        cases = []
        for changes in self._rounds:
            q_now |= {node: change.q for node, change in changes.items() if change.q is not None and change.n}
            for node, change in changes.items():
                if (case := worsened.get(change.line)) and len(node.children) <= _WIDEST_FAMILY:
                    rivals = [child for child in node.children if child in q_now and not child.pruned]
                    best = max(rivals, key=lambda child: self.better * q_now[child], default=None)
                    if best and self.better * (q_now[best] - case.x) > margin:
                        cases.append((case, best, q_now[best]))
        if len(cases) >= _LEAST_CASES:
            point, rival, q = cases[0]
            parent, child = point.source.parent, point.source.children[0]
            message = (
                f"The q of {named(parent.node)} goes from {figure(parent.q_before)} to {figure(parent.q)}, taken "
                f"wholly from {named(child.node)} (q {figure(point.x)}), though {named(rival)} has the better q "
                f"{figure(q)}. The backup keeps the last or the worst return, not the mean or the best."
            )
            yield finding("backup", parent.node, parent.line, message, len(cases))

    def _with_other_rules(self) -> Iterator[Finding]:
        """Neither sound rule fits with one reward for all moves. Try a reward for each, and then the faulty rules."""
        means = self._points(returns.mean)
        if (fit := fit_line(along_edges(means))) and fit.share >= _MOST:
            yield from _wrong_sign_along_edges(fit, means)
            return
        yield from self._with_wrong_rules()
        yield from self._from_nowhere()

    def _with_wrong_rules(self) -> Iterator[Finding]:
        for rule, meaning in _WRONG_RULES:
            points = self._points(rule)
            fit = fit_line(points)
            if not _explains_leaves_too(fit):
                fit = fit_line(along_edges(points))
            if fit and _explains_leaves_too(fit):
                change = next((point.source.parent for point in fit.on if _tells_apart(point.source)), None)
                if change:
                    yield _about_q(change, f"In {len(fit.on):,} backups, {meaning}")

    def _overwritten(self) -> Iterator[Finding]:
        """Returns of only two or three sizes are too few to fit a line, but they can still be equal at every level."""
        points = self._points(returns.overwritten)
        telling = [point.source.parent for point in points if _tells_apart(point.source) and abs(point.y) > point.error]
        if len(telling) >= 2 * _LEAST_CASES and all(map(_SAME.holds, points)):
            yield _about_q(telling[0], f"In {len(points):,} backups, {_OVERWRITTEN}")

    def _from_nowhere(self) -> Iterator[Finding]:
        """A maximum has had each of its child's returns already, so it changes only when the child's q does."""
        singles = [backup for backup in islice(self._backups(), _BACKUPS_FITTED) if backup.is_single]
        later = [backup for backup in singles if backup.parent.n_before and backup.children[0].n_before]
        unmoved = [backup for backup in later if backup.children[0].q == backup.children[0].q_before]
        ways = {_q(backup.parent) > _q_before(backup.parent) for backup in later if backup.moved_parent}
        is_maximum = len(ways) == 1 and sum(backup.moved_parent for backup in unmoved) < len(unmoved) / 2
        if not is_maximum or self._visits.virtual or self._visits.is_sparse:
            return
        cases = [
            (parent, child)
            for parent, (child,) in unmoved
            if abs(_q(parent) - _q_before(parent)) > 10 * self._rounding and not child.node.pruned
        ]
        if len({child.node for _, child in cases}) >= _LEAST_CASES:
            parent, child = cases[0]
            message = (
                f"The q of {named(parent.node)} goes from {figure(_q_before(parent))} to {figure(_q(parent))} in a "
                f"visit to {named(child.node)}, whose own q stays at {figure(_q(child))}. A best return cannot "
                "change unless the child's does. Is the sign turned at each level?"
            )
            yield finding("backup", parent.node, parent.line, message, len(cases))


def _wrong_sign_along_edges(fit: Fit, points: Sequence[Point]) -> Iterator[Finding]:
    if fit.share >= _NEARLY_ALL and fit.line.slope < -_LEAST_SLOPE:
        meaning = "On each edge, the parent's return falls whenever the child's rises: the sign is wrong."
        yield _about_returns(next(point for point in points if point.source is fit.on[0].source), meaning)


def _q_before(change: Change) -> float:
    assert change.q_before is not None
    return change.q_before


def _has_both(change: Change) -> bool:
    value = change.node.value
    return value is not None and change.q is not None and math.isfinite(value) and math.isfinite(change.q)


def _value(change: Change) -> float:
    assert change.node.value is not None
    return change.node.value


def _q(change: Change) -> float:
    assert change.q is not None
    return change.q


def _parents_value(change: Change) -> float:
    parent = change.node.parent
    return math.nan if parent is None or parent.value is None else parent.value


def _nearly_all(some: Sequence[Change], every: Sequence[Change]) -> bool:
    return len({change.q for change in some}) >= 2 * _LEAST_CASES and len(some) >= _NEARLY_ALL * len(every)


def _explains(fit: Fit | None, share: float) -> bool:
    return fit is not None and fit.share >= share


def _is_sharp(fit: Fit) -> bool:
    spread = max(point.x for point in fit.on) - min(point.x for point in fit.on)
    return min(point.error for point in fit.on) <= _COARSEST_ROUNDING * spread


def _explains_leaves_too(fit: Fit | None) -> bool:
    """Far above the leaves, several rules look alike. Just above them they do not."""
    if fit is None or fit.share < _NEARLY_ALL or abs(fit.line.slope) < _LEAST_SLOPE or not _is_sharp(fit):
        return False
    on, off = (sum(point.source.is_from_leaf for point in points) for points in (fit.on, fit.off))
    return on >= _LEAST_CASES and on >= _NEARLY_ALL * (on + off)


def _tells_apart(backup: Backup) -> bool:
    """Say whether the parent has had enough visits for a faulty rule to differ from the mean."""
    return backup.parent.n > 2


def _direction(values: str | None, leaves: Sequence[Point]) -> int:
    """A search may estimate distances and still back up rewards. Then q falls as the value rises."""
    if values != "distance":
        return 1 if values else 0
    try:
        agreement = statistics.correlation([leaf.x for leaf in leaves], [leaf.y for leaf in leaves], method="ranked")
    except statistics.StatisticsError:  # too few, or all alike
        return 0 if leaves else -1
    if abs(agreement) < 0.8:
        return 0
    return -1 if agreement > 0 else 1


def _may_be_set_on_purpose(point: Point) -> bool:
    """A return may be clipped to a round limit, and a node that is closed or proven may be given its final q."""
    parent, (child,) = point.source
    is_round = any(abs(each - round(each)) <= point.error for each in (point.y, parent.q, child.q))
    return is_round or parent.node.pruned or child.node.pruned or not child.node.children


def _first_clear(points: Sequence[Point]) -> Point:
    """Give the first point that is not zero, at which a sign or a factor would not show."""
    return next((point for point in points if abs(point.x) > point.error), points[0])


def _formula(line: Line) -> str:
    product = f"{line.slope:.3g} × the child's"
    offset = round(line.offset, 2)
    if not offset:
        return product
    return f"{product} {'+' if offset > 0 else '−'} {figure(abs(offset))}"


def _about_returns(point: Point, meaning: str, times: int = 1) -> Finding:
    parent, children = point.source
    source = f"its child {named(children[0].node)}" if len(children) == 1 else "its children"
    what = "a return" if point.source.is_single else "a mean return"
    message = (
        f"The change in q shows that {named(parent.node)} received {what} of {figure(point.y)} when {source} "
        f"received {figure(point.x)}. {meaning}"
    )
    return finding("backup", parent.node, parent.line, message, times)


def _about_q(change: Change, meaning: str) -> Finding:
    message = f"After {figure(change.n)} visits, the q of {named(change.node)} is {figure(_q(change))}. {meaning}"
    return finding("backup", change.node, change.line, message)
