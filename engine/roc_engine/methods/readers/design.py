"""Arrange the readings by modality, reader and subject, or say what keeps them from crossing."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from roc_engine.authoring import (
    Column,
    Curve,
    Exclusions,
    InputError,
    Limits,
    curve_names,
    natural_order,
    read_scored,
    split_rows,
    without_zeros,
)
from roc_engine.methods.readers.keys import ReadersKeys
from roc_engine.stats.sample import Indices, Mask, Sample
from roc_engine.stats.variables import Variable


class CrossedDesign(Struct, frozen=True):
    """Every reader's score for every subject in every modality."""

    modalities: list[Curve]
    readers: dict[str, str]  # each one's label, by the name that values use
    samples: list[list[Sample]]  # by modality and reader, with the subjects in one order
    is_case: Mask  # of each subject
    excluded: Exclusions


class _Factor(NamedTuple):
    codes: Indices  # each reading's place in `labels`
    labels: list[str]

    @classmethod
    def of(cls, variable: Variable) -> "_Factor":
        """Number the labels that have a reading, in the order in which a person lists them."""
        words = variable.labels or []
        readings = np.bincount(variable.values, minlength=len(words))
        order = [code for code in natural_order(words) if readings[code]]
        places = np.zeros(len(words), np.intp)
        places[order] = range(len(order))
        return cls(places[variable.values], [without_zeros(words[code]) for code in order])

    def doubts(self, key: str) -> str:
        """Word a hint about a label with so few readings that it may be a typing error."""
        readings = np.bincount(self.codes)
        if 10 * readings.min() > readings.max():
            return ""
        label, share = self.labels[readings.argmin()], f"{readings.min():,} of {len(self.codes):,}"
        return f"The {key} `{label}` has only {share} readings, so check its spelling. "

    def names(self, key: str) -> list[str]:
        return curve_names(self.labels, key, f"Give that {key} another label in the data.")


def load_design(keys: ReadersKeys, limits: Limits) -> CrossedDesign:
    scored = read_scored(keys, limits)
    if len(scored.markers) > 1:
        raise InputError(
            "a reader study has one column of scores. Give each reading its own row, and say in "
            "`reader` and `modality` whose it is.",
            "score",
        )
    _, study, unused = split_rows(scored, limits)
    [readings] = study.samples
    modality, reader = (_Factor.of(readings.variables[key]) for key in ("modality", "reader"))
    limits.require("curves", len(modality.labels), "modalities", "modality")
    if len(reader.labels) < 2:
        raise InputError(
            f"`{reader.labels[0]}` is the only reader, and this method needs two or more. "
            "For one reader, use `method: roc`.",
            "reader",
        )
    _, first, subject = np.unique(
        readings.variables["subject"].values, return_index=True, return_inverse=True
    )
    used = None if unused is None else np.flatnonzero(~unused)
    subjects = scored.rows.columns["subject",].column.take(used)
    _require_one_truth(readings, first[subject], subjects)
    rows = _crossed(modality, reader, subject, subjects, study.excluded)

    is_case = readings.is_case[first]
    curves = [
        replace(readings.curve, name=name, label=label)
        for name, label in zip(modality.names("modality"), modality.labels, strict=True)
    ]
    blank = Sample(
        readings.curve, readings.scores, is_case, readings.direction, levels=readings.levels
    )
    samples = [
        [replace(blank, scores=readings.scores[own]) for own in by_reader] for by_reader in rows
    ]
    readers = dict(zip(reader.names("reader"), reader.labels, strict=True))
    return CrossedDesign(curves, readers, samples, is_case, study.excluded)


def _require_one_truth(readings: Sample, first: Indices, subjects: Column) -> None:
    """Refuse a subject with two outcomes. `first` is the first reading of each row's subject."""
    differs = readings.is_case != readings.is_case[first]
    if differs.any():
        row = int(differs.argmax())
        here, there = ("case", "control") if readings.is_case[row] else ("control", "case")
        raise subjects.error(
            row,
            f"which is a {here} here and a {there} in {subjects.place(int(first[row]))}. A subject "
            "has one true outcome. Mend it or, if these are two subjects, give each its own id.",
        )


def _crossed(
    modality: _Factor, reader: _Factor, subject: Indices, subjects: Column, excluded: Exclusions
) -> Indices:
    """Return the row of each modality, reader and subject."""
    shape = len(modality.labels), len(reader.labels), int(subject.max()) + 1
    cells = (modality.codes.astype(np.int64) * shape[1] + reader.codes) * shape[2] + subject
    rows = cells.argsort(kind="stable")
    cells = cells[rows]

    def whose(cell: int) -> str:
        way, who = divmod(cell // shape[2], shape[1])
        return f"reader `{reader.labels[who]}` in modality `{modality.labels[way]}`"

    if len(twice := np.flatnonzero(cells[1:] == cells[:-1])):
        earlier, later = rows[twice[0] :][:2].tolist()
        raise subjects.error(
            later,
            f"which already has a score from {whose(int(cells[twice[0]]))}, in "
            f"{subjects.place(earlier)}. Keep one reading, or choose one session with `where`.",
        )
    needed = shape[0] * shape[1] * shape[2]
    if len(cells) == needed:
        return rows.reshape(shape)
    gap = int(np.count_nonzero(cells == np.arange(len(cells))))
    lost = ", ".join(f"{count:,} for `{why}`" for why, count in excluded.items())
    remedy = (
        f"Every reader must score every subject in every modality, and the data lack "
        f"{needed - len(cells):,} of those {needed:,} readings. "
        + (f"Rows with a missing value do not count ({lost}). " if lost else "")
        + modality.doubts("modality")
        + reader.doubts("reader")
        + "Add what is missing, or leave out the subject or the reader with `where`."
    )
    if not (cells // shape[2] == gap // shape[2]).any():
        raise InputError(f"there is no score at all from {whose(gap)}. {remedy}", "reader")
    row = int(np.argmax(subject == gap % shape[2]))
    raise subjects.error(row, f"which has no score from {whose(gap)}. {remedy}")
