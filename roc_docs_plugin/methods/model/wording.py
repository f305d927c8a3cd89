"""Supply the words that the model's tables, figure and paragraph share."""

from roc_docs_plugin.api import Subject, joined
from roc_engine.authoring import Term
from roc_engine.methods.model.keys import ModelKeys

Analysis = Subject[ModelKeys]


def predictor(analysis: Analysis, term: Term) -> str:
    """Name a predictor, by the author's label for its column if it has one."""
    return term._replace(column=analysis.column_label(term.column)).predictor


def step(analysis: Analysis, term: Term) -> str:
    """Say what an odds ratio is for: `per unit`, or `per unit (mg/L)`."""
    unit = "" if term.is_log else analysis.column_unit(term.column)
    return f"per unit ({unit})" if unit else "per unit"


def predictors(analysis: Analysis, columns: list[str] | None) -> str:
    """List predictors: `age, sex and log(ca125)`."""
    return joined([predictor(analysis, analysis.keys.term_of(column)) for column in columns or []])


def models(analysis: Analysis) -> dict[str, str]:
    """Label each model, by the prefix of its values."""
    if not analysis.keys.added:
        return {"": analysis.heading(analysis.curves[0])}
    added = predictors(analysis, analysis.keys.added)
    return {"base.": f"Without {added}", "": f"With {added}"}


def estimated_terms(analysis: Analysis) -> dict[str, tuple[Term, str | None]]:
    """Give each term by its name, with its category's reference level if it has one."""
    names = analysis.keys.names_in(analysis.text("risk"))
    references = {term.column: term.level for term in reversed(names)}
    return {
        name: (term, references[term.column])
        for term, name in names.items()
        if f"coefficient.{name}" in analysis
    }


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
    terms = {name: predictor(analysis, own[0]) for name, own in estimated_terms(analysis).items()}
    names = {f"coefficient.{name}.bias": words for name, words in terms.items()}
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


def likelihood_ratio_test(analysis: Analysis) -> str:
    df = analysis.text("added.df")
    degrees = "degree" if df == "1" else "degrees"
    statistic, p = analysis.text("added.statistic", 2), analysis.p_value("added.p")
    return f"χ² = {statistic} on {df} {degrees} of freedom, {p}"


def failed_resamples(analysis: Analysis) -> str:
    if not analysis.number("failed.resamples"):
        return ""
    failed = f"The model could not be fitted to {analysis.text('failed.resamples')} of them"
    if analysis.number("corrected.auc") is None:
        return f"{failed}: it has too many predictors, or too rare a level, for these rows."
    return f"{failed}, which were left out."
