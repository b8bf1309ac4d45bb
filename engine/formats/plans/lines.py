"""Taking each line of a plan apart: its number or time, its steps, its prose and its comment."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from ...wording import check_readable
from ..pddl.dialect import plain
from . import english
from .json_plan import looks_like_json, read_json
from .spellings import Finder, Found
from .steps import Step, Vocabulary, refusal


class Label(NamedTuple):
    """A line's number, such as `3.` or `Step 2.1:`. The numbers of one list share a style."""

    style: tuple[object, ...]
    number: tuple[int, ...]


class Quote(NamedTuple):
    """A step that a sentence mentions, with the sentence's words before and after it."""

    step: Step
    before: str
    after: str


@dataclass(slots=True)
class Line:
    number: int
    text: str
    passage: int = 0
    """Which pair of code fences or plan marks the line is in, or 0."""
    is_marked: bool = False
    """Whether marks such as [PLAN] set it apart."""
    follows_blank: bool = False
    indent: int = 0
    is_bullet: bool = False
    is_heading: bool = False
    label: Label | None = None
    time: Decimal | None = None
    duration: Decimal | None = None
    prose: str = ""
    """The words before the first step, or all of them if there is none."""
    steps: list[Step] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """The words between and after the steps."""
    quotes: list[Quote] = field(default_factory=list)
    comment: str = ""
    is_empty_plan: bool = False

    def is_sibling_of(self, other: Line) -> bool:
        """Whether both lines are numbered in one style."""
        return self.label is not None and other.label is not None and self.label.style == other.label.style

    def counts_on_from(self, other: Line) -> bool:
        if self.label is None or other.label is None:
            return False
        return self.label.style == other.label.style and self.label.number > other.label.number

    @property
    def is_title(self) -> bool:
        return self.is_heading or self.prose.rstrip("*").endswith(":")

    @property
    def is_sentence(self) -> bool:
        """Whether the line talks about its steps, instead of only listing them."""
        return self.prose.startswith("first") or any(map(english.DESCRIBES.match, self.remarks))


_MARK = re.compile(
    r"(?P<open>\[(?:query[ _])?plan\]|<(?:plan|answer|solution)>)"
    r"|(?P<close>\[(?:query[ _])?(?:plan[ _]end|end[ _]plan)\]|\[/plan\]|</(?:plan|answer|solution)>)"
)
_FENCE = re.compile(r"\s*(?:```+|~~~+)[\w-]*\s*")
_COMMENT = re.compile(r"[\s`*]*+(?:;|//|%|#(?!#))")
_DECORATION = re.compile(r"(?:[\s>`\"'_]|\[[ x]\](?= )|[-+•◦·▪](?=\s)|[#*]|[a-z]\)(?=\s))*+")
_LABEL = re.compile(
    r"(?:(?P<word>step|action|move|phase|stage|time|t)[ =#]*+|(?P<bracket>[(\[]))?"
    r"(?P<number>\d{1,18}(?:\.\d{1,18})?)(?P<letter>[a-z](?=[.):]))?"
    r"(?P<mark>\** *[.:)\],|—–-](?!\d)|(?=\s)|$)"
)
_AFTER_A_NUMBER = re.compile(r"[.:)]\s*\S")
_DURATION = re.compile(r"\s*\[(?:d:)?\s*(\d{1,18}(?:\.\d{1,18})?)[^\]]{0,30}\]")
_LINK = re.compile(r"(?:[\s,.;`\"'*|&→⇒>=\[\]✓✔✅-]|\b(?:and|then|next|finally)\b)*+")
_INNER_LABEL = re.compile(r"(?:step )?(\d{1,18})([.):])[\s*`]*$")
_LEADS_IN = re.compile(
    rf"(?:^|[.,;:!?])[\s*]*(?:and )?(?:first|{english.LATER})\b(?:[ ,:]+(?:{english.LATER}|{english.SUBJECT})\b)*"
    r"[\s,:`*\"']*$"
)
_INTRODUCES = re.compile(r"(?:[:=→>|—–(-]|\b(?:plan|solution|answer) is|\b(?:steps|actions) are)[\s`*\"'\[]*$")
_ASIDE = re.compile(r"\b(?:note|example|e\.g|i\.e|because|since|after|before|next possible)\b")
_SENTENCE_END = re.compile(r"[.!?]\s")
_JSON_KEY = re.compile(r"\"[\w -]{1,40}\"\s*:\s*[\[{\"]")
_NEARBY = 200
"""How many characters beside a step are looked at, so that a long line takes no longer than many short ones."""


def read_lines(text: str, vocabulary: Vocabulary, find: Finder) -> list[Line]:
    """The lines that matter. Each knows which code fences or marks it is in."""
    lines: list[Line] = []
    for passage, is_marked, written in _passages(text):
        whole = "\n".join(row for _, row in written)
        if passage and looks_like_json(whole):
            steps = read_json(whole, vocabulary, written[0][0])
            read = [Line(written[0][0], "", steps=steps, is_empty_plan=not steps)]
        else:
            read = list(_read_rows(written, vocabulary, find))
        if is_marked and not any(line.steps or line.prose for line in read):
            read = [Line(written[0][0], "", is_empty_plan=True)]
        for line in read:
            line.passage, line.is_marked = passage, is_marked
        lines += read
    return lines


def _passages(text: str) -> Iterator[tuple[int, bool, list[tuple[int, str]]]]:
    """The text cut at fences and marks: each piece's number, whether it is marked, and its numbered rows."""
    rows: list[tuple[int, str]] = []
    pieces = 0
    is_fenced = is_marked = False
    for number, row in enumerate(text.split("\n"), 1):
        if not row and rows and not rows[-1][1]:
            continue
        cuts = [fence] if (fence := _FENCE.fullmatch(row)) else _MARK.finditer(row)
        position = 0
        for cut in cuts:
            rows.append((number, row[position : cut.start()]))
            position = cut.end()
            if fence and is_marked:
                continue
            pieces += 1
            is_blank = not any(row.strip() for _, row in rows)
            if not is_blank or cut.lastgroup == "close":
                yield (pieces if is_fenced or is_marked else 0), is_marked, rows
            rows = []
            if fence:
                is_fenced = not is_fenced
            else:
                is_marked = cut.lastgroup == "open"
        rows.append((number, row[position:]))
    yield (pieces + 1 if is_fenced or is_marked else 0), is_marked, rows


def _read_rows(rows: list[tuple[int, str]], vocabulary: Vocabulary, find: Finder) -> Iterator[Line]:
    follows_blank = True
    item: Line | None = None
    for number, row in rows:
        text = row.strip()
        if _COMMENT.match(text) and not (english.COMMENT_DIVIDES.match(text) or english.FINAL.search(text)):
            continue
        if text:
            indent = len(row) - len(row.lstrip())
            line = Line(number, text, follows_blank=follows_blank, indent=indent)
            _take_apart(line, vocabulary, find)
            if line.label:
                item = line
            if item is None or not _repeats_its_item(line, item):
                yield line
        follows_blank = not text


def _repeats_its_item(line: Line, item: Line) -> bool:
    """Whether a line such as "Action: …" hangs below a numbered step, and only spells it again."""
    if not line.steps or line.indent <= item.indent or line.label or line.remarks or ":" not in line.prose:
        return False
    return [step.meaning for step in line.steps] == [step.meaning for step in item.steps]


def _take_apart(line: Line, vocabulary: Vocabulary, find: Finder) -> None:
    text = line.text
    if _COMMENT.match(text):
        line.comment = text
        return
    if _JSON_KEY.search(text):
        raise refusal(line.number, text, "is JSON among other text; give the JSON alone, or in a code fence")
    if text.startswith("|"):
        text = _table_row(text, vocabulary)
    found = list(find(text, line.number, vocabulary))
    # Where blocks have names such as 1 or t2, a move looks like a line's number.
    starts_with_step = found and found[0].start == 0 and not _AFTER_A_NUMBER.match(text, found[0].end)
    if not starts_with_step and (rest := _take_label(line, _take_decoration(line, text))) != text:
        text, found = rest, list(find(rest, line.number, vocabulary))
    _take_steps(line, text, found)
    if not line.steps:
        line.time = None


def _table_row(text: str, vocabulary: Vocabulary) -> str:
    """A table's row, with the cells of `| stack | a | b |` joined into one step."""
    cells = [cell.strip(" `*") for cell in text.strip("|").split("|")]
    row = []
    in_step = False
    for cell in cells:
        is_argument = bool(cell) and all(word in vocabulary.blocks for word in cell.replace(",", " ").split())
        row.append(f" {cell}" if in_step and is_argument else f" | {cell}")
        in_step = plain(cell) in vocabulary.actions or (in_step and is_argument)
    return "".join(row).removeprefix(" | ")


def _take_decoration(line: Line, text: str) -> str:
    decoration = _DECORATION.match(text)
    assert decoration is not None
    marks = decoration[0]
    line.is_bullet = line.is_bullet or re.search(r"[-+•◦·▪]|(?<!\*)\*\s", marks) is not None
    line.is_heading = line.is_heading or "#" in marks or "**" in marks
    return text[decoration.end() :]


def _take_label(line: Line, text: str) -> str:
    label = _LABEL.match(text)
    if label is None:
        return text
    rest = text[label.end() :].lstrip(" \t*`:")
    mark = label["mark"].strip("* ")
    if not (label["word"] or mark) and re.match(r"[^\W\d][\w-]* [\w-]{3}|(?:steps|actions|moves)\b", rest):
        return text  # a count, as in "6 steps in all"
    if label["word"] and not mark and english.DESCRIBES.match(rest):
        return text  # a sentence, as in "Step 3 frees a"
    is_time = label["word"] in ("time", "t") or (mark == ":" and not label["word"] and rest.startswith("("))
    has_fraction = "." in label["number"] and mark in (":", "]") and not label["word"]
    if is_time or has_fraction:
        line.time = Decimal(label["number"])
    number = tuple(int(part) for part in label["number"].split("."))
    if label["letter"]:
        number += (ord(label["letter"]) - ord("a") + 1,)
    # FF writes "step" before its first number only, and lines its numbers up on the right.
    is_plain_colon = mark == ":" and label["word"] in (None, "step") and len(number) == 1
    style = (":",) if is_plain_colon else (label["word"], mark, len(number), line.indent > 1)
    line.label = Label(style, number)
    return _take_decoration(line, rest)


def _take_steps(line: Line, text: str, found: list[Found]) -> None:
    """Tell the steps that the line takes from those that it only mentions."""
    position = 0
    was_step = has_semicolons = False
    for index, (step, start, end) in enumerate(found):
        before = text[position:start]
        if was_step and _starts_comment(line, before, text, found, index):
            break
        has_semicolons = has_semicolons or (was_step and ";" in before)
        if _is_taken(line, before, was_step):
            if "~~" in before:
                raise refusal(line.number, line.text, "has a step that is struck out; delete it")
            _keep_words(line, before)
            check_readable(text[start:end], f"line {line.number}")
            line.steps.append(step)
            was_step = True
            if line.time is not None and (duration := _DURATION.match(text, end)):
                line.duration, end = Decimal(duration[1]), duration.end()
        else:
            _keep_words(line, before)
            line.quotes.append(Quote(step, _last_sentence(before), text[end : end + _NEARBY]))
            was_step = False
        position = end
    rest = text[position:]
    is_next_item = has_semicolons and rest.startswith(";")
    if was_step and _COMMENT.match(rest) and not is_next_item:
        line.comment = rest
    else:
        _keep_words(line, rest)


def _keep_words(line: Line, words: str) -> None:
    if not (line.steps or line.quotes):
        line.prose = words.strip()
    elif not _LINK.fullmatch(words):
        line.remarks.append(words)


def _last_sentence(text: str) -> str:
    return _SENTENCE_END.split(text[-_NEARBY:])[-1]


def _starts_comment(line: Line, before: str, text: str, found: list[Found], index: int) -> bool:
    """Whether the words after a step start a comment. A semicolon may also stand between two steps."""
    if not _COMMENT.match(before):
        return False
    if not _LINK.fullmatch(before):
        leads_to_step = before.rstrip().endswith(";") or _LEADS_IN.search(before[-_NEARBY:])
        return not (before.startswith(";") and leads_to_step)
    is_last = index + 1 == len(found)
    after = text[found[index].end :] if is_last else text[found[index].end : found[index + 1].start]
    if not _LINK.fullmatch(after) and not _COMMENT.match(after):
        return True
    if is_last and len(line.steps) == 1 and before[0].isspace():
        if found[index].step.meaning == line.steps[0].meaning:
            return True
        raise refusal(line.number, line.text, "has a step after ; that may be a comment; move or delete it")
    return False


def _is_taken(line: Line, before: str, follows_step: bool) -> bool:
    is_first = not (line.steps or line.quotes)
    if (is_first or follows_step) and _LINK.fullmatch(before.replace("~~", "").strip("(")):
        return True
    if follows_step and (inner := _INNER_LABEL.search(before[-_NEARBY:])):
        is_in_order = line.label is not None and int(inner[1]) == line.label.number[0] + len(line.steps)
        if not is_in_order or line.duration is not None:
            raise refusal(line.number, line.text, "has several numbers or times; give each step its own line")
        line.time = None
        return True
    sentence = _last_sentence(before)
    if _LEADS_IN.search(sentence) and not english.DENIES.search(sentence):
        return True
    if not is_first or english.DENIES.search(sentence) or _ASIDE.search(sentence):
        return False
    return line.label is not None or _INTRODUCES.search(sentence) is not None
