"""Make the table, the forest plot and the sentences for subgroups."""

from collections.abc import Iterator

from roc_docs_plugin.api import Chart, Table, joined, measures, subgroups
from roc_docs_plugin.methods.roc import wording
from roc_docs_plugin.methods.roc.wording import Analysis, Cut
from roc_engine.authoring import Curve, identifier

_AUC = subgroups.Compared("AUC", "auc")
_RATES = ("sensitivity", "specificity")
_FORMS = {"logit": "on the logit scale", "f": "referred to the F distribution"}


def _test(analysis: Analysis) -> str:
    """Name the test of heterogeneity, and the columns for which it took another form."""
    author = "Obuchowski's" if measures.is_clustered(analysis) else "DeLong's"
    labels: dict[str, dict[str, None]] = {}
    every = [column for curve in analysis.curves for column in subgroups.columns(analysis, curve)]
    for column in every:
        if form := _FORMS.get(wording.used(analysis, f"{column.prefix}method")):
            labels.setdefault(form, {})[column.label] = None
    is_alike = len({wording.used(analysis, f"{column.prefix}method") for column in every}) == 1
    forms = (form if is_alike else f"{form} for {joined([*own])}" for form, own in labels.items())
    return ", ".join([f"{author} χ² test that the subgroups' AUCs are equal", *forms])


def _auc_methods(analysis: Analysis, curve: Curve) -> str:
    """Name the methods of the intervals that the table shows, after "by"."""
    labels = {curve.prefix: "the whole sample"}
    for column in subgroups.columns(analysis, curve):
        labels |= {at: f"{column.label} “{level}”" for at, level in column.levels.items()}
    methods = {
        label: wording.auc_method(analysis, curve, at)
        for at, label in labels.items()
        if at == curve.prefix or analysis.number(f"{at}auc.low") is not None
    }
    is_capped = analysis.keys.interval in ("delong", "hanley-mcneil")
    return measures.by_label(methods) + (", capped at 0 and 1" if is_capped else "")


def tables(analysis: Analysis) -> list[Table]:
    if not analysis.keys.subgroups:
        return []
    return [_table(analysis, curve) for curve in analysis.curves]


def _table(analysis: Analysis, curve: Curve) -> Table:
    cuts = [cut for cut in wording.cuts(analysis, curve) if cut.exists]
    names = {"AUC": "auc"}
    for cut in cuts:
        for rate in _RATES:
            names[f"{rate.capitalize()} at {cut.condition}"] = f"at.{identifier(cut.name)}.{rate}"
    letter = analysis.style.p_letter
    methods = f"The AUC's interval is by {_auc_methods(analysis, curve)}"
    notes = [f"{methods}; {letter} is from {_test(analysis)}.", *_cutoff_notes(analysis, cuts)]
    return subgroups.table(analysis, curve, names, [_AUC], notes)


def _cutoff_notes(analysis: Analysis, cuts: list[Cut]) -> list[str]:
    if not cuts:
        return []
    overall = joined([f"{cut.condition} ({cut.origin})" for cut in cuts])
    method = measures.proportion_method(analysis)
    return [
        f"The subgroups share the whole sample's cut-off{'s' if cuts[1:] else ''}, {overall}.",
        f"Sensitivity and specificity have {method}.",
        *wording.corrections(cuts),
    ]


def forest(analysis: Analysis) -> list[Chart]:
    return [subgroups.forest(analysis, _AUC, _test(analysis), chance=0.5)]


def method_sentence(analysis: Analysis) -> str:
    return subgroups.method_sentence(analysis, _test(analysis))


def sentences(analysis: Analysis, curve: Curve) -> Iterator[str]:
    return subgroups.sentences(analysis, curve, [_AUC])
