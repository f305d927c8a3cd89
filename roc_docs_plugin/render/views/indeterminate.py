"""The table and the sentences for results that are neither positive nor negative."""

from collections.abc import Iterator, Sequence
from typing import Any

from roc_docs_plugin.render.views import grouping
from roc_docs_plugin.render.views.parts import Cell, Table
from roc_docs_plugin.render.views.subject import Subject, counted
from roc_engine.results.record import Curve

_RATES = ("sensitivity", "specificity")
_CASES = {"": "Left out", "worst.": "Worst case: all wrong", "best.": "Best case: all right"}


def count(subject: Subject[Any], curve: Curve) -> int:
    name = f"{curve.prefix}indeterminate.n"
    return int(subject.number(name) or 0) if name in subject else 0


def are_counted(subject: Subject[Any]) -> bool:
    """Tell whether the block says which results are indeterminate, even if none is."""
    return any(f"{curve.prefix}indeterminate.n" in subject for curve in subject.curves)


def _share(subject: Subject[Any], curve: Curve) -> str:
    at = f"{curve.prefix}indeterminate."
    if not count(subject, curve):
        return "no result was indeterminate"
    verb = "was" if count(subject, curve) == 1 else "were"
    share = f"{counted(subject.text(at + 'n'), 'result')} ({subject.text(at + 'share')})"
    if subject.number(f"{at}cases") is None:
        return f"{share} {verb} indeterminate"
    cases, controls = subject.text(f"{at}cases"), subject.text(f"{at}controls")
    among = f"{cases} among {subject.cases} and {controls} among {subject.controls}"
    return f"{share} {verb} indeterminate, {among}"


def counts(subject: Subject[Any]) -> list[str]:
    """Say how many results were indeterminate, and that the usual figures are without them."""
    if not are_counted(subject):
        return []
    if not any(count(subject, curve) for curve in subject.curves):
        return ["No result was indeterminate."]
    sentences = [
        f"{f'For {grouping.mention(subject, curve)},' if subject.several else 'In all,'} "
        f"{_share(subject, curve)}."
        for curve in subject.curves
    ]
    return [*sentences, "Estimates leave indeterminate results out, unless marked otherwise."]


def tables(subject: Subject[Any], tests: Sequence[tuple[str, str]], method: str) -> list[Table]:
    """Set the extreme cases beside the usual rates, given each test's prefix and heading."""
    if not tests or not are_counted(subject):
        return []
    is_named = any(heading for _, heading in tests)
    rows: list[list[Cell | str]] = [
        [*[heading] * is_named, words, *(subject.cell(prefix + case + rate) for rate in _RATES)]
        for prefix, heading in tests
        for case, words in _CASES.items()
    ]
    caption = f"Accuracy with and without the indeterminate results, with {subject.ci}s"
    header = [*["Test"] * is_named, "Indeterminate results", *map(str.capitalize, _RATES)]
    notes = [
        *counts(subject)[: len(subject.curves)],
        _meaning(subject),
        f"The intervals are {method}.",
    ]
    return [Table("indeterminate", grouping.caption(subject, caption), header, rows, notes)]


def _meaning(subject: Subject[Any]) -> str:
    return (
        f"The worst case counts an indeterminate result as negative in {subject.cases} and as "
        f"positive in {subject.controls}, and the best case does the opposite."
    )


def methods(subject: Subject[Any]) -> Iterator[str]:
    if any(count(subject, curve) for curve in subject.curves):
        yield "To bound the effect of the indeterminate results, we give a worst and a best case."
        yield _meaning(subject)


def findings(subject: Subject[Any], curve: Curve, prefix: str) -> Iterator[str]:
    """Give the extreme cases of the test under `prefix`, unless they are withheld."""
    if count(subject, curve) and subject.number(f"{prefix}worst.sensitivity") is not None:
        worst, best = (
            [subject.estimate(f"{prefix}{case}.{rate}") for rate in _RATES]
            for case in ("worst", "best")
        )
        yield (
            f"With the indeterminate results, sensitivity was {worst[0]} in the worst case and "
            f"{best[0]} in the best, and specificity {worst[1]} and {best[1]}."
        )
