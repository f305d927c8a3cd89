"""Make the table and the sentences for interval likelihood ratios."""

from collections.abc import Iterator
from itertools import pairwise

from roc_docs_plugin.api import Cell, Table, capitalized, grouping, joined, measures, worded
from roc_docs_plugin.methods.roc import wording
from roc_docs_plugin.methods.roc.wording import Analysis
from roc_engine.authoring import Curve


def _bands(analysis: Analysis, curve: Curve) -> list[tuple[str, str]]:
    """Return each band's prefix and its range of scores, ascending."""
    numbers = range(1, len(analysis.keys.bands_for(curve)) + 1)
    limits = [analysis.text(f"{curve.prefix}bands.limit.{number}") for number in numbers]
    if not limits:
        return []
    is_higher = wording.direction(analysis, curve) == "higher"
    if curve.levels:
        cuts = [curve.levels.index(limit) + (0 if is_higher else 1) for limit in limits]
        grades = (curve.levels[a:b] for a, b in pairwise([0, *cuts, len(curve.levels)]))
        ranges = [" or ".join(own) or "none" for own in grades]
    elif is_higher:
        inner = (f"{low} to <\xa0{high}" for low, high in pairwise(limits))
        ranges = [f"<\xa0{limits[0]}", *inner, f"≥\xa0{limits[-1]}"]
    else:
        inner = (f">\xa0{low} to {high}" for low, high in pairwise(limits))
        ranges = [f"≤\xa0{limits[0]}", *inner, f">\xa0{limits[-1]}"]
    unit = wording.unit(analysis, curve)
    ends = list(pairwise(["", *limits, ""]))
    return [
        (f"{curve.prefix}bands.{at + 1}.", worded(f"{text} {unit}".strip(), *ends[at]))
        for at, text in enumerate(ranges)
    ]


def tables(analysis: Analysis) -> list[Table]:
    return [_table(analysis, curve) for curve in analysis.curves if analysis.keys.bands_for(curve)]


def _table(analysis: Analysis, curve: Curve) -> Table:
    rows: list[list[Cell | str]] = [
        [
            scores,
            analysis.cell(f"{prefix}likelihood_ratio", 2),
            *(analysis.cell(prefix + name) for name in ("probability", "cases", "controls")),
        ]
        for prefix, scores in _bands(analysis, curve)
    ]
    groups = capitalized(analysis.cases), capitalized(analysis.controls)
    meaning = (
        f"The likelihood ratio is the share of {analysis.cases} in a band over the share of "
        f"{analysis.controls} in it. The post-test probability starts from "
        f"{_starting_point(analysis, curve)}."
    )
    return Table(
        "bands",
        f"Likelihood ratios by band of {grouping.named(analysis, curve)}, with {analysis.ci}s",
        [grouping.measured(analysis, curve), "Likelihood ratio", "Post-test probability", *groups],
        rows,
        [meaning, _intervals(analysis)],
    )


def _starting_point(analysis: Analysis, curve: Curve) -> str:
    if analysis.keys.prevalence:
        return measures.prevalence_words(analysis)
    return f"the sample's prevalence of {analysis.text(curve.prefix + 'prevalence')}"


def _intervals(analysis: Analysis) -> str:
    method = measures.proportion_method(analysis)
    if measures.is_clustered(analysis):
        return f"{analysis.ci}s are {method}."
    method = measures.mercaldo_method(analysis) if analysis.keys.prevalence else method
    return f"Ratios have {measures.ratio_method(analysis)}, and probabilities have {method}."


def sentences(analysis: Analysis, curve: Curve) -> Iterator[str]:
    bands = _bands(analysis, curve)
    if not bands or analysis.record.values[f"{bands[0][0]}cases"].withheld:
        return
    ratios = [f"{analysis.estimate(at + 'likelihood_ratio', 2)} for {own}" for at, own in bands]
    yield f"By band of the score, the likelihood ratio was {joined(ratios)}."
    after = joined([analysis.text(f"{at}probability") for at, _ in bands])
    yield f"From {_starting_point(analysis, curve)}, the post-test probabilities were {after}."
