"""Refuse the "Mean" and "SD" rows under a sheet's data, which would count as people.

A blank line may also stand between groups of real people, so the rows below it are judged by
their labels, and by how unlikely it is that a person's values equal a statistic of the rows above.
"""

import json
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from roc_engine.errors import InputError, KeyPath
from roc_engine.keys.data import TableKeys
from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import tidy
from roc_engine.stats.sample import Indices, Mask, Scores
from roc_engine.study.coincidences import ORDER_STATISTICS, equal_statistics
from roc_engine.study.columns import filled, numbers_if_any
from roc_engine.tables.column import Column
from roc_engine.tables.fetching import fetch
from roc_engine.tables.table import DataTable

if TYPE_CHECKING:
    from roc_engine.tables.preparing.prepared import Preparation

Sign = tuple[int | None, str]  # a measured column's index and its statistic, or None and a label

_SURE_LABEL = r"mean\b.*|standard (deviation|error)|st\.?d?\.? ?dev\.?|(sub|grand )total"
# These are also stable disease, no, a first name, a nerve or a kind of operation.
_LIKELY_LABELS = {
    **dict.fromkeys(("sd", "s.d.", "std"), ("SD", "population SD")),
    **dict.fromkeys(("se", "sem"), ("standard error",)),
    **dict.fromkeys(("n", "count"), ("count",)),
    **dict.fromkeys(("average", "avg"), ("mean",)),
    **dict.fromkeys(("total", "sum"), ("sum", "count")),
    "median": ("median",),
    "min": ("minimum",),
    "max": ("maximum",),
}

# Rough chances that real people's rows would show each sign. They are multiplied.
_CHANCE_OF = {"sure label": 1e-9, "likely label": 0.003, "nothing else in the block": 0.05}
# A summary mostly begins with one of these, so any other beginning needs more evidence.
_USUAL_FIRST = {"mean", "sum", "count"}
_SURPRISING = 1e-4
_SURPRISING_WITHOUT_GAP = 1e-6

_MOST_SUMMARY_ROWS = 12
_HANDMADE_CELLS = 100_000  # a larger table is not read a second time for its labels
_MOST_SCANNED_CELLS = 2_000_000  # over all gaps, from the last


class SummarySearch(Struct, frozen=True, dict=True):
    """One file's columns, before `where`."""

    keys: TableKeys
    limits: Limits
    table: DataTable
    measured: Sequence[Column]
    outcome: Column | None
    kept: Indices | None

    def refuse(self) -> None:
        if self.table.preparation:
            for search in self._in_each_source(self.table.preparation):
                search.refuse()
            return
        if not self.table.is_file or not self.measured:
            return
        gaps, size = list(self.table.after_gaps), len(self.measured[0].cells)
        cells = size * len(self.measured)
        blocks = list(zip([0, *gaps], gaps, [*gaps[1:], size], strict=False))
        for before, start, end in blocks[-max(2, _MOST_SCANNED_CELLS // max(cells, 1)) :]:
            self._judge_block(before, start, end, _SURPRISING / len(gaps))
        if cells <= _HANDMADE_CELLS:
            for start in np.flatnonzero(self._counted)[-_MOST_SUMMARY_ROWS:-1]:
                self._judge_last_rows(int(start))

    def _in_each_source(self, preparation: "Preparation") -> Iterator["SummarySearch"]:
        """Search each stacked table's own columns: a ratio of means is no mean of ratios."""
        measured = {column.asked for column in preparation.sources_behind(self.measured)}
        table = preparation.table
        counted = np.arange(table.starts[-1]) if self.kept is None else self.kept
        if self.outcome is not None:
            counted = counted[filled(self.outcome.take(self.kept), codes_count=False)]
        for part, start in zip(table.parts, table.starts, strict=False):
            columns = {c.asked: c for c in part.columns.values() if c.asked in measured}
            own = counted[(counted >= start) & (counted < start + part.size)] - start
            outcome, keys = part.columns.get(("outcome",)), replace(part.keys, missing_codes=None)
            yield SummarySearch(keys, self.limits, part.table, [*columns.values()], outcome, own)

    def _judge_block(self, before: int, start: int, end: int, surprising: float) -> None:
        block = start + np.flatnonzero(self._counted[start:end])
        chances: dict[Sign, float] = {}
        suspects: list[int] = []
        for row in block[:_MOST_SUMMARY_ROWS].tolist():
            if not (signs := self._signs(row, before, start, end)):
                break
            if not suspects and not any(at is None or name in _USUAL_FIRST for at, name in signs):
                surprising /= 100
            suspects.append(row)
            for sign, chance in signs.items():
                chances[sign] = min(chance, chances.get(sign, 1))
        whole = _CHANCE_OF["nothing else in the block"] if len(suspects) == len(block) else 1
        if suspects and math.prod(chances.values()) * whole < surprising:
            raise self._error(suspects, start, "If it is a person, delete the blank line above.")

    def _signs(self, row: int, before: int, start: int, end: int) -> dict[Sign, float]:
        signs = self._equalities(row, before, start)
        if (label := self._label(row, start, end)) is None:
            return signs
        word = _plain(label[1])
        if word not in _LIKELY_LABELS:
            return signs | {(None, word): _CHANCE_OF["sure label"]}
        agreeing = {sign: signs[sign] for sign in signs if sign[1] in _LIKELY_LABELS[word]}
        return agreeing | {(None, word): _CHANCE_OF["likely label"]}

    def _judge_last_rows(self, start: int) -> None:
        """Judge rows that follow no gap. One statistic is too little: a mean may fill a blank."""
        chances: dict[Sign, float] = {}
        suspects = []
        for row in (start + np.flatnonzero(self._counted[start:])).tolist():
            if not (signs := self._equalities(row, 0, start)):
                break
            suspects.append(row)
            chances |= signs
        statistics = {name for _, name in chances} - ORDER_STATISTICS
        is_surprising = math.prod(chances.values()) < _SURPRISING_WITHOUT_GAP
        if "mean" in statistics and len(statistics) > 1 and is_surprising:
            raise self._error(suspects, start, "If it is a person, move it to the top.")

    def _equalities(self, row: int, before: int, start: int) -> dict[Sign, float]:
        """Return the statistics that a row's numbers equal, with their chances, if all do."""
        signs: dict[Sign, float] = {}
        for at, values in enumerate(self._numbers):
            if np.isfinite(values[row]):
                found = (
                    match
                    for above in self._rows_above(row, before, start)
                    for match in equal_statistics(float(values[row]), values[:start][above])
                )
                if (best := min(found, default=None)) is None:
                    return {}
                signs[at, best[1]] = best[0]
        return signs

    def _rows_above(self, row: int, before: int, start: int) -> Iterator[Mask]:
        """Find what a formula may span: all rows or the last block, of one outcome or any."""
        spans = [np.ones(start, bool)]
        if before:
            spans.append(np.arange(start) >= before)
        if self.kept is not None:
            spans += [span & self._counted[:start] for span in spans]
        yield from spans
        if self.outcome is not None:
            yield from (span & self._peers(row)[:start] for span in spans)

    def _peers(self, row: int) -> Mask:
        """Return the rows that have this one's outcome, if there is one."""
        if self.outcome is None:
            return np.ones(len(self._counted), bool)
        codes = self.outcome.cells.words().codes
        peers: Mask = codes == codes[row]
        return peers

    def _label(self, row: int, start: int, end: int) -> tuple[Column, str] | None:
        """Return a statistic's name in this row, unless its column uses the word for people."""
        for column in self._every_column:
            cells = column.cells.words()
            word = tidy(cells.spellings[cells.codes[row]])
            if re.fullmatch(_SURE_LABEL, _plain(word)) or _plain(word) in _LIKELY_LABELS:
                same = cells.codes == cells.codes[row]
                if not same[:start].any() and (same & self._peers(row))[start:end].sum() == 1:
                    return column, word
        return None

    def _error(self, rows: list[int], start: int, otherwise: str) -> InputError:
        labels = list(filter(None, (self._label(row, start, rows[-1] + 1) for row in rows)))
        if labels:
            name = labels[0][0].name
            words = dict.fromkeys(word for column, word in labels if column.name == name)
            test = f"{_quoted(name)}: {{not: [{', '.join(map(_quoted, words))}]}}"
            remedy = f"Leave such rows out with `where: {{{test}}}`, or delete them."
        else:
            remedy = "Delete such rows, or mark them in a column and leave them out with `where`."
        pairs = zip(self.measured, self._numbers, strict=True)
        column = next((c for c, values in pairs if not np.isnan(values[rows[0]])), self.measured[0])
        return column.error(
            rows[0],
            "in a row that looks like a summary of those above, such as their mean or SD, "
            f"and would count as a person. {remedy} {otherwise}",
        )

    @cached_property
    def _numbers(self) -> list[Scores]:
        return [numbers_if_any(column) for column in self.measured]

    @cached_property
    def _counted(self) -> Mask:
        """Mark the rows that pass `where`, and have a number and any outcome that is asked."""
        counted: Mask = np.logical_or.reduce([~np.isnan(values) for values in self._numbers])
        if self.kept is not None:
            counted &= np.bincount(self.kept, minlength=len(counted)) > 0
        if self.outcome is not None:
            counted &= filled(self.outcome, codes_count=False)
        return counted

    @cached_property
    def _every_column(self) -> list[Column]:
        """Read every column, as labels are mostly in one that the analysis does not use."""
        names, size = list(map(tidy, self.table.header)), len(self.measured[0].cells)
        if size * len(names) <= _HANDMADE_CELLS:
            asked: dict[KeyPath, object] = {
                ("where", name): name for name in names if names.count(name) == 1
            }
            if self.outcome is not None and self.outcome.asked:
                asked[self.outcome.key] = self.outcome.asked  # it tells where footnotes begin
            with suppress(InputError):
                columns = list(fetch(self.keys, asked, self.limits)[1].values())
                if all(len(column.cells) == size for column in columns):
                    return columns
        return [] if self.outcome is None else [self.outcome]


def _plain(label: str) -> str:
    return label.casefold().rstrip(":= ")


def _quoted(word: str) -> str:
    return word if re.fullmatch(r"\w[\w .]*", word) else json.dumps(word, ensure_ascii=False)
