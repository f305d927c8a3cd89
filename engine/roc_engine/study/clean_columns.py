"""Enter columns in a clean copy, with the keys that read them back."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec import UNSET, Struct, UnsetType, field
from msgspec.structs import replace

from roc_engine.errors import KeyPath
from roc_engine.keys.checking import fields
from roc_engine.keys.data import (
    Direction,
    StudyKeys,
)
from roc_engine.keys.spelling import guarded, tidy
from roc_engine.results.curves import group_label, group_name
from roc_engine.stats.sample import Mask
from roc_engine.study.clean_filters import CleanFilter
from roc_engine.study.clean_predictors import enter_predictors
from roc_engine.study.indeterminate import restored
from roc_engine.study.markers import Marker
from roc_engine.study.rows import SelectedRows
from roc_engine.study.splitting import TableStudy
from roc_engine.tables.cells import Numbers, WordCells, either
from roc_engine.tables.column import ColumnLabels
from roc_engine.tables.predicted import RiskCells
from roc_engine.tables.writing import Sheet

FILE = "data.csv"


class CleanScore(Struct, frozen=True):
    column: str
    direction: Direction = "higher"
    levels: list[str] | None = None  # the column holds these words; the first counts as 1
    positive: list[str] | None = None  # it holds a test's results; these count as 1, others as 0


class CleanSource(Struct, frozen=True):
    """How to read one sample. Columns and labels are spelled exactly as the file has them.

    An empty cell is missing, and so is `NA`, which marks a row that would otherwise be blank.
    """

    file: str
    # Each key's column, or list or mapping of columns, other than the scores and the test.
    columns: dict[str, str | list[str] | dict[str, str]] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)  # those of them that a row must have
    outcome: str | None = None
    sample: str = ""  # the curve's name, for one of `samples`
    positive: list[str] = field(default_factory=list)
    scores: dict[str, CleanScore] = field(default_factory=dict)  # by curve or class name, or ""
    group: str | None = None
    groups: dict[str, str] = field(default_factory=dict)  # label to curve name, in order
    classes: dict[str, str] = field(default_factory=dict)  # label to class name, in order
    cluster: str | None = None
    weight: str | None = None
    # Samples that share clusters share a file. This one has the rows with this label.
    sample_column: str | None = None
    sample_label: str | None = None
    filters: list[CleanFilter] = field(default_factory=list)
    filter_file: str | None = None
    competing: list[str] | UnsetType = UNSET  # the outcomes that rule the event out
    preparation: list[str] | UnsetType = UNSET  # the R that stacks, joins and defines again


def enter_part(
    sheet: Sheet, part: TableStudy, cluster_column: str | None = None
) -> tuple[CleanSource, dict[str, object]]:
    rows, outcome, markers = part.scored
    source, arguments = enter_columns(sheet, rows, cluster_column)
    arguments |= sides(outcome.positive, outcome.negative)
    if outcome.competing:
        arguments["competing"] = list(outcome.competing)
        source = replace(source, competing=as_written(list(outcome.competing)))
    columns = {marker.name: "" for marker in markers}
    # Plain scores go first, so that one which is also a predictor keeps its name.
    for marker in sorted(markers, key=lambda marker: marker.risks is not None):
        if marker.risks:
            enter_predictors(sheet, marker.risks, part.unused)
        columns[marker.name] = enter_scores(sheet, marker, part.unused)
    asked = columns | {marker.name: str(marker.risks.model) for marker in markers if marker.risks}
    ways = {marker.name: marker.direction for marker in markers}
    levels = {marker.name: list(marker.levels) for marker in markers if marker.levels}
    arguments["score"] = asked.get("", asked)
    if "lower" in ways.values():
        arguments["direction"] = ways.get("", ways)
    if levels:
        arguments["levels"] = levels.get("", levels)
    scores = {
        name: CleanScore(guarded(column), ways[name], as_written(levels.get(name, [])) or None)
        for name, column in columns.items()
    }
    source = replace(source, positive=as_written(outcome.positive), scores=scores)
    return with_groups(source, part), arguments


def with_groups(source: CleanSource, part: TableStudy) -> CleanSource:
    if source.group is None:
        return source
    curves = [sample.curve for sample in part.study.samples]
    return replace(source, groups={guarded(group_label(c)): group_name(c) for c in curves})


def enter_columns(
    sheet: Sheet, rows: SelectedRows, cluster_column: str | None = None
) -> tuple[CleanSource, dict[str, object]]:
    """Enter every column but the scores. A number is blank once its row is known to be excluded."""
    names: dict[KeyPath, str] = {}
    lost, risks = None, (score.cells for score in rows.scores if isinstance(score.cells, RiskCells))
    predictors = {column.name for cells in risks for column in cells.predictors.values()}
    for path, read in rows.columns.items():
        # Samples share a method's own keys, so each file must spell those columns alike.
        is_added = path[0] not in fields(StudyKeys)
        name = tidy(read.column.asked) if is_added and read.column.asked else read.column.name
        if read.labels is not None:
            names[path] = enter_labels(sheet, name, read.labels)
        elif path == ("cluster",) and cluster_column:
            names[path] = cluster_column
            sheet.columns[cluster_column] = Numbers(read.values + 1, read.absent)
        elif read.role == "id":
            # A model's equation needs the column's own values under its own name.
            name = f"{name}_id" if name in predictors else name
            names[path] = sheet.add(name, Numbers(read.values + 1, read.absent))
        else:
            blank = either(read.absent, lost) if read.role == "number" else read.absent
            names[path] = sheet.add(name, Numbers(read.values, blank))
        sheet.columns[names[path]] = restored(sheet.columns[names[path]], read.column.indeterminate)
        lost = lost if read.keep_missing else either(lost, read.missing)
    equations = {}
    for path, read in rows.columns.items():
        if isinstance(cells := read.column.cells, RiskCells):
            enter_predictors(sheet, cells, lost)
            equations[path] = str(cells.model)
    spelled = {path: guarded(name) for path, name in names.items()}
    source = CleanSource(
        FILE,
        _by_key(spelled),
        [name for path, name in spelled.items() if not rows.columns[path].keep_missing],
        outcome=spelled.get(("outcome",)),
        group=spelled.get(("group",)),
        cluster=spelled.get(("cluster",)),
        weight=next((spelled[at] for at in spelled if rows.columns[at].role == "weight"), None),
    )
    arguments: dict[str, object] = {"data": FILE, **_by_key(names | equations)}
    labels = (word for read in rows.columns.values() if read.labels for word in read.labels.words)
    if any("," in label for label in labels):
        arguments["decimal"] = "point"  # or a label such as 1,5 would cast doubt on 1.234
    return source, arguments


def _by_key(names: Mapping[KeyPath, str]) -> dict[str, str | list[str] | dict[str, str]]:
    """Put columns in the shape that their keys have: one, a list or a mapping."""
    shaped: dict[str, Any] = {}
    for (key, *item), name in names.items():
        if not item:
            shaped[str(key)] = name
        elif isinstance(item[0], int):
            shaped.setdefault(str(key), []).append(name)
        else:
            shaped.setdefault(str(key), {})[item[0]] = name
    return shaped


def enter_labels(sheet: Sheet, name: str, labels: ColumnLabels) -> str:
    return sheet.add(name, WordCells(labels.codes + 1, ["", *labels.words]))


def enter_scores(sheet: Sheet, marker: Marker, unused: Mask | None) -> str:
    values, absent = marker.numbers.values, either(marker.numbers.absent, unused)
    if marker.levels is None:
        return sheet.add(
            marker.column, restored(Numbers(values, absent), marker.indeterminate, unused)
        )
    codes = values if absent is None else np.where(absent, 0, values)
    grades = WordCells(codes, ["", *map(tidy, marker.levels)])
    return sheet.add(marker.column, restored(grades, marker.indeterminate, unused))


def sides(positive: list[str], negative: list[str], prefix: str = "") -> dict[str, object]:
    sides: dict[str, object] = {f"{prefix}positive": positive if positive[1:] else positive[0]}
    return sides | ({f"{prefix}negative": negative} if negative[1:] else {})


def as_written(words: list[str]) -> list[str]:
    return [guarded(tidy(word)) for word in words]
