"""Read cells that Arrow holds. Text becomes numbers without a loop over rows."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_engine.keys.spelling import INVISIBLE, unguarded
from roc_engine.stats.sample import Indices, Mask
from roc_engine.tables.cells import (
    Cells,
    NumberCells,
    Numbers,
    WordCells,
    if_any,
    past_exact,
)
from roc_engine.tables.formats.buffers import as_text, booleans, null_like, strings, to_numpy
from roc_engine.tables.numerals import (
    MARKS,
    RESPELLINGS,
    number_pattern,
    settled_mark,
    thousands_pattern,
)

_USUAL_GAPS = ["", "NA", "NaN", ".", " "]
# Whole numbers, or codes that begin with a letter and end in a digit, all in one letter case.
_PLAIN_IDS = [f"|[1-9][0-9]*|[{az}][-_/0-9{az}]*[0-9]" for az in ("A-Z", "a-z")]


def arrow_cells(array: Any) -> Cells:
    column = array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])
    if pa.types.is_dictionary(column.type):
        # Left packed, unless the words are so many that they may be numbers held as text.
        if sum(len(chunk.dictionary) for chunk in column.chunks) * 20 < len(column):
            packed = column.unify_dictionaries().combine_chunks()
            codes = to_numpy(packed.indices.cast(pa.int64())) + 1
            codes[to_numpy(packed.is_null())] = 0
            return WordCells(codes, ["", *as_text(packed.dictionary).to_pylist()])
        column = column.cast(column.type.value_type)
    kind = column.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        masked = to_numpy(column.is_null()) if column.null_count else None
        return NumberCells(to_numpy(column), masked)
    if pa.types.is_duration(kind):
        raise TypeError("a duration has no unit as a number")
    return TextCells(as_text(column))


@dataclass(frozen=True)
class TextCells:
    text: Any  # a chunked array of strings, none null
    file_mark: str = "."
    is_csv: bool = False  # where an apostrophe may guard against formulas
    _read: dict[str | None, Any] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.text)

    def take(self, rows: Indices) -> "TextCells":
        """Select ascending rows with a filter, which unlike Arrow's take joins no chunks."""
        chosen = np.zeros(len(self), bool)
        chosen[rows] = True
        return replace(self, text=self.text.filter(booleans(chosen)))

    def words(self) -> WordCells:
        if "words" not in self._read:
            distinct = pc.unique(self.text)
            spellings = distinct.to_pylist()
            codes = to_numpy(pc.index_in(self.text, distinct))
            self._read["words"] = WordCells(
                codes, list(map(unguarded, spellings)) if self.is_csv else spellings
            )
        words: WordCells = self._read["words"]
        return words

    def numbers(self, decimal: str | None) -> Numbers:
        if decimal not in self._read:
            self._read[decimal] = self._numbers(MARKS.get(decimal or ""))
        numbers: Numbers = self._read[decimal]
        return numbers

    def _numbers(self, mark: str | None) -> Numbers:
        if (mark or self.file_mark) == ".":
            gaps = strings(_USUAL_GAPS).cast(self.text.type)
            with suppress(pa.ArrowInvalid):  # if some cell needs a closer look
                return _parsed(
                    self.text,
                    lambda chunk: pc.if_else(pc.is_in(chunk, gaps), null_like(chunk), chunk),
                )
        settled = mark or settled_mark(self._matching, self.file_mark)
        return _parsed(self.text, lambda chunk: _plain(chunk, settled))

    def _matching(self, pattern: str) -> Mask:
        matches = (_matches(_tidied(chunk), pattern) for chunk in self.text.chunks)
        return to_numpy(pa.chunked_array(matches, pa.bool_()))


def plain_id_numbers(columns: list[Any]) -> Indices | None:
    """Number the ids of `TextCells` set end to end, with -1 for a blank.

    Return None unless two ids are the same only if they are spelled the same.
    """
    chunks = [chunk.cast(pa.string()) for cells in columns for chunk in cells.text.chunks]
    ids = pa.chunked_array(chunks, pa.string())
    if (serial := _serial_numbers(ids)) is not None:
        return serial
    packed = pc.dictionary_encode(ids)
    distinct = packed.chunk(0).dictionary
    if not any(pc.all(_matches(distinct, form)).as_py() for form in _PLAIN_IDS):
        return None
    numbers = np.concatenate([to_numpy(chunk.indices) for chunk in packed.chunks]).astype(np.intp)
    for blank in np.flatnonzero(to_numpy(pc.binary_length(distinct)) == 0):
        numbers[numbers == blank] = -1
    return numbers


def _serial_numbers(ids: Any) -> Indices | None:
    """Read ids such as 17 or P0017 as numbers from 0, which is much faster than hashing them."""
    first = re.fullmatch(r"([A-Za-z][-_A-Za-z]*)?[0-9]+", ids[0].as_py())
    if not first:
        return None
    digits = ids
    if prefix := first[1]:
        if not pc.all(pc.starts_with(ids, prefix)).as_py():
            return None
        digits = pc.binary_replace_slice(ids, 0, len(prefix), "")
    lengths = to_numpy(pc.binary_length(digits))
    if lengths.max() > 18 or not pc.all(pc.ascii_is_decimal(digits)).as_py():
        return None
    if lengths.min() < lengths.max() and pc.any(pc.starts_with(digits, "0")).as_py():
        return None
    numbers = to_numpy(digits.cast(pa.int64()))
    numbers = numbers - numbers.min()
    return numbers if numbers.max() < 4 * len(numbers) else None


def _tidied(chunk: Any) -> Any:
    if not pc.all(pc.string_is_ascii(chunk)).as_py():
        chunk = pc.replace_substring_regex(chunk, f"[{INVISIBLE}]", "")
        chunk = pc.replace_substring(chunk, "−", "-")
    return pc.utf8_trim_whitespace(chunk)


def _plain(chunk: Any, mark: str) -> Any:
    """Respell numbers as Arrow reads them, and make any other cell null."""
    chunk = pc.ascii_lower(_tidied(chunk))
    chunk = pc.if_else(_matches(chunk, number_pattern(mark)), chunk, null_like(chunk))
    chunk = pc.replace_substring_regex(chunk, thousands_pattern(mark), "")
    for spelling, plain in RESPELLINGS:
        chunk = pc.replace_substring(chunk, spelling, plain)
    return chunk


def _parsed(text: Any, plain: Callable[[Any], Any]) -> Numbers:
    """Parse numbers. Whole ones stay integers, so that those past 2^53 keep their order."""
    values, absent = _cast(text, plain, np.float64)  # first, for a cast to integers would take 0x1F
    # Arrow is slow to refuse a column of fractions.
    for integer in (np.int64, np.uint64) if (values == np.trunc(values)).all() else ():
        with suppress(pa.ArrowInvalid):
            return _cast(text, plain, integer)
    if past_exact(values):
        exact = as_text(pa.chunked_array(map(plain, text.chunks), text.type))
        if pc.any(_matches(exact, "[-+]?[0-9]{16,}")).as_py():
            return TextCells(exact).words().numbers()
    return Numbers(values, absent)


def _cast(text: Any, plain: Callable[[Any], Any], dtype: type[np.number[Any]]) -> Numbers:
    """Convert text to numbers chunk by chunk, so that a long column is never held twice."""
    values, absent = np.empty(len(text), dtype), np.empty(len(text), bool)
    start = 0
    for chunk in map(plain, text.chunks):
        rows = slice(start, start := start + len(chunk))
        digits = chunk if dtype is np.float64 else pc.ascii_ltrim(chunk, "+")
        numbers = digits.cast(pa.from_numpy_dtype(dtype))
        absent[rows] = to_numpy(numbers.is_null(nan_is_null=True))
        values[rows] = to_numpy(numbers)
    return Numbers(values, if_any(absent))


def _matches(text: Any, pattern: str) -> Any:
    return pc.match_substring_regex(text, f"^(?:{pattern})$")
