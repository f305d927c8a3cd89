"""Split a large text file's rows with Arrow. Python's reader only finds the line of a fault."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import INVISIBLE
from roc_engine.stats.sample import Mask
from roc_engine.tables.cells import Cells
from roc_engine.tables.formats.arrow import TextCells
from roc_engine.tables.formats.body import Body
from roc_engine.tables.formats.buffers import booleans, to_numpy
from roc_engine.tables.formats.footnotes import is_blank
from roc_engine.tables.formats.lending import Lent

_BLOCK_BYTES = 1 << 22
_BLANK = rf"^[\s\p{{Z}}{INVISIBLE}]*$"


class ArrowBody(Body):
    def _split(self, positions: set[int], limits: Limits) -> dict[int, Cells]:
        chunks: dict[int, list[Any]] = {at: [] for at in positions}
        has_quotes = self.text.find(b'"', self.layout.start) >= 0
        rows = 0
        blank: list[int] = []  # by their place among the rows that Arrow returns
        skipped: list[int] = []  # blank rows of another width, by their place among all rows
        try:
            for batch in self._batches(skipped):
                is_empty = _blank_rows(batch)
                if is_empty.any():
                    blank += (rows + len(blank) + np.flatnonzero(is_empty)).tolist()
                    batch = batch.filter(booleans(~is_empty))
                if has_quotes:
                    self._check_quotes(batch, rows)
                for at in positions:
                    chunks[at].append(batch.column(at))
                rows += batch.num_rows
                self._require_rows(rows, limits)
        except pa.ArrowInvalid:
            raise self._misshapen() from None
        gaps = [*blank, *(at - before for before, at in enumerate(skipped))]
        self.after_gaps = sorted({at - bisect_left(blank, at) for at in gaps} - {rows})
        text = {at: pa.chunked_array(parts, pa.string()) for at, parts in chunks.items()}
        return {at: TextCells(text[at], self.layout.file_mark, is_csv=True) for at in text}

    def _batches(self, skipped: list[int]) -> Iterator[Any]:
        layout = self.layout
        if layout.start == self.end:
            return
        names = list(map(str, range(len(layout.names))))

        def on_misfit(row: Any) -> str:
            if not is_blank(row.text.split(layout.separator)):
                return "error"
            skipped.append(row.number - 1)
            return "skip"

        with Lent() as lent:
            yield from pyarrow.csv.open_csv(
                pa.BufferReader(lent.add(memoryview(self.text)[layout.start : self.end])),
                pyarrow.csv.ReadOptions(
                    column_names=names, block_size=_BLOCK_BYTES, use_threads=False
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=layout.separator,
                    escape_char=layout.escape or False,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=lent.add(partial(on_misfit)),
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
            )

    def _check_quotes(self, batch: Any, rows_before: int) -> None:
        """Refuse a cell of several lines that are rows themselves."""
        for at, column in enumerate(batch.columns):
            characters = np.frombuffer(column.buffers()[2] or b"", np.uint8)
            if not (characters <= ord("\r")).any():
                continue
            signs = (pc.match_substring_regex(column, sign) for sign in self._signs_of_rows(at))
            for row in np.flatnonzero(to_numpy(pc.and_(*signs))):
                raise self._stray_quote(self.place(rows_before + int(row)))


def _blank_rows(batch: Any) -> Mask:
    blank = np.ones(batch.num_rows, bool)
    for column in batch.columns:
        blank &= ~_starts_visibly(column)
        if not blank.any():
            return blank
    for column in batch.columns:
        cells = column.filter(booleans(blank))
        blank[np.flatnonzero(blank)] = to_numpy(pc.match_substring_regex(cells, _BLANK))
    return blank


def _starts_visibly(column: Any) -> Mask:
    """Return which cells start with an ASCII character that prints."""
    _, offsets, characters = column.buffers()
    edges = np.frombuffer(offsets, np.int32)[column.offset :][: len(column) + 1]
    first = np.frombuffer(characters or b" ", np.uint8).take(edges[:-1], mode="clip")
    is_visible: Mask = (np.diff(edges) > 0) & (first > ord(" ")) & (first <= ord("~"))
    return is_visible
