"""Build the outputs of `method: meta-analysis`."""

from collections.abc import Iterable, Iterator

from roc_docs_plugin.api import (
    Cell,
    Output,
    Table,
    View,
    capitalized,
    exclusions,
    joined,
    measures,
    percent,
    report_output,
    worded,
)
from roc_docs_plugin.methods.meta_analysis import charts, wording
from roc_docs_plugin.methods.meta_analysis.wording import MEASURES, Analysis, has
from roc_engine.methods.meta_analysis.keys import CELLS

_RATIOS = {
    "lr_positive": "positive likelihood ratio",
    "lr_negative": "negative likelihood ratio",
    "odds_ratio": "diagnostic odds ratio",
}
_SHARED = "The variation between studies was taken to be the same in every group."


def _decimals(name: str) -> int:
    return measures.MEASURES[name][1]


def _named(label: str, words: str) -> str:
    """Head a row, with its group if it has one."""
    return capitalized(f"{words}, {label}" if label else words)


def summary(analysis: Analysis) -> list[Table]:
    names, groups = (*MEASURES, *_RATIOS), wording.groups(analysis)
    rows: list[list[Cell | str]] = [[_RATIOS.get(name, name).capitalize()] for name in names]
    for row, name in zip(rows, names, strict=True):
        if analysis.curves:
            row += [analysis.cell(group + name, _decimals(name)) for group in groups]
        else:
            row += [analysis.text(name, _decimals(name)), analysis.interval(name, _decimals(name))]
    header = ["Estimate", analysis.ci]
    if analysis.curves:
        header = [
            capitalized(f"{own} ({wording.count(analysis, at)})") for at, own in groups.items()
        ]
    notes = [
        f"We combined {wording.sizes(analysis)} by {wording.model(analysis)}. The summary is the "
        f"accuracy in a typical study, and the ratios follow from it. {analysis.ci}s of "
        f"sensitivity and specificity are {wording.summary_intervals(analysis)}.",
        *exclusions(analysis),
    ]
    return [Table("summary", "Summary accuracy", ["Measure", *header], rows, notes)]


def comparison(analysis: Analysis) -> list[Table]:
    pairs, p = wording.pairs(analysis), analysis.style.p_letter
    tests = {"p": p, "p_holm": f"Holm's {p}"} if len(pairs) > 1 else {"p": p}
    rows: list[list[Cell | str]] = [
        [
            _named(" − ".join(labels), name),
            *(analysis.cell(f"{pair}{name}.{part}") for part in ("difference", *tests)),
        ]
        for name in MEASURES
        for pair, labels in pairs.items()
    ]
    if not rows:
        return []
    caption = f"Differences in summary accuracy by {wording.grouped_by(analysis)}"
    header = ["Comparison", f"Difference ({analysis.ci})", *tests.values()]
    notes = [wording.test(analysis), wording.comparison_methods(analysis)]
    return [Table("comparison", caption, header, rows, notes)]


def heterogeneity(analysis: Analysis) -> list[Table]:
    def prediction(name: str) -> Cell:
        """Make a cell that a download does not head as a confidence interval."""
        cell = analysis.interval(name)
        lower, upper = analysis.text(f"{name}.low"), analysis.text(f"{name}.high")
        return cell._replace(text=worded(cell.text, lower=lower, upper=upper))

    rows: list[list[Cell | str]] = [
        [_named(label, name), analysis.cell(f"sd.{name}", 2), prediction(f"{at}prediction.{name}")]
        for name in MEASURES
        for at, label in wording.groups(analysis).items()
    ]
    header = ["Measure", "SD of the logit", f"{percent(analysis.keys.level)} prediction interval"]
    note = (
        "A prediction interval is for the true value in a new study. The correlation of the two "
        f"logits is {analysis.estimate('correlation', 2)}."
    )
    note += f" {_SHARED}" if analysis.several else ""
    return [Table("heterogeneity", "Variation between studies", header, rows, [note])]


def studies(analysis: Analysis) -> list[Table]:
    names = (*CELLS, *MEASURES)
    rows: list[list[Cell | str]] = [
        [label, *filter(None, [group]), *(analysis.cell(f"{study}.{name}") for name in names)]
        for at, group in wording.groups(analysis).items()
        for study, label in wording.studies(analysis, at).items()
    ]
    header = ["Study", capitalized(wording.grouped_by(analysis))] if analysis.curves else ["Study"]
    header += [*map(str.upper, CELLS), *map(str.capitalize, MEASURES)]
    notes = [
        "TP and FP are true and false positives, and FN and TN false and true negatives. "
        f"{analysis.ci}s are {measures.binomial_method(analysis.keys.proportions)}.",
        *exclusions(analysis),
    ]
    return [Table("studies", "Accuracy in each study", header, rows, notes)]


def _methods(analysis: Analysis) -> list[str]:
    of_test = f" of {analysis.labels.marker}" if analysis.labels.marker else ""
    fitted, groups = wording.fitted(analysis), wording.groups(analysis)
    sizes = [f"{wording.count(analysis, at)} in the {own} group" for at, own in groups.items()]
    sentences = [
        f"We analysed the accuracy{of_test} in {wording.sizes(analysis)}.",
        f"There were {joined(sizes)}." if sizes[1:] else "",
        measures.study_words(analysis),
        *exclusions(analysis),
        "The confidence intervals (CIs) of each study's sensitivity and specificity are "
        f"{measures.binomial_method(analysis.keys.proportions)}.",
    ]
    if fitted:
        sparse = wording.integrated(analysis)
        ways = ["Laplace's approximation"] if len(sparse) < len(fitted) else []
        ways += [f"numerical integration for the sparse {joined(sparse)}"] if sparse else []
        sentences += [
            f"We summarized {joined(fitted)} with {wording.model(analysis)}, fitted by maximum "
            f"likelihood with {', or '.join(ways)}{',' if ways[1:] else ''} and no continuity "
            "correction.",
            f"Summary estimates have {wording.summary_intervals(analysis)}.",
            "We derived the ratios from them by the delta method." if fitted[1:] else "",
        ]
        sentences += [_SHARED, wording.comparison_methods(analysis)] if analysis.several else []
    return sentences


def _results(analysis: Analysis) -> list[str]:
    def stated(group: str, names: Iterable[str]) -> str:
        return joined(
            [
                f"the {_RATIOS.get(name, f'summary {name}')} was "
                + analysis.estimate(group + name, _decimals(name))
                for name in names
                if has(analysis, group + name)
            ]
        )

    sentences = []
    for group in wording.groups(analysis):
        if rates := stated(group, MEASURES):
            sentences += [wording.among(analysis, group) + rates, stated(group, _RATIOS)]
    sentences = [capitalized(f"{sentence}.") for sentence in sentences if sentence]
    sentences += [wording.test(analysis), *_differences(analysis)] if analysis.several else []
    sentences += _variation(analysis)
    # A paragraph that is copied into a paper must carry these with it.
    return sentences + analysis.remarks("warning", ("no-summary", "sparse", "boundary"))


def _differences(analysis: Analysis) -> Iterator[str]:
    pairs = wording.pairs(analysis)
    test, adjusted = ("p_holm", "adjusted ") if len(pairs) > 1 else ("p", "")
    for pair, (first, second) in pairs.items():
        if found := [
            f"{analysis.estimate(f'{pair}{name}.difference')} in {name} "
            f"({adjusted}{analysis.p_value(f'{pair}{name}.{test}')})"
            for name in MEASURES
            if has(analysis, f"{pair}{name}.difference")
        ]:
            yield f"The difference, {first} minus {second}, was {joined(found)}."


def _variation(analysis: Analysis) -> Iterator[str]:
    if not (fitted := wording.fitted(analysis)) or analysis.number("boundary"):
        return
    sds = joined([f"{analysis.text(f'sd.{name}', 2)} for {name}" for name in fitted])
    correlation = analysis.text("correlation", 2)
    together = f", with a correlation of {correlation}" if has(analysis, "correlation") else ""
    yield f"On the logit scale, the standard deviation between studies was {sds}{together}."
    interval = f"the {percent(analysis.keys.level)} prediction interval for a new study"
    for group in wording.groups(analysis):
        if ranges := [
            f"{analysis.interval(f'{group}prediction.{name}').text} for {name}"
            for name in fitted
            if has(analysis, group + name)
        ]:
            yield capitalized(f"{wording.among(analysis, group)}{interval} was {joined(ranges)}.")


VIEW = View(
    {
        "summary": Output("The summary sensitivity, specificity and ratios.", summary),
        "comparison": Output("The differences between groups, and their tests.", comparison),
        "heterogeneity": Output("How much accuracy varies between studies.", heterogeneity),
        "studies": Output("A table of each study's counts and accuracy.", studies),
        "forest": Output("Paired forest plots of sensitivity and specificity.", charts.forest),
        "curve": Output(
            "The summary ROC plot, with confidence and prediction regions.",
            charts.curve,
            ("confidence", "prediction"),
        ),
        "report": report_output(_methods, _results),
        "checks": measures.CHECKS,
    },
    default=["forest", "curve", "summary", "comparison", "heterogeneity"],
)
