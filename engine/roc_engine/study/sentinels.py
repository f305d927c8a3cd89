"""Refuse a code for missing, such as -99, that nobody declared and would count as a score."""

import re
from collections.abc import Sequence

import numpy as np

from roc_engine.keys.data import TableKeys
from roc_engine.keys.spelling import loose_name
from roc_engine.stats.sample import Scores
from roc_engine.tables.cells import Numbers
from roc_engine.tables.column import Column

_CODE = re.compile(r"-?(9{2,}(\.9+)?|9+[78]|8{2,}|7{2,})|-[1789]")
_TAIL_SIZE = 20  # how many of the outermost values tell how long the tail is
_SURPRISING = 0.005


def refuse_sentinels(keys: TableKeys, pooled: Sequence[tuple[Column, Numbers]]) -> None:
    """Refuse an undeclared code in one column, or in a score's columns of cases and controls."""
    if all(_is_real(keys, column) for column, _ in pooled):
        return
    code = find_sentinel(*(numbers for _, numbers in pooled))
    if code is None:
        return
    for column, (values, absent) in pooled:
        rows = np.flatnonzero(values == code if absent is None else (values == code) & ~absent)
        if len(rows) and not _is_real(keys, column):
            raise column.error(
                int(rows[0]),
                "which recurs far from the other values and looks like a code for missing. "
                f"If it is one, declare it with `missing_codes: [{code:.12g}]`. "
                "If it is a real value, say so with `missing_codes: []`." + column.unclear_advice(),
            )


def _is_real(keys: TableKeys, column: Column) -> bool:
    """Return whether an empty list of codes says that every number means itself."""
    if column.has_no_codes:
        return True
    codes = keys.missing_codes
    if isinstance(codes, dict):
        return any(
            loose_name(name) == loose_name(column.name) and codes[name] == [] for name in codes
        )
    return codes == []


def find_sentinel(*columns: Numbers) -> float | None:
    """Return a repeated value at either end that is spelled like a code and stands apart."""
    present = [values if absent is None else values[~absent] for values, absent in columns]
    values = present[0] if len(present) == 1 else np.concatenate(present)
    for sign, outermost in ((-1, np.min), (1, np.max)):
        others, repeats = values, dict[float, int]()
        # Several codes may stand side by side, as -99 and -98 do.
        while len(others) and _CODE.fullmatch(f"{(end := outermost(others)):.7g}"):
            code, rest = float(f"{end:.7g}"), others[others != end]
            repeats[code], others = len(others) - len(rest), rest
            commonest = max(repeats, key=repeats.__getitem__)
            if np.sign(code) != sign or len(others) < 3:
                break
            fewest = 3 if abs(commonest) < 10 else 2
            if repeats[commonest] >= fewest and _stands_apart(code, sum(repeats.values()), others):
                return commonest
    return None


def _stands_apart(code: float, repeats: int, others: Scores) -> bool:
    lowest = others.min()
    if lowest == others.max():
        return False
    if code == -1:
        # A scale of whole numbers may well begin at -1.
        off_scale = lowest >= 5 or np.mean(others != np.floor(others)) > 0.75
        return bool(lowest >= 0 and off_scale and len(others) >= 20)
    if code < 0 <= lowest and (code < -9 or len(others) >= 20):
        return True
    outward = others.astype(np.float64) * np.sign(code)
    ratio = outward.max() / abs(code)
    # Percentages may well be either small or 99.
    if ratio < 0.2 and repeats >= 3 and abs(code) > 100:
        return True
    return bool(ratio < 0.5) and _gap_chance(abs(code), repeats, outward) < _SURPRISING


def _gap_chance(limit: float, repeats: int, others: Scores) -> float:
    """Return the chance of so wide a gap under the top values, if the tail is a power law.

    A skewed marker that is cut off at 999 has such a tail. On the log scale, each spacing times
    the number of values above it is then exponential, with one mean for all.
    """
    size = min(_TAIL_SIZE, len(others) // 2)
    top = np.sort(np.partition(others, -size - 1)[-size - 1 :])[::-1]
    logs = np.log1p(np.maximum([limit, *top], 0))
    gap, *spacings = -np.diff(logs) * np.arange(repeats, repeats + size + 1)
    return float((sum(spacings) / (sum(spacings) + gap)) ** size)
