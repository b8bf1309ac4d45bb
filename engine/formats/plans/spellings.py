"""The ways to spell one step. Each finder gives the steps in a line's text, with the place of each."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..pddl.dialect import plain
from ..wordings import wordings
from . import english
from .steps import Step, Vocabulary


class Found(NamedTuple):
    step: Step
    start: int
    end: int


type Finder = Callable[[str, int, Vocabulary], Iterator[Found]]

_WORD_OR_GROUP = re.compile(r"(?P<word>[\w-]++)|\((?P<group>[^()]*+)(?P<close>\)?)")
_ARGUMENTS = re.compile(r"(?P<space> ?)\((?P<group>[^()]*+)(?P<close>\)?)")
_BARE_ARGUMENT = re.compile(r"[*`]{0,2}[ \t,]++[*`]{0,2}([\w-]++)(?![.:)]\d)")
_BARE_END = re.compile(r"\s*+(?:$|[^\w\s]|(?:then|and)\b|\d+[.)])")
_IDENTIFIER = re.compile(r"[^\W\d][\w-]*")
_SEPARATORS = str.maketrans(",'\"`*", "     ")


def find_actions(text: str, line: int, vocabulary: Vocabulary) -> Iterator[Found]:
    """Steps written as `(stack a b)`, `stack(a, b)` or `stack a b`."""
    position = 0
    while token := _WORD_OR_GROUP.search(text, position):
        if token["word"]:
            found = _call(text, token, line, vocabulary) or _bare(text, token, line, vocabulary)
        else:
            found = _group(token, line, vocabulary)
        if found:
            yield _with_own_names(found, vocabulary)
            position = found.end
        elif token["word"]:
            position = token.end()
        else:
            position = token.start() + 1  # a remark in parentheses may hold steps


def _with_own_names(found: Found, vocabulary: Vocabulary) -> Found:
    """The step with `a` in place of `object_a` or `object a`."""
    verb, *arguments = found.step.words
    if all(word in vocabulary.names for word in arguments):
        return found
    nouns = [noun for noun in wordings()["names"]["nouns"] if noun not in vocabulary.names]
    names = [vocabulary.other_names.get(word, word) for word in arguments if word not in nouns]
    return found._replace(step=found.step._replace(words=(verb, *names)))


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.translate(_SEPARATORS).split())


def _is_step(words: tuple[str, ...], vocabulary: Vocabulary) -> bool:
    """Whether the words are a step, right or wrong, and not a fact or a remark."""
    verb, *arguments = words
    if any(word in english.FILLERS and word not in vocabulary.names for word in arguments):
        return False
    if plain(verb) in vocabulary.actions:
        return True
    if plain(verb) in vocabulary.facts or verb in english.FILLERS or verb in vocabulary.names:
        return False
    is_remark = verb.endswith(("s", "ing")) or not _IDENTIFIER.fullmatch(verb)  # such as (frees a)
    names_a_block = any(word in vocabulary.blocks for word in arguments)
    return not is_remark and names_a_block and all(map(vocabulary.could_be_name, arguments))


def _group(token: re.Match[str], line: int, vocabulary: Vocabulary) -> Found | None:
    words = _words(token["group"])
    if words and _is_step(words, vocabulary):
        return Found(Step(words, line, unclosed=not token["close"]), token.start(), token.end())
    return None


def _call(text: str, token: re.Match[str], line: int, vocabulary: Vocabulary) -> Found | None:
    call = _ARGUMENTS.match(text, token.end())
    if call is None:
        return None
    arguments = _words(call["group"])
    if call["space"]:  # in "then stack (stack a b)", the first word is no part of the step
        has_names = arguments and all(map(vocabulary.could_be_name, arguments))
        if not has_names or plain(token["word"]) not in vocabulary.actions:
            return None
    words = (token["word"], *arguments)
    if _is_step(words, vocabulary):
        return Found(Step(words, line, unclosed=not call["close"]), token.start(), call.end())
    return None


def _bare(text: str, token: re.Match[str], line: int, vocabulary: Vocabulary) -> Found | None:
    if plain(token["word"]) not in vocabulary.actions or token["word"] in vocabulary.blocks:
        return None
    words, end = [token["word"]], token.end()
    while (argument := _BARE_ARGUMENT.match(text, end)) and vocabulary.could_be_name(argument[1]):
        words.append(argument[1])
        end = argument.end()
    is_english = plain(words[0]) == "move" and len(words) < 4  # as in "Move c -> table"
    if len(words) > 1 and not is_english and _BARE_END.match(text, end):
        return Found(Step(tuple(words), line), token.start(), end)
    return None


_ARROW = r"(?<![\w-])(?P<block>[\w-]+?) {0,3}(?:→|->) {0,3}(?P<target>[\w-]++)"
_LETTER_MOVE = re.compile(rf"{_ARROW}|(?<![\w'-])(?:\w,(?:table|\w)|\w++)(?![\w'])")
_WORD_MOVE = re.compile(rf"{_ARROW}|(?<![\w-])[\w-]++(?:, {{0,3}}[\w-]++| {{1,3}}, {{0,3}}[\w-]++)")


def find_moves(text: str, line: int, vocabulary: Vocabulary) -> Iterator[Found]:
    """Steps in the move notation: `cb`, `c_`, `c,b` or `c→table`."""
    pattern = _WORD_MOVE if vocabulary.notation.words else _LETTER_MOVE
    found = []
    for token in pattern.finditer(text):
        if token["block"]:
            names = [token["block"], token["target"]]
        elif "," in token[0]:
            names = [name.strip() for name in token[0].split(",")]
        else:
            names = list(token[0])
        if names[-1] == "table" and "table" not in vocabulary.blocks:
            names[-1] = "_"
        known = [name in vocabulary.blocks or name == "_" for name in names]
        is_pair = len(names) == 2
        if (is_pair and any(known)) or (all(known) and len(names) > 2):
            is_joined = not vocabulary.notation.words and all(len(name) == 1 for name in names)
            written = "".join(names) if is_joined else ",".join(names)
            found.append(Found(Step((written,), line, is_move=True), token.start(), token.end()))
    # Short words such as "be" and "at" look like moves, so a line's moves count only where they stand together.
    if not found or re.search(r"[^\W\d]", text[: found[0].start].rpartition(":")[2]):
        return
    could_be_words = all(text[start:end].isalpha() for _, start, end in found)
    is_doubtful = len(found) == 1 or any(
        letter not in vocabulary.blocks for each in found for letter in each.step.words[0]
    )
    if not (could_be_words and is_doubtful and re.match(r" \w", text[found[-1].end :])):
        yield from found
