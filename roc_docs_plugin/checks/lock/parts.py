"""Compare a block's tables, figures and paragraphs with those that its locked values make."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from msgspec import Struct, structs

from roc_docs_plugin.render.figures.chart import usual_title
from roc_docs_plugin.render.views.notes import sentences_of
from roc_docs_plugin.render.views.parts import Explorer, Part, Prose, Shown, Table, Warnings
from roc_docs_plugin.render.views.subject import Subject

_ABSENT = "not given"
_INVISIBLE = 1e-4  # no eye sees a point move by this share of its position


class Reworded(NamedTuple):
    """A cell or a generated sentence that reads differently."""

    where: str  # a cell's row and column; empty for a sentence
    old: str
    new: str


class PartChange(NamedTuple):
    """A table, figure or paragraph that changed."""

    kind: str
    title: str
    texts: list[Reworded]  # none for a figure
    reasons: Sequence[str] = ()

    @property
    def name(self) -> str:
        return f"{self.kind} “{self.title}”" if self.title else self.kind


def changed_parts(
    old: list[Shown] | None, new: list[Shown], subject: Subject[Any], numbers: dict[str, str]
) -> dict[str, PartChange]:
    """Find the parts that differ, by their ids. Without `old`, any of them may."""
    before, found = {each.id: each.part for each in old or ()}, {}
    for name, _, part in new:
        was = before.get(name)
        if isinstance(part, Table | Prose | Warnings) and isinstance(was, type(part)):
            texts = [each for each in _reworded(was, part) if each.old != each.new]
            if not texts:
                continue
        elif _look_alike(was, part):
            continue
        else:
            texts = []
        kind, title = _kind_and_title(part)
        own = subject.outputs.get(name)
        found[name] = PartChange(numbers.get(name, kind), (own and own.title) or title, texts)
    return found


def _kind_and_title(part: Part) -> tuple[str, str]:
    match part:
        case Table():
            return "Table", part.caption
        case Prose():
            return "Text", part.heading
        case Warnings():
            return "Warning", ""
        case Explorer():
            return "Cut-off explorer", part.label
    return "Figure", usual_title(part).removesuffix(".")


def _look_alike(old: object, new: object) -> bool:
    if isinstance(old, Struct) and isinstance(new, Struct):
        return _look_alike(structs.astuple(old), structs.astuple(new))
    if isinstance(old, dict) and isinstance(new, dict):
        return _look_alike(list(old.items()), list(new.items()))
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return len(old) == len(new) and (old == new or all(map(_look_alike, old, new)))
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=_INVISIBLE) or (math.isnan(old) and math.isnan(new))
    return old == new


def _reworded(old: Any, new: Table | Prose | Warnings) -> Iterator[Reworded]:
    if isinstance(new, Table):
        yield from _cells(old, new)
    before, after = _sentences(old), _sentences(new)
    for _, start, end, first, last in SequenceMatcher(None, before, after, False).get_opcodes():
        was, now = before[start:end], after[first:last]
        pairs = zip(was, now, strict=True) if len(was) == len(now) else [map(" ".join, (was, now))]
        yield from (Reworded("", *pair) for pair in pairs)


def _sentences(part: Table | Prose | Warnings) -> list[str]:
    if isinstance(part, Table):
        texts: Sequence[str] = [part.caption, *part.notes]
    else:
        texts = [*part.paragraphs, *part.notes] if isinstance(part, Prose) else part.texts
    return [each for text in texts for each in sentences_of(text)]


def _cells(old: Table, new: Table) -> Iterator[Reworded]:
    def text(table: Table, row: int | None, column: int | None) -> str:
        if row is None or column is None:
            return _ABSENT
        cell = table.cells[row][column]
        return f"{cell.text} ({cell.detail})" if cell.detail else cell.text

    columns = list(_paired(old.header, new.header))
    yield from (Reworded("Heading", old.header[a], h) for h, a, b in columns if a and b)
    labels = ([text(own, row, 0) for row in range(len(own.cells))] for own in (old, new))
    for label, *rows in _paired(*labels):
        # A number alone, such as a bin's, needs its column's heading.
        label = label if re.search(r"[^\W\d]", label) else f"{new.header[0]} {label}"
        for heading, *at in columns:
            where = ", ".join(filter(None, [label.strip(), heading]))
            yield Reworded(where, *map(text, (old, new), rows, at))


def _paired(old: Sequence[str], new: Sequence[str]) -> Iterable[tuple[str, int | None, int | None]]:
    """Match rows or columns by position, or by their headings if some came or went."""
    if len(old) == len(new):
        return [(heading, at, at) for at, heading in enumerate(new)]

    def positions(headings: Sequence[str]) -> dict[tuple[str, int], int]:
        return {(each, headings[:at].count(each)): at for at, each in enumerate(headings)}

    before, after = positions(old), positions(new)
    return [(key[0], before.get(key), after.get(key)) for key in after | before]
