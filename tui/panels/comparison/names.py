"""What tells the runs of a comparison apart: a letter, a colour and a name."""

from ....engine.wording import printable
from ...kit.text import Span
from ...session.lockstep import Lane, Lockstep, distinctions
from ...session.race import Race
from ..status import short_name

_INKS = ("primary", "warn", "secondary", "accent", "good", "bad")


def ink_of(lane: Lane) -> str:
    return _INKS[lane.number % len(_INKS)]


def letter_of(lane: Lane) -> Span:
    return lane.letter, f"{ink_of(lane)} bold"


def label_of(lane: Lane, lockstep: Lockstep) -> str:
    """Name a run by the settings in which it differs from the others."""
    differences = distinctions(lane.session, *lockstep.sessions)
    if isinstance(lockstep, Race):
        shared = distinctions(lane.session, lockstep.sessions[0])
        differences = [("search", lane.run.settings.info.title), *(each for each in shared if each[0] != "search")]
    words = [value if name == "search" else f"{name} {short_name(value)}" for name, value in differences]
    return printable(", ".join(words) or lane.run.settings.info.title)
