"""Telling by its shape whether text that holds no readable step may still be meant as one."""

import re
from collections.abc import Iterator

from ..pddl.dialect import plain
from . import english
from .lines import Line
from .steps import Vocabulary

_GROUP = re.compile(r"(?<![\w-])(?P<name>[\w-]*+)\((?P<inside>[^()]*+)(?P<close>\)?)")
_WORD = re.compile(r"\w[\w-]*")
_LETTER = re.compile(r"[^\W\d]")
_WHERE_A_STEP_GOES = re.compile(rf"(?:^|[:,;>→\[(]|\b(?:is|and|{english.LATER}|{english.SUBJECT}))[\s`*]*$")
_ONLY_LINKS = re.compile(rf"(?:\W|step \d+|\b(?:first|and|again|{english.LATER}|{english.SUBJECT})\b)*+")
_SET_OFF = re.compile(r"[\s`*]*(?:[:|—–]|-(?!>)|(?P<weakly>[=(→]|->))")
_COST = re.compile(r"\(\d+\)$")
_MOST_WORDS = 5
"""A step has no more words than this; a sentence usually has."""


def has_words(text: str) -> bool:
    return _LETTER.search(text) is not None


def _groups(text: str) -> Iterator[tuple[re.Match[str], list[str]]]:
    """Each `(a b c)` and `a(b, c)`, with its words."""
    for group in _GROUP.finditer(text):
        yield group, _WORD.findall(f"{group['name']} {group['inside']}")


def count_facts(text: str, vocabulary: Vocabulary) -> int:
    return sum(plain(words[0]) in vocabulary.facts for _, words in _groups(text) if words)


def is_note(text: str, vocabulary: Vocabulary) -> bool:
    """Whether the text describes a state or sums the plan up."""
    return bool(english.STATES.search(text) or english.ENDS.match(text) or count_facts(text, vocabulary))


def has_cut_off_step(text: str, vocabulary: Vocabulary) -> bool:
    for group, words in _groups(text):
        start = plain(words[0]) if words else ""
        is_open = not group["close"] and group.end() == len(text)
        if is_open and any(action.startswith(start) for action in vocabulary.actions):
            return True
    return False


def has_odd_group(text: str, vocabulary: Vocabulary) -> bool:
    """Whether a few words in parentheses stand where a step would, as `(noop)` does in `then (noop)`."""
    for group, words in _groups(text):
        is_short = 0 < len(words) <= _MOST_WORDS + 1 and has_words(words[0])
        is_placed = _WHERE_A_STEP_GOES.search(text[max(0, group.start() - 20) : group.start()])
        is_step_word = is_short and plain(words[0]) not in vocabulary.facts and words[0] not in vocabulary.names
        if is_step_word and is_placed and not is_note(" ".join(words), vocabulary):
            return True
    return False


def is_terse_step(text: str, vocabulary: Vocabulary) -> bool:
    """Whether the text is a verb and names, as `throw c` and a planner's `throw away (1)` are."""
    if _COST.search(text) and not re.search(r"[:.]", text):
        return has_words(text)
    verb, *arguments = _WORD.findall(text) or [""]
    if len(arguments) >= _MOST_WORDS or text.endswith(":"):
        return False
    if re.fullmatch(r"(?:hold|clear|free) \w", text):
        return True
    if is_note(text, vocabulary):
        return False
    if plain(verb) in vocabulary.actions:
        return "blocks" not in arguments
    if not arguments and any(
        plain(verb[: joint.start()]) in vocabulary.actions for joint in re.finditer("[-_]", verb[:40])
    ):
        return True  # such as stack_a_b
    is_other_word = verb in (*english.FILLERS, "option", "part", "problem") or verb in vocabulary.names
    if is_other_word or plain(verb) in vocabulary.facts or verb.endswith(("s", "ing")):
        return False
    return bool(arguments) and all(map(vocabulary.could_be_name, arguments))


def is_lone_step(line: Line, vocabulary: Vocabulary) -> bool:
    """Whether a line without a readable step has the shape of one, wherever it stands."""
    text = line.prose
    is_group = _GROUP.fullmatch(text.rstrip("`*.,")) and has_odd_group(text, vocabulary)
    is_cut_off = text != "(" and has_cut_off_step(text, vocabulary)
    return bool(is_group) or is_cut_off or is_terse_step(text, vocabulary)


def is_stray(line: Line, neighbour: Line, vocabulary: Vocabulary, *, is_between: bool = False) -> bool:
    """Whether a line that touches a step is neither a note nor a sentence, and so stands where a step would."""
    text = line.prose
    comes_later = line.number > neighbour.number
    if line.quotes or english.ENDS.match(text):
        return False
    if not has_words(text):
        return "..." in text or (text == "(" and comes_later)
    if line.indent > neighbour.indent:
        return False
    if text.startswith("(") and count_facts(text, vocabulary):
        return comes_later and count_facts(text, vocabulary) == 1
    if any(english.commands_in(text, vocabulary)):
        return True
    is_header = english.NAMES_A_PLAN.search(text) or re.search(r"\baction\b", text)
    if ":" in text or line.is_heading or is_header or is_note(text, vocabulary):
        return False
    if english.HAS_A_SUBJECT.match(text) and text.endswith("."):
        return False
    if is_between or (line.is_bullet and neighbour.is_bullet):
        return True
    is_set_apart = neighbour.label is not None or neighbour.text.startswith("(")
    if not comes_later and is_set_apart:  # a title, unless it names a block
        return any(word in vocabulary.blocks for word in _WORD.findall(text)[1:3])
    return len(text.split()) <= _MOST_WORDS and not text.endswith("!")


def is_set_off(remark: str, step_count: int) -> bool:
    """Whether punctuation makes the words a remark. After several steps, `(` and `->` lead to one more instead."""
    mark = _SET_OFF.match(remark)
    return mark is not None and not (mark["weakly"] and step_count > 1)


def is_harmless_remark(remark: str, step_count: int, vocabulary: Vocabulary) -> bool:
    """Whether the words after a step, which give no command, cannot be another step."""
    if has_cut_off_step(remark, vocabulary):
        return False
    if not has_words(remark) or _ONLY_LINKS.fullmatch(remark):
        return "..." not in remark
    if step_count > 1 and has_odd_group(remark, vocabulary):
        return False
    if is_terse_step(remark, vocabulary):
        return False
    if is_set_off(remark, step_count) or is_note(remark, vocabulary) or english.GIVES_A_REASON.match(remark):
        return True
    goes_on = step_count > 1 and re.match(r"\s*(?:[,;→]|->)", remark)
    goes_on = goes_on or re.match(r"\s*\d+[.)]", remark)
    return not goes_on and (english.DESCRIBES.match(remark) is not None or len(remark.split()) > _MOST_WORDS)
