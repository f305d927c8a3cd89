"""Make the table, the forest plot and the sentences for subgroups."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from roc_docs_plugin.api import (
    Axis,
    Cell,
    Chart,
    Diamonds,
    Layer,
    Points,
    Row,
    Rows,
    Rules,
    Table,
    capitalized,
    grouping,
    joined,
    measures,
    selection,
)
from roc_docs_plugin.methods.roc import comparing, wording
from roc_docs_plugin.methods.roc.wording import Analysis, Cut
from roc_engine.authoring import Curve, identifier

_RATES = ("sensitivity", "specificity")
_FORMS = {"logit": "on the logit scale", "f": "referred to the F distribution"}


class SubgroupColumn(NamedTuple):
    prefix: str
    label: str
    unit: str
    levels: dict[str, str]  # each level's prefix, and its label


def columns(analysis: Analysis, curve: Curve) -> list[SubgroupColumn]:
    start, found = f"{curve.prefix}subgroup.", list[SubgroupColumn]()
    for name in analysis.record.values:
        if name.startswith(start) and name.endswith(".label"):
            prefix, label = name.removesuffix("label"), analysis.text(name)
            if found and prefix.startswith(found[-1].prefix):
                found[-1].levels[prefix] = f"{label} {found[-1].unit}".strip()
            else:
                words = analysis.column_label(label), analysis.column_unit(label)
                found.append(SubgroupColumn(prefix, *words, {}))
    return found


def _test(analysis: Analysis) -> str:
    """Name the test of heterogeneity, and the columns for which it took another form."""
    author = "Obuchowski's" if measures.is_clustered(analysis) else "DeLong's"
    labels: dict[str, dict[str, None]] = {}
    every = [column for curve in analysis.curves for column in columns(analysis, curve)]
    for column in every:
        if form := _FORMS.get(wording.used(analysis, f"{column.prefix}method")):
            labels.setdefault(form, {})[column.label] = None
    is_alike = len({wording.used(analysis, f"{column.prefix}method") for column in every}) == 1
    forms = (form if is_alike else f"{form} for {joined([*own])}" for form, own in labels.items())
    return ", ".join([f"{author} χ² test that the levels' AUCs are equal", *forms])


def _left_out(analysis: Analysis, column: SubgroupColumn) -> Iterator[str]:
    if missing := analysis.number(f"{column.prefix}missing"):
        rows = "row" if missing == 1 else "rows"
        count = analysis.text(f"{column.prefix}missing")
        yield f"The overall result includes {count} {rows} without a value for {column.label}."
    tested = int(analysis.number(f"{column.prefix}df") or 0) + 1
    if tested < len(column.levels) and analysis.number(f"{column.prefix}p") is not None:
        lacking = (at for at in column.levels if analysis.number(f"{at}auc.low") is None)
        untested = [column.levels[at] for at in lacking]
        if tested + len(untested) == len(column.levels):
            yield f"The test for {column.label} leaves out {joined(untested)}."
        else:
            yield f"The test for {column.label} leaves out levels with too few cases or controls."


def _auc_methods(analysis: Analysis, curve: Curve) -> str:
    """Name the methods of the intervals that the table shows, after "by"."""
    labels = {curve.prefix: "the whole sample"}
    for column in columns(analysis, curve):
        labels |= {at: f"{column.label} {level}" for at, level in column.levels.items()}
    methods = {
        label: wording.auc_method(analysis, curve, at)
        for at, label in labels.items()
        if at == curve.prefix or analysis.number(f"{at}auc.low") is not None
    }
    is_capped = analysis.keys.interval in ("delong", "hanley-mcneil")
    return measures.by_label(methods) + (", capped at 0 and 1" if is_capped else "")


def tables(analysis: Analysis) -> list[Table]:
    if analysis.keys.subgroups is None:
        return []
    return [_table(analysis, curve) for curve in analysis.curves]


def _table(analysis: Analysis, curve: Curve) -> Table:
    cuts = [cut for cut in wording.cuts(analysis, curve) if cut.exists]
    names = {"AUC": "auc"}
    for cut in cuts:
        for rate in _RATES:
            names[f"{rate.capitalize()} at {cut.condition}"] = f"at.{identifier(cut.name)}.{rate}"
    names |= {capitalized(analysis.cases): "cases", capitalized(analysis.controls): "controls"}

    def row(heading: str, prefix: str, p: Cell | str = "") -> list[Cell | str]:
        return [heading, *(analysis.cell(prefix + name) for name in names.values()), p]

    rows, notes = [row("Overall", curve.prefix)], list[str]()
    for column in columns(analysis, curve):
        p: Cell | str = analysis.cell(f"{column.prefix}p")
        for prefix, level in column.levels.items():
            rows.append(row(f"{analysis.at_start(column.label)}: {level}", prefix, p))
            p = ""
        notes += _left_out(analysis, column)
    letter = analysis.style.p_letter
    methods = f"The AUC's interval is by {_auc_methods(analysis, curve)}"
    return Table(
        "subgroups",
        f"{grouping.title(analysis, curve)}: accuracy by subgroup, with {analysis.ci}s",
        ["Subgroup", *names, f"{letter} for heterogeneity"],
        rows,
        [f"{methods}; {letter} is from {_test(analysis)}.", *_cutoff_notes(analysis, cuts), *notes],
    )


def _cutoff_notes(analysis: Analysis, cuts: list[Cut]) -> list[str]:
    if not cuts:
        return []
    overall = joined([f"{cut.condition} ({cut.origin})" for cut in cuts])
    method = measures.proportion_method(analysis)
    return [
        f"Every subgroup is cut where the whole sample is, at {overall}, with {method}.",
        *(f"{line}." for line in wording.corrections(cuts)),
    ]


def forest(analysis: Analysis) -> list[Chart]:
    """Draw each curve's AUC, and below it those of its subgroups."""
    rows: list[Row] = []
    drawn: dict[str, list[tuple[float, ...]]] = {"summary": [], "plain": []}
    remarks = []

    def add(label: str, prefix: str, *, is_summary: bool = False) -> None:
        name, kind = f"{prefix}auc", "summary" if is_summary else "plain"
        numbers = [analysis.number(name + part) for part in ("", ".low", ".high")]
        drawn[kind].append((len(rows), *(math.nan if n is None else n for n in numbers)))
        cell, counts = (
            analysis.cell(name),
            [analysis.text(prefix + n) for n in ("cases", "controls")],
        )
        text = f"{cell.text} ({cell.detail})" if cell.detail else cell.text
        rows.append(Row(label, counts, [text], "summary" if is_summary else "plain"))
        if cell.reason:
            remarks.append(f"{label}: {cell.reason}.")

    for curve in analysis.curves:
        own = columns(analysis, curve)
        label = analysis.heading(curve) if analysis.several or not own else "Overall"
        add(label, curve.prefix, is_summary=bool(own))
        for column in own:
            test = analysis.p_value(f"{column.prefix}p")
            rows.append(Row(analysis.at_start(column.label), right=[test], kind="heading"))
            for prefix, level in column.levels.items():
                add(level, prefix)
    layers: list[Layer] = [Rules(x=[0.5])]
    if drawn["plain"]:
        y, x, low, high = zip(*drawn["plain"], strict=True)
        layers.append(Points(x, y, x_low=low, x_high=high))
    if drawn["summary"]:
        y, x, low, high = zip(*drawn["summary"], strict=True)
        layers.append(Diamonds(x, y, low, high))
        remarks.insert(0, f"{analysis.style.p_letter} is from {_test(analysis)}.")
    ends = [
        end for each in drawn.values() for _, *own in each for end in own if not math.isnan(end)
    ]
    subject = grouping.scope(analysis) or joined(list(map(analysis.label, analysis.curves)))
    sizes = [capitalized(analysis.cases), capitalized(analysis.controls)]
    heading = "Subgroup" if drawn["summary"] else grouping.first_heading(analysis)
    listed = "; ".join(f"{row.name}: {row.right[0]}" for row in rows)
    return [
        Chart(
            "forest",
            f"Forest plot of the AUC of {subject}. {listed}.",
            Axis(f"AUC of {subject}", math.floor(10 * min(0.45, *ends)) / 10, 1),
            Rows(rows, heading, sizes, [f"AUC ({analysis.ci})"]),
            layers,
            [*remarks, *selection(analysis)],
        )
    ]


def method_sentence(analysis: Analysis) -> str:
    labels = joined([column.label for column in columns(analysis, analysis.curves[0])])
    return f"We repeated the analysis by {labels}, and assessed heterogeneity by {_test(analysis)}."


def sentences(analysis: Analysis, curve: Curve) -> Iterator[str]:
    for column in columns(analysis, curve):
        aucs = [f"{analysis.estimate(at + 'auc')} for {own}" for at, own in column.levels.items()]
        yield f"By {column.label}, the AUC was {joined(aucs)}."
        verb = "was" if analysis.number(f"{column.prefix}p") is None else "gave"
        yield f"The test of heterogeneity {verb} {comparing.chi_squared(analysis, column.prefix)}."
        yield from _left_out(analysis, column)
