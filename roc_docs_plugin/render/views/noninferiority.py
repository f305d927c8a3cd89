"""The table and the sentences for non-inferiority of sensitivity and specificity."""

from collections.abc import Iterator, Sequence
from typing import Any

from roc_docs_plugin.render.views import differences, grouping, indeterminate, measures, weighting
from roc_docs_plugin.render.views.formatting import constant, percent
from roc_docs_plugin.render.views.parts import Cell, Table
from roc_docs_plugin.render.views.subject import Subject, joined

_RATES = ("sensitivity", "specificity")


def _margins(subject: Subject[Any], prefix: str) -> dict[str, float]:
    """Return the margin of each rate that a comparison tests."""
    names = {rate: f"{prefix}{rate}.noninferiority.margin" for rate in _RATES}
    return {rate: subject.number(name) or 0 for rate, name in names.items() if name in subject}


def _points(margin: float) -> str:
    points = round(100 * margin, 10)
    return f"{constant(points)} percentage point{'' if points == 1 else 's'}"


def _verdict(subject: Subject[Any], prefix: str) -> str:
    """Judge by Holm's p-value, which for a single pair is the test's own."""
    p = subject.number(f"{prefix}noninferiority.p_holm")
    return "" if p is None else "shown" if p < (1 - subject.keys.level) / 2 else "not shown"


def _level(subject: Subject[Any]) -> str:
    level = f"a one-sided level of {percent((1 - subject.keys.level) / 2)}"
    return f"{level} after Holm's adjustment" if differences.is_adjusted(subject) else level


def _test(subject: Subject[Any], method: str) -> str:
    if weighting.is_weighted(subject):
        return f"a t test with {weighting.variance(subject)} and a score test, which had to agree"
    if method or measures.is_clustered(subject):
        return method or "a cluster-robust t test and a score test, which both had to agree"
    tests = {"paired": "Tango's score test", "unpaired": "inverting Newcombe's interval"}
    if len(designs := differences.designs(subject)) == 1:
        return tests[designs[0]]
    return f"{tests['paired']} within a group, and by {tests['unpaired']} between groups"


def tables(
    subject: Subject[Any], compared: Sequence[tuple[str, Cell]], method: str = ""
) -> list[Table]:
    """Tabulate the tests, given each comparison's prefix and heading, and any unusual `method`."""
    letter = subject.style.p_letter
    tests = {f"One-sided {letter}": "p"}
    tests |= {f"Holm's {letter}": "p_holm"} if differences.is_adjusted(subject) else {}
    rows: list[list[Cell | str]] = [
        [
            heading,
            Cell(rate.capitalize(), f"margin of {_points(margin)}"),
            subject.cell(f"{prefix}{rate}.difference"),
            *(subject.cell(f"{prefix}{rate}.noninferiority.{name}") for name in tests.values()),
            _verdict(subject, f"{prefix}{rate}.") or "–",
        ]
        for prefix, heading in compared
        for rate, margin in _margins(subject, prefix).items()
    ]
    caption = f"Non-inferiority of the first of each pair to the second, with {subject.ci}s"
    header = ["Pair", "Measure", "Difference", *tests, "Non-inferiority"]
    notes = [
        "Non-inferiority is shown if the data rule out a loss as large as the margin.",
        f"Non-inferiority was tested by {_test(subject, method)}, at {_level(subject)}.",
    ]
    if indeterminate.are_counted(subject):
        notes.append("Indeterminate results are left out, and so do not count against a test.")
    table = Table("rate-noninferiority", grouping.caption(subject, caption), header, rows, notes)
    return [table] if rows else []


def methods(subject: Subject[Any], prefix: str, method: str = "") -> Iterator[str]:
    """Say for a report how the comparison under `prefix`, and so each, was tested."""
    if margins := _margins(subject, prefix):
        which = joined([f"{_points(margin)} for {rate}" for rate, margin in margins.items()])
        if margins.keys() == {*_RATES} and len({*margins.values()}) == 1:
            which = f"{_points(margins['sensitivity'])} for sensitivity and specificity"
        yield (
            f"We tested non-inferiority by {_test(subject, method)}, at {_level(subject)} and with "
            f"a margin of {which}."
        )


def findings(subject: Subject[Any], pair: differences.Pair, prefix: str) -> Iterator[str]:
    first, second = (grouping.mention(subject, curve) for curve in (pair.first, pair.second))
    results = [
        f"{verdict} for {rate} ({differences.p_values(subject, f'{prefix}{rate}.noninferiority.')})"
        for rate in _margins(subject, prefix)
        if (verdict := _verdict(subject, f"{prefix}{rate}."))
    ]
    if results:
        yield f"Non-inferiority of {first} to {second} was {joined(results)}."
