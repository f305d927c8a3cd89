"""Rank scores such as `<0.5` and `>1000`, which lie beyond what an assay can measure."""

import math
import re
from typing import TYPE_CHECKING

import numpy as np

from roc_engine.keys.spelling import tidy
from roc_engine.results.detection import DetectionLimit
from roc_engine.stats.sample import Mask
from roc_engine.tables.cells import Numbers, SpelledCells, WordCells, if_any

if TYPE_CHECKING:
    from roc_engine.tables.column import Column

_BEYOND = r"([<>]=?|[≤≥]) ?([-−]?[0-9.,][-+0-9.,e ]*)"


def with_limits(
    column: "Column", numbers: Numbers
) -> tuple[Numbers, list[tuple[DetectionLimit, Mask]]]:
    """Give each such cell a number just past its limit. Return the limits too, with their rows.

    Cells beyond several limits on one side are tied, as their order is unknown.
    """
    values, absent = numbers
    assert absent is not None
    rows = np.flatnonzero(absent)
    cells = column.cells.take(rows).words()
    forms = [
        re.fullmatch(_BEYOND, word) if used and column.meaning(word := tidy(spelling)) else None
        for spelling, used in zip(cells.spellings, cells.tally(), strict=True)
    ]
    if not any(forms) or absent.all():
        return numbers, []
    spelled = WordCells(cells.codes, [form[2] if form else "" for form in forms])
    part = column.take(rows)
    edges, unread = part.raw_numbers(SpelledCells(spelled))
    signs = np.array([form[1] if form else "" for form in forms])[cells.codes]
    if unread is not None:
        signs[unread] = ""
    measured, found = values[~absent], []
    values, absent = values.astype(np.float64), absent.copy()
    if measured.dtype == np.float32:  # through its text, 0.7 is not below 0.7
        values[~absent] = measured = measured.astype(str).astype(np.float64)
    for side, strict, loose in ((-1, "<", ("<=", "≤")), (1, ">", (">=", "≥"))):
        if not (is_beyond := np.isin(signs, (strict, *loose))).any():
            continue
        edge = float(side * np.min(side * edges[is_beyond].astype(np.float64)))
        is_strict = bool((signs[is_beyond & (edges == edge)] == strict).all())
        if (side * measured > side * edge).any() or (not is_strict and edge in measured):
            raise part.not_a_number(
                int(np.argmax(is_beyond & (edges == edge))),
                "but other rows have measured values beyond that limit, so its rank is unknown.",
            )
        step = 10.0 ** (math.floor(math.log10(abs(edge) or 1)) - 3)
        stand_in = float(f"{edge + side * step:.14g}")
        mask = np.zeros(len(values), bool)
        mask[rows[is_beyond]] = True
        values[mask], absent[mask] = stand_in, False
        found.append((DetectionLimit(column.name, side, edge, is_strict, stand_in), mask))
    return Numbers(values, if_any(absent)), found
