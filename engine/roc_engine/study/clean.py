"""Make a clean copy of the rows that an analysis uses, with the keys that read it back."""

from collections import defaultdict
from functools import cached_property

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from roc_engine.keys.checking import fields
from roc_engine.keys.columns import column_roles
from roc_engine.keys.data import (
    ClassKeys,
    OutcomeKeys,
    SampleKeys,
    StudyKeys,
    TableKeys,
    YesNoKeys,
)
from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import guarded
from roc_engine.results.curves import group_label, group_name
from roc_engine.study.classes import read_classes
from roc_engine.study.clean_columns import (
    FILE,
    CleanScore,
    CleanSource,
    as_written,
    enter_columns,
    enter_labels,
    enter_part,
    enter_scores,
    sides,
    with_groups,
)
from roc_engine.study.clean_counts import omitted, omitted_from_samples
from roc_engine.study.clean_filters import clean_filters, filter_sheet
from roc_engine.study.clean_preparation import Remaking
from roc_engine.study.indeterminate import restored
from roc_engine.study.loading import load_rows, split_as_asked, table_study
from roc_engine.study.markers import Marker
from roc_engine.study.named_samples import sample_studies
from roc_engine.study.rows import SelectedRows
from roc_engine.study.scored import positive_outcome
from roc_engine.study.sentinels import find_sentinel
from roc_engine.study.splitting import TableStudy
from roc_engine.study.yes_no import read_tests
from roc_engine.tables.cells import Numbers, WordCells
from roc_engine.tables.writing import Sheet, csv_bytes


class CleanCopy(Struct, frozen=True, dict=True):
    sheets: dict[str, list[Sheet]]  # by the name of their file
    sources: list[CleanSource]
    read: list[SelectedRows]  # of each source
    arguments: dict[str, object]  # the data keys that give the same values from these files
    replaces: frozenset[str] = frozenset()  # the keys to drop in favour of `arguments`
    omits: frozenset[str] = frozenset()  # the values that count rows which these files lack
    unpublished: dict[str, Sheet] = {}  # the source columns of every row of a prepared table

    @cached_property
    def files(self) -> dict[str, bytes]:
        return {name: csv_bytes(stacked) for name, stacked in self.sheets.items()}

    @property
    def filter_files(self) -> dict[str, bytes]:
        """Write a line for each row that `where` tests. These are never to be published."""
        return {
            source.filter_file: csv_bytes([filter_sheet(rows)])
            for source, rows in zip(self.sources, self.read, strict=True)
            if source.filter_file
        } | {name: csv_bytes([sheet]) for name, sheet in self.unpublished.items()}


def clean_copy(keys: TableKeys, limits: Limits) -> CleanCopy:
    """Copy only the rows and columns in use, and no score of a row that no curve uses."""
    replaced: type[TableKeys]
    if isinstance(keys, ClassKeys):
        copy, replaced = _of_classes(keys, limits), ClassKeys
    elif isinstance(keys, YesNoKeys):
        copy, replaced = _of_tests(keys, limits), YesNoKeys
    elif isinstance(keys, StudyKeys) and keys.samples is not None:
        copy, replaced = _of_samples(keys, limits), StudyKeys
    elif isinstance(keys, SampleKeys):
        copy = _of_scores(keys, limits)
        replaced = StudyKeys if isinstance(keys, StudyKeys) else SampleKeys
    else:
        copy, replaced = _of_columns(keys, limits), TableKeys
    sheets = (sheet for stacked in copy.sheets.values() for sheet in stacked)
    columns = (column for sheet in sheets for column in sheet.columns.values())
    if any(isinstance(column, Numbers) and find_sentinel(column) for column in columns):
        copy.arguments["missing_codes"] = []  # what looks like a code here is a real value
    elif getattr(keys, "indeterminate", None) is not None:
        copy.arguments["missing_codes"] = []  # likewise, in a column of numbers and words
    replaces = {*fields(replaced), *column_roles(type(keys)), *copy.arguments}
    replaces |= {"samples", "outcome", "positive", "negative"} if keys.named_samples else set()
    sources = [
        replace(source, filters=clean_filters(rows), filter_file=f"where-{number}.csv")
        if rows.filtered
        else source
        for number, (source, rows) in enumerate(zip(copy.sources, copy.read, strict=True), 1)
    ]
    copy = replace(copy, sources=sources, replaces=frozenset(replaces))
    return _with_preparation(copy) if any(rows.preparation for rows in copy.read) else copy


def _with_preparation(copy: CleanCopy) -> CleanCopy:
    """Add what R needs to stack, join and define again."""
    sheets = [sheet for stacked in copy.sheets.values() for sheet in stacked]
    for at, (source, rows) in enumerate(zip(copy.sources, copy.read, strict=True)):
        if rows.preparation and (remaking := Remaking(rows, source, sheets[at], at + 1)).lines:
            copy.sources[at] = replace(source, preparation=remaking.lines)
            if remaking.is_published:
                copy.sheets.update({name: [sheet] for name, sheet in remaking.sheets.items()})
            else:
                copy.unpublished.update(remaking.sheets)
    return copy


def _of_columns(keys: TableKeys, limits: Limits) -> CleanCopy:
    complete, sheet = load_rows(keys, limits), Sheet()
    source, arguments = enter_columns(sheet, complete.read)
    arguments |= {key: typed for key in keys.FORMULA_KEYS if (typed := getattr(keys, key))}
    if isinstance(keys, OutcomeKeys) and source.outcome:
        positive = positive_outcome(complete.read, keys)
        words = [positive] if isinstance(positive, str) else positive or ["1"]
        outcome = complete.read.outcome
        meant = outcome.named(words)
        cases = [w for w, m in zip(outcome.words, outcome.meanings, strict=True) if m in meant]
        if positive is not None:  # as the copy spells it, which has labels and no codes
            arguments["positive"] = cases[0] if len(cases) == 1 else cases
        for key in keys.OTHER_OUTCOMES:
            if given := outcome.named(getattr(keys, key)):
                spelled = zip(outcome.words, outcome.meanings, strict=True)
                arguments[key] = [word for word, meaning in spelled if meaning in given]
        source = replace(source, positive=as_written(cases))
    omits, group = omitted(complete.excluded), complete.read.columns.get(("group",))
    if group and group.labels and hasattr(keys, "group_order"):
        asked = group.labels.named(keys.group_order)
        first = [*map(group.labels.meanings.index, asked), *group.labels.in_own_order()]
        if first:  # as the copy spells them, which has labels and no codes
            arguments["group_order"] = list(dict.fromkeys(group.labels.words[at] for at in first))
    if complete.by_sample:  # the copy has only their complete rows, as the groups of one table
        each = {f"{name}.": own for name, own in complete.by_sample.items()}
        omits = frozenset(
            p + n for p, own in ({"": complete.excluded} | each).items() for n in own.named()
        )
    return CleanCopy({FILE: [sheet]}, [source], [complete.read], arguments, omits=omits)


def _of_scores(keys: SampleKeys, limits: Limits) -> CleanCopy:
    part, sheet = table_study(keys, limits), Sheet()
    source, arguments = enter_part(sheet, part)
    if isinstance(keys, StudyKeys):
        arguments |= _splitting(keys, part)
    return CleanCopy({FILE: [sheet]}, [source], [part.scored.rows], arguments, omits=_omitted(part))


def _splitting(keys: StudyKeys | YesNoKeys, part: TableStudy) -> dict[str, object]:
    """Return the keys that say how the rows are split into curves."""
    arguments: dict[str, object] = {"missing": keys.missing} if keys.missing == "pairwise" else {}
    group = part.scored.rows.columns.get(("group",))
    if keys.group_order is not None or (group and group.column.levels):
        # As the copy spells them, which has labels and no codes
        labels = (group_label(sample.curve) for sample in part.study.samples)
        arguments["group_order"] = list(dict.fromkeys(labels))
    return arguments


def _omitted(part: TableStudy) -> frozenset[str]:
    return omitted(part.study.excluded).union(
        *(omitted(sample.excluded, sample.curve.prefix) for sample in part.study.samples)
    )


def _of_samples(keys: StudyKeys, limits: Limits) -> CleanCopy:
    parts = sample_studies(keys, limits)
    curves = [part.study.samples[0].curve for part in parts]
    is_shared = parts[0].study.clusters_shared
    # Some file systems take names that differ only in case for one.
    numbered = len({group_name(curve).casefold() for curve in curves}) < len(curves)
    sheets: dict[str, list[Sheet]] = {}
    sources, samples, added = [], {}, _splitting(keys, parts[0])
    for number, (part, curve) in enumerate(zip(parts, curves, strict=True), 1):
        sheet = Sheet(reserved=("sample", "cluster") if is_shared else ())
        source, arguments = enter_part(sheet, part, "cluster" if is_shared else None)
        # A method's own columns are named once, beside `samples`.
        for key in [
            key for key in arguments if key not in fields(SampleKeys) or key == "imputation"
        ]:
            added[key] = arguments.pop(key)
        name = group_name(curve)
        file = f"data-{number}-{name}.csv" if numbered else f"data-{name}.csv"
        source = replace(source, file=FILE if is_shared else file, sample=name)
        arguments["data"] = source.file
        if is_shared:
            # A prefix keeps names such as `NA`, or `1` and `01`, from being misread.
            label = f"sample {number}"
            sheet.columns["sample"] = WordCells(np.zeros(len(part.scored.rows), np.int8), [label])
            source = replace(source, sample_column="sample", sample_label=label)
            arguments["where"] = {"sample": label}
        sheets.setdefault(source.file, []).append(sheet)
        sources.append(source)
        samples[group_label(curve)] = arguments
    omits = omitted_from_samples(parts)
    read = [part.scored.rows for part in parts]
    return CleanCopy(sheets, sources, read, added | {"samples": samples}, omits=omits)


def _of_tests(keys: YesNoKeys, limits: Limits) -> CleanCopy:
    scored, tests = read_tests(keys, limits)
    part, sheet = split_as_asked(scored, keys, limits), Sheet()
    rows, outcome, markers = scored
    source, arguments = enter_columns(sheet, rows)
    arguments |= sides(outcome.positive, outcome.negative) | _splitting(keys, part)
    scores, by_key = {}, defaultdict[str, dict[str, object]](dict)
    for marker, read, test in zip(markers, rows.scores, tests, strict=True):
        results = read.labels()
        # Blanking may take away a label's only rows, and a `test_positive` must occur.
        codes = results.codes if part.unused is None else np.where(part.unused, -1, results.codes)
        left = {results.words[code] for code in np.unique(codes) if code >= 0}
        positive = [word for word in test.positive if word in left]
        if not positive:
            results, codes = results._replace(words=["0"]), np.minimum(codes, 0)
        column = enter_labels(sheet, results.column.name, results._replace(codes=codes))
        sheet.columns[column] = restored(sheet.columns[column], marker.indeterminate, part.unused)
        scores[marker.name] = CleanScore(guarded(column), positive=as_written(positive or ["1"]))
        own = {"test": column} | (sides(positive, test.negative, "test_") if positive else {})
        for key, value in own.items():
            by_key[key][marker.name] = value
    arguments |= {key: by_test.get("", by_test) for key, by_test in by_key.items()}
    source = replace(
        with_groups(source, part), positive=as_written(outcome.positive), scores=scores
    )
    return CleanCopy({FILE: [sheet]}, [source], [part.scored.rows], arguments, omits=_omitted(part))


def _of_classes(keys: ClassKeys, limits: Limits) -> CleanCopy:
    rows, scores, unused, classes = read_classes(keys, limits)
    sheet = Sheet()
    source, arguments = enter_columns(sheet, rows)
    columns = [
        enter_scores(sheet, Marker("", column, numbers), unused)
        for column, numbers in zip(classes.columns, scores, strict=True)
    ]
    one = len(columns) == 1
    arguments["score"] = columns[0] if one else dict(zip(classes.labels, columns, strict=True))
    arguments["classes"] = classes.labels
    names = [""] if one else classes.names
    source = replace(
        source,
        scores={name: CleanScore(guarded(at)) for name, at in zip(names, columns, strict=True)},
        classes=dict(zip(as_written(classes.labels), classes.names, strict=True)),
    )
    return CleanCopy({FILE: [sheet]}, [source], [rows], arguments, omits=omitted(classes.excluded))
