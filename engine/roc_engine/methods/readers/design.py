"""Arrange the readings by modality, reader and subject, or say what is wrong with them."""

from typing import Literal, NamedTuple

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
from roc_engine.stats.isolating import isolates_a_few
from roc_engine.stats.ranking import Ranking
from roc_engine.stats.sample import Indices, Mask, Sample
from roc_engine.stats.variables import Variable

DesignKind = Literal["crossed", "split-plot", "partly-crossed"]


class ReaderDesign(Struct, frozen=True):
    """Who read what. A *pair* is a reader and a subject whom that reader scored."""

    modalities: list[Curve]
    readers: dict[str, str]  # each one's label, by the name that values use
    rankings: list[list[Ranking]]  # by modality and reader
    places: list[list[Indices]]  # likewise: the pair of each of the ranking's rows
    reader: Indices  # of each pair, in order
    subject: Indices  # of each pair
    is_case: Mask  # of each subject
    excluded: Exclusions
    kind: DesignKind
    block: Indices  # of each reader. Unless a split plot's have two readers each, there is one.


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


def load_design(keys: ReadersKeys, limits: Limits) -> ReaderDesign:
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
    layout = _ReadingFactors(modality, reader, subject, subjects, study.excluded)
    rows = layout.rows()
    pairs = reader.codes * np.int64(len(first)) + subject
    _, of_pair, pair = np.unique(pairs, return_index=True, return_inverse=True)
    pair_reader, pair_subject = reader.codes[of_pair], subject[of_pair]
    layout.require_no_gap(pair)

    curves = [
        replace(readings.curve, name=name, label=label)
        for name, label in zip(modality.names("modality"), modality.labels, strict=True)
    ]
    blank = Sample(
        readings.curve,
        readings.scores,
        readings.is_case,
        readings.direction,
        levels=readings.levels,
    )
    samples = [
        [replace(blank, scores=blank.scores[own], is_case=blank.is_case[own]) for own in by_reader]
        for by_reader in rows
    ]
    if len(subject) < len(modality.labels) * len(reader.labels) * len(first):
        layout.require_enough(samples)
        layout.require_no_lone_subjects(readings.curve.smallest_group)
    return ReaderDesign(
        curves,
        dict(zip(reader.names("reader"), reader.labels, strict=True)),
        [list(map(Ranking, own)) for own in samples],
        [[pair[own] for own in by_reader] for by_reader in rows],
        pair_reader,
        pair_subject,
        readings.is_case[first],
        study.excluded,
        *_blocks(pair_reader, pair_subject),
    )


def _blocks(reader: Indices, subject: Indices) -> tuple[DesignKind, Indices]:
    """Name the design, and number the blocks of readers who have the same subjects."""
    sets = [own.tobytes() for own in np.split(subject, np.bincount(reader).cumsum()[:-1])]
    numbers = {own: number for number, own in enumerate(dict.fromkeys(sets))}
    block = np.array([numbers[own] for own in sets])
    if sum(map(len, numbers)) > (subject.max() + 1) * subject.itemsize:
        return "partly-crossed", 0 * block
    # One reader alone in a block says nothing of how its readers differ.
    kind: DesignKind = "split-plot" if block.any() else "crossed"
    return kind, block * (np.bincount(block).min() > 1)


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


class _ReadingFactors(NamedTuple):
    """The modality, reader and subject of each reading."""

    modality: _Factor
    reader: _Factor
    subject: Indices
    subjects: Column
    excluded: Exclusions

    def _whose(self, way: int, who: int) -> str:
        return f"reader `{self.reader.labels[who]}` in modality `{self.modality.labels[way]}`"

    def _hints(self) -> str:
        lost = ", ".join(f"{count:,} for `{why}`" for why, count in self.excluded.items())
        hint = f"Rows with a missing value do not count ({lost}). " if lost else ""
        return hint + self.modality.doubts("modality") + self.reader.doubts("reader")

    def rows(self) -> list[list[Indices]]:
        """Return the rows of each modality and reader, in the order of their subjects."""
        readers, subjects = len(self.reader.labels), int(self.subject.max()) + 1
        cells = self.modality.codes.astype(np.int64) * readers + self.reader.codes
        rows = (places := cells * subjects + self.subject).argsort(kind="stable")
        if len(twice := np.flatnonzero(np.diff(places[rows]) == 0)):
            earlier, later = rows[twice[0] :][:2].tolist()
            raise self.subjects.error(
                later,
                f"which already has a score from {self._whose(*divmod(cells[later], readers))}, in "
                f"{self.subjects.place(earlier)}. Keep one reading, or choose one session with "
                "`where`.",
            )
        sizes = np.bincount(cells, minlength=len(self.modality.labels) * readers)
        if not sizes.all():
            whose = self._whose(*divmod(int(sizes.argmin()), readers))
            raise InputError(
                f"there is no score at all from {whose}. Every reader must read in every modality. "
                f"{self._hints()}If each modality has readers of its own, analyse one at a time "
                "with `where`.",
                "reader",
            )
        each = np.split(rows, sizes.cumsum()[:-1])
        return [each[start : start + readers] for start in range(0, len(each), readers)]

    def require_no_gap(self, pair: Indices) -> None:
        """Refuse a reading that lacks its partner, unless each subject has only one modality."""
        count, ways = len(self.modality.labels), self.modality.codes
        readings = np.bincount(pair)
        one_way = np.zeros(self.subject.max() + 1, np.intp)
        one_way[self.subject] = ways
        if readings.min() == count or (one_way[self.subject] == ways).all():
            return
        row = int(np.argmax(pair == np.argmax(readings < count)))
        way = np.setdiff1d(range(count), ways[pair == pair[row]])[0]
        needed = count * len(readings)
        raise self.subjects.error(
            row,
            f"which has no score from {self._whose(way, self.reader.codes[row])}. A reader who "
            "scores a subject must do so in every modality, and the data lack "
            f"{needed - len(pair):,} of those {needed:,} readings. {self._hints()}Add what is "
            "missing, or leave out the subject or the reader with `where`.",
        )

    def require_enough(self, samples: list[list[Sample]]) -> None:
        """Refuse a reader whose own subjects give no AUC, or are too few to hide among."""
        fewest = max(samples[0][0].curve.smallest_group, 1)
        for way, who in np.ndindex(len(samples), len(samples[0])):
            sizes = np.bincount(samples[way][who].is_case, minlength=2)
            if sizes.min() < fewest:
                side = ("controls", "cases")[sizes.argmin()]
                lack = f"no {side}, and so no AUC. "
                if sizes.min():
                    lack = (
                        f"fewer than {fewest} {side}, too few for a file that is not published. "
                        "With `publish: exact`, such results are shown. "
                    )
                raise InputError(
                    f"{self._whose(way, who)} has {lack}{self._hints()}To leave out a reader, use "
                    "`where`.",
                    "reader",
                )

    def require_no_lone_subjects(self, fewest: int) -> None:
        """Refuse readers whose numbers of cases, added and subtracted, leave a few subjects'."""
        shape = self.subject.max() + 1, len(self.modality.labels), len(self.reader.labels)
        is_read = np.zeros(shape)
        is_read[self.subject, self.modality.codes, self.reader.codes] = 1
        if isolates_a_few(is_read.reshape(len(is_read), -1), fewest):
            raise InputError(
                f"the readers' subjects differ by fewer than {fewest} people, so comparing the "
                f"readers' results would show those people's outcomes. {self._hints()}Add the "
                "readings that are missing, or `publish: exact` if those outcomes may be shown.",
                "reader",
            )
