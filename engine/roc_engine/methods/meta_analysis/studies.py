"""Read one two-by-two table for each study, and name the studies."""

from collections import Counter

import numpy as np
from msgspec import Struct, structs

from roc_engine.authoring import (
    CompleteRows,
    Curve,
    InputError,
    Limits,
    curve_names,
    identifier,
    listed,
    load_rows,
    natural_order,
    without_zeros,
)
from roc_engine.methods.meta_analysis.keys import CELLS, MetaAnalysisKeys
from roc_engine.stats.ranking import Counts
from roc_engine.stats.sample import Mask

MOST_STUDIES = 10_000
LARGEST_COUNT = 10**9
_TOTALS = {"total", "totals", "subtotal", "sum", "summary", "overall", "pooled", "all_studies"}


class StudyTables(Struct, frozen=True):
    """The two-by-two table and the name of each study."""

    rows: CompleteRows
    labels: list[str]  # in the source's order
    counts: Counts  # a row for each study: tp, fp, fn, tn
    groups: list[Curve]  # without `group`, one that has no name
    members: Mask  # a row for each study, and a column for each group

    @property
    def correct(self) -> Counts:
        """Return the correct results, with a column for the cases and one for the controls."""
        return self.counts[:, [0, 3]]

    @property
    def totals(self) -> Counts:
        return self.correct + self.counts[:, [2, 1]]

    @property
    def sizes(self) -> Counts:
        """Count each group's studies that have cases, and those that have controls."""
        return self.members.T.astype(np.int64) @ np.sign(self.totals)

    def named(self, group: int) -> dict[str, int]:
        """Return a group's rows by name. A repeated name gets `_2`, `_3`, and so on."""
        named: dict[str, int] = {}
        uses = Counter[str]()
        for row in np.flatnonzero(self.members[:, group]).tolist():
            name = stem = identifier(self.labels[row]) or str(row + 1)
            while name in named:
                uses[stem] += 1
                name = f"{stem}_{uses[stem] + 1}"
            named[name] = row
        return named


def load_studies(keys: MetaAnalysisKeys, limits: Limits) -> StudyTables:
    """Read the studies, and refuse a row that cannot be one."""
    rows = _rows(keys, limits)
    if len(rows) > MOST_STUDIES:
        raise InputError(
            f"there are {len(rows):,} rows, and a meta-analysis takes at most {MOST_STUDIES:,} "
            "studies. If each row is a person, use `method: accuracy`."
        )
    counts = np.column_stack([_counts(rows, cell) for cell in CELLS])
    for row in np.flatnonzero(~counts.any(axis=1)).tolist():
        problem = "as do the other three counts. Remove this study, which has nobody in it."
        raise rows.error(rows["tp"], row, problem)
    is_total = (2 * counts == counts.sum(axis=0)).all(axis=1)
    if len(rows) > 3 and is_total.any():
        problem = "and all four counts are the sums of the other rows. Remove this row of totals."
        raise rows.error(rows["tp"], int(is_total.argmax()), problem)
    labels = _labels(rows)
    for row, label in enumerate(labels):
        if identifier(label).casefold() in _TOTALS:
            problem = "which names a row of totals. Remove it or, if it is a study, rename it."
            raise rows.error(rows["study"], row, problem)
    return StudyTables(rows, labels, counts, *_groups(rows, keys, limits))


def _rows(keys: MetaAnalysisKeys, limits: Limits) -> CompleteRows:
    """Load the rows, and explain a `study` that lists columns where it should list names."""
    if keys.data is not None and isinstance(keys.study, list):
        count = load_rows(structs.replace(keys, study=None, where={}), limits).read.size
        if count != len(keys.study):
            raise InputError(
                f"`study` lists {listed(keys.study)}, but a list must hold one name for each of "
                f"the {count} rows. To take the names from the data, give one column, as in "
                "`study: author`. If they are spread over several, join those in the file.",
                "study",
            )
    return load_rows(keys, limits)


def _counts(rows: CompleteRows, cell: str) -> Counts:
    values = rows[cell].values.astype(float)
    fits = (values >= 0) & (values <= LARGEST_COUNT) & (values == np.floor(values))
    if not fits.all():
        raise rows.error(
            rows[cell],
            int(fits.argmin()),
            "but a count is a whole number from 0 to 10⁹. Give the counts as they were observed: "
            "a zero needs no correction.",
        )
    return values.astype(np.int64)


def _labels(rows: CompleteRows) -> list[str]:
    """Return each study's label, or its place among the others if it has none."""
    labels = [str(number) for number in range(1, len(rows) + 1)]
    if "study" in rows:
        study = rows["study"]
        for row in np.flatnonzero(~study.missing).tolist():
            labels[row] = without_zeros((study.labels or [])[study.values[row]])
    return labels


def _groups(rows: CompleteRows, keys: MetaAnalysisKeys, limits: Limits) -> tuple[list[Curve], Mask]:
    """Return the groups that have a study, and which studies each has."""
    if (column := rows.read.columns.get(("group",))) is None or (read := column.labels) is None:
        return [Curve("", "")], np.ones((len(rows), 1), bool)
    read.require(asked := read.named(keys.group_order), "group_order")
    order = natural_order(read.words, [*map(read.meanings.index, asked), *read.in_own_order()])
    sizes = np.bincount(codes := rows["group"].values, minlength=len(order))
    order = [code for code in order if sizes[code]]
    limits.require("curves", len(order), f"groups of {read.column.title}", "group")
    if len(order) > 1 and sizes.max() == 1:
        raise InputError(
            f"each study has its own value of {read.column.title}. `group` takes a column with a "
            "few values, such as the setting. For the studies' names, use `study`.",
            "group",
        )
    labels = [without_zeros(read.words[code]) for code in order]
    names = curve_names(labels, "group", "Give that group another label.")
    return list(map(Curve, names, labels)), codes[:, None] == order
