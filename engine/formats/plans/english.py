"""The English around a plan's steps: words that order, replace or explain steps, and sentences that move a block.

Nothing here turns words into a step. It only tells harmless prose from prose that may change the plan.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from .steps import Vocabulary


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{'|'.join(phrases)})(?![\w-])")


LATER = "then|next|finally|lastly|last|afterwards?|after that|after this|followed by|finish by|end by|also|now"
SUBJECT = "we|i|you|we'll|i'll|let's|will|must|should|can|need to|have to|just|do|use|apply|perform|execute|run"
_PLAN = "plan|solution|answer|sequence|list|version|output"
_FAULTY = "wrong|incorrect|invalid|illegal|mistake|oops|whoops|wait|scratch that|fails?|(?:does not|doesn't|won't) work"

CONTINUES = re.compile(rf"\W*(?:and )?(?:(?:{LATER})\b|(?:second|third),)")
"""A sentence that goes on from the steps before it."""
NAMES_A_PLAN = _any_of(_PLAN, "steps", "actions", "moves are")
FINAL = _any_of(
    rf"(?:final|correct|complete|full|whole|new|better|improved|shorter|optimal|actual|real) (?:\w+ )?(?:{_PLAN})",
    r"corrected|revised|fixed|updated|summary|summari[sz]e|all together|final(?=\W*$)|wait(?=\W*$)",
    r"(?:start|starting|try|trying) (?:again|over)|(?:solution|plan) found",
)
"""Words that put the next list in the place of those before it."""
RIVAL = _any_of(
    r"alternatives?|alternatively|another|other|option|example|either|or|could|would|if|rejected|discarded",
    rf"(?:{_PLAN}) #?(?:\d+|[a-z](?=\W*$))",
    r"second|rest|remaining|continue[ds]?|continuing|more|next|further|part|half|steps? \d+\W*$",
)
"""Words that make the next list one of several, or only a part of a plan."""
UNSURE = _any_of(_FAULTY, "draft|attempt|try|bad|naive|not|don't|never|avoid|old|earlier|previous|original")
STARTS_ANEW = _any_of(
    rf"{_PLAN}|{_FAULTY}|draft|attempt|try|again|alternatives?|alternatively|another|option|instead|actually",
    "forget|ignore|better|bad|hmm+|sorry|redo|restart|reset|over(?=\\W*$)|no(?=[,.!])|or(?=\\W*$)|rejected",
)
COMMENT_DIVIDES = re.compile(
    r"\W*(?:cost\s*[=:]|(?:(?:first|second|final|another|alternative|corrected|revised|new) )?"
    r"(?:plan|solution|answer|draft|attempt|try|alternative|option)(?: found| ?#?\d+| [a-z])?\W*$)"
)
"""A comment that ends one plan or gives the next its title."""
DISOWNS = _any_of("rejected|discarded|do not use|don't use")
EXPLAINS = _any_of(
    "explanations?|explained|explain|why|works|reasoning|rationale|verification|verify|check|checking|trace",
    r"walkthrough|breakdown|justification|idea|in words|in (?:plain )?english|this (?:plan|sequence|solution)",
)
CORRECTS = _any_of(
    r"oops|whoops|scratch that|correction|i meant|on second thoughts?|wait(?=[,.!])|should (?:be|read|have been) *[(`]",
    r"(?:skip|omit|drop|delete|remove|ignore|swap|switch|replace|repeat|redo|undo|reverse|insert|add|change)"
    r" (?:\w+ ){0,3}(?:steps?|lines?|actions?|moves?|that|this|it|them|above|order)",
    r"(?:steps?|lines?) \d+ (?:(?:is|was) (?:wrong|a mistake)|should|again)|(?:in reverse|reverse order)",
    r"(?:repeat|undo|skip)(?=\W*$)|do (?:that|this|it) (?:twice|again)|(?:answer|plan) is (?:the )?empty",
)
OFFERS = re.compile(r"\W*(?:if you|would you|let me know|i can|do you want)\b")
RETRACTS = _any_of(_FAULTY, r"twice|[x×] ?\d+(?=\W*$)|\d+ times|skip|skipped|optional|not needed|[❌✗✘]")
"""Words after a step that take it back or repeat it."""
DENIES = _any_of(r"not|cannot|never|no|\w+n't|if|would|unless|without|avoid|illegal|invalid|impossible|tempting")
ADDS = _any_of(LATER, "add|append|insert|replace|instead|actually|again|more|end|finish|plus|extra|do|should|oh")
STATES = _any_of(
    "is|are|was|has|have|holds?|holding|held|sits|stands|becomes|remains|empty|clear|free|state|preconditions?|effects?"
)
ENDS = re.compile(
    r"\W*(?:all |the |we are )?(?:done|end|finished|stop|goal|success|solved|qed|thanks|that's (?:it|all)|plan|total"
    r"|cost|time|makespan|valid|optimal|\d+ (?:steps|actions|moves))\b"
)
BEGINS = re.compile(r"\W*(?:first|start|begin)\b")
HAS_A_SUBJECT = re.compile(r"\W*(?:this|that|these|the|it|we|i|now|so|at|after|since|because|with|block|note)\b")
DESCRIBES = re.compile(r"[\s`*,]*(?!this|plus)(?:\w{3,}s|is|has|was|can|cannot|must|will|would|only)\b")
"""The words after a step that a sentence is about."""
GIVES_A_REASON = re.compile(r"[\s`*,]*(?:because|since|which|to|so|as|in order|\w{3,}ing)\b")
FILLERS = frozenset({"on", "onto", "from", "off", "to", "the", "of", "up", "down", "and", "block", "it", "in", "is"})


class Motion(Enum):
    LIFT = auto()
    DROP = auto()
    ANY = auto()


_VERBS = {
    Motion.LIFT: "pickup pick unstack lift take grab grasp remove",
    Motion.DROP: "putdown put stack place drop set release lay",
    Motion.ANY: "move shift transfer",
}
_MOTIONS = {verb: motion for motion, verbs in _VERBS.items() for verb in verbs.split()}
_CLAUSE = re.compile(
    rf"(?:^|[.,;:!?()|>—–]|\s-\s|\b(?=(?:and|then)\b))[\s*`\"'-]{{0,8}}"
    rf"(?P<opening>(?:(?:and|first|start by|begin by|{LATER}|{SUBJECT}),? ){{0,5}})"
    r"(?=(?P<verb>[\w-]{1,40})(?: (?:up|down|back))?(?P<object>(?: [\w-]{1,100}){1,3}))"
)
_LATER = _any_of(LATER.removesuffix("|now"))
_GERUNDS = {"picking": "pick", "unstacking": "unstack", "putting": "put", "stacking": "stack", "moving": "move"}


class Command(NamedTuple):
    """A clause that tells the reader to move a block."""

    motion: Motion
    block: str | None
    """None if it is called `it`, or by a name that the problem lacks."""
    is_later: bool
    """Whether it comes with a word such as `then`."""


def motion_of(verb: str) -> Motion:
    return _MOTIONS.get(verb, Motion.ANY)


def commands_in(text: str, vocabulary: Vocabulary) -> Iterator[Command]:
    text = " ".join(text.replace("*", "").replace("`", "").split())
    for clause in _CLAUSE.finditer(text):
        verb = clause["verb"].replace("-", "").replace("_", "")
        if clause["opening"].endswith("by "):
            verb = _GERUNDS.get(verb, verb)
        words = clause["object"].split()
        is_later = _LATER.search(clause["opening"]) is not None
        name = next((word for word in words if word not in ("the", "block")), "")
        block = name if name in vocabulary.blocks else None
        if verb in _MOTIONS or verb in vocabulary.actions:
            if block or name in ("it", "everything") or "block" in words or vocabulary.could_be_name(name):
                yield Command(motion_of(verb), block, is_later)
        elif is_later and block and verb not in FILLERS and not STATES.search(f"{verb} {clause['object']}"):
            yield Command(Motion.ANY, block, is_later)
