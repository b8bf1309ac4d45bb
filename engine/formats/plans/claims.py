"""What an answer says in place of a plan: that none exists, or that nothing needs to be done."""

import re

from ..wordings import phrase
from .outline import read_rows
from .phrases import PhraseReader
from .steps import Vocabulary

_HEDGE_BEFORE = re.compile(r"\b(?:if|whether|unless|otherwise|without|might|may|not true|don't think|do not think)\b")
_HEDGE_AFTER = re.compile(r"\b(?:shorter|fewer|less|faster|better|directly|yet|unless|until|in (?:one|a single))\b|\?")
_SENTENCE_END = re.compile(r"[.!\n]")
_NEARBY = 200


def says_no_plan_exists(text: str) -> bool:
    return _after_last_claim("no_plan", text) is not None


def concludes_no_plan_exists(text: str, vocabulary: Vocabulary) -> bool:
    """Whether the answer says so, and lists no steps afterwards."""
    rest = _after_last_claim("no_plan", text)
    if rest is None:
        return False
    rows = read_rows(rest, PhraseReader(vocabulary))
    return not any(row.steps and not row.is_sentence for row in rows)


def says_nothing_is_needed(text: str) -> bool:
    return _after_last_claim("nothing_to_do", text) is not None


def _after_last_claim(claim: str, text: str) -> str | None:
    """The text after the last time that the answer makes a claim outside its thinking, or None if it never does."""
    answer = text.lower().rpartition("</think>")[2].partition("<think>")[0].replace("*", "").replace("’", "'")
    if not phrase("claims", "signs").search(answer):  # far quicker than the claims themselves
        return None
    for found in reversed(list(phrase("claims", claim).finditer(answer))):
        before = _SENTENCE_END.split(answer[max(0, found.start() - _NEARBY) : found.start()])[-1]
        after = _SENTENCE_END.split(answer[found.end() : found.end() + _NEARBY])[0]
        if not _HEDGE_BEFORE.search(before) and not _HEDGE_AFTER.search(after):
            return answer[found.end() :]
    return None
