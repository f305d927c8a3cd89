"""Make the table and the sentences of calibration by subgroup."""

from collections.abc import Iterator

from roc_docs_plugin.api import (
    Cell,
    Subject,
    Table,
    capitalized,
    follow_up,
    grouping,
    in_quotes,
    joined,
    subgroups,
    worded,
)
from roc_engine.authoring import Curve
from roc_engine.methods.calibration.keys import CalibrationKeys

Analysis = Subject[CalibrationKeys]

MEASURES = {
    "Observed / expected": "observed_expected",
    "Intercept": "intercept",
    "Slope": "slope",
    "Brier score": "brier",
}


def tables(analysis: Analysis) -> list[Table]:
    if not analysis.keys.subgroups:
        return []
    return [_table(analysis, curve) for curve in analysis.curves]


def _table(analysis: Analysis, curve: Curve) -> Table:
    def row(heading: str, prefix: str) -> list[Cell | str]:
        cases, everybody = analysis.text(f"{prefix}cases"), analysis.text(f"{prefix}n")
        sizes = worded(f"{cases} of {everybody}", n=cases, of=everybody)
        return [heading, sizes, *(analysis.cell(prefix + name) for name in MEASURES.values())]

    rows, notes = [row("Overall", curve.prefix)], list[str]()
    for column in subgroups.columns(analysis, curve):
        start = capitalized(column.label)
        rows += [row(f"{start}: {level}", prefix) for prefix, level in column.levels.items()]
        notes += subgroups.left_out(analysis, column, [])
    return Table(
        "subgroups",
        f"Calibration of {grouping.named(analysis, curve)} by subgroup, with {analysis.ci}s",
        ["Subgroup", capitalized(analysis.cases), *MEASURES],
        rows,
        [*follow_up.method(analysis, "within each subgroup"), *notes],
    )


def method_sentence(analysis: Analysis) -> str:
    labels = [column.label for column in subgroups.columns(analysis, analysis.curves[0])]
    return f"We repeated the analysis by {joined(labels)}." if labels else ""


def sentences(analysis: Analysis, curve: Curve) -> Iterator[str]:
    for column in subgroups.columns(analysis, curve):
        ratios, slopes = (
            joined(
                [
                    f"{analysis.estimate(at + name)} for {in_quotes(own)}"
                    for at, own in column.levels.items()
                ]
            )
            for name in ("observed_expected", "slope")
        )
        yield f"By {column.label}, the O/E ratio was {ratios}. The slope was {slopes}."
        yield from subgroups.left_out(analysis, column, [])
