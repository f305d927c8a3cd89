"""The figure's legend, as a journal asks for it."""

from collections.abc import Iterator

from roc_docs_plugin.api import Prose, grouping, joined, measures, per_curve, percent, selection
from roc_docs_plugin.methods.roc import adjusted, comparing, wording
from roc_docs_plugin.methods.roc.wording import Analysis, Cut


def legend(analysis: Analysis) -> list[Prose]:
    return [Prose("Figure legend", [" ".join(filter(None, _sentences(analysis)))])]


def _sentences(analysis: Analysis) -> Iterator[str]:
    keys, curves = analysis.keys, analysis.curves
    plural = "s" if analysis.several else ""
    subjects = grouping.subjects(analysis)
    yield f"Receiver operating characteristic (ROC) curve{plural} of {subjects}."
    yield measures.study_words(analysis)
    yield from selection(analysis)
    yield wording.directions(analysis)
    aucs = [analysis.estimate(f"{curve.prefix}auc") for curve in curves]
    if analysis.several:
        named = zip(aucs, curves, strict=True)
        aucs = [f"{auc} for {grouping.mention(analysis, curve)}" for auc, curve in named]
    methods = wording.auc_methods(analysis)
    intervals = "intervals" if analysis.several else "an interval"
    yield f"The area under the curve (AUC) is {joined(aucs)}, with {intervals} by {methods}."
    if keys.folds:
        yield f"Each curve and its AUC is the mean over {wording.folds(analysis)}."
        yield from wording.pooled_cutoffs(analysis)
    if marks := [_mark(cut) for cut in wording.cuts(analysis) if cut.exists]:
        yield f"The {'marks are' if marks[1:] else 'mark is'} at {joined(marks)}."
    for curve in curves:
        yield from adjusted.findings(analysis, curve)
    has_band = any(f"{curve.prefix}band" in analysis.record.series for curve in curves)
    if has_band and keys.band == "simultaneous":
        yield f"The band is {simultaneous_band(analysis)}."
    elif has_band:
        widened = ", widened to score intervals" if keys.interval == "auto" else ""
        yield (
            f"The band is a pointwise {percent(keys.level)} interval for sensitivity, from "
            f"{wording.bootstrap(analysis, curves[0])}{widened}."
        )
    if analysis.figure.shade:
        area = f"partial AUC for {wording.partial_range(analysis)}" if keys.partial else "AUC"
        yield f"The area shaded under the curve is the {area}."
    if keys.smooth and any(analysis.number(f"{c.prefix}smooth.a") is not None for c in curves):
        yield "A thin line is a fitted binormal curve."
    if test := comparing.figure_test(analysis):
        yield f"The {analysis.style.p_letter}-value is from {test}."
    yield from per_curve.coarseness(analysis, "segment")
    yield "The dashed diagonal is a test no better than chance."


def simultaneous_band(analysis: Analysis) -> str:
    return (
        f"a simultaneous {percent(analysis.keys.level)} confidence band for the whole curve, by "
        f"Campbell's fixed-width method with {wording.bootstrap(analysis, analysis.curves[0])}"
    )


def _mark(cut: Cut) -> str:
    whose = f" for {grouping.mention(cut.analysis, cut.curve)}" if cut.analysis.several else ""
    return f"{cut.condition}{whose} ({cut.origin})"
