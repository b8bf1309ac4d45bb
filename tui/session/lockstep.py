"""Two runs on one problem, kept at the same number of expansions."""

from ...engine.run.options import spell
from ...engine.search.tree import Node
from .session import Session


def described(session: Session) -> dict[str, str]:
    """The settings that matter to a run, by label."""
    settings = session.settings
    options = {settings.option_info(name).label: settings.option(name) for name in settings.option_names}
    return {
        "search": settings.info.title,
        **{role: settings.part(role) for role in settings.roles},
        **{label: spell(value) for label, value in options.items() if value is not None},
        "seed": str(settings.seed),
        "edits": str(len(session.run.edits)),
    }


def distinctions(session: Session, other: Session) -> list[tuple[str, str]]:
    """The settings that both runs have, and in which this one differs."""
    theirs = described(other)
    return [(name, value) for name, value in described(session).items() if theirs.get(name, value) != value]


class Lockstep:
    def __init__(self, sessions: tuple[Session, Session]) -> None:
        self.sessions = sessions
        self.position = 0
        """The expansions shown. One past a run's last shows how it ended."""
        self._agreed = 0

    @property
    def finished(self) -> bool:
        return all(session.run.result for session in self.sessions)

    @property
    def last(self) -> int:
        """The furthest position that both runs can show so far."""
        running = [len(each.run.tree.expanded) - 1 for each in self.sessions if each.run.result is None]
        return max(0, min(running)) if running else 1 + max(len(each.run.tree.expanded) for each in self.sessions)

    @property
    def divergence(self) -> int | None:
        """The first position at which they expand different states, or only one expands any."""
        while self._agreed < self.last:
            one, other = self.expanded(self._agreed + 1)
            if (one and one.state) != (other and other.state):
                return self._agreed + 1
            self._agreed += 1
        return None

    def expanded(self, position: int) -> list[Node | None]:
        orders = (session.run.tree.expanded for session in self.sessions)
        return [order[position - 1] if 0 < position <= len(order) else None for order in orders]

    def go(self, position: int) -> None:
        self.position = min(max(position, 0), self.last)
        for session, node in zip(self.sessions, self.expanded(self.position), strict=True):
            timeline = session.timeline
            if node:
                when = node.expanded_at
            elif self.position == 0:
                when = 0
            else:  # this run has ended
                when = len(timeline.events) - 1
            session.show(timeline.step_times(timeline.step_at(when))[-1])
            session.pinned = node
