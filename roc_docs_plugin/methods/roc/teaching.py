"""Outputs for a guide: Fagan's nomogram, and the rows of a small example."""

from roc_docs_plugin.api import (
    Cell,
    Chart,
    Printed,
    Prose,
    Table,
    capitalized,
    constant,
    grouping,
    nomogram,
    per_curve,
    printed,
)
from roc_docs_plugin.methods.roc import wording
from roc_docs_plugin.methods.roc.wording import Analysis, Cut
from roc_engine.authoring import Curve, Value


def nomograms(analysis: Analysis) -> list[Chart]:
    def drawn(cut: Cut) -> Chart:
        test = f"{grouping.named(analysis, cut.curve)} at {cut.condition}"
        return nomogram(analysis, cut.curve, cut.prefix, test, wording.corrections([cut]))

    return [drawn(cut) for cut in wording.cuts(analysis) if cut.exists]


def rows(analysis: Analysis) -> list[Table] | list[Prose]:
    if analysis.keys.imputation is not None:
        return [Prose("Not listed", ["Each imputed data set has its own values for each person."])]
    tables = analysis.record.tables
    return [_rows(analysis, own) for own in analysis.curves if tables.get(f"{own.prefix}rows")]


def _name(analysis: Analysis, curve: Curve) -> str:
    """Name a curve's score, without its group."""
    return (grouping.score if grouping.split_by(analysis) else grouping.named)(analysis, curve)


def _score(value: Value, curve: Curve) -> str:
    """Print a score with all of its digits, or a rating as its word."""
    return str(value.text) if curve.levels else Printed(printed(value), {"": value})


def _rows(analysis: Analysis, first: Curve) -> Table:
    def heading(curve: Curve) -> str:
        name, unit = _name(analysis, curve).removeprefix("the "), wording.unit(analysis, curve)
        return capitalized(name) + (f" ({unit})" if unit else "")

    listed = analysis.record.tables[f"{first.prefix}rows"]
    curves = [curve for curve in analysis.curves if f"{curve.prefix}score" in listed[0]]
    groups = analysis.labels.controls or "control", analysis.labels.cases or "case"
    cells: list[list[Cell | str]] = [
        [
            str(place),
            *(_score(row[f"{curve.prefix}score"], curve) for curve in curves),
            capitalized(groups[bool(row["case"].value)]),
        ]
        for place, row in enumerate(listed, 1)
    ]
    end = "highest" if wording.direction(analysis, first) == "higher" else "lowest"
    notes = [f"They are ranked by {_name(analysis, first)}, with the {end} first."]
    if len(listed) < (analysis.number(f"{first.prefix}n") or 0):
        everybody = analysis.people(f"{first.prefix}n")
        notes.append(f"Only {constant(len(listed))} of the {everybody} are listed.")
    where = f", in {grouping.group(analysis, first)}" if grouping.split_by(analysis) else ""
    return Table(
        "rows",
        f"The results of each {analysis.noun}{where}",
        ["Rank", *map(heading, curves), "Outcome"],
        cells,
        [*notes, *per_curve.study_notes(analysis)],
    )
