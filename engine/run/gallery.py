"""Named examples. A test checks what each summary claims."""

from dataclasses import dataclass, field

from ..formats.notation import read_problem
from ..world.problem import Problem
from .settings import Settings


@dataclass(frozen=True)
class Example:
    name: str
    summary: str
    start: str
    goal: str
    settings: Settings = field(default_factory=Settings)

    @property
    def problem(self) -> Problem:
        return read_problem(self.start, self.goal, self.name)


OPENING = Example("One block too many", "Six blocks, for models that were trained on five.", "ac;bfd;e", "abc;def")

GALLERY = (
    OPENING,
    Example(
        "Sussman's anomaly", "Finishing either half of the goal first gets in the way of the other.", "ac;b", "*cba"
    ),
    Example("Upside down", "Reverse a tower. Every block moves exactly once.", "abcde", "edcba"),
    Example("Deadlock", "Each top block waits for the other, so one must visit the table.", "ac;bd", "ad;bc"),
    Example("Bottom out", "Only the bottom block is wrong, and the whole tower has to come down.", "abcde", "bcdea"),
    Example(
        "Free blocks",
        "A partial goal with named blocks: only red on green matters.",
        "red,blue;green,white,black",
        "*green,red",
    ),
)
