"""Find an author's own captioned figures and tables, and labels that were typed by hand."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from roc_docs_plugin.pages.scanner import Scan

# The first line of a caption of pymdownx.blocks.caption, and what follows its bar.
_OPENING = re.compile(r"[> ]*/{3,} *(figure|table)-caption *(?:\|(.*))?", re.I)
_ID_OPTION = re.compile(r"""\bid: *['"]?([\w-]+)""")
_TYPED_LABEL = (
    r"(?:[> #*_]|<\w+[^<>]*>)*((?:Figure|Table)[ \xa0][A-Za-z]{0,2}[-.]?\d+)"
    r"(?:[*_]*[.:](?!\d)|\*\*|__|</)"
)


class OwnCaption(NamedTuple):
    line: int  # from 0
    kind: str  # "Figure" or "Table"
    id: str
    argument: str  # such as `< #assays`


def own_captions(lines: list[str], found: Scan) -> Iterator[OwnCaption]:
    for number, line in enumerate(found.prose):
        if "///" in line and (opening := _OPENING.fullmatch(line.rstrip())):
            argument = (opening[2] or "").strip()
            named = re.search(r"#([\w-]+)", argument) or _ID_OPTION.search(_options(lines, number))
            yield OwnCaption(number, opening[1].title(), named[1] if named else "", argument)


def _options(lines: list[str], opening: int) -> str:
    """Return the YAML that is indented under a caption's first line."""
    margin, end = lines[opening].partition("/")[0] + "    ", opening + 1
    while end < len(lines) and lines[end].startswith(margin):
        end += 1
    return "\n".join(lines[opening + 1 : end])


def typed_labels(found: Scan) -> Iterator[tuple[int, str]]:
    """Yield the line and label of each paragraph or caption that starts like “Table 1.”."""
    for number, line in enumerate(found.prose):
        if ("Figure" in line or "Table" in line) and (typed := re.match(_TYPED_LABEL, line)):
            above = found.prose[number - 1].strip("> ") if number else ""
            if not above or above[0] in "/<!\0" or not line.lstrip("> ")[0].isalpha():
                yield number, typed[1].replace("\xa0", " ")
