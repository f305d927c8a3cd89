"""Bring the notes of a result of format 1 up to date. They held advice among their facts."""

import re

from msgspec import structs

from roc_engine.results.record import Note, Record

# How each piece of advice began. It ran to the end of its note.
_ADVICE = (
    r"(?:^|[.;] )(?=[Cc]heck |Do not round|If they are meant|Take the size|Report the model's"
    r"|The logit interval stays|In small groups DeLong's|The analysis includes rows"
    r"|More than one row)"
)
_REWORDED = {
    "these people": "these participants",
    "which flatters it": "which is likely to be optimistic",
    "costs 1 false alarms": "costs 1 false alarm",
    "two rows": "two participants",
    "; rescale it": "",
}


def with_advice_apart(record: Record) -> Record:
    """Split each note into its fact and its advice, and reword the notes and reasons."""
    values = {
        name: structs.replace(value, reason=_reworded(value.reason)) if value.reason else value
        for name, value in record.values.items()
    }
    return structs.replace(record, values=values, notes=list(map(_split, record.notes)))


def _split(note: Note) -> Note:
    fact, *rest = re.split(_ADVICE, _reworded(note.text), maxsplit=1)
    if not rest:
        return structs.replace(note, text=fact)
    return structs.replace(note, text=fact and f"{fact}.", advice=rest[0][0].upper() + rest[0][1:])


def _reworded(text: str) -> str:
    for old, new in _REWORDED.items():
        text = text.replace(old, new)
    return text
