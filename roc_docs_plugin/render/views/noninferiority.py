"""The table and the sentences for non-inferiority of sensitivity and specificity."""

from collections.abc import Iterator, Sequence
from typing import Any

from roc_docs_plugin.render.views import differences, grouping, measures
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
    """Judge by the test's own p-value, which agrees with the interval, or else by Holm's."""
    p = subject.number(f"{prefix}noninferiority.p_holm")
    return "" if p is None else "shown" if p < (1 - subject.keys.level) / 2 else "not shown"


def _rule(subject: Subject[Any], test: str) -> str:
    letter, level = subject.style.p_letter, percent((1 - subject.keys.level) / 2)
    if differences.is_adjusted(subject):
        return f"{test}, at a one-sided level of {level} after Holm's adjustment."
    return (
        f"{test}. A one-sided {letter} below {level} shows it, as does a {subject.ci} for the "
        "difference that excludes a loss of the margin or more."
    )


def _test(subject: Subject[Any], method: str) -> str:
    if method or measures.is_clustered(subject):
        return method or "a t test with a cluster-robust variance"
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
    notes = [_rule(subject, f"Non-inferiority is tested by {_test(subject, method)}")]
    table = Table("rate-noninferiority", grouping.caption(subject, caption), header, rows, notes)
    return [table] if rows else []


def methods(subject: Subject[Any], prefix: str, method: str = "") -> Iterator[str]:
    """Say for a report how the comparison under `prefix`, and so each, was tested."""
    if margins := _margins(subject, prefix):
        which = joined([f"{_points(margin)} for {rate}" for rate, margin in margins.items()])
        if margins.keys() == {*_RATES} and len({*margins.values()}) == 1:
            which = f"{_points(margins['sensitivity'])} for sensitivity and specificity"
        level = percent((1 - subject.keys.level) / 2)
        yield (
            f"We tested non-inferiority by {_test(subject, method)}, at a one-sided level of "
            f"{level} and with a margin of {which}."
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
