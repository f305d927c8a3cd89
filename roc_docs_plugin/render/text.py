"""Tables and words for a terminal."""

from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import Any

from msgspec.structs import replace

from roc_docs_plugin.config.presentation import OutputKeys
from roc_docs_plugin.render.views.formatting import quoted
from roc_docs_plugin.render.views.notes import notes_of
from roc_docs_plugin.render.views.parts import Prose, Table, Warnings
from roc_docs_plugin.render.views.showing import parts_of
from roc_docs_plugin.render.views.subject import Subject
from roc_docs_plugin.render.views.typesetting import with_hyphen
from roc_engine.results.record import Value

_WIDTH = 100


def as_text(subject: Subject[Any], show: Sequence[str], derived: Mapping[str, Value]) -> str:
    """Write everything that a block shows, but for its drawings, and then the advice."""
    sections = []
    for each in parts_of(subject, show):
        part, own = each.part, subject.outputs.get(each.id, OutputKeys())
        notes = notes_of(part) if own.notes is None else [own.notes]
        if isinstance(part, Table):
            table = replace(part, caption=own.title or part.caption, notes=notes)
            sections.append(table_text(table))
        elif isinstance(part, Prose):
            paragraphs = (fill(paragraph, _WIDTH) for paragraph in (*part.paragraphs, *notes))
            sections.append("\n".join([own.title or part.heading, *paragraphs]))
        elif isinstance(part, Warnings):
            sections += [fill(f"Note: {text}", _WIDTH) for text in part.texts]
        elif notes:
            sections.append(fill(" ".join(["Notes on the figure:", *notes]), _WIDTH))
    sections += [fill(f"Advice: {text}", _WIDTH) for text in subject.advice()]
    if derived:
        rows = [[name, quoted(derived, name)] for name in derived]
        sections.append(table_text(Table("derived", "Derived values", ["Name", "Value"], rows)))
    return with_hyphen("\n\n".join(sections).replace("\xa0", " "))


def table_text(table: Table) -> str:
    rows = [list(table.header)]
    for row in table.cells:
        rows.append([cell.text for cell in row])
        if any(cell.detail for cell in row):
            rows.append([f"({cell.detail})" if cell.detail else "" for cell in row])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([table.caption, *lines, *(fill(note, _WIDTH) for note in table.footnotes)])
