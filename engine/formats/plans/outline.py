"""The outline of an answer in words: its rows, the steps that each row gives, and the rows under each list item."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from . import english
from .phrases import PhraseReader
from .steps import Step, unreadable_step

_MARKUP = re.compile(r"\\(?:text\w*|mathrm|boxed|item|begin\{\w+\}|end\{\w+\})|[*`\"{}$\\]|(?<!\w)_++|_++(?!\w)")
_QUOTED_NAME = re.compile(r"'([\w -]{1,40})'(?!\w)")
_MARK = re.compile(r"\[/?(?:query[ _])?(?:end[ _])?(?:pddl )?plan(?:[ _]end)?\]|</?(?:plan|answer|solution)>")
_START = re.compile(
    r"(?P<indent>[ \t>]*+)(?P<heading>#+ *)?(?P<bullet>[-+*•◦·▪] ++(?:\[[ x]\] )?|[a-z][.)] (?=\S))?[*_| ]*+"
    r"(?:(?:(?P<word>step|action|move|phase|stage|part|subgoal) #?|[(\[])?(?P<number>\d{1,9})(?P<sub>\.\d{1,9}|[a-z])?"
    r"(?(word)[*_]*+(?: ?[.:)—–|-]|$| (?=\())|[*_]*+(?: ?[.:)\]|—–]| -)(?!\d)))?"
)
_NOTE = re.compile(
    r"\(?(?:pre-?conditions?|post-?conditions?|effects?|results?|resulting state|outcome|(?:\w+ )?state|reason(?:ing)?"
    r"|explanation|why|purpose|rationale|justification|requires|requirements?|adds?|removes?|deletes?|check"
    r"|goal|thought|observation|conditions?)\b[^:.]{0,20}:"
)
_LEAD_IN = re.compile(
    rf"[\s,\[✓✔✅]*(?:(?:and|first(?:ly)?|second|third|lastly|{english.LATER}|so|step \d+|\d+[.)]?|action)[,:]? )*"
    r"(?P<subject>(?:(?:we|i|you)(?:'ll| will| then| first| now)*|let's|let me) "
    r"(?P<modal>(?:can|must|should|need to|have to) (?:now |then |first )?)?)?"
    r"(?:(?:perform|apply|execute|use|do) (?:the )?(?:action )?)?"
)
_NEXT_CLAUSE = re.compile(r"[.!?;:|,—–]\s*|\s(?:-+|-?>|=>)\s|→|\s(?=(?:and|then) )|\s?(?=\()")
_GOES_ON = re.compile(r" ?(?:[,;→]|-?>|=>|and\b|then\b|\d+[.)]|(?=\())\s*")
_HARMLESS = re.compile(
    r"$|\s*[^\w\s]| (?:to|so|since|because|as|which|that|in|with|using|while|for|next to|beside|making|leaving"
    r"|\w+ing|\w+ly|first|now|again|last|after|once|somewhere|on(?:to)? (?:an?|the|any) (?:empty|free|open) \w+"
    r"|and (?:now|the hand|your|my|it|this|you))\b"
)
_WITHDRAWS = re.compile(
    r"\b(?:wrong|incorrect|invalid|illegal|mistake|oops|wait|skip|skipped|optional|unnecessary|redundant|impossible"
    r"|not (?:needed|necessary|possible|allowed|valid|required|applicable)|no need|can(?:no|')t (?:do|be done))\b"
    r"(?!,? but\b)|[❌✗✘]|~~|(?:->|→|\() ?removed\W*$|\(no,"
)
_IS_RULED_OUT = re.compile(
    r" is (?:not (?:possible|correct|allowed|valid|needed|required|an option)|impossible|invalid)"
)
"""These words make the step before them the subject of a sentence that rejects it."""
_REPEATS = re.compile(r"^\W*or\b|\btwice\b|\b\d+ times\b|[x×] ?\d+\W*$|^[ ,]*(?:if|unless)\b")
_DENIES = re.compile(r"\b(?:cannot|never|\w+n't|not(?! clear| on)|if|would|unless|without|avoid|example|e\.g)\b")
_TERSE = re.compile(r"\w+(?<!s)(?: \w+){1,4}\W*$")
_VERB_CELL = re.compile(r"[\w-]+(?: up| down)? \|")
_NEARBY = 300


@dataclass(slots=True)
class Row:
    number: int
    text: str
    """Without Markdown, and without its number or bullet."""
    indent: int
    style: str
    """The same for the items of one list. It is empty for a row with no number or bullet."""
    count: int | None
    is_heading: bool
    follows_blank: bool
    mark: str
    """The mark, such as [PLAN] or a code fence, that stands just before the row."""
    steps: list[Step] = field(default_factory=list)
    glosses: list[Step] = field(default_factory=list)
    """Steps after a colon or in parentheses, which usually say the row's first steps again."""
    is_note: bool = False
    is_sentence: bool = False
    """Whether its steps stand inside a sentence, as in "Now we can pick up b"."""
    is_withdrawn: bool = False

    @property
    def is_title(self) -> bool:
        return not self.steps and (self.is_heading or self.text.endswith(":"))


@dataclass(slots=True)
class Item:
    head: Row
    body: list[Row]


def read_rows(text: str, phrases: PhraseReader) -> list[Row]:
    rows = []
    follows_blank, mark = True, ""
    for number, line in enumerate(text.split("\n"), 1):
        stripped = line.strip()
        if not stripped or stripped.startswith((";", "//", "%")):
            follows_blank = follows_blank or not stripped
            continue
        if stripped.startswith(("```", "~~~")) and " " not in stripped:
            mark = mark or "```"
            continue
        marks = _MARK.findall(line) if "[" in line or "<" in line else []
        pieces = _MARK.split(line) if marks else [line]
        for index, piece in enumerate(pieces):
            if index:
                mark = marks[index - 1]
            row = _row(number, piece, follows_blank, mark)
            if row.text or row.count is not None:
                _find_steps(row, phrases)
                rows.append(row)
                follows_blank, mark = False, ""
    return rows


def _row(number: int, line: str, follows_blank: bool, mark: str) -> Row:
    return Row(number, *_layout_of(line), follows_blank, mark)


@lru_cache(maxsize=4096)
def _layout_of(line: str) -> tuple[str, int, str, int | None, bool]:
    """A row's text, indent, style and count, and whether it is a heading. Cached, because answers share many lines."""
    start = _START.match(line)
    assert start is not None
    indent, heading, bullet, word, count, sub = start.groups()
    text = " ".join(_MARKUP.sub("", line[start.end() :]).split())
    if "'" in text:
        text = _QUOTED_NAME.sub(r"\1", text)
    if _VERB_CELL.match(text):  # a table with the names in a column of their own
        text = text.replace(" |", "", 1)
    if not text.strip("-=|: "):
        text = ""
    style = "-" if bullet else ""
    if count:
        style = f"{word or ''}{'#' if heading else ''}{'1.1' if sub else '1'}"
    is_heading = bool(heading) or (line.lstrip().startswith("**") and line.rstrip().endswith("**"))
    depth = len(indent.expandtabs(4))
    return text, depth, style, int(count) if count and not sub else None, is_heading


def _find_steps(row: Row, phrases: PhraseReader) -> None:
    """Go through the row's clauses, and keep the steps that begin them."""
    text = row.text
    row.is_note = _NOTE.match(text) is not None
    if row.is_note or not phrases.grammar.mention.search(text):
        return
    position = sentence_start = end_of_gloss = 0
    while position < len(text):
        before = text[max(sentence_start, position - _NEARBY) : position]
        end = _take_clause(row, position, before, position < end_of_gloss, phrases)
        if end is not None:
            sentence_start = end
            link = _GOES_ON.match(text, end)
            if link and row.steps and (row.steps[-1].said.startswith("(") or not text.startswith("(", link.end())):
                position = link.end()
                continue
        boundary = _NEXT_CLAUSE.search(text, end or position + 1)
        if boundary is None:
            return
        position, punctuation = boundary.end(), boundary[0].strip()
        if punctuation in (".", "!", "?", ":") or text.startswith(("so ", "so,"), position):
            sentence_start = position
        if row.steps and punctuation in (":", "-", "—", "–", "|"):
            end_of_gloss = len(text)
        elif row.steps and text.startswith("(", position):
            end_of_gloss = max(end_of_gloss, text.find(")", position, position + _NEARBY))


def _take_clause(row: Row, start: int, before: str, is_gloss: bool, phrases: PhraseReader) -> int | None:
    """Keep the step that begins a clause, if there is one, and give the place where it ends."""
    text = row.text
    lead_in = _LEAD_IN.match(text, start)
    assert lead_in is not None
    phrase = phrases.read(text, lead_in.end(), row.number)
    if phrase is None:
        if row.steps and not is_gloss and _is_unread_step(text, lead_in, phrases):
            row.steps.append(unreadable_step(text[start : start + _NEARBY], row.number))
        return None
    if _IS_RULED_OUT.match(text, phrase.end) or (lead_in["subject"] and text.startswith(" later", phrase.end)):
        return None
    is_aside = row.steps and (lead_in["modal"] or (is_gloss and "," in before))
    if is_aside or _DENIES.search(before):
        return None
    if not row.steps:
        row.is_sentence = bool(lead_in["subject"]) or "," in before or "so" in lead_in[0]
    if is_gloss:
        row.glosses.append(phrase.step)
        return phrase.end
    if not (lead_in["modal"] and row.indent):
        phrases.last_block = phrase.step.words[1]
    row.steps.append(phrase.step)
    _check_remark(row, text[phrase.end : phrase.end + _NEARBY], phrases)
    return phrase.end


def _is_unread_step(text: str, lead_in: re.Match[str], phrases: PhraseReader) -> bool:
    """Whether a clause that follows a step, and could not be read, begins like another."""
    clause = _NEXT_CLAUSE.split(text[lead_in.end() : lead_in.end() + _NEARBY], maxsplit=1)[0]
    if verb := phrases.grammar.verb.match(clause):
        return not lead_in["modal"] and re.match(r" (?:it|them|the|both|all)\b", clause[verb.end() :]) is not None
    goes_on = re.search(r"\b(?:then|next|finally|lastly)\b", lead_in[0]) and not lead_in["modal"]
    return bool(goes_on) and phrases.names_a_block(clause) and not english.STATES.search(clause)


def _check_remark(row: Row, remark: str, phrases: PhraseReader) -> None:
    """Note if the words after a step take it back, or may give it another meaning."""
    if not remark or remark == ".":
        return
    if _WITHDRAWS.search(remark) or row.text.startswith("~~"):
        row.is_withdrawn = True
        return
    if link := _GOES_ON.match(remark):
        lead_in = _LEAD_IN.match(remark, link.end())
        assert lead_in is not None
        if phrases.grammar.verb.match(remark, lead_in.end()):
            return
        rest = remark[lead_in.end() :]
        says_then = re.search(r"\b(?:and|then)\b", remark[: lead_in.end()])
        is_terse = link[0].strip() in (",", ";") and _TERSE.match(rest) and not _HARMLESS.match(f" {rest}")
        may_be_a_step = says_then or (is_terse and phrases.names_a_block(rest))
        is_clear = not may_be_a_step or english.STATES.search(rest) or not rest.strip(" .")
    else:
        is_clear = bool(_HARMLESS.match(remark)) and not re.match(r" (?:after|once) \w+ing", remark)
    if not is_clear or _REPEATS.search(remark):
        row.steps[-1] = unreadable_step(row.text, row.number)


def only_rules_out_a_step(row: Row, phrases: PhraseReader) -> bool:
    ruling = _IS_RULED_OUT.search(row.text)
    return ruling is not None and not phrases.grammar.mention.search(row.text, ruling.end())


def items_of(rows: list[Row]) -> list[Item]:
    """Each outermost row, with the rows that belong to it."""
    following = _next_in_style(rows)
    items: list[Item] = []
    index = 0
    while index < len(rows):
        head = rows[index]
        sibling = following[index]
        if head.count is not None and sibling and rows[sibling].count == head.count + 1:
            end = sibling
        else:
            is_like_last = bool(items) and head.count is not None and items[-1].head.style == head.style
            end = _end_of_body(rows, index, items[-1] if is_like_last else None)
        items.append(Item(head, rows[index + 1 : end]))
        index = end
    return items


def _next_in_style(rows: list[Row]) -> list[int | None]:
    """For each numbered row, the index of the next one in the same style and at the same depth."""
    following: list[int | None] = [None] * len(rows)
    latest: dict[tuple[str, int], int] = {}
    for index, row in enumerate(rows):
        if row.count is not None:
            key = (row.style, row.indent // 2)
            if key in latest:
                following[latest[key]] = index
            latest[key] = index
    return following


def _end_of_body(rows: list[Row], index: int, item_before: Item | None) -> int:
    head = rows[index]
    if not head.style and not head.steps and not (head.is_note and head.text.endswith(":")):
        return index + 1
    # The last item of a list is laid out like the one before it.
    has_flat_body = item_before is not None and any(row.indent <= head.indent for row in item_before.body)
    has_steps = bool(head.steps)
    for end in range(index + 1, len(rows)):
        row = rows[end]
        is_sibling = row.style == head.style and row.indent <= head.indent + 1
        is_deeper = row.indent > head.indent + 1 or (row.indent > head.indent and bool(row.style))
        is_inside = is_deeper and not (row.steps and is_sibling)
        if head.count is not None and not is_sibling and not is_inside:
            is_attached = row.style == "-" and not row.mark
            is_awaited = has_flat_body and not row.is_title and (not has_steps or not row.follows_blank)
            is_inside = is_attached or is_awaited or (has_flat_body and row.is_note)
        if not is_inside:
            return end
        has_steps = has_steps or bool(row.steps)
    return len(rows)
