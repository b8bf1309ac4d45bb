"""What tells the runs of a comparison apart: a letter, a colour and a name."""

from ....engine.wording import printable
from ...kit.text import Span
from ...session.lockstep import Lane, Lockstep, distinctions
from ...session.race import Race
from ...session.session import Session
from ...session.thoughts_session import ThoughtsSession
from ..status import short_name

_INKS = ("primary", "warn", "secondary", "accent", "good", "bad", "", "dim")


def ink_of(lane: Lane) -> str:
    return _INKS[lane.number % len(_INKS)]


def letter_of(lane: Lane) -> Span:
    return lane.letter, f"{ink_of(lane)} bold"


def label_of(lane: Lane, lockstep: Lockstep) -> str:
    """Name a run by the settings in which it differs from the others."""
    if isinstance(lane.session, ThoughtsSession):
        return "Tree of Thoughts"
    differences = distinctions(lane.session, *lockstep.sessions)
    if isinstance(lockstep, Race):
        # A run that was added to the race is named by how it differs from the racers.
        info, racers = lane.run.settings.info, lockstep.racers
        changes = [] if lane.session in racers else distinctions(lane.session, *_most_alike(lane, racers))
        differences = [("search", info.title), *(each for each in changes if each[0] != "search")]
    words = [value if name == "search" else f"{name} {short_name(value)}" for name, value in differences]
    return printable(", ".join(words) or lane.run.settings.info.title)


def _most_alike(lane: Lane, racers: list[Session]) -> list[Session]:
    return [each for each in racers if each.settings.search == lane.run.settings.search] or racers
