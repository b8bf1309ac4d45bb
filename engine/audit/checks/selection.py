"""Checks of how a Monte Carlo search chooses among a node's children.

A sound search often explores a move with a lower q, and may choose at random. So no single choice is a fault: only a
habit that never goes the right way is.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ...traces.record import TraceNode
from ..report import Finding
from .rounds import Change, Round
from .wording import figure, finding, named

_CHOICES_EXAMINED = 20_000
_WIDEST_FAMILY = 1000
_LEAST_CHOICES, _LEAST_PAIRS = 8, 4
_EXCEPTIONS = 0.05
_BY_CHANCE = 1e-4


class Choice(NamedTuple):
    visit: Change
    tried: Sequence[Change]
    """The figures of the siblings that had been visited, as they stood before the choice."""


def choices_of(rounds: Sequence[Round], virtual_visits: float) -> list[Choice]:
    return list(islice(_choices(rounds, virtual_visits), _CHOICES_EXAMINED))


def _choices(rounds: Sequence[Round], virtual_visits: float) -> Iterator[Choice]:
    tried: dict[TraceNode | None, dict[TraceNode, Change]] = {}
    for changes in rounds:
        visits = [change for change in changes.values() if change.gain and change.n > virtual_visits]
        families = Counter(change.node.parent for change in visits)
        for visit in visits:
            parent = visit.node.parent
            siblings = tried.setdefault(parent, {})
            is_one_visit = visit.n - max(visit.n_before, virtual_visits) == 1
            if parent and is_one_visit and families[parent] == 1 and 1 < len(parent.children) <= _WIDEST_FAMILY:
                yield Choice(visit, [change for node, change in siblings.items() if node is not visit.node])
            siblings[visit.node] = visit


type Favours = Callable[[Change, Change], bool]
"""Whether exploring favours a rival at least as much as the node that was visited."""


def _by_visits(rival: Change, visit: Change) -> bool:
    """As in UCT."""
    return rival.n <= visit.n_before


def _by_prior_and_visits(rival: Change, visit: Change) -> bool:
    """As in PUCT."""
    return (rival.node.prior or 0) * (1 + visit.n_before) >= (visit.node.prior or 0) * (1 + rival.n)


def _by_any_rule(rival: Change, visit: Change) -> bool:
    return _by_visits(rival, visit) and (rival.node.prior or 0) >= (visit.node.prior or 0)


class Tally:
    """The choices made over a sibling that exploring favours no less. Only q can have decided them."""

    def __init__(self, choices: Sequence[Choice], better: int, favours: Favours) -> None:
        self.against: list[tuple[Change, list[Change]]] = []
        """Each choice of a worse q, with the better siblings."""
        self.following = 0
        for visit, tried in choices:
            if not visit.n_before or visit.q_before is None:
                continue
            leads = [
                (better * (rival.q - visit.q_before), rival)
                for rival in tried
                if rival.q is not None and not rival.node.pruned and favours(rival, visit)
            ]
            if any(lead < 0 for lead, _ in leads):
                self.following += 1
            elif winners := [rival for lead, rival in leads if lead > 0]:
                self.against.append((visit, winners))

    @property
    def is_one_sided(self) -> bool:
        return len(self.against) >= 2 and self.following <= _EXCEPTIONS * len(self.against)

    def is_habit(self, least_parents: int) -> bool:
        # A sibling that was never expanded may be a dead end, which the search rightly leaves alone.
        pairs = {(visit.node, rival.node) for visit, rivals in self.against for rival in rivals if rival.node.children}
        parents = {node.parent for node, _ in pairs}
        is_frequent = len(self.against) >= _LEAST_CHOICES and len(pairs) >= _LEAST_PAIRS
        return self.is_one_sided and is_frequent and len(parents) >= least_parents


def check_preference(choices: Sequence[Choice], better: int) -> Iterator[Finding]:
    sure = Tally(choices, better, _by_any_rule)
    if not sure.is_one_sided:
        return
    # If those choices are too few, the usual rules give more. They must show below the root too, which may have noise.
    if not sure.is_habit(1) and not any(
        Tally(choices, better, rule).is_habit(2) for rule in (_by_visits, _by_prior_and_visits)
    ):
        return
    visit, (rival, *_) = sure.against[0]
    assert visit.q_before is not None
    assert rival.q is not None
    message = (
        f"The search chose {_described(visit.node, visit.n_before, visit.q_before)} over "
        f"{_described(rival.node, rival.n, rival.q)}, which exploring favours no less. Of the choices that q had to "
        f"decide, {len(sure.against):,} went to the worse q and {sure.following:,} to the better. "
        "Is the comparison reversed?"
    )
    yield finding("selection", visit.node, visit.line, message)


def _described(node: TraceNode, n: float, q: float) -> str:
    prior = "" if node.prior is None else f", prior {figure(node.prior)}"
    return f"{named(node)} (q {figure(q)}, n {figure(n)}{prior})"


class Pick(NamedTuple):
    """A move's first visit, and the moves that were untried until then, itself among them."""

    visit: Change
    priors: Sequence[float]
    is_first: bool

    @property
    def prior(self) -> float:
        return self.visit.node.prior or 0

    @property
    def chance(self) -> float:
        """How likely a blind pick is to have this prior."""
        return self.priors.count(self.prior) / len(self.priors)


def check_use_of_priors(choices: Sequence[Choice], virtual_visits: float) -> Iterator[Finding]:
    picks = list(_picks(choices, virtual_visits))
    lowest = [pick for pick in picks if pick.prior == min(pick.priors)]
    firsts = [pick for pick in picks if pick.is_first]
    if len(lowest) == len(picks) and _is_no_chance(lowest):
        meaning = f"All {len(picks):,} such picks took the least likely move. Is the comparison reversed?"
        yield _about_pick("selection", lowest[0], meaning)
        return

    # Plain UCT ignores priors everywhere, which is sound. The fault is to follow them except at first.
    later = [pick for pick in picks if not pick.is_first]
    following = [pick for pick in later if pick.prior == max(pick.priors)]
    blind = [pick for pick in firsts if pick.prior < max(pick.priors)]
    if len(blind) < _LEAST_PAIRS or len(following) < (1 - _EXCEPTIONS) * len(later) or not _is_no_chance(following):
        return
    for place, word in ((0, "first"), (-1, "last")):
        if all(pick.priors[place] == pick.prior for pick in firsts):
            meaning = (
                f"At all {len(firsts):,} such nodes the first visit went to the move listed {word}, though later "
                "visits follow the priors. Is the bonus zero while no child has a visit, as with √0?"
            )
            yield _about_pick("first pick", blind[0], meaning)
            return


def _picks(choices: Sequence[Choice], virtual_visits: float) -> Iterator[Pick]:
    for visit, tried in choices:
        if visit.n_before > virtual_visits:
            continue
        assert visit.node.parent is not None
        visited = {change.node for change in tried}
        untried = [child for child in visit.node.parent.children if child.line <= visit.line and child not in visited]
        priors = [child.prior for child in untried if child.prior is not None and child.prior == child.prior]
        if len(priors) == len(untried) and len(set(priors)) > 1:
            yield Pick(visit, priors, is_first=not tried)


def _is_no_chance(picks: Sequence[Pick]) -> bool:
    chance = 1.0
    for pick in picks:
        chance *= pick.chance
    return chance < _BY_CHANCE


def _about_pick(check: str, pick: Pick, meaning: str) -> Finding:
    node = pick.visit.node
    message = (
        f"Among untried moves the search picked {named(node)}, with prior {figure(pick.prior)}, over one with "
        f"{figure(max(pick.priors))}. {meaning}"
    )
    return finding(check, node, pick.visit.line, message)
