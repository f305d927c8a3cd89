"""The tables of an ROC analysis' areas and scores."""

from roc_docs_plugin.api import (
    Cell,
    Table,
    capitalized,
    chance,
    constant,
    grouping,
    joined,
    measures,
    per_curve,
    qualified,
    tabled,
    typeset,
    weighting,
)
from roc_docs_plugin.methods.roc import adjusted, wording
from roc_docs_plugin.methods.roc.wording import Analysis
from roc_engine.authoring import Curve, Value
from roc_engine.methods.roc.keys import MOST_THRESHOLDS


def summary(analysis: Analysis) -> list[Table]:
    curves, keys = analysis.curves, analysis.keys

    def row(curve: Curve) -> list[Cell | str]:
        prefix = curve.prefix
        interval = analysis.interval(f"{prefix}auc")
        return [
            Cell(
                analysis.heading(curve),
                f"{wording.direction(analysis, curve)} values indicate a case",
            ),
            analysis.text(f"{prefix}auc"),
            interval._replace(detail=wording.clipping(analysis, curve)),
            analysis.text(f"{prefix}cases"),
            analysis.text(f"{prefix}controls"),
            analysis.cell(f"{prefix}auc.se", 4),
            analysis.cell(f"{prefix}auc.p"),
        ]

    methods = wording.auc_methods(analysis)
    p = analysis.style.p_letter
    tests = wording.auc_tests(analysis)
    notes = [f"The interval is by {methods}. Against an AUC of {chance()}, {p} is from {tests}."]
    if keys.folds:
        pooled = joined([analysis.text(f"{curve.prefix}pooled.auc") for curve in curves])
        mean = f"The AUC is the mean of the AUCs of {wording.folds(analysis)}."
        notes.insert(0, f"{mean} Pooling the folds instead gives {pooled}.")
    notes += [
        f"The observations of {grouping.named(analysis, curve)} are in {analysis.clusters(curve)}."
        for curve in curves
        if f"{curve.prefix}clusters" in analysis
    ]
    for curve in curves:
        notes += weighting.uncorrected(
            analysis, curve.prefix, ["auc"], weighting.of_curve(analysis, curve)
        )
    groups = capitalized(analysis.cases), capitalized(analysis.controls)
    tables = [
        Table(
            "summary",
            grouping.caption(analysis, "Area under the ROC curve (AUC)"),
            [grouping.first_heading(analysis), "AUC", analysis.ci, *groups, "SE", "p"],
            list(map(row, curves)),
            [*notes, *per_curve.study_notes(analysis)],
        )
    ]
    tables += adjusted.tables(analysis)
    if keys.partial:
        resampled = f"{analysis.ci}s are by {wording.partial_methods(analysis)}."
        columns = {"Partial AUC": "partial_auc", "Standardized": "partial_auc.standardized"}
        note = f"Standardized by McClish's formula, chance is {chance()} and a perfect test 1."
        caption = f"Partial AUC, {wording.partial_range(analysis)}"
        tables.append(_by_curve(analysis, "partial", caption, columns, [f"{resampled} {note}"]))
    if keys.smooth:
        columns = {"Smoothed AUC": "smooth.auc", "Intercept a": "smooth.a", "Slope b": "smooth.b"}
        note = f"The curve was fitted by {wording.binormal_method(analysis)}."
        caption = f"Binormal curve, with its AUC's {analysis.ci}"
        tables.append(_by_curve(analysis, "binormal", caption, columns, [note]))
    return tables


def _by_curve(
    analysis: Analysis, name: str, caption: str, columns: dict[str, str], notes: list[str]
) -> Table:
    rows: list[list[Cell | str]] = [
        [analysis.heading(curve), *(analysis.cell(curve.prefix + key) for key in columns.values())]
        for curve in analysis.curves
    ]
    header = [grouping.first_heading(analysis), *columns]
    return Table(name, grouping.caption(analysis, caption), header, rows, notes)


def _cell(value: Value) -> Cell:
    return Cell(tabled(value), reason=value.reason)


def thresholds(analysis: Analysis) -> list[Table]:
    columns = {cell: cell.upper() for cell in ("tp", "fp", "fn", "tn")}
    columns |= {
        n: measures.MEASURES[n][0] for n in ("sensitivity", "specificity", "ppv", "npv", "youden")
    }
    note = (
        "TP, FP, FN and TN are true and false positives and negatives. PPV and NPV are at "
        f"{measures.prevalence_words(analysis)}."
    )

    def table(curve: Curve) -> Table:
        rows = analysis.record.tables[f"{curve.prefix}thresholds"]
        notes = [note]
        if curve.is_private:
            notes.append("The data are not published, so no individual score is listed.")
            notes += per_curve.coarseness(analysis, "step")
        elif len(rows) == MOST_THRESHOLDS:
            notes.append(
                f"At most {constant(len(rows))} thresholds are listed, evenly spaced by rank."
            )
        return Table(
            "thresholds",
            f"Accuracy of {grouping.named(analysis, curve)} at each threshold",
            ["Positive if", *columns.values()],
            [
                [
                    wording.condition(analysis, curve, tabled(row["threshold"])),
                    *(_cell(row[column]) for column in columns),
                ]
                for row in rows
            ],
            notes,
        )

    return [table(c) for c in analysis.curves if analysis.record.tables[f"{c.prefix}thresholds"]]


def counts(analysis: Analysis) -> list[Table]:
    def cells(curve: Curve, row: dict[str, Value]) -> list[Cell | str]:
        scores, *_, total = row.values()
        heading, people = str(scores.value), (row["cases"], row["controls"], total)
        return [heading if curve.levels else typeset(heading), *map(tabled, people)]

    def table(curve: Curve) -> Table:
        rows = analysis.record.tables[f"{curve.prefix}counts"]
        totals = (analysis.text(curve.prefix + name) for name in ("cases", "controls", "n"))
        return Table(
            "counts",
            f"Distribution of {grouping.named(analysis, curve)}, by outcome",
            [
                qualified(grouping.measured(analysis, curve), curve),
                capitalized(analysis.cases),
                capitalized(analysis.controls),
                "Total",
            ],
            [
                *(cells(curve, row) for row in rows),
                ["Total", *totals],
            ],
            per_curve.coarseness(analysis, "range"),
        )

    return [table(c) for c in analysis.curves if analysis.record.tables[f"{c.prefix}counts"]]
