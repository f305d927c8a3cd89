"""Pool named samples into one table, for a method that declares its own columns."""

import numpy as np
from msgspec.structs import asdict, replace

from roc_engine.errors import InputError, KeyPath
from roc_engine.keys.columns import asked_columns
from roc_engine.keys.data import TableKeys
from roc_engine.keys.limits import Limits
from roc_engine.keys.names import curve_names
from roc_engine.study.columns import ReadColumn, read_column
from roc_engine.study.complete import CompleteRows, complete_rows
from roc_engine.study.named_samples import in_no_sample, in_sample, sample_keys, share_clusters
from roc_engine.study.rows import SelectedRows
from roc_engine.tables.cells import Cells, NumberCells, WordCells
from roc_engine.tables.column import Column
from roc_engine.tables.preparing.assembled import assembled
from roc_engine.tables.source import opened


def pooled_rows(keys: TableKeys, limits: Limits) -> CompleteRows:
    """Return the complete rows of every sample, with the sample as their `group`."""
    limits.require("curves", len(samples := keys.named_samples), "samples", "samples")
    keys, parts = replace(keys, data=opened(keys.data, limits)), dict[str, CompleteRows]()
    for label, own in samples.items():
        with in_sample(label, own):
            merged = asdict(sample_keys(keys, label))
            for key in (k for k in ("simulate", "counts", "cases", "controls") if merged[k]):
                raise InputError(f"`{key}` has no columns to describe. Give `data`.", key)
            taken = {key: value for key, value in merged.items() if hasattr(keys, key)}
            parts[label] = part = complete_rows(replace(keys, samples=None, **taken), limits)
            for other in (other for other in parts if other != label):
                if _share_rows(parts[other], part):
                    raise InputError(f"it shares rows with `{other}`, which would count twice.")
    each = list(parts.values())
    limits.require("rows", sum(map(len, each)), "rows", "samples")
    is_shared = share_clusters([part.read for part in each])
    in_sample_number = np.repeat(np.arange(len(each)), list(map(len, each)))
    group = Column("sample", WordCells(in_sample_number, list(parts)), ("group",), levels=[*parts])
    columns: dict[KeyPath, ReadColumn] = {("group",): read_column(group, "label")}
    for path, (_, role, keep_missing) in asked_columns(keys).items():
        if keep_missing:
            columns[path] = read_column(_pooled(each, path), role, keep_missing)
    if each[0].read.cluster:
        ids = np.concatenate([part.read.clusters_at(part.picks) for part in each])
        ids = ids if is_shared else ids * len(each) + in_sample_number
        columns["cluster",] = read_column(Column("cluster", NumberCells(ids), ("cluster",)), "id")
    pooled, fewest = (
        SelectedRows(len(in_sample_number), columns),
        max(p.smallest_group for p in each),
    )
    names = curve_names(parts, "samples", "Rename the sample.")
    return CompleteRows(
        pooled.variables(slice(None)).by_path,
        excluded=in_no_sample([(p.read, p.read.lost(), p.excluded) for p in each]),
        smallest_group=fewest,
        read=pooled,
        picks=slice(None),
        by_sample={name: part.excluded for name, part in zip(names, each, strict=True)},
    )


def _share_rows(first: CompleteRows, second: CompleteRows) -> bool:
    ours, theirs = (part.read.positions()[part.picks] for part in (first, second))
    return first.read.identity == second.read.identity and bool(len(np.intersect1d(ours, theirs)))


def _pooled(parts: list[CompleteRows], path: KeyPath) -> Column:
    """Set a column of each sample end to end, as each was read by its own keys."""
    plain, rows, start = [], [], 0
    for read, picks in ((part.read.columns[path], part.picks) for part in parts):
        cells: Cells = NumberCells(read.values, read.absent)
        if read.labels:
            cells = WordCells(read.labels.codes + 1, ["", *read.labels.words])
        levels = (
            [read.labels.words[code] for code in read.labels.in_own_order()] if read.labels else []
        )
        plain.append(
            replace(read.column, cells=cells, missing_codes={}, decimal=None, levels=levels)
        )
        rows.append(start + np.arange(len(cells))[picks])
        start += len(cells)
    column = assembled(plain, np.concatenate(rows), str)
    column.levels = [level for own in plain for level in own.levels]
    return column
