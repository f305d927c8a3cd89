"""Find the `roc-run` fences, the inline values and the prose in Markdown."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from msgspec import Struct, field

from roc_docs_plugin.config.references import INLINE_VALUE, MENTION

# Letters, roman numerals and # are those of pymdownx.fancylists.
_BULLET = r"[-+*:]|(?:\d{1,9}|[#a-z]|[ivxlcdm]+|[IVXLCDM]{2,})[.)]|[A-Z](?:\)|\.(?=  ))"
# SuperFences allows a backtick in a quoted option, such as a title.
_INFO = r"""(?:="[^"]*"|='[^']*'|[^`])*+"""
_FENCE = re.compile(rf"([> ]*(?:(?:{_BULLET}) +)?)(`{{3,}}+|~{{3,}}+) *({_INFO})")
# Fences that become a diagram or a formula, so that a reference in them is a value.
_DRAWN = re.compile(r"\{? *\.?(mermaid|math)(?![\w-])")
_OURS = re.compile(r"\{? *\.?roc-run *\}?", re.I)
_NEARLY_OURS = re.compile(r"\{? *\.?roc[-_ –]?run", re.I)
# What opens a container whose content is indented: a list item, admonition, tab or footnote.
_CONTAINER = re.compile(rf"({_BULLET})( +|$)|!!!|\?\?\?|===[!+]* |\[\^[^]]+\]:")
_QUOTE_MARKS = re.compile(r"^( *)> ?(?: *> ?)*")
# Each choice starts with one fixed character, which makes the search several times as fast.
_SPAN_START = re.compile(r"\\.|``*|<!--|<(?i:code|pre|script|style)\b", re.S)
_PARAGRAPH_END = re.compile(r"\n[> \t]*\n|\0")
_MACRO = re.compile(r"\{\{.*?\}\}|\{%.*?%\}")
_OPENING = re.compile(r"(?:```|~~~) *\{? *\.?roc-run", re.I)
_SECTION = re.compile(r"<!-- *roc-docs: *([a-z]+) *-->")


class Fence(NamedTuple):
    start: int  # lines count from 0
    end: int  # the closing line
    prefix: str  # what stands before it: quote marks, indentation, a list item's bullet
    body: str
    fault: str | None = None


class Span(NamedTuple):
    """An inline value."""

    line: int
    start: int
    end: int
    reference: str
    in_code: bool  # in what looks like an indented code block
    language: str = ""  # "mermaid" or "math", in such a fence


class Scan(Struct):
    fences: list[Fence] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    # Lines that would open a block, were they not in what looks like code or a comment.
    idle_fences: list[int] = field(default_factory=list)
    literals: set[str] = field(default_factory=set)  # code that is meant to show a reference
    # Each reference that lacks its backticks, after its line's number and text.
    bare: list[tuple[int, str, str]] = field(default_factory=list)
    sections: dict[int, str] = field(default_factory=dict)  # where generated text is asked for
    # The lines again, with each character of code, comments and inline values made a NUL.
    prose: list[str] = field(default_factory=list)


def scan(lines: list[str]) -> Scan:
    found = Scan()
    visible, indented, drawn = _read_lines([line.expandtabs(4) for line in lines], found)
    text = "\n".join(line if shown else "\0" for line, shown in zip(lines, visible, strict=True))
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    pieces, done = [], 0
    for start, end in _code_spans(text):
        code = text[start:end]
        if "roc:" in code and (value := INLINE_VALUE.fullmatch(code)):
            line = bisect_right(starts, start) - 1
            columns = start - starts[line], end - starts[line]
            found.spans.append(Span(line, *columns, value[1].strip(), line in indented))
        elif code.startswith(("``", "<code")):
            literal = re.sub(r"^<code[^>]*>|</code>$", "", code).strip("`")
            found.literals.add(" ".join(literal.split()))
        elif section := _SECTION.fullmatch(code):
            line = bisect_right(starts, start) - 1
            found.sections |= (
                {line: section[1]}
                if lines[line].strip() == section[0] and line not in indented
                else {}
            )
        pieces += [text[done:start], re.sub(".", "\0", code) if "\n" in code else "\0" * len(code)]
        done = end
    prose = "".join([*pieces, text[done:]]).split("\n")
    found.prose = ["\0" if number in indented else line for number, line in enumerate(prose)]
    for number, language in drawn.items():
        for value in INLINE_VALUE.finditer(lines[number]):
            found.spans.append(Span(number, *value.span(), value[1].strip(), False, language))
    found.spans.sort()
    for number, typed in enumerate(lines):
        if "roc:" in typed:
            shown = INLINE_VALUE.sub("", typed) if number in drawn else found.prose[number]
            mentions = MENTION.findall(_MACRO.sub("", shown))
            found.bare += [(number, typed, mention) for mention in mentions]
    return found


def _read_lines(lines: list[str], found: Scan) -> tuple[list[bool], set[int], dict[int, str]]:
    """Collect our fences.

    Returns which lines are outside all fences, which are indented code, and the language of
    each line of a diagram or formula.
    """
    visible, indented, drawn = [True] * len(lines), set(), dict[int, str]()
    margins = [0]  # how far the content of each open container is indented
    never_closed: dict[tuple[str, int], int] = {}
    last_comment_end = max((i for i, line in enumerate(lines) if "-->" in line), default=-1)
    number, after_gap = 0, True
    while number < len(lines):
        line, end = lines[number], number
        content = _QUOTE_MARKS.sub(r"\1", line) if ">" in line else line
        text = content.lstrip(" ")
        indent = len(content) - len(text)
        if not text:
            number, after_gap = number + 1, True
            continue
        opens = _CONTAINER.match(text)
        while indent < margins[-1] and (after_gap or opens):
            margins.pop()
        if after_gap and indent >= margins[-1] + 4:
            indented.add(number)
            if _opens_ours(line):
                found.idle_fences.append(number)
            number += 1
            continue
        margin = indent - indent % 4
        while opens:
            margins.append(margin := margin + 4)
            opens = _CONTAINER.match(text, opens.end()) if opens[1] else None
        opening = _FENCE.fullmatch(line.rstrip())
        if opening and never_closed.get((opening[2], len(opening[1])), 0) <= number:
            end, is_closed = _fence_end(lines, number, opening)
            if _NEARLY_OURS.match(opening[3]):
                found.fences.append(_our_fence(lines, number, end if is_closed else None, opening))
            elif not is_closed:
                never_closed[opening[2], len(opening[1])] = end
            elif language := _DRAWN.match(opening[3]):
                drawn |= dict.fromkeys(range(number + 1, end), language[1])
            end = end if is_closed else number
        elif "<!--" in text and number < last_comment_end and _opens_comment(text):
            end = next(i for i in range(number + 1, len(lines)) if "-->" in lines[i]) - 1
            # Only what is inside is hidden; the marks stay, and close the comment for the spans.
            visible[number + 1 : end + 1] = [False] * (end - number)
            found.idle_fences += [i for i in range(number + 1, end + 1) if _opens_ours(lines[i])]
            number, after_gap = end + 1, False
            continue
        if end > number:
            visible[number : end + 1] = [False] * (end + 1 - number)
        number, after_gap = end + 1, text.startswith("#")
    return visible, indented, drawn


def _opens_ours(line: str) -> bool:
    opening = _FENCE.fullmatch(line.rstrip())
    return bool(opening and _OURS.fullmatch(opening[3]))


def count_openings(text: str) -> int:
    """Count how often the text has the first line of a block, wherever it stands."""
    return len(_OPENING.findall(text)) if "```" in text or "~~~" in text else 0


def _opens_comment(line: str) -> bool:
    return "<!--" in re.sub(r"(`+).*?\1|<!--.*?-->", "", line)


def _fence_end(lines: list[str], start: int, opening: re.Match[str]) -> tuple[int, bool]:
    """Find the line at which a fence ends, and whether it was closed rather than abandoned."""
    prefix, marks = opening[1], opening[2]
    # Another fence ends by Markdown's own rule. Ours may be typed more loosely.
    is_ours = _NEARLY_OURS.match(opening[3])
    for number in range(start + 1, len(lines)):
        margin, rest = lines[number][: len(prefix)], lines[number][len(prefix) :].rstrip()
        if margin.strip("> "):
            return number, False
        if rest == marks or (is_ours and re.fullmatch(f" {{0,3}}{marks}{marks[0]}*", rest)):
            return number, True
        if is_ours and rest.startswith(marks):
            return number, False
    return len(lines), False


def _our_fence(lines: list[str], start: int, end: int | None, opening: re.Match[str]) -> Fence:
    prefix, marks, info = opening.groups()
    if end is None:
        fault = f"this block is never closed. End it with {marks}, indented as its first line is."
        return Fence(start, start, prefix, "", fault)
    body = "\n".join(line[len(prefix) :].rstrip() for line in lines[start + 1 : end])
    if not _OURS.fullmatch(info):
        fault = (
            f"`{info}` is not `roc-run`. Write {marks}roc-run, with every key on the lines below."
        )
        return Fence(start, end, prefix, body, fault)
    return Fence(start, end, prefix, body)


@lru_cache
def _ending_of(mark: str) -> re.Pattern[str]:
    if mark[0] == "`":
        return re.compile(f"`(?<!``){mark[1:]}(?!`)")
    return re.compile("-->" if mark == "<!--" else f"</{mark[1:]}>", re.I)


def _code_spans(text: str) -> Iterator[tuple[int, int]]:
    """Locate code in backticks, comments, and HTML elements whose content is literal."""
    position, paragraph_end = 0, -1
    unclosed: dict[str, int] = {}  # how far an opening is known to have no end
    while opening := _SPAN_START.search(text, position):
        mark, position = opening[0].lower(), opening.end()
        if mark[0] == "\\" or unclosed.get(mark, 0) > position:
            continue
        if mark[0] == "`" and paragraph_end < position:
            gap = _PARAGRAPH_END.search(text, position)
            paragraph_end = gap.start() if gap else len(text)
        limit = paragraph_end if mark[0] == "`" else len(text)
        closing = _ending_of(mark).search(text, position, limit)
        if closing is None:
            unclosed[mark] = limit
        # A stray backtick, as in a list item above, must not take an inline value's own.
        elif mark != "`" or not INLINE_VALUE.match(text, closing.start()):
            position = closing.end()
            yield opening.start(), position
