"""Write the sentences of the model's methods-and-results paragraph."""

from collections.abc import Iterator

from roc_docs_plugin.api import joined, reporting
from roc_docs_plugin.methods.model import wording
from roc_docs_plugin.methods.model.wording import Analysis


def methods(analysis: Analysis) -> Iterator[str]:
    keys = analysis.keys
    everything = wording.predictors(analysis, [*keys.predictors, *(keys.added or [])])
    yield (
        f"We fitted a logistic regression on {everything} to {analysis.sizes(analysis.curves[0])}."
    )
    yield from reporting.about_rows(analysis)
    yield (
        "We corrected the area under the ROC curve (AUC) and the calibration slope for optimism "
        f"by refitting the model in {analysis.text('resamples')} bootstrap resamples."
    )
    yield wording.failed_resamples(analysis)
    if keys.added:
        yield (
            f"We tested the added value of {wording.predictors(analysis, keys.added)} with a "
            "likelihood-ratio test of the two nested models, fitted to the same rows."
        )
        yield wording.bartlett(analysis)
    yield f"Odds ratios have Wald {reporting.confidence_intervals(analysis)}."
    yield wording.shifted(analysis)
    yield f"The CI {wording.auc_interval(analysis)}."


def results(analysis: Analysis) -> Iterator[str]:
    corrected = {"the corrected AUC": "corrected.auc", "the calibration slope": "corrected.slope"}
    yield from reporting.findings(analysis, corrected)
    apparent = analysis.text if wording.has_corrected_interval(analysis) else analysis.estimate
    yield f"The apparent AUC was {apparent('auc')}."
    if analysis.keys.added:
        added = wording.predictors(analysis, analysis.keys.added)
        is_corrected = analysis.number("corrected.gain") is not None
        kind = "corrected" if is_corrected else "apparent"
        before = analysis.text("base.corrected.auc" if is_corrected else "base.auc")
        gain = analysis.text("corrected.gain" if is_corrected else "added.gain")
        yield f"Without {added}, the {kind} AUC was {before}, so the {kind} gain was {gain}."
        yield f"The likelihood-ratio test gave {wording.likelihood_ratio_test(analysis)}."
    ratios = [
        f"{analysis.estimate(f'odds_ratio.{name}', 2)} "
        + (
            f"{wording.step(analysis, term)} of {wording.predictor(analysis, term)}"
            if reference is None
            else f"for {wording.predictor(analysis, term)} {term.level} versus {reference}"
        )
        for name, (term, reference) in wording.estimated_terms(analysis).items()
    ]
    yield f"The odds {'ratios were' if ratios[1:] else 'ratio was'} {joined(ratios)}."
    yield from analysis.remarks("warning")
