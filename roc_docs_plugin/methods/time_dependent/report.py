"""Word the methods and results of a follow-up study, as a paper would."""

from roc_docs_plugin.api import joined, reporting
from roc_docs_plugin.methods.time_dependent import wording
from roc_docs_plugin.methods.time_dependent.wording import Analysis
from roc_engine.authoring import CHOSEN_WARNING, Curve


def methods(analysis: Analysis) -> list[str]:
    scores = joined(list(map(analysis.label, analysis.curves)))
    times = joined([horizon.words for horizon in wording.horizons(analysis)])
    harrell = "by Harrell's C over all follow-up and " if wording.has_harrell(analysis) else ""
    sentences = [
        *reporting.about_rows(analysis),
        f"We assessed {scores} by the area under the cumulative/dynamic time-dependent ROC curve "
        f"(AUC) at {times}.",
        wording.directions(analysis),
        wording.definitions(analysis),
        wording.weighting(analysis),
        wording.choice_of_weights(analysis),
        f"The {reporting.confidence_intervals(analysis)} of the AUC allowed for the estimated "
        f"weights, and came from {wording.auc_intervals(analysis)}.",
        f"Concordance was measured {harrell}by Uno's C up to "
        f"{wording.horizons(analysis)[-1].words}, with intervals from "
        f"{wording.concordance_intervals(analysis)}.",
        *wording.concordance_remarks(analysis),
    ]
    if analysis.keys.cutoffs:
        sentences.append(f"Proportions at a cut-off had {wording.proportion_intervals(analysis)}.")
    if any(note.code == "chosen-cutoff" for note in analysis.record.notes):
        sentences.append(CHOSEN_WARNING)
    if analysis.several:
        sentences.append(
            f"Scores were compared by paired {wording.test_letter(analysis)} tests, with no "
            "adjustment for multiple testing."
        )
    return sentences


def results(analysis: Analysis) -> list[str]:
    sentences = [wording.cohort(analysis)]
    horizons = wording.estimated_horizons(analysis)
    if horizons:
        counts = [f"{analysis.text(at.prefix + 'cases')} by {at.words}" for at in horizons]
        sentences.append(f"The event had occurred in {joined(counts)}.")
    for at in wording.horizons(analysis):
        if at not in horizons:
            reason = analysis.cell(f"{analysis.curves[0].prefix}{at.prefix}auc").reason
            sentences.append(f"At {at.words} the AUC could not be estimated, because {reason}.")
    for curve in analysis.curves:
        sentences += _of_score(analysis, curve)
    for pair, first, second in wording.pairs(analysis):
        differences = [
            f"{_difference(analysis, pair + at.prefix)} at {at.words}" for at in horizons
        ]
        if differences:
            sentences.append(
                f"The difference in AUC, {first} minus {second}, was {joined(differences)}."
            )
    return sentences


def _difference(analysis: Analysis, prefix: str) -> str:
    estimate = analysis.estimate(f"{prefix}difference")
    if not wording.is_defined(analysis, f"{prefix}p"):
        return estimate
    return f"{estimate.removesuffix(')')}; {analysis.p_value(prefix + 'p')})"


def _with_origin(cutoff: wording.WordedCutoff) -> str:
    return cutoff.condition if cutoff.origin == "given" else f"{cutoff.condition} ({cutoff.origin})"


def _of_score(analysis: Analysis, curve: Curve) -> list[str]:
    horizons, label = wording.estimated_horizons(analysis), analysis.label(curve)
    areas = [
        f"{analysis.estimate(f'{curve.prefix}{at.prefix}auc')} at {at.words}" for at in horizons
    ]
    sentences = [f"The AUC of {label} was {joined(areas)}."] if areas else []
    names = {"concordance": "Harrell's C", "concordance.uno": "Uno's C"}
    concordances = [
        f"{names[name]} was {analysis.estimate(curve.prefix + name)}"
        for name in wording.concordance_names(analysis)
    ]
    sentences.append(f"{'' if areas else f'For {label}, '}{joined(concordances)}.")
    for at in horizons:
        sentences += [
            f"At {at.words}, {_with_origin(cutoff)} had a sensitivity of "
            f"{analysis.estimate(cutoff.prefix + 'sensitivity')} and a specificity of "
            f"{analysis.estimate(cutoff.prefix + 'specificity')}."
            for cutoff in wording.cutoffs(analysis, curve, at)
        ]
    return sentences
