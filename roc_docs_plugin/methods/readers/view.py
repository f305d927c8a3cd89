"""Build the outputs of `method: readers`."""

from roc_docs_plugin.api import (
    Cell,
    Output,
    Table,
    View,
    exclusions,
    joined,
    measures,
    per_curve,
    report_output,
)
from roc_docs_plugin.methods.readers import charts, cutoffs, wording
from roc_docs_plugin.methods.readers.wording import Analysis, random_effects


def summary(analysis: Analysis) -> list[Table]:
    rows: list[list[Cell | str]] = [
        [
            wording.modality(analysis, own),
            analysis.text(f"{own.prefix}auc"),
            analysis.interval(f"{own.prefix}auc"),
        ]
        for own in analysis.curves
    ]
    notes = [
        f"{wording.sizes(analysis)} {random_effects(analysis)}{wording.scale_of_means(analysis)}",
        *per_curve.study_notes(analysis),
    ]
    header = ["Modality", "Mean AUC", analysis.ci]
    return [
        Table("summary", "Area under the ROC curve, averaged over readers", header, rows, notes)
    ]


def comparison(analysis: Analysis) -> list[Table]:
    pairs = wording.pairs(analysis)
    tests = {"p": "p", "p_holm": "Holm's p"} if len(pairs) > 1 else {"p": "p"}
    rows: list[list[Cell | str]] = [
        [
            " − ".join(labels),
            analysis.text(f"{pair}.difference"),
            analysis.interval(f"{pair}.difference"),
            *(analysis.cell(f"{pair}.{test}") for test in tests),
        ]
        for pair, labels in pairs.items()
    ]
    notes = [
        f"The test of equal mean AUCs gave {wording.test(analysis)}.",
        random_effects(analysis),
    ]
    header = ["Modalities", "Difference", analysis.ci, *tests.values()]
    return [Table("comparison", "Differences in mean AUC", header, rows, notes)] if rows else []


def readers(analysis: Analysis) -> list[Table]:
    columns = [(wording.modality(analysis, own), own.name, "auc") for own in analysis.curves]
    if len(pairs := wording.pairs(analysis)) == 1:
        columns += [(" − ".join(labels), pair, "difference") for pair, labels in pairs.items()]
    rows: list[list[Cell | str]] = [
        [label, *(analysis.cell(f"{at}.{reader}.{name}") for _, at, name in columns)]
        for reader, label in wording.readers(analysis).items()
    ]
    rows.append(["Mean", *(analysis.cell(f"{at}.{name}") for _, at, name in columns)])
    note = (
        f"{wording.sizes(analysis)} A reader's {analysis.ci} allows for the sampling of "
        f"participants ({wording.covariances(analysis)} variance), and a mean's for that of "
        "readers too."
        f"{wording.scale_of_means(analysis)}{wording.own_intervals(analysis)}"
    )
    header = ["Reader", *(heading for heading, _, _ in columns)]
    areas = Table("readers", "Each reader's area under the ROC curve", header, rows, [note])
    return [areas, *cutoffs.of_readers(analysis)]


def _methods(analysis: Analysis) -> list[str]:
    modalities = joined([wording.modality(analysis, own) for own in analysis.curves])
    scores = f"values of {analysis.labels.marker}" if analysis.labels.marker else "scores"
    return [
        f"This multi-reader multi-case study {'compared' if analysis.several else 'assessed'} "
        f"{modalities}.",
        wording.sizes(analysis),
        measures.study_words(analysis),
        *exclusions(analysis),
        "We computed each reader's empirical area under the ROC curve (AUC), taking "
        f"{analysis.text('direction')} {scores} to indicate a case, and averaged over readers.",
        *cutoffs.methods(analysis),
        f"Confidence intervals (CIs){' and tests' if analysis.several else ''} used the "
        f"Obuchowski-Rockette method with {wording.covariances(analysis)} covariances and "
        f"{wording.degrees_of_freedom(analysis)}, treating both readers and participants as "
        "random.",
        "Intervals of mean AUCs were on the logit scale."
        if analysis.keys.interval == "auto"
        else "",
        wording.rate_intervals(analysis) if analysis.keys.cutoffs else "",
        f"Pairwise {analysis.style.p_letter}-values were adjusted by Holm's method."
        if len(analysis.curves) > 2
        else "",
    ]


def _results(analysis: Analysis) -> list[str]:
    means = [
        f"{analysis.estimate(f'{own.prefix}auc')} for {wording.modality(analysis, own)}"
        for own in analysis.curves
    ]
    sentences, pairs = [f"The mean AUC was {joined(means)}."], wording.pairs(analysis)
    is_tested = analysis.number("p") is not None
    for pair, (first, second) in pairs.items():
        p = f", with adjusted {analysis.p_value(f'{pair}.p_holm')}"
        sentences.append(
            f"The difference, {first} minus {second}, was {analysis.estimate(f'{pair}.difference')}"
            f"{p if is_tested and len(pairs) > 1 else ''}."
        )
    if is_tested:
        sentences.append(f"The test of equal mean AUCs gave {wording.test(analysis)}.")
    return [*sentences, *cutoffs.results(analysis)]


VIEW = View(
    {
        "summary": Output("Each modality's mean AUC.", summary),
        "comparison": Output("The differences between modalities, and their test.", comparison),
        "readers": Output("A table of each reader's accuracy in each modality.", readers),
        "cutoffs": Output("The mean sensitivity and specificity at each cut-off.", cutoffs.means),
        "cutoff-comparison": Output("The differences in those.", cutoffs.comparison),
        "forest": Output("A plot of each reader's AUC in each modality.", charts.forest),
        "curve": Output("Each modality's curve, averaged over readers.", charts.curve, ("curve",)),
        "report": report_output(_methods, _results),
        "checks": measures.CHECKS,
    },
    default=["curve", "forest", "summary", "comparison", "cutoffs", "cutoff-comparison"],
)
