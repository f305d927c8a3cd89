"""Read cells from lists, NumPy arrays, and pandas, Polars or Arrow series."""

from collections.abc import Iterable, Mapping, Set
from types import NoneType
from typing import Any

import numpy as np

from roc_engine.errors import InputError, KeyPath
from roc_engine.tables.cells import Cells, NumberCells, WordCells, if_any, past_exact

_FEW_WORDS = 6


def library_of(value: object) -> str:
    """Return the package that a frame or series is from, found without importing it."""
    packages = (base.__module__.partition(".")[0] for base in type(value).__mro__)
    return next((name for name in packages if name in ("pandas", "polars", "pyarrow")), "")


def cells_of(values: Any, key: KeyPath) -> Cells:
    """Return the cells of one column. Numbers are not copied."""
    shape: tuple[int, ...] = getattr(values, "shape", (0,))
    if len(shape) == 2 and shape[1] == 1 and isinstance(values, np.ndarray):
        values = values[:, 0]
    elif len(shape) != 1:
        raise InputError(f"`{key[0]}` takes one column of values, not the shape {shape}.", *key)
    try:
        if isinstance(values, np.ndarray):
            return _from_numpy(values)
        if library := library_of(values):
            return {"pandas": _from_pandas, "polars": _from_polars}.get(library, _from_arrow)(
                values
            )
        if isinstance(values, Iterable) and not isinstance(values, str | bytes | Mapping | Set):
            return _from_list(list(values))
        if hasattr(values, "__array__"):
            return _from_numpy(np.asarray(values))
    except (TypeError, NotImplementedError) as error:
        raise InputError(f"`{key[0]}` takes one number or word for each row.", *key) from error
    raise InputError(
        f"`{key[0]}` takes a column's name or its values, not {type(values).__name__}.", *key
    )


def _from_numpy(values: Any) -> Cells:
    masked = None
    if type(values) is not np.ndarray:
        if np.ma.isMaskedArray(values) and values.dtype.kind not in "biuf":
            return _from_list(values.tolist())
        masked, values = if_any(np.ma.getmaskarray(values)), np.asarray(values)
    if values.dtype.kind in "biuf":
        return NumberCells(values, masked)
    if values.dtype.kind in "mM":
        values = np.where(np.isnat(values), "", values.astype(str))
    return (values.dtype.kind == "U" and _few_words(values)) or _from_list(values.tolist())


def _few_words(values: Any) -> WordCells | None:
    """Find an outcome's two or three words by comparing, which beats hashing each row."""
    codes, seen = np.zeros(len(values), np.int8), np.zeros(len(values), bool)
    words: list[str] = []
    while not seen.all():
        if len(words) == _FEW_WORDS:
            return None
        words.append(str(values[seen.argmin()]))
        codes += ~seen
        seen |= values == words[-1]
    return WordCells(codes - 1, words)


def _from_list(values: list[Any]) -> Cells:
    types = set(map(type, values))
    numeric = (int, float, np.integer, np.floating, np.bool_)
    if all(issubclass(kind, numeric) or kind is NoneType for kind in types):
        # Whole numbers with gaps stay whole, and a float32 among floats keeps its short text.
        whole_with_gaps = NoneType in types and not any(
            issubclass(kind, float | np.floating) for kind in types
        )
        if not whole_with_gaps and (np.float32 not in types or len(types) == 1):
            array = np.array(values, np.float64 if NoneType in types else None)
            if array.dtype.kind in "biu" or (array.dtype.kind == "f" and not past_exact(array)):
                return NumberCells(array)
    index = {value: code for code, value in enumerate(dict.fromkeys(values))}
    codes = np.fromiter(map(index.__getitem__, values), np.intp, len(values))
    return WordCells(codes, list(map(_spelling, index)))


def _spelling(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None or str(value) == "NaT" else str(value)


def _from_pandas(series: Any) -> Cells:
    if isinstance(series.dtype, np.dtype):
        return _from_numpy(series.to_numpy())
    dtype = getattr(series.dtype, "numpy_dtype", None)
    if dtype is not None and dtype.kind in "biuf":
        values = series.to_numpy(dtype, na_value=dtype.type(0))
        return NumberCells(values, if_any(np.asarray(series.isna())))
    codes, distinct = series.factorize()
    return WordCells(codes + 1, ["", *map(_spelling, np.asarray(distinct))])


def _from_polars(series: Any) -> Cells:
    import polars

    if series.dtype.is_nested() or series.dtype == polars.Object:
        return _from_list(series.to_list())
    plain = series.dtype.is_float() or series.dtype.is_integer() or series.dtype == polars.Boolean
    if plain and "128" not in str(series.dtype):
        if not series.null_count():
            return NumberCells(series.to_numpy())
        filled = series.fill_null(strategy="zero")
        return NumberCells(filled.to_numpy(), series.is_null().to_numpy())
    text = series.cast(polars.String).fill_null("")
    distinct = text.unique()
    codes = text.cast(polars.Enum(distinct)).to_physical().to_numpy()
    return WordCells(codes.astype(np.intp), distinct.to_list())


def _from_arrow(array: Any) -> Cells:
    from roc_engine.tables.formats.arrow import arrow_cells

    return arrow_cells(array)
