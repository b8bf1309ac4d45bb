"""Named examples. A test checks what each summary claims."""

from dataclasses import dataclass, field

from ..formats.notation import read_problem
from ..search.task import Options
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


OPENING = Example(
    "A wrong turn",
    "MCTS follows the policy's favourite off the shortest plan, finds that it leads nowhere, and turns back.",
    "bc;fdea",
    "ce;dabf",
)

GALLERY = (
    Example("One block too many", "Six blocks, for models that were trained on five.", "ba;d;fec", "af;decb"),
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
    Example(
        "Planning blind",
        "The policy writes a whole plan at once, and loses track of the blocks. Greedy, which looks, solves it.",
        "ecdfba",
        "bd;ceaf",
        Settings("open-loop"),
    ),
    Example(
        "Lost in the beam",
        "The learned value prunes the way to the goal. With the exact value, the same beam solves it.",
        "afdc;be",
        "a;bedcf",
        Settings("beam", options=Options(width=2)),
    ),
    Example(
        "Only in the model",
        "A* finds a short cut that exists only in the world model's imagination.",
        "a;b;dcef",
        "b;dc;efa",
        Settings("astar", world="sequence"),
    ),
    Example(
        "Look, then replan",
        "The same problem and the same faulty model. MPC checks after every move, and gets there.",
        "a;b;dcef",
        "b;dc;efa",
        Settings("mpc", world="sequence"),
    ),
    Example(
        "Twenty-six blocks",
        "Far beyond the sequence models. The relational ones were built for it.",
        "qwert;yuiopas;dfg;hjklz;xcvbnm",
        "abcdefg;hijklmn;opqrst;uvwxyz",
        Settings("best-first"),
    ),
    OPENING,
)
