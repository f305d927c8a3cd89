"""The view of `method: imported`."""

import math
from pathlib import PureWindowsPath

from roc_docs_plugin.api import Cell, Output, Prose, Subject, Table, View, joined, worded
from roc_engine.methods.imported.keys import ImportedKeys

Analysis = Subject[ImportedKeys]

_NOT_RECOMPUTED = "Another program computed them, and they were not recomputed here."


def _file(analysis: Analysis) -> str:
    return PureWindowsPath(analysis.keys.data).name


def _has_interval(analysis: Analysis, name: str) -> bool:
    return f"{name}.low" in analysis and f"{name}.high" in analysis


def _decimals(analysis: Analysis, *names: str) -> int:
    """Choose three decimals, or enough to show three digits of small numbers."""
    size = max(abs(analysis.number(name) or 0) for name in names)
    return min(2 - math.floor(math.log10(size)), 20) if 0 < size < 0.1 else 3


def _text(analysis: Analysis, name: str) -> str:
    return analysis.text(name, _decimals(analysis, name))


def _interval(analysis: Analysis, name: str) -> Cell:
    """Print an imported interval, whose level is not known."""
    limits = f"{name}.low", f"{name}.high"
    low, high = (_text(analysis, limit) for limit in limits)
    cell = analysis.interval(name, _decimals(analysis, *limits))
    return cell._replace(text=worded(cell.text, lower=low, upper=high))


def _names(analysis: Analysis) -> list[str]:
    """List the names in the file's order, with an interval's limits under its estimate."""
    names = []
    for name in analysis.record.values:
        stem, _, last = name.rpartition(".")
        names.append(stem if last in ("low", "high") and _has_interval(analysis, stem) else name)
    return list(dict.fromkeys(names))


def summary(analysis: Analysis) -> list[Table]:
    rows, any_interval = [], any(_has_interval(analysis, name) for name in _names(analysis))
    for name in _names(analysis):
        value = analysis.record.values.get(name)
        row = [Cell(name), Cell(_text(analysis, name), reason=value.reason) if value else Cell("")]
        if any_interval:
            row.append(_interval(analysis, name) if _has_interval(analysis, name) else Cell(""))
        rows.append(row)
    header = ["Name", "Value", "Interval"] if any_interval else ["Name", "Value"]
    caption = f"Values imported from {_file(analysis)}"
    return [Table("imported", caption, header, rows, [_NOT_RECOMPUTED])]


def source(analysis: Analysis) -> list[Prose]:
    text = f"Values were imported from {_file(analysis)}. {_NOT_RECOMPUTED}"
    return [Prose("Imported values", [text])]


def report(analysis: Analysis) -> list[Prose]:
    def result(name: str) -> str:
        if not _has_interval(analysis, name):
            return f"{name} was {_text(analysis, name)}"
        interval = _interval(analysis, name).text
        if name not in analysis:
            return f"the interval for {name} was {interval}"
        return f"{name} was {_text(analysis, name)} ({interval})"

    text = (
        f"These results were imported from {_file(analysis)}: "
        f"{joined(list(map(result, _names(analysis))))}. {_NOT_RECOMPUTED}"
    )
    return [Prose("Methods and results", [text])]


VIEW = View(
    {
        "summary": Output("Every value, with its interval if it has one.", summary),
        "source": Output("One line that names the file.", source),
        "report": Output("The values in a paragraph.", report),
    },
    default=["summary"],
)
