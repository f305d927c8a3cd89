"""Move values between Arrow and NumPy through their buffers.

`pyarrow.array`, `pyarrow.scalar` and `to_numpy` import pandas wherever it is installed, which takes
longer than a small analysis. So does passing a Python value to an Arrow function.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from roc_engine.stats.sample import Mask


def to_numpy(array: Any) -> NDArray[Any]:
    """Convert an array or chunked array of numbers or booleans, with 0 for null."""
    if isinstance(array, pa.ChunkedArray):
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    if pa.types.is_boolean(array.type):
        return to_numpy(array.cast(pa.uint8())).view(bool)
    if array.null_count:
        zero = pa.Array.from_buffers(array.type, 1, [None, pa.py_buffer(bytes(8))])[0]
        array = array.fill_null(zero)
    return np.from_dlpack(array)


def booleans(mask: Mask) -> Any:
    bits = pa.py_buffer(np.packbits(mask, bitorder="little"))
    return pa.Array.from_buffers(pa.bool_(), len(mask), [None, bits])


def strings(words: Iterable[str]) -> Any:
    encoded = [word.encode(errors="replace") for word in words]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(encoded), buffers)


def null_like(array: Any) -> Any:
    return pa.nulls(1, array.type)[0]


def as_text(array: Any) -> Any:
    """Return the values as strings, with an empty one for null."""
    return array.cast(pa.large_string()).fill_null(strings([""])[0])
