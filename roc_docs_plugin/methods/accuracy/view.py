"""The view of `method: accuracy`."""

from collections.abc import Iterator

from roc_docs_plugin.api import (
    Cell,
    Chart,
    Flow,
    Output,
    Split,
    Subject,
    Table,
    View,
    capitalized,
    diagrams,
    differences,
    exclusions,
    grouping,
    indeterminate,
    measures,
    nomogram,
    noninferiority,
    report_output,
    subgroups,
    weighting,
)
from roc_engine.authoring import Curve
from roc_engine.methods.accuracy.keys import AccuracyKeys

Test = Subject[AccuracyKeys]

_RATES = [
    subgroups.Compared("sensitivity", "sensitivity", "sensitivity.", ("cases",)),
    subgroups.Compared("specificity", "specificity", "specificity.", ("controls",)),
]
_SUBGROUPS = ("small-subgroup",)


def summary(test: Test) -> list[Table]:
    usual = _side_by_side(test) if test.several else _alone(test, test.curves[0])
    return [usual, *extremes(test)]


def extremes(test: Test) -> list[Table]:
    tests = [(curve.prefix, test.heading(curve) if test.several else "") for curve in test.curves]
    return indeterminate.tables(test, tests, measures.proportion_method(test))


def _notes(test: Test) -> list[str]:
    notes = measures.proportions_note, measures.ratios_note, measures.f1_note
    plain = (
        text for c in test.curves for text in _uncorrected(test, c, weighting.of_curve(test, c))
    )
    return [*(note(test) for note in notes), *exclusions(test), *plain]


def _uncorrected(test: Test, curve: Curve, where: str = "") -> list[str]:
    return weighting.uncorrected(test, curve.prefix, ["sensitivity", "specificity"], where)


def _apart(test: Test, name: str, decimals: int) -> tuple[Cell, Cell]:
    """Make the cells of an estimate and of its interval, with one footnote between them."""
    value, interval = test.cell(name, decimals), test.interval(name, decimals)
    return Cell(value.text, reason=None if interval.reason else value.reason), interval


def _alone(test: Test, curve: Curve) -> Table:
    rows: list[list[Cell | str]] = [
        [heading, *_apart(test, curve.prefix + name, decimals)]
        for name, (heading, decimals) in measures.MEASURES.items()
    ]
    caption = f"Accuracy of {grouping.named(test, curve)} in {test.sizes(curve)}"
    return Table("accuracy", caption, ["Measure", "Estimate", test.ci], rows, _notes(test))


def _side_by_side(test: Test) -> Table:
    sizes = {"cases": (capitalized(test.cases), 0), "controls": (capitalized(test.controls), 0)}
    rows: list[list[Cell | str]] = [
        [heading, *(test.cell(curve.prefix + name, decimals) for curve in test.curves)]
        for name, (heading, decimals) in (sizes | measures.MEASURES).items()
    ]
    caption = grouping.caption(test, f"Accuracy, with {test.ci}s")
    header = ["Measure", *map(test.heading, test.curves)]
    return Table("accuracy", caption, header, rows, _notes(test))


def confusion(test: Test) -> list[Table]:
    def caption(curve: Curve) -> str:
        return f"Results of {grouping.named(test, curve)}, by outcome"

    return [measures.confusion_table(test, curve.prefix, caption(curve)) for curve in test.curves]


def comparison(test: Test) -> list[Table]:
    rows = [
        (pair.prefix, Cell(differences.heading(test, pair), test.people(f"{pair.prefix}n")))
        for pair in differences.pairs(test)
    ]
    return [*differences.tables(test, rows), *noninferiority.tables(test, rows)]


def _heterogeneity(test: Test) -> str:
    clustered = ", with Donner's adjustment for clusters" if measures.is_clustered(test) else ""
    sparse = "or, with an expected count below 5, the likelihood-ratio test if more cautious"
    return f"Pearson's χ² test that the subgroups are alike ({sparse}){clustered}"


def by_subgroup(test: Test) -> list[Table]:
    if not test.keys.subgroups:
        return []
    estimates = {rate.words.capitalize(): rate.name for rate in _RATES}
    method, letter = measures.proportion_method(test), test.style.p_letter
    notes = [f"The intervals are {method}; {letter} is from {_heterogeneity(test)}."]
    return [subgroups.table(test, curve, estimates, _RATES, notes) for curve in test.curves]


def forest(test: Test) -> list[Chart]:
    return [subgroups.forest(test, rate, _heterogeneity(test)) for rate in _RATES]


def flow(test: Test) -> list[Flow]:
    return diagrams(test, lambda curve: [Split(curve.prefix)])


def nomograms(test: Test) -> list[Chart]:
    def name(curve: Curve) -> str:
        return "the test" if test.label(curve) == "Test" else grouping.named(test, curve)

    return [nomogram(test, curve, curve.prefix, name(curve)) for curve in test.curves]


def _methods(test: Test) -> Iterator[str]:
    if test.curves[0].name:
        yield f"We assessed {grouping.subjects(test)}."
    else:
        yield f"We assessed {test.labels.marker or 'the test'} in {test.sizes(test.curves[0])}."
    yield measures.study_words(test)
    yield from exclusions(test)
    yield from (note.text for note in test.record.notes if note.code == "group-left-out")
    yield from weighting.methods(test)
    yield from measures.method_sentences(test)
    if not measures.is_resampled(test):
        yield f"For likelihood ratios we give {measures.ratio_method(test)}."
    yield from indeterminate.methods(test)
    if test.keys.subgroups:
        yield subgroups.method_sentence(test, _heterogeneity(test))
    if test.several:
        yield from differences.methods(test)
        yield from noninferiority.methods(test, differences.pairs(test)[0].prefix)
        yield from differences.adjustments(test)


def _results(test: Test) -> Iterator[str]:
    for curve in test.curves:
        rates = measures.rates_words(test, curve.prefix)
        opening = f"For {grouping.mention(test, curve)}, " if curve.name else ""
        yield capitalized(f"{opening}{rates}.")
        yield from _uncorrected(test, curve)
        yield measures.predictive_sentence(test, curve.prefix)
        yield (
            f"The positive likelihood ratio was {test.estimate(curve.prefix + 'lr_positive', 2)} "
            f"and the negative one {test.estimate(curve.prefix + 'lr_negative')}."
        )
        yield from indeterminate.findings(test, curve, curve.prefix)
        yield from subgroups.sentences(test, curve, _RATES)
    for pair in differences.pairs(test):
        between, found = differences.in_words(test, pair), differences.findings(test, pair.prefix)
        yield f"The absolute difference, {between}, was {found}."
        yield from noninferiority.findings(test, pair, pair.prefix)


VIEW = View(
    {
        "summary": Output("Every measure with its interval.", summary),
        "confusion": Output("The two-by-two table, and any indeterminate results.", confusion),
        "indeterminate": Output("The worst and the best case, which `summary` has too.", extremes),
        "subgroups": Output("With `subgroups`, the rates in each.", by_subgroup, (), _SUBGROUPS),
        "forest": Output("Forest plots of sensitivity and specificity.", forest, (), _SUBGROUPS),
        "flow": Output("The flow of participants, as STARD draws it.", flow),
        "comparison": Output("The differences between each pair of tests or groups.", comparison),
        "nomogram": Output("Fagan's nomogram, from the pre-test probability.", nomograms),
        "report": report_output(_methods, _results),
        "checks": measures.CHECKS,
    },
    default=["confusion", "summary", "subgroups", "comparison"],
)
