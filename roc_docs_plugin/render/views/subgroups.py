"""The table and the forest plot of results by subgroup, for any method."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from roc_docs_plugin.render.figures.chart import (
    Axis,
    Chart,
    Diamonds,
    Layer,
    Points,
    Row,
    Rows,
    Rules,
)
from roc_docs_plugin.render.views import grouping, indeterminate
from roc_docs_plugin.render.views.exclusions import selection
from roc_docs_plugin.render.views.parts import Cell, Table
from roc_docs_plugin.render.views.subject import Subject, capitalized, in_quotes, joined
from roc_engine.results.record import Curve


class SubgroupColumn(NamedTuple):
    prefix: str
    label: str
    levels: dict[str, str]  # each level's prefix, and its label


class Compared(NamedTuple):
    """A measure that each level has, and that a test compares between them."""

    words: str  # as in a sentence: "AUC", "sensitivity"
    name: str  # under a level's prefix
    test: str = ""  # what stands between a column's prefix and `p`
    sides: tuple[str, ...] = ("cases", "controls")  # those that it rests on


def columns(subject: Subject[Any], curve: Curve) -> list[SubgroupColumn]:
    start, found, column = f"{curve.prefix}subgroup.", list[SubgroupColumn](), ""
    for name in subject.record.values:
        if name.startswith(start) and name.endswith(".label"):
            prefix, label = name.removesuffix("label"), subject.text(name)
            if found and prefix.startswith(found[-1].prefix):
                found[-1].levels[prefix] = subject.level_label(column, label)
            else:
                found.append(SubgroupColumn(prefix, subject.column_label(column := label), {}))
    return found


def left_out(
    subject: Subject[Any], column: SubgroupColumn, measures: Sequence[Compared]
) -> Iterator[str]:
    """Say who is in no level, and which levels are in no test."""
    if subject.number(f"{column.prefix}missing"):
        people = subject.people(f"{column.prefix}missing")
        yield f"The overall result includes {people} without a value for {column.label}."
    for measure in measures:
        test = column.prefix + measure.test
        tested = int(subject.number(f"{test}df") or 0) + 1
        if tested < len(column.levels) and subject.number(f"{test}p") is not None:
            lacking = (
                at for at in column.levels if subject.number(f"{at}{measure.name}.low") is None
            )
            untested = [in_quotes(column.levels[at]) for at in lacking]
            which = f"levels with too few {' or '.join(getattr(subject, s) for s in measure.sides)}"
            which = joined(untested) if tested + len(untested) == len(column.levels) else which
            of = f" of {measure.words}" if measures[1:] else ""
            yield f"The test{of} for {column.label} leaves out {which}."


def table(
    subject: Subject[Any],
    curve: Curve,
    estimates: Mapping[str, str],
    measures: Sequence[Compared],
    notes: Sequence[str],
) -> Table:
    """Tabulate one curve's subgroups. `estimates` maps each heading to its value's name."""
    sizes = {capitalized(subject.cases): "cases", capitalized(subject.controls): "controls"}
    names, letter = {**estimates, **sizes}, subject.style.p_letter
    tests = [
        f"{letter} for heterogeneity{f' of {m.words}' if measures[1:] else ''}" for m in measures
    ]

    def row(heading: str, prefix: str, column: SubgroupColumn | None = None) -> list[Cell | str]:
        p_values = (subject.cell(f"{column.prefix}{m.test}p") if column else "" for m in measures)
        return [heading, *(subject.cell(prefix + name) for name in names.values()), *p_values]

    rows, gaps = [row("Overall", curve.prefix)], list[str]()
    for column in columns(subject, curve):
        for place, (prefix, level) in enumerate(column.levels.items()):
            heading = f"{capitalized(column.label)}: {level}"
            rows.append(row(heading, prefix, None if place else column))
        gaps += left_out(subject, column, measures)
    caption = f"Accuracy of {grouping.named(subject, curve)} by subgroup, with {subject.ci}s"
    return Table(
        "subgroups",
        caption,
        ["Subgroup", *names, *tests],
        rows,
        [*notes, *gaps, *indeterminate.counts(subject)],
    )


def forest(
    subject: Subject[Any], measure: Compared, test: str, chance: float | None = None
) -> Chart:
    """Draw each curve's estimate, and below it those of its subgroups. `test` follows "from"."""
    rows: list[Row] = []
    drawn: dict[str, list[tuple[float, ...]]] = {"summary": [], "plain": []}
    remarks = []

    def add(label: str, prefix: str, *, is_summary: bool = False) -> None:
        name, kind = prefix + measure.name, "summary" if is_summary else "plain"
        numbers = [subject.number(name + part) for part in ("", ".low", ".high")]
        drawn[kind].append((len(rows), *(math.nan if n is None else n for n in numbers)))
        cell, counts = subject.cell(name), [subject.text(prefix + n) for n in measure.sides]
        text = f"{cell.text} ({cell.detail})" if cell.detail else cell.text
        rows.append(Row(label, counts, [text], "summary" if is_summary else "plain"))
        if cell.reason:
            remarks.append(f"For “{label}”, {cell.reason}.")

    for curve in subject.curves:
        own = columns(subject, curve)
        label = subject.heading(curve) if subject.several or not own else "Overall"
        add(label, curve.prefix, is_summary=bool(own))
        for column in own:
            p = subject.p_value(f"{column.prefix}{measure.test}p")
            rows.append(Row(capitalized(column.label), right=[p], kind="heading"))
            for prefix, level in column.levels.items():
                add(level, prefix)
    layers: list[Layer] = [Rules(x=[chance])] if chance else []
    if drawn["plain"]:
        y, x, low, high = zip(*drawn["plain"], strict=True)
        layers.append(Points(x, y, x_low=low, x_high=high))
    if drawn["summary"]:
        y, x, low, high = zip(*drawn["summary"], strict=True)
        layers.append(Diamonds(x, y, low, high))
        remarks.insert(0, f"The {subject.style.p_letter}-values are from {test}.")
    ends = [e for each in drawn.values() for _, *own in each for e in own if not math.isnan(e)]
    scores = grouping.assessed(subject)
    words = capitalized(measure.words)
    is_share = subject.record.values[subject.curves[0].prefix + measure.name].kind == "proportion"
    least = math.floor(10 * min([0.45, *ends])) / 10
    sizes = [capitalized(getattr(subject, side)) for side in measure.sides]
    heading = "Subgroup" if drawn["summary"] else grouping.first_heading(subject)
    listed = "; ".join(f"{row.name}: {row.right[0]}" for row in rows)
    return Chart(
        "forest",
        f"Forest plot of the {measure.words} of {scores}. {listed}.",
        Axis(f"{words} of {scores}", least, 1, percent=is_share),
        Rows(rows, heading, sizes, [f"{words} ({subject.ci})"]),
        layers,
        [*remarks, *selection(subject)],
    )


def chi_squared(subject: Subject[Any], prefix: str) -> str:
    if subject.number(f"{prefix}p") is None:
        return subject.estimate(f"{prefix}p")
    df, statistic = subject.text(f"{prefix}df"), subject.text(f"{prefix}statistic", 2)
    return f"χ²({df}) = {statistic}, {subject.p_value(f'{prefix}p')}"


def method_sentence(subject: Subject[Any], test: str) -> str:
    labels = joined([column.label for column in columns(subject, subject.curves[0])])
    return f"We repeated the analysis by {labels}, and assessed heterogeneity by {test}."


def sentences(subject: Subject[Any], curve: Curve, measures: Sequence[Compared]) -> Iterator[str]:
    for column in columns(subject, curve):
        for measure in measures:
            each = [
                f"{subject.estimate(at + measure.name)} for {in_quotes(own)}"
                for at, own in column.levels.items()
            ]
            yield f"By {column.label}, the {measure.words} was {joined(each)}."
            test = column.prefix + measure.test
            verb = "was" if subject.number(f"{test}p") is None else "gave"
            yield f"The test of heterogeneity {verb} {chi_squared(subject, test)}."
        yield from left_out(subject, column, measures)
