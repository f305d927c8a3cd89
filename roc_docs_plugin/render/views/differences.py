"""Tables and words for the differences between tests, or between curves at their cut-offs."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from roc_docs_plugin.render.views import grouping, indeterminate, measures, weighting
from roc_docs_plugin.render.views.parts import Cell, Table
from roc_docs_plugin.render.views.subject import Subject, joined, plural
from roc_engine.results.curves import compared_pairs
from roc_engine.results.record import Curve

_RATES, _PREDICTIVE = ("sensitivity", "specificity"), ("ppv", "npv")


class Pair(NamedTuple):
    prefix: str
    first: Curve
    second: Curve


def pairs(subject: Subject[Any]) -> list[Pair]:
    compared = ((subject.curves[i], subject.curves[j]) for i, j in compared_pairs(subject.curves))
    return [Pair(f"{a.name}.vs.{b.name}.", a, b) for a, b in compared]


def designs(subject: Subject[Any]) -> list[str]:
    return list(dict.fromkeys(subject.text(f"{pair.prefix}design") for pair in pairs(subject)))


def is_adjusted(subject: Subject[Any]) -> bool:
    """Tell whether Holm's adjustment can change anything."""
    return len(pairs(subject)) > 1


def uses_shared_rows(subject: Subject[Any]) -> bool:
    are_apart = subject.keys.missing == "pairwise" or indeterminate.are_counted(subject)
    return are_apart and "paired" in designs(subject)


def heading(subject: Subject[Any], pair: Pair) -> str:
    first, second = subject.heading(pair.first), subject.heading(pair.second)
    # Between "<40" and "40 to 60", a sign could not be read.
    return f"{first} {'−' if second[:1].isalpha() else 'minus'} {second}"


def in_words(subject: Subject[Any], pair: Pair) -> str:
    first, second = (grouping.mention(subject, curve) for curve in (pair.first, pair.second))
    return f"{first} minus {second}"


def p_values(subject: Subject[Any], prefix: str) -> str:
    """Write `p = 0.010`, with Holm's if there are several pairs."""
    plain = subject.p_value(f"{prefix}p")
    if not is_adjusted(subject) or subject.number(f"{prefix}p") is None:
        return plain
    return f"{plain}, Holm-adjusted {subject.p_value(f'{prefix}p_holm')}"


def tables(
    subject: Subject[Any], rows: Sequence[tuple[str, Cell]], method: str = ""
) -> list[Table]:
    """Tabulate comparisons, given each one's prefix and heading, and any unusual `method`."""
    if not rows:
        return []
    notes = []
    if uses_shared_rows(subject):
        notes = [f"Paired differences use only the {plural(subject.noun)} with both results."]
    p = subject.style.p_letter
    tests = {p: "p", f"Holm's {p}": "p_holm"} if is_adjusted(subject) else {p: "p"}

    def table(name: str, what: str, names: Sequence[str], methods: Sequence[str]) -> Table:
        columns = {}
        for measure in names:
            columns[measures.MEASURES[measure][0]] = f"{measure}.difference"
            word = measures.in_a_sentence(measure)
            columns |= {f"{test} for {word}": f"{measure}.{key}" for test, key in tests.items()}
        return Table(
            name,
            grouping.caption(subject, f"Absolute differences in {what}, with {subject.ci}s"),
            ["Pair", *columns],
            [[head, *(subject.cell(at + key) for key in columns.values())] for at, head in rows],
            [*methods, *notes],
        )

    prevalence = (
        "PPV and NPV, the positive and negative predictive values, are at "
        f"{measures.prevalence_words(subject)}."
    )
    if subject.keys.prevalence is None and designs(subject) != ["paired"]:
        prevalence += " They differ between groups whenever the prevalence does."
    rates = f"The differences were tested by {method or rate_tests(subject)}."
    predictive = f"The differences were tested by {method or predictive_tests(subject)}."
    return [
        table("rate-differences", "sensitivity and specificity", _RATES, [rates]),
        table("predictive-differences", "predictive values", _PREDICTIVE, [predictive, prevalence]),
    ]


def rate_tests(subject: Subject[Any]) -> str:
    paired = "McNemar's exact test", "Tango's interval"
    return _by_design(subject, paired, ("Fisher's exact test", "Newcombe's interval"))


def predictive_tests(subject: Subject[Any]) -> str:
    paired = "Kosinski's weighted generalized score test", "Newcombe's interval"
    stated = subject.keys.prevalence is not None
    unpaired = "a Wald test of the log likelihood ratios" if stated else "Fisher's exact test"
    return _by_design(subject, paired, (unpaired, "Newcombe's interval"))


def _by_design(subject: Subject[Any], paired: tuple[str, str], unpaired: tuple[str, str]) -> str:
    """Name the test and the interval of each design in use."""
    if weighting.is_weighted(subject):
        return f"a t test and interval with {weighting.variance(subject)}"
    if measures.is_clustered(subject):
        return "a t test and interval with a cluster-robust variance"
    if len(used := designs(subject)) > 1:
        within, between = (f"{test} (with {interval})" for test, interval in (paired, unpaired))
        return f"{within} within a group and {between} between groups"
    return ", with ".join(paired if used == ["paired"] else unpaired)


def methods(subject: Subject[Any]) -> Iterator[str]:
    """Say for a report how the measures were compared."""
    rates, predictive = rate_tests(subject), predictive_tests(subject)
    if rates == predictive:
        yield f"We compared sensitivities, specificities and predictive values by {rates}."
    else:
        yield f"We compared sensitivities and specificities by {rates}."
        yield f"Predictive values were compared by {predictive}."


def adjustments(subject: Subject[Any]) -> Iterator[str]:
    if is_adjusted(subject):
        yield "Each kind of test was adjusted over its pairs by Holm's method."
    if uses_shared_rows(subject):
        yield f"Each paired comparison used the {plural(subject.noun)} with both results."


def findings(subject: Subject[Any], prefix: str) -> str:
    """Complete "the absolute difference was …"."""

    def finding(measure: str) -> str:
        name, word = f"{prefix}{measure}.difference", measures.in_a_sentence(measure)
        if subject.number(name) is None:
            return f"{subject.estimate(name)} in {word}"
        test = p_values(subject, f"{prefix}{measure}.")
        return f"{subject.estimate(name).removesuffix(')')}; {test}) in {word}"

    return joined(list(map(finding, (*_RATES, *_PREDICTIVE))))
