"""Reading one step that is put into words, such as "unstack the red block from on top of the blue block"."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..pddl.actions import Spot
from ..pddl.dialect import Place, plain
from ..wordings import either, wordings
from .steps import Deed, Step, Vocabulary

_HELD, _SOME = "<it>", "<some>"
"""In place of a name: the block of the step before, and a block that is not named."""
_SOURCE = r"from(?: (?:on top of|the top of|top of|atop|off of|off|on|above))?|off(?: of| the top of)?"
_TARGET = r"on ?to (?:the )?top of|on (?:the )?top(?: of)?|to the top of|on ?to|on|upon|atop|to|over|above"
_UNDER = r"under(?:neath)?|beneath|below|(?:on|at|to) the bottom(?: of)?"
_PLACE = re.compile(
    r"(?: ?\([^()]{0,200}\)|,? (?:which|that) is (?:now )?clear,?| (?:that )?(?:you are|you're|i am|i'm) holding)?"
    rf",?(?: (?:up|down|back|directly|again))* (?:(?P<under>{_UNDER})|(?P<source>{_SOURCE})|(?P<target>{_TARGET}))\b"
)
_PARTICLES = re.compile(r"(?: (?:up|down|back|again|aside)\b)*")
_AFTER_A = re.compile(r" (?!(?:from|off|on|onto|to|up|down|back|and|then|since|because|so|which|with|is|\w)\b)[a-z]")
"""What follows `a` where it is the article, and no block's name."""
_NOT_NAMES = frozenset({"another", "any", "other", "each", "some", "one", "top", "clear", "same", "next", "that"})
_WORD = re.compile(r"[\w-]+")
_ARTICLE = re.compile(r"\ba(?= [a-z]{3})")
_OPENING = re.compile(r"(?: action)?(?: ?(?P<call>\() ?|: | (?:on|to|with) (?=object)| )")


class Grammar(NamedTuple):
    verb: re.Pattern[str]
    """Its groups are named for the roles of the verbs."""
    mention: re.Pattern[str]
    """Finds a verb anywhere in a text, in any form."""
    name: re.Pattern[str]
    is_literal: bool
    """Whether the verbs mean what they say. If not, as in Mystery Blocksworld, only the order of the names counts."""


@lru_cache(maxsize=32)
def grammar_for(actions: frozenset[tuple[str, str]]) -> Grammar:
    """The grammar for a domain's actions, each with its role. A domain in no known wording has its own verbs."""
    known = wordings()["wordings"]
    verbs = known["blocksworld"]["verbs"]
    if actions and not any(name in ("stack", "unstack", "pickup", "putdown") for name, _ in actions):
        verbs = {role: [re.escape(name) for name, its_role in actions if its_role == role] for _, role in actions}
    for wording in known.values():
        if {plain(name) for name in wording["actions"].values()} == {name for name, _ in actions}:
            verbs = wording["verbs"]
    roles = "|".join(f"(?P<{role}>{either(patterns)})" for role, patterns in verbs.items())
    noun = either(wordings()["names"]["nouns"])
    return Grammar(
        verb=re.compile(rf"(?P<bracket>\( ?)?(?:{roles})s?(?P<particle> (?:up|down|off))?(?![\w-])"),
        mention=re.compile(either(pattern.removesuffix("e") for each in verbs.values() for pattern in each)),
        name=re.compile(
            rf" ?(?:the )?(?:(?:clear|held|now-clear) (?=\w+ {noun}))?(?:(?P<before>{noun}) )?"
            rf"(?P<word>[\w-]{{1,100}})(?P<after> {noun}\b)?"
        ),
        is_literal="move" in verbs,
    )


class _Beginning(NamedTuple):
    verb: re.Match[str]
    block: str
    end: int
    is_formal: bool


class Phrase(NamedTuple):
    step: Step
    end: int


class PhraseReader:
    """Reads the steps of one text."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.grammar = grammar_for(frozenset(vocabulary.roles.items()))
        self.used_names: set[str] = set()
        self._action_names = {role: name for name, role in vocabulary.roles.items()}
        self._nouns, self._tables = wordings()["names"]["nouns"], wordings()["names"]["table"]
        self.last_block: str | None = None
        """What "it" means. The caller sets it at each step that is taken, and not merely mentioned."""

    def read(self, text: str, start: int, line: int) -> Phrase | None:
        """The step that begins at this place in a line."""
        beginning = self._verb_first(text, start) or self._block_first(text, start)
        if beginning is None:
            return None
        verb, block, end, is_formal = beginning
        if is_formal and re.match(r"\) (?:from|on|onto) ", text[end : end + 8]):  # as in "unstack(a) from (b)"
            end, is_formal = end + 1, False
        role = next(role for role, words in verb.groupdict().items() if words and role not in ("bracket", "particle"))
        places, end = self._places(text, end, takes_a_bare_name=role not in ("lift", "drop", "move"))
        if not places and role in ("stack", "drop", "move") and text.startswith(" (", end):  # as in "stack a (on b)"
            inside = " " + text[end + 2 : end + 200].partition(")")[0]
            places, length = self._places(inside, 0, takes_a_bare_name=False)
            if places:
                end += length + 2
        particles = _PARTICLES.match(text, end)
        assert particles is not None
        end = particles.end()
        if is_formal and text[end : end + 2].lstrip().startswith(")"):
            end = text.index(")", end) + 1
        elif is_formal and not verb["bracket"]:
            return None
        said = text[start:end]
        if role == "drop" and re.match(r"put\b.* down\b", said):
            role = "put_down"
        if block == _HELD:
            if role in ("pick_up", "unstack", "lift") or self.last_block is None:
                return None
            block = self.last_block
        deed = self._deed(role, block, places, is_formal)
        if deed is None:
            return None
        is_in_words = " from " in said or (not is_formal and said.count(" ") > 1 + ("bare" in places))
        words = (role, block, *map(str, places.values()))
        return Phrase(Step(words, line, said=said, deed=deed._replace(is_in_words=is_in_words)), end)

    def _verb_first(self, text: str, start: int) -> _Beginning | None:
        verb = self.grammar.verb.match(text, start)
        opening = verb and _OPENING.match(text, verb.end())
        named = opening and self._name(text, opening.end())
        if verb and opening and named and isinstance(named[0], str):
            return _Beginning(verb, named[0], named[1], bool(verb["bracket"] or opening["call"]))
        return None

    def _block_first(self, text: str, start: int) -> _Beginning | None:
        """As in "object a attacks", which is natural where the verbs mean nothing."""
        named = None if self.grammar.is_literal else self._name(text, start)
        if named and isinstance(named[0], str) and named[0] in self.vocabulary.blocks:
            verb = self.grammar.verb.match(text, named[1] + 1)
            if verb and verb[0].endswith("s") and text[named[1]] == " ":
                return _Beginning(verb, named[0], verb.end(), False)
        return None

    def names_a_block(self, text: str) -> bool:
        words = _WORD.findall(_ARTICLE.sub("", text))
        words += [*re.split("[-_]", word) for word in words if "_" in word or "-" in word]
        return any(word in self.vocabulary.blocks or word in self.vocabulary.other_names for word in words)

    def _name(self, text: str, start: int) -> tuple[Spot, int] | None:
        found = self.grammar.name.match(text, start)
        if found is None:
            return None
        word, blocks = found["word"], self.vocabulary.blocks
        is_article = word == "a" and not found["before"] and not found[0].lstrip().startswith("the ")
        if is_article and _AFTER_A.match(text, found.end("word")):
            return (_SOME, found.end()) if found["after"] else None
        if word in blocks:
            return word, found.end()
        if word in self.vocabulary.other_names:
            self.used_names.add(word)
            return self.vocabulary.other_names[word], found.end()
        if word.removeprefix("the") in blocks and found["after"]:
            return word.removeprefix("the"), found.end()
        if word in self._tables:
            return Place.TABLE, found.end()
        if word in _NOT_NAMES and found["after"]:
            return _SOME, found.end()
        if word == "it":
            return _HELD, found.end()
        if len(word) == 1 and self.vocabulary.notation.words:  # perhaps the answer's own short name for a block
            return None
        if found["after"] or self.vocabulary.could_be_name(word) or word in wordings()["names"]["colours"]:
            return word, found.end()
        if found["before"] or word in self._nouns:
            is_the_one = found[0].lstrip().startswith("the ") and self.grammar.is_literal
            return (_HELD if is_the_one else _SOME), found.end("before" if found["before"] else "word")
        return None

    def _name_in_brackets(self, text: str, start: int) -> tuple[Spot, int] | None:
        named = self._name(text, start + 2) if text.startswith(" (", start) else None
        if named and text.startswith(")", named[1]):
            return named[0], named[1] + 1
        return None

    def _places(self, text: str, end: int, takes_a_bare_name: bool) -> tuple[dict[str, Spot], int]:
        """Where from and where to, as the words after the block say."""
        places: dict[str, Spot] = {}
        while (place := _PLACE.match(text, end)) and place.lastgroup and place.lastgroup not in places:
            named = self._name(text, place.end()) or self._name_in_brackets(text, place.end())
            if place["under"]:
                return {"under": _SOME}, named[1] if named else place.end()
            if named is None or named[0] == _HELD:
                break
            places[place.lastgroup], end = named
        if takes_a_bare_name and not places and (gap := re.match(r" ?, ?| with | by | ", text[end : end + 6])):
            named = self._name(text, end + gap.end())
            is_last_word = named and re.match(r"$| ?[^\w\s]| (?:and|then)\b", text[named[1] : named[1] + 6])
            if named and is_last_word and named[0] != _HELD and (gap[0] != " with " or not self.grammar.is_literal):
                places["bare"], end = named
        return places, end

    def _deed(self, role: str, block: str, places: dict[str, Spot], is_formal: bool) -> Deed | None:
        """What the step does. An action that is named is held to that action's rule."""
        source, target = places.get("source"), places.get("target")
        other = next(iter(places.values()), None)
        if block == _SOME or ("under" not in places and _SOME in places.values()):
            return Deed(block, None, Place.ARM, fault="it does not say which block", is_vague=True)
        if "under" in places:
            return Deed(block, Place.ARM, Place.TABLE, fault="no action puts a block under another")
        if role in ("lift", "drop", "move") or (source and target and role in ("pick_up", "unstack")):
            if role == "lift" and not (source and target):
                return Deed(block, other, Place.ARM)
            if target is None:
                return Deed(block, Place.ARM, Place.TABLE) if role == "drop" and not source else None
            return Deed(block, source, target)
        if source and not target and role in ("put_down", "stack") and self.grammar.is_literal:
            return None
        return self._named_action(role, block, target or other, is_formal)

    def _named_action(self, role: str, block: str, other: Spot | None, is_formal: bool) -> Deed:
        name = self._action_names.get(role, role.replace("_", " "))
        is_lift = role in ("pick_up", "unstack")
        fault = doubt = ""
        if role in ("pick_up", "put_down"):
            if isinstance(other, str):
                doubt = f"has a second block, though {name} is only for the table"
            if doubt and (is_formal or not self.grammar.is_literal):
                fault = f"{name} takes 1 argument, not 2"
            elif doubt and is_lift:
                fault = f"{name} takes a block only from the table"
            other = other or Place.TABLE
        elif other is Place.TABLE:
            fault = f"{name} needs a second block, not the table"
        elif other is None and (is_formal or role == "stack" or not self.grammar.is_literal):
            fault = f"{name} needs a second block"
        if is_lift:
            return Deed(block, other, Place.ARM, fault, doubt, needs_a_support=role == "unstack")
        return Deed(block, Place.ARM, other or Place.TABLE, fault, doubt)
