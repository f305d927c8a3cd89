"""Write the columns that `where` tests, for every row, so that R can count the filtered.

They tell of people who are in no analysis, so they are only ever written beside the original file.
"""

import numpy as np
from msgspec import Struct, field

from roc_engine.keys.data import Condition
from roc_engine.keys.names import filter_names
from roc_engine.keys.preparing import ONE_ROW
from roc_engine.keys.spelling import meanings
from roc_engine.study.columns import numbers_if_any
from roc_engine.study.rows import SelectedRows
from roc_engine.study.table_rows import weighted
from roc_engine.study.where import unwanted
from roc_engine.tables.cells import Numbers, WordCells
from roc_engine.tables.writing import Sheet


class CleanFilter(Struct, frozen=True):
    """One test. The sheet has `NAME.number` for its bounds, and `NAME.listed` for its labels."""

    name: str
    bounds: dict[str, int | float] = field(default_factory=dict)
    listed: str = ""  # `keep` or `drop`: what becomes of a row that has one of its labels


def clean_filters(rows: SelectedRows) -> list[CleanFilter]:
    picking = [CleanFilter(ONE_ROW, listed="keep")] if ONE_ROW in rows.filtered else []
    tests = [
        CleanFilter(name, test.bounds, "" if test.other_than is None else "drop")
        if isinstance(test, Condition)
        else CleanFilter(name, listed="keep")
        for name, test in zip(filter_names(rows.where), rows.where.values(), strict=True)
    ]
    return tests + picking


def filter_sheet(rows: SelectedRows) -> Sheet:
    sheet = Sheet()
    for name, (key, test) in zip(filter_names(rows.where), rows.where.items(), strict=True):
        column = rows.whole["where", key]
        if not isinstance(test, Condition):
            labels = column.labels(ids=True)
            codes = np.where(labels.codes < 0, 0, 1 + labels.among(meanings(test)))
            sheet.add(f"{name}.listed", WordCells(codes, ["", "FALSE", "TRUE"]))
            continue
        if test.other_than is not None:
            codes = unwanted(column, test.other_than).astype(np.intp)
            sheet.add(f"{name}.listed", WordCells(codes, ["FALSE", "TRUE"]))
        if test.bounds:
            values = numbers_if_any(column)
            sheet.add(f"{name}.number", Numbers(values, np.isnan(values)))
    size = len(next(iter(rows.whole.values())).cells)
    if ONE_ROW in rows.filtered:
        is_kept = np.ones(size, np.intp)
        is_kept[rows.filtered[ONE_ROW].positions] = 0
        sheet.add(f"{ONE_ROW}.listed", WordCells(is_kept, ["FALSE", "TRUE"]))
    weight = next((rows.whole[at] for at, own in rows.columns.items() if own is rows.weight), None)
    sheet.add("weight", Numbers(weighted(np.arange(size), weight).weights * rows.in_sets, None))
    return sheet
