"""The generated notes under a table or paragraph, or at the end of a figure's caption."""

from collections.abc import Sequence
from string import ascii_uppercase

from msgspec.structs import replace

from roc_docs_plugin.render.figures.chart import Chart, Flow, Panels
from roc_docs_plugin.render.views.parts import Explorer, Part, Prose, Table, Warnings


def notes_of(part: Part) -> list[str]:
    """List a part's notes as sentences."""
    match part:
        case Table() | Prose():
            return list(part.notes)
        case Chart() | Flow():
            return [text if text[-1] in ".?!" else f"{text}." for text in part.remarks if text]
        case Explorer():
            return list(dict.fromkeys([*notes_of(part.distribution), *notes_of(part.curve)]))
        case Panels():
            return [*_of_panels(part.charts), *part.remarks]
    return []


def _of_panels(charts: Sequence[Chart | Flow]) -> list[str]:
    """Give the notes that every panel has, and then each panel's own after its letter."""
    each = list(map(notes_of, charts))
    shared = [text for text in each[0] if all(text in own for own in each)]
    own = (" ".join(text for text in texts if text not in shared) for texts in each)
    return shared + [f"({a}) {text}" for a, text in zip(ascii_uppercase, own, strict=False) if text]


def with_notes(part: Part, texts: Sequence[str]) -> Part:
    """Add sentences to a part's notes."""
    match part:
        case Table() | Prose():
            return replace(part, notes=[*part.notes, *texts])
        case Explorer():
            return replace(part, curve=replace(part.curve, remarks=[*part.curve.remarks, *texts]))
        case Warnings():
            return Warnings([*part.texts, *texts])
    return replace(part, remarks=[*part.remarks, *texts])
