"""Find the results of a test that are neither a score nor missing, such as "equivocal"."""

import numpy as np
from msgspec.structs import replace

from roc_engine.errors import InputError, listed
from roc_engine.keys.data import TableKeys
from roc_engine.keys.spelling import is_missing, meaning, meanings, tidy
from roc_engine.results.findings import Findings
from roc_engine.stats.sample import Mask, Study
from roc_engine.tables.cells import Numbers, WordCells, spelled
from roc_engine.tables.column import MEANS_UNCLEAR, Column
from roc_engine.tables.labelled import LabelledCells
from roc_engine.tables.predicted import RiskCells


def with_indeterminate(column: Column, keys: object) -> Column:
    """Mark the results that `indeterminate` lists. Read as numbers or labels, they are absent."""
    if (given := getattr(keys, "indeterminate", None)) is None:
        return column
    cells, labels = column.cells, meanings(given)
    places = {meant: place for place, meant in enumerate(labels, 1)}
    if isinstance(cells, LabelledCells):  # a label and its code stand for each other
        places |= {cells.named(meant): place for meant, place in places.items()}
        places |= {cells.code_of(str(meant)): place for meant, place in places.items()}
    for meant, place in places.items():
        label = list(labels.values())[place - 1]
        if meant in column.missing_codes:
            message = f"`{label}` is in both `indeterminate` and `missing_codes`. Keep the first."
            raise InputError(message, "indeterminate")
        if is_missing(tidy(label)):
            message = f"`{label}` always means missing. Give such results another label."
            raise InputError(message, "indeterminate")
    codes = np.zeros(len(cells), np.int32)
    if not isinstance(cells, RiskCells):
        # Only these rows are read as words, which is slow for a column of measurements.
        values, no_number = column.raw_numbers()
        is_code = np.isin(values, [meant for meant in places if not isinstance(meant, str)])
        rows = np.flatnonzero(is_code if no_number is None else is_code | no_number)
        words = cells.take(rows).words()
        found = [places.get(meaning(tidy(word)), 0) for word in words.spellings]
        codes[rows] = np.array(found, np.int32)[words.codes]
    return replace(
        column,
        missing_codes=column.missing_codes | {meant: str(meant) for meant in places},
        indeterminate=WordCells(codes, ["", *map(tidy, labels.values())]),
    )


def advise_on_missing_codes(findings: Findings, keys: TableKeys, study: Study) -> None:
    """Tell the author if `missing_codes` seems to have left out indeterminate results."""
    codes = keys.missing_codes
    lists = codes.values() if isinstance(codes, dict) else [codes]
    unclear = [
        word for own in lists for word in meanings(own).values() if MEANS_UNCLEAR.search(word)
    ]
    if unclear and any(sample.excluded.counts.get("score") for sample in study.samples):
        advice = (
            f"`missing_codes` lists {listed(unclear)}. If that is a result of the test, move it to "
            "`indeterminate`: leaving such results out unreported flatters a test."
        )
        findings.note("unclear-as-missing", "", advice=advice)


def without_result(absent: Mask | None, indeterminate: WordCells | None) -> Mask | None:
    """Return those of the absent rows that have no result at all."""
    if absent is None or indeterminate is None:
        return absent
    return np.asarray(absent & (indeterminate.codes == 0))


def restored(
    column: Numbers | WordCells, indeterminate: WordCells | None, unused: Mask | None = None
) -> Numbers | WordCells:
    """Write the indeterminate results back into a column of a clean copy."""
    if indeterminate is None:
        return column
    if isinstance(column, Numbers):
        codes = np.arange(1, len(column.values) + 1)
        codes = codes if column.absent is None else np.where(column.absent, 0, codes)
        column = WordCells(codes, ["", *spelled(column.values)])
    is_left = (indeterminate.codes == 0) | (False if unused is None else unused)
    codes = np.where(is_left, column.codes, len(column.spellings) + indeterminate.codes)
    return WordCells(codes, [*column.spellings, *indeterminate.spellings])
