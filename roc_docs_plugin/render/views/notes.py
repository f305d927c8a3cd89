"""The generated notes under a table or paragraph, or at the end of a figure's caption."""

import re
from collections.abc import Mapping, Sequence
from string import ascii_uppercase

from msgspec.structs import replace

from roc_docs_plugin.render.figures.chart import Chart, Flow, Panels
from roc_docs_plugin.render.views.parts import Explorer, Part, Prose, Table, Warnings

SCOPE_NOTE = "The figure shows {}."  # since a figure may print without a title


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
    lettered = zip(ascii_uppercase, charts, strict=False)
    return merged_notes({f"({letter})": notes_of(chart) for letter, chart in lettered})


def merged_notes(notes: Mapping[str, Sequence[str]]) -> list[str]:
    """Give the notes that several parts all have, and then each part's own after its name."""
    notes = {name: sentences_of(" ".join(texts)) for name, texts in notes.items()}
    first = next(iter(notes.values()), ())
    shared = [text for text in first if all(text in own for own in notes.values())]
    own = {name: " ".join(t for t in texts if t not in shared) for name, texts in notes.items()}
    return shared + [f"{name} {text}" for name, text in own.items() if text]


def sentences_of(text: str) -> list[str]:
    return re.split(r"(?<=\.) (?=[A-Z\d])", text) if text else []


def after_title(notes: str, title: str) -> str:
    """Drop the sentence on what a figure shows if its title says the same."""
    repeat = SCOPE_NOTE.format(title.partition(" of ")[2])
    return notes.removeprefix(repeat).lstrip()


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
