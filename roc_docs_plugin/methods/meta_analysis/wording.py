"""Word what the tables, figures and paragraph of a meta-analysis share."""

from itertools import combinations

from roc_docs_plugin.api import Subject
from roc_engine.authoring import Curve
from roc_engine.methods.meta_analysis.keys import MetaAnalysisKeys

Analysis = Subject[MetaAnalysisKeys]

MEASURES = ("sensitivity", "specificity")


def groups(analysis: Analysis) -> dict[str, str]:
    """Return each group's label, by the prefix of its values. One of all studies has neither."""
    given, labels = analysis.figure.curves, {}
    for curve in analysis.curves:
        # A bare number or a yes would not say what it is a value of.
        is_bare = not curve.label[0].isalpha() or curve.label.casefold() in ("yes", "no")
        column = f"{grouped_by(analysis)} " if is_bare else ""
        labels[curve.prefix] = given.get(curve.name) or given.get(curve.label, column + curve.label)
    return labels or {"": ""}


def grouped_by(analysis: Analysis) -> str:
    column = analysis.keys.group
    return analysis.column_label(column) if isinstance(column, str) else "group"


def pairs(analysis: Analysis) -> dict[str, tuple[str, str]]:
    """Return the labels of each pair of groups, by its `A.vs.B.`."""
    both = combinations(groups(analysis).items(), 2)
    return {f"{a}vs.{b}": (first, second) for (a, first), (b, second) in both}


def studies(analysis: Analysis, group: str) -> dict[str, str]:
    """Return the label of each of a group's studies, by the `study.NAME` of its values."""
    return {
        name.removesuffix(".label"): str(value.value)
        for name, value in analysis.record.values.items()
        if name.startswith(f"{group}study.") and name.endswith(".label")
    }


def among(analysis: Analysis, group: str) -> str:
    """Begin a sentence about one group: `In the hospital group, `."""
    return f"In the {groups(analysis)[group]} group, " if group else ""


def count(analysis: Analysis, group: str = "") -> str:
    noun = "study" if analysis.number(f"{group}studies") == 1 else "studies"
    return f"{analysis.text(f'{group}studies')} {noun}"


def sizes(analysis: Analysis) -> str:
    """Word the size of the review, as in `14 studies with 950 cases and 1890 controls`."""
    return f"{count(analysis)} with {analysis.sizes(Curve('', ''))}"


def fitted(analysis: Analysis) -> list[str]:
    """List the measures that have a summary in any group."""
    return [name for name in MEASURES if has(analysis, f"sd.{name}")]


def integrated(analysis: Analysis) -> list[str]:
    """List the measures that were too sparse for Laplace's approximation."""
    names = (name for name in MEASURES if f"integration.{name}" in analysis)
    return [name for name in names if analysis.text(f"integration.{name}") == "quadrature"]


def model(analysis: Analysis) -> str:
    """Name the model that was fitted, with its article."""
    covariate = f" with {grouped_by(analysis)} as a covariate" if analysis.several else ""
    if len(fitted(analysis)) == 1:
        return f"a univariate binomial mixed model{covariate}"
    if integrated(analysis):
        return f"separate univariate binomial mixed models{covariate}"
    return f"a bivariate binomial mixed model{covariate}"


def summary_intervals(analysis: Analysis) -> str:
    if analysis.keys.interval == "wald":
        return "Wald intervals on the logit scale"
    df = "one degree of freedom fewer than the studies"
    if analysis.several:
        df = "degrees of freedom equal to the number of studies minus the number of groups,"
    return (
        f"t intervals on the logit scale, with {df} and a small-sample correction of the standard "
        "error"
    )


def comparison_methods(analysis: Analysis) -> str:
    is_exact = analysis.keys.interval == "t"
    return (
        "The groups were compared together by a likelihood-ratio test"
        + (", referred to Wilks's distribution to allow for the number of studies" * is_exact)
        + f", and in pairs by {'t' if is_exact else 'Wald'} tests on the logit scale"
        + (" with Holm's adjustment." if len(pairs(analysis)) > 1 else ".")
    )


def test(analysis: Analysis) -> str:
    """Word the test that the groups are alike, as a sentence."""
    what = f"The test of equal {' and '.join(fitted(analysis) or MEASURES)} in the groups"
    if not has(analysis, "statistic"):
        return f"{what} could not be made, because {analysis.cell('statistic').reason}."
    statistic = f"χ²({analysis.text('df')}) = {analysis.text('statistic', 2)}"
    return f"{what} gave {statistic}, {analysis.p_value('p')}."


def has(analysis: Analysis, name: str) -> bool:
    return analysis.number(name) is not None
