"""Gather what the table and the paragraph both need of each described column."""

from typing import NamedTuple

from roc_docs_plugin.api import Subject, of_column
from roc_engine.authoring import InputError, suggestion
from roc_engine.methods.describe.keys import DescribeKeys

Analysis = Subject[DescribeKeys]

MEAN, MEDIAN = ("mean", "sd"), ("median", "q1", "q3")


class Described(NamedTuple):
    name: str  # in the names of its values
    label: str
    unit: str
    statistics: tuple[str, ...]  # `MEAN` or `MEDIAN`; none for a column of categories
    levels: dict[str, str]  # each level's label, by its name
    keeps_case: bool  # as a score without a label does, such as `psa`


def described(analysis: Analysis) -> list[Described]:
    names, labels = analysis.keys.value_names, analysis.labels
    measured = [column for column, name in names.items() if f"{name}.mean" in analysis]
    medians = analysis.table.medians or []
    for column in medians:
        if column not in measured:
            message = f"`{column}` is not a column of numbers here. {suggestion(column, measured)}"
            raise InputError(message, "tables", "medians")

    def one(column: str, name: str) -> Described:
        columns = analysis.keys.columns
        in_file = columns[column] if isinstance(columns, dict) else column
        is_score = in_file == analysis.keys.score

        def words(given: dict[str, str], of_score: str | None) -> str | None:
            """Look words up by short name, by the file's name or, for the score, in the study."""
            own = of_column(given, column) or of_column(given, in_file)
            return own or (of_score if is_score else None)

        label = words(labels.columns, labels.marker)
        label = label or _variable_label(analysis, f"{name}.variable_label")
        labelled = column if column in labels.levels else in_file
        return Described(
            name,
            label or analysis.column_label(column),
            words(labels.units, labels.unit) or "",
            () if column not in measured else MEDIAN if column in medians else MEAN,
            {
                at: analysis.level_label(labelled, own)
                for at, own in _levels(analysis, name).items()
            },
            is_score and not label,
        )

    return [one(column, name) for column, name in names.items()]


def _variable_label(analysis: Analysis, name: str) -> str:
    return str(analysis.record.values[name].value or "")


def _levels(analysis: Analysis, column: str) -> dict[str, str]:
    levels = {
        name.split(".")[1]: str(value.value)
        for name, value in analysis.record.values.items()
        if name.startswith(f"{column}.") and name.endswith(".label")
    }
    rare = analysis.record.values.get(f"{column}.rare_levels.n")
    return levels | {"rare_levels": "Rare levels"} if rare and rare.value != 0 else levels


def statistics_of(analysis: Analysis, prefix: str, column: Described) -> list[str]:
    """Return the chosen statistics as they print."""
    decimals = int(analysis.number(f"{column.name}.decimals") or 0)
    return [analysis.text(f"{prefix}{column.name}.{each}", decimals) for each in column.statistics]


def groups_of(analysis: Analysis) -> dict[str, str]:
    """Return each group's label, by the prefix of its values."""
    if analysis.keys.group is None and not analysis.keys.samples:
        words = {"cases": analysis.cases, "controls": analysis.controls}
        return {curve.prefix: words[curve.name] for curve in analysis.curves}
    given = analysis.figure.curves
    return {
        c.prefix: given.get(c.name) or given.get(c.label) or analysis.group_level(c)
        for c in analysis.curves
    }


def split_by(analysis: Analysis) -> str | None:
    if (group := analysis.keys.group) is None:
        return None
    own = of_column(analysis.labels.columns, group)
    return own or _variable_label(analysis, "group_variable_label") or analysis.column_label(group)
