"""Words and tables for the measures of a two-by-two table, and for the checks."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from roc_docs_plugin.render.views import weighting
from roc_docs_plugin.render.views.formatting import constant, percent
from roc_docs_plugin.render.views.grouping import by_group
from roc_docs_plugin.render.views.parts import Cell, Output, Prose, Table
from roc_docs_plugin.render.views.subject import Subject, capitalized, joined

# Each measure's heading, and its decimals if it is no percentage.
MEASURES = {
    "sensitivity": ("Sensitivity", 3),
    "specificity": ("Specificity", 3),
    "ppv": ("PPV", 3),
    "npv": ("NPV", 3),
    "accuracy": ("Accuracy", 3),
    "youden": ("Youden's J", 3),
    "lr_positive": ("LR+", 2),
    "lr_negative": ("LR−", 3),
    "odds_ratio": ("Odds ratio", 2),
    "f1": ("F1", 3),
    "mcc": ("MCC", 3),
}


def in_a_sentence(measure: str) -> str:
    heading = MEASURES[measure][0]
    return heading.lower() if measure in ("sensitivity", "specificity", "accuracy") else heading


_APPARENT = (
    "Results marked apparent are from the participants to whom the model was fitted, and are "
    "likely to be optimistic."
)


def auc_method_words(method: str, variance: str = "DeLong's method") -> str:
    """Put the value of an `auc.method` in words that complete "the interval is by …"."""
    return {
        "delong": variance,
        "logit": f"{variance} on the logit scale",
        "newcombe": "Newcombe's score method",
        "logit-newcombe": (
            f"the outer limits of Newcombe's score method and {variance} on the logit scale"
        ),
        "hanley-mcneil": "Hanley and McNeil's method",
    }[method]


def by_label(methods: Mapping[str, str], word: str = "by") -> str:
    """Name the methods of several labelled AUCs, and say which has which if they differ."""
    labels: dict[str, list[str]] = {}
    for label, method in methods.items():
        labels.setdefault(method, []).append(label)
    if len(labels) == 1:
        return next(iter(labels))
    usual = max(labels, key=lambda method: len(labels[method]))
    start = ""
    if len(labels[usual]) > 2:  # too many to list, so name only the exceptions
        start = f"{usual}, but {word} "
        del labels[usual]
    named = (f"{method} for {joined(own)}" for method, own in labels.items())
    return start + f", and {word} ".join(named)


def is_clustered(subject: Subject[Any]) -> bool:
    return any(f"{curve.prefix}clusters" in subject for curve in subject.curves)


def is_resampled(subject: Subject[Any]) -> bool:
    """Tell whether a table's intervals are from resampling its clusters."""
    return is_clustered(subject) and subject.keys.cluster_interval == "bootstrap"


def binomial_method(proportions: str, where: str = "") -> str:
    """Name the intervals that a value of `proportions` gives."""
    if proportions == "exact":
        return "exact (Clopper-Pearson) intervals"
    modified = " (modified for counts of 1 to 3, after Brown, Cai and DasGupta)"
    return f"Wilson score intervals{where}{modified if proportions == 'auto' else ''}"


def proportion_method(subject: Subject[Any]) -> str:
    """Name the intervals of sensitivity and specificity."""
    if weighting.is_weighted(subject):
        return f"logit intervals with {weighting.variance(subject)}"
    if is_resampled(subject):
        resamples = constant(subject.keys.resamples)
        return f"percentiles of {resamples} bootstrap resamples of whole clusters"
    where = " at the effective sample size under clustering" if is_clustered(subject) else ""
    return binomial_method(subject.keys.proportions, where)


def ratio_method(subject: Subject[Any], usual: str = "log-scale intervals") -> str:
    """Name the intervals of ratios, or of the predictive values that follow from them."""
    if subject.keys.proportions != "auto" or weighting.is_weighted(subject):
        return usual
    return f"{usual} (with a count of 3 or less, Zou and Donner's combination of the rates' limits)"


def mercaldo_method(subject: Subject[Any]) -> str:
    return ratio_method(subject, "Mercaldo's logit intervals")


def prevalence_words(subject: Subject[Any]) -> str:
    if subject.keys.prevalence is not None:
        return f"a stated prevalence of {percent(subject.keys.prevalence)}"
    own = {curve.name: subject.text(f"{curve.prefix}prevalence") for curve in subject.curves}
    if len(set(own.values())) == 1:
        return f"the {_whose(subject)} prevalence of {next(iter(own.values()))}"
    each = [f"{text} for {label}" for label, text in by_group(subject, own).items()]
    whose = "group's estimated" if weighting.is_weighted(subject) else "sample's"
    return f"each {whose} prevalence ({joined(each)})"


def _whose(subject: Subject[Any]) -> str:
    return "estimated" if weighting.is_weighted(subject) else "sample's"


def method_sentences(subject: Subject[Any]) -> list[str]:
    """Say for a report how the rates and predictive values were worked out."""
    return [
        f"For sensitivity and specificity we give {proportion_method(subject)}.",
        "Positive and negative predictive values (PPV and NPV) are at "
        f"{prevalence_words(subject)}.",
    ]


def rates_words(subject: Subject[Any], prefix: str) -> str:
    rates = (subject.estimate(prefix + name) for name in ("sensitivity", "specificity"))
    return "sensitivity was {} and specificity {}".format(*rates)


def predictive_sentence(subject: Subject[Any], prefix: str) -> str:
    values = (subject.estimate(prefix + name) for name in ("ppv", "npv"))
    return "The PPV was {} and the NPV {}.".format(*values)


def proportions_note(subject: Subject[Any]) -> str:
    logit = subject.keys.prevalence is not None and not is_resampled(subject)
    logit &= not weighting.is_weighted(subject)
    return (
        f"{subject.ci}s are {proportion_method(subject)}. PPV and NPV, the positive and negative "
        f"predictive values, are at {prevalence_words(subject)}"
        + (f", with {mercaldo_method(subject)}." if logit else ".")
    )


def ratios_note(subject: Subject[Any]) -> str:
    note = (
        f"LR+ and LR− are the likelihood ratios. Accuracy is at the {_whose(subject)} prevalence."
    )
    if weighting.is_weighted(subject):
        return (
            f"{note} Intervals of ratios are on the log scale, and that of Youden's J on Fisher's "
            "z scale."
        )
    if is_resampled(subject):
        return note
    return f"{note} Ratios have {ratio_method(subject)}, and Youden's J has Newcombe's interval."


def f1_note(subject: Subject[Any]) -> str:
    note = (
        "F1 is the harmonic mean of sensitivity and PPV, and MCC is Matthews' correlation "
        f"coefficient. Both are at the {_whose(subject)} prevalence."
    )
    if weighting.is_weighted(subject):
        return f"{note} F1's interval is on the logit scale, and MCC's on Fisher's z scale."
    if is_resampled(subject):
        return note
    note += " F1's interval is from that of a proportion, and MCC's is on Fisher's z scale"
    if subject.keys.proportions != "auto":
        return f"{note}."
    return f"{note} (with a count of 3 or less, widened by the rates' limits)."


def confusion_table(
    subject: Subject[Any], prefix: str, caption: str, notes: Sequence[str] = ()
) -> Table:
    def count(cell: str, meaning: str) -> Cell:
        return subject.cell(prefix + cell)._replace(detail=meaning)

    unclear = re.sub(r"\bat\.\w+\.$", "", prefix) + "indeterminate."  # the same at every cut-off
    third: list[list[Cell | str]] = []
    if f"{unclear}n" in subject:
        third = [["Indeterminate", *(subject.cell(unclear + n) for n in ("cases", "controls"))]]
    return Table(
        "confusion",
        caption,
        ["Test", capitalized(subject.cases), capitalized(subject.controls)],
        [
            ["Positive", count("tp", "true positives"), count("fp", "false positives")],
            *third,
            ["Negative", count("fn", "false negatives"), count("tn", "true negatives")],
        ],
        notes,
    )


def study_words(subject: Subject[Any]) -> str:
    """Say who was studied and against what, as far as the labels say."""
    labels = subject.labels
    return " ".join(
        filter(
            None,
            [
                labels.population and f"The population was {labels.population}.",
                labels.reference and f"The reference standard was {labels.reference}.",
                _simulated_words(subject),
                _APPARENT if any(curve.is_apparent for curve in subject.curves) else "",
            ],
        )
    )


def _simulated_words(subject: Subject[Any]) -> str:
    labels = [subject.label(c) for c in subject.curves if f"{c.prefix}true_auc" in subject]
    which = "" if len(labels) == len(subject.curves) else f" of {joined(labels)}"
    return f"The data{which} were simulated." if labels else ""


def _checks(subject: Subject[Any]) -> list[Prose]:
    passed = subject.remarks("passed")
    return [Prose("Checks passed", passed, is_list=True)] if passed else []


CHECKS = Output("The checks that found nothing.", _checks)
