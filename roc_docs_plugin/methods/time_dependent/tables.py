"""Build the tables of a follow-up study."""

from roc_docs_plugin.api import Cell, Table, capitalized, exclusions, plural
from roc_docs_plugin.methods.time_dependent import wording
from roc_docs_plugin.methods.time_dependent.wording import Analysis


def summary(analysis: Analysis) -> list[Table]:
    counts = {"cases": capitalized(analysis.cases), "controls": capitalized(analysis.controls)}
    counts["censored"] = "Censored by then"
    rows = [
        [
            Cell(capitalized(horizon.words)),
            *(analysis.cell(f"{own.prefix}{horizon.prefix}auc") for own in analysis.curves),
            *(analysis.cell(horizon.prefix + name) for name in counts),
        ]
        for horizon in wording.horizons(analysis)
    ]
    areas = [f"AUC of {analysis.label(own)}" for own in analysis.curves]
    notes = [
        f"{wording.definitions(analysis)} {wording.weighting(analysis)}",
        f"{analysis.ci}s are from {wording.auc_intervals(analysis)}. "
        f"{wording.directions(analysis)} {wording.cohort(analysis)}",
        *exclusions(analysis),
    ]
    header = ["Horizon", *areas, *counts.values()]
    return [Table("summary", "Time-dependent AUC at each horizon", header, rows, notes)]


def concordance(analysis: Analysis) -> list[Table]:
    names = wording.concordance_names(analysis)
    rows = [
        [Cell(analysis.heading(own)), *(analysis.cell(own.prefix + name) for name in names)]
        for own in analysis.curves
    ]
    harrell = "Harrell's uses all follow-up, and " if wording.has_harrell(analysis) else ""
    notes = [
        "Concordance is the share of comparable pairs in which the score gives the higher risk to "
        f"the one who has the event first. {harrell}Uno's is weighted for "
        f"censoring. {analysis.ci}s are from {wording.concordance_intervals(analysis)}.",
        *wording.concordance_remarks(analysis),
    ]
    notes.append(wording.cohort(analysis))
    return [Table("concordance", "Concordance", ["Score", *names.values()], rows, notes)]


def cutoffs(analysis: Analysis) -> list[Table]:
    names = {"sensitivity": "Sensitivity", "specificity": "Specificity"}
    if any(name.endswith(".ppv") for name in analysis.record.values):
        names |= {"ppv": "PPV", "npv": "NPV"}
    rows = [
        [
            Cell(cutoff.condition, f"at {horizon.words}"),
            Cell(cutoff.origin),
            *(analysis.cell(cutoff.prefix + name) for name in names),
        ]
        for own in analysis.curves
        for horizon in wording.horizons(analysis)
        for cutoff in wording.cutoffs(analysis, own, horizon)
    ]
    notes = [
        f"{wording.definitions(analysis)} Both were weighted for censoring.",
        f"{analysis.ci}s are {wording.proportion_intervals(analysis)}. They take the cut-off as "
        "fixed in advance.",
    ]
    if "ppv" in names:
        notes.append("PPV and NPV are the predictive values, at this study's risk of the event.")
    header = ["Positive if", "Source of cut-off", *names.values()]
    caption = "Sensitivity and specificity at each horizon"
    return [Table("cutoffs", caption, header, rows, notes)] if rows else []


def comparison(analysis: Analysis) -> list[Table]:
    measures = {at.prefix: f"AUC at {at.words}" for at in wording.horizons(analysis)}
    measures |= {f"{name}.": words for name, words in wording.concordance_names(analysis).items()}
    rows = [
        [
            Cell(words, f"{first} − {second}"),
            analysis.cell(f"{pair}{measure}difference"),
            analysis.cell(f"{pair}{measure}p"),
        ]
        for pair, first, second in wording.pairs(analysis)
        for measure, words in measures.items()
    ]
    note = (
        f"The scores are compared on the same {plural(analysis.noun)}. {analysis.ci}s and "
        f"{wording.test_letter(analysis)} tests are from the difference of their influence "
        f"functions{wording.clustering(analysis)}. The {analysis.style.p_letter}-values are not "
        "adjusted for the number of tests."
    )
    header = ["Measure", "Difference", "p"]
    return [Table("comparison", "Differences between scores", header, rows, [note])] if rows else []
