"""Supply the words that the model's tables, figure and paragraph share."""

from collections.abc import Iterator

from roc_docs_plugin.api import Subject, capitalized, joined
from roc_engine.methods.model.forms import EXISTING, PredictorForm
from roc_engine.methods.model.keys import ModelKeys

Analysis = Subject[ModelKeys]


def forms(analysis: Analysis, key: str = "") -> list[PredictorForm]:
    """List the predictors as they were fitted: all of them, or those under one key."""
    fitted = analysis.keys.forms_of(analysis.record.values)
    return [form for path, form in fitted.items() if key in ("", path[0])]


def predictor(analysis: Analysis, form: PredictorForm) -> str:
    """Name a predictor in a sentence, by the author's label for its column if it has one."""
    if form.parts:
        return f"the {_product(analysis, form)} interaction"
    label = analysis.column_label(form.term.column)
    if form.model and label == EXISTING:
        return "the existing model"
    # A doubling or a curve is of the measurement itself, and not of its logarithm.
    return label if form.per or form.knots else form.term._replace(column=label).predictor


def _product(analysis: Analysis, form: PredictorForm) -> str:
    return " × ".join(predictor(analysis, part) for part in form.parts)


def heading(analysis: Analysis, form: PredictorForm) -> str:
    """Name a predictor at the start of a line."""
    words = _product(analysis, form) if form.parts else predictor(analysis, form)
    return capitalized(words.removeprefix("the ")) if form.model else analysis.at_start(words)


def predictors(analysis: Analysis, key: str = "") -> str:
    """List predictors: `age, sex and log(ca125)`."""
    return joined([predictor(analysis, form) for form in forms(analysis, key)])


def measurements(analysis: Analysis, form: PredictorForm, names: list[str]) -> str:
    """List values of a predictor with its unit: `35, 50 and 65 years`."""
    unit = analysis.column_unit(form.term.column)
    return f"{joined(list(map(analysis.text, names)))} {unit}".strip()


def spline(analysis: Analysis, form: PredictorForm) -> str:
    names = [f"term.{form.name}.knot.{at + 1}" for at in range(form.knot_count)]
    scale = " of its logarithm" if form.term.is_log else ""
    return (
        f"We modelled {predictor(analysis, form)} as a restricted cubic spline{scale}, with knots "
        f"at {measurements(analysis, form, names)}."
    )


def splines(analysis: Analysis) -> Iterator[str]:
    return (spline(analysis, form) for form in forms(analysis) if form.knots)


def penalty(analysis: Analysis) -> str:
    if analysis.keys.penalty is None:
        return ""
    return (
        "The likelihood had Firth's penalty. The intercept was then estimated again without it, "
        "so that the mean risk equals the observed one."
    )


def test_name(analysis: Analysis) -> str:
    if analysis.keys.imputation is not None:
        return "Wald test"
    return f"{'penalized ' if analysis.keys.penalty else ''}likelihood-ratio test"


def models(analysis: Analysis) -> dict[str, str]:
    """Label each model, by the prefix of its values."""
    if not analysis.keys.added:
        return {"": analysis.heading(analysis.curves[0])}
    added = predictors(analysis, "added")
    return {"base.": f"Without {added}", "": f"With {added}"}


def has_corrected_interval(analysis: Analysis) -> bool:
    """Tell whether the corrected AUC has the interval. In an old result the apparent one has."""
    return "corrected.auc.low" in analysis


def auc_interval(analysis: Analysis) -> str:
    """Complete "the confidence interval …"."""
    if not has_corrected_interval(analysis):
        return "of the apparent AUC is by DeLong's method"
    return (
        "of the corrected AUC spans Newcombe's score interval and DeLong's logit interval, "
        "shifted to the corrected AUC and to the .632+ bootstrap estimate if that is lower"
    )


def shifted(analysis: Analysis) -> str:
    """Name the coefficients whose intervals and tests allow for their bias, if any do."""
    names = {
        f"coefficient.{form.name}{ending}.bias": predictor(analysis, form)
        for form in forms(analysis)
        for ending in form.endings
        if not form.is_curved
    }
    names["coefficient.intercept.bias"] = "the intercept"
    biased = [words for name, words in names.items() if name in analysis and analysis.number(name)]
    if not biased:
        return ""
    return (
        f"For {joined(list(dict.fromkeys(biased)))}, the fit tends to exaggerate the coefficient, "
        "so the interval and test are centred on Cordeiro and McCullagh's bias-corrected estimate."
    )


def bartlett(analysis: Analysis) -> str:
    """Name Bartlett's correction, if the test has it."""
    if "added.bartlett" not in analysis or analysis.number("added.bartlett") == 1:
        return ""
    return (
        "As events are few for so many predictors, the test divides χ² by Bartlett's correction "
        f"factor, {analysis.text('added.bartlett')}."
    )


def chi_squared(analysis: Analysis, test: str) -> str:
    df = analysis.text(f"{test}.df")
    degrees = "degree" if df == "1" else "degrees"
    statistic, p = analysis.text(f"{test}.statistic", 2), analysis.p_value(f"{test}.p")
    return f"χ² = {statistic} on {df} {degrees} of freedom, {p}"


def failed_resamples(analysis: Analysis) -> str:
    if not analysis.number("failed.resamples"):
        return ""
    failed = f"The model could not be fitted to {analysis.text('failed.resamples')} of them"
    if analysis.number("corrected.auc") is None:
        return f"{failed}: it has too many predictors, or too rare a level, for these data."
    return f"{failed}, which were left out."
