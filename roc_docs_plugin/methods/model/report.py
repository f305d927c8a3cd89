"""Write the sentences of the model's methods-and-results paragraph."""

from collections.abc import Iterator

from roc_docs_plugin.api import joined, reporting
from roc_docs_plugin.methods.model import terms, wording
from roc_docs_plugin.methods.model.wording import Analysis
from roc_engine.methods.model.forms import PredictorForm


def methods(analysis: Analysis) -> Iterator[str]:
    forms, sizes = wording.forms(analysis), analysis.sizes(analysis.curves[0])
    yield f"We fitted a logistic regression on {wording.predictors(analysis)} to {sizes}."
    yield from reporting.about_rows(analysis)
    for form in (form for form in forms if form.model):
        yield f"We entered {wording.predictor(analysis, form)} as the log odds of its risk."
    yield from wording.splines(analysis)
    yield wording.penalty(analysis)
    kinds = {"spline": any(f.knots for f in forms), "interaction": any(f.parts for f in forms)}
    if tested := [kind for kind, is_used in kinds.items() if is_used]:
        yield f"Each {joined(tested)} had one Wald test of all its coefficients."
    yield (
        "We corrected the area under the ROC curve (AUC) and the calibration slope for optimism "
        f"by refitting the model in {analysis.text('resamples')} bootstrap resamples."
    )
    yield wording.failed_resamples(analysis)
    if analysis.keys.added:
        yield (
            f"We tested the added value of {wording.predictors(analysis, 'added')} with a "
            f"{wording.test_name(analysis)} of the two nested models, fitted to the same "
            "participants."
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
        added = wording.predictors(analysis, "added")
        is_corrected = analysis.number("corrected.gain") is not None
        kind = "corrected" if is_corrected else "apparent"
        before = analysis.text("base.corrected.auc" if is_corrected else "base.auc")
        gain = analysis.text("corrected.gain" if is_corrected else "added.gain")
        yield f"Without {added}, the {kind} AUC was {before}, so the {kind} gain was {gain}."
        yield f"The {wording.test_name(analysis)} gave {wording.chi_squared(analysis, 'added')}."
    yield from _terms(analysis)
    yield from analysis.remarks("warning")


def _terms(analysis: Analysis) -> Iterator[str]:
    forms = wording.forms(analysis)
    ratios = [
        _ratio(analysis, form, ratio)
        for form in forms
        for ratio in terms.ratios(analysis, form)
        if not form.parts
    ]
    if ratios:
        each = "; ".join(ratios) if any(" where " in own for own in ratios) else joined(ratios)
        yield f"The odds {'ratios were' if ratios[1:] else 'ratio was'} {each}."
    for form in (form for form in forms if form.knots or form.parts):
        name = f"term.{form.name}"
        test = f"The test of {wording.predictor(analysis, form)} gave "
        test += wording.chi_squared(analysis, name)
        if form.knots:
            line = analysis.p_value(f"{name}.nonlinear.p")
            test += f", and that of a departure from a straight line gave {line}"
        yield f"{test}."


def _ratio(analysis: Analysis, form: PredictorForm, ratio: terms.Ratio) -> str:
    name, [contrast] = wording.predictor(analysis, form), ratio.contrasts
    words = f"for {name} ({contrast})" if form.levels else f"{contrast} of {name}"
    if form.model:
        words = f"per unit of the log odds from {name}"
    return f"{analysis.estimate(f'odds_ratio.{ratio.name}', 2)} {words} {ratio.holding}".strip()
