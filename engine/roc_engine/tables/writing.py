"""Write columns as plain CSV: UTF-8, commas, LF, and numbers that read back exactly."""

import io
from collections.abc import Iterator
from itertools import chain, count

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from roc_engine.keys.spelling import guarded
from roc_engine.tables.cells import Numbers, WordCells, spelled

_CHUNK_ROWS = 100_000


class Sheet(Struct):
    """Columns of one length."""

    reserved: tuple[str, ...] = ()
    columns: dict[str, Numbers | WordCells] = field(default_factory=dict)
    origins: dict[str, str] = field(default_factory=dict)  # the name that each was added under

    def free_name(self, name: str) -> str:
        """Return `name`, numbered if another column has it."""
        name = name or "column"
        names = chain([name], (f"{name}_{number}" for number in count(2)))
        return next(free for free in names if free not in (*self.columns, *self.reserved))

    def add(self, name: str, column: Numbers | WordCells) -> str:
        free = self.free_name(name)
        self.columns[free], self.origins[free] = column, name
        return free


def csv_bytes(sheets: list[Sheet]) -> bytes:
    """Write the sheets one below another, each with empty cells in the columns that it lacks."""
    names = list(dict.fromkeys(name for sheet in sheets for name in sheet.columns))
    header = ",".join(map(_quoted, names)) + "\n"
    chunks = (chunk for sheet in sheets for chunk in _chunks(sheet, names))
    file = io.BytesIO()
    file.writelines(text.encode(errors="replace") for text in chain([header], chunks))
    return file.getvalue()


def _chunks(sheet: Sheet, names: list[str]) -> Iterator[str]:
    first = next(iter(sheet.columns.values()))
    size = len(first if isinstance(first, WordCells) else first.values)
    for start in range(0, size, _CHUNK_ROWS):
        rows = slice(start, min(start + _CHUNK_ROWS, size))
        columns = [_texts(sheet.columns.get(name), rows) for name in names]
        # A blank row would be no row to a reader, and so not be counted as excluded.
        columns[0][np.logical_and.reduce([column == "" for column in columns])] = "NA"
        yield "\n".join(map(",".join, zip(*(c.tolist() for c in columns), strict=True))) + "\n"


def _texts(column: Numbers | WordCells | None, rows: slice) -> NDArray[np.object_]:
    if column is None:
        return np.full(rows.stop - rows.start, "", object)
    if isinstance(column, WordCells):
        return np.array(list(map(_quoted, column.spellings)), object)[column.codes[rows]]
    values = column.values[rows]
    texts = np.array(spelled(values), object)
    texts[values == np.inf], texts[values == -np.inf] = "Inf", "-Inf"
    if column.absent is not None:
        texts[column.absent[rows]] = ""
    return texts


def _quoted(word: str) -> str:
    word = guarded(word)
    # Quoting `;` keeps a spreadsheet that splits on it from finding a formula behind it.
    return '"' + word.replace('"', '""') + '"' if any(sign in word for sign in ',;"') else word
