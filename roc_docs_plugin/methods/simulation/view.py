"""The view of `method: simulation`."""

from roc_docs_plugin.api import (
    Axis,
    Cell,
    Chart,
    Layer,
    Line,
    Output,
    Points,
    Printed,
    Table,
    View,
    capitalized,
    counted,
    percent,
    printed,
)
from roc_docs_plugin.methods.simulation import wording
from roc_docs_plugin.methods.simulation.report import REPORT
from roc_docs_plugin.methods.simulation.wording import Repeats

_INTERVALS = {
    "auto": "default",
    "delong": "DeLong",
    "logit": "logit",
    "hanley_mcneil": "Hanley-McNeil",
}
_RATES = {"sensitivity": "Sensitivity", "specificity": "Specificity", "youden": "Youden's J"}


def _with_error(repeats: Repeats, name: str) -> Cell:
    """Show an average above its Monte Carlo error in the same unit."""
    value, error = repeats.record.values[name], repeats.record.values[f"{name}.se"]
    if error.value is None:
        return Cell(repeats.text(name), reason=value.reason)
    text = printed(error, ".2%" if value.kind == "proportion" else ".4f")
    return Cell(repeats.text(name), Printed(f"± {text}", {"Monte Carlo SE": error}))


_ERRORS = "The figure after ± is the Monte Carlo standard error."


def summary(repeats: Repeats) -> list[Table]:
    headings = {
        "auc": "Mean AUC",
        "bias": "Bias",
        "best_direction_auc": "Mean AUC, had the data chosen the direction",
        **{
            f"coverage.{name}": f"Coverage of the {words} {repeats.ci}"
            for name, words in _INTERVALS.items()
            if f"coverage.{name}" in repeats
        },
        "rejection": f"Studies significant at the {percent(1 - repeats.keys.level)} level",
    }
    rows: list[list[Cell | str]] = [["True AUC", repeats.text("true_auc")]]
    rows += [[heading, _with_error(repeats, name)] for name, heading in headings.items()]
    notes = [f"Coverage is the share of studies whose interval contains the true AUC. {_ERRORS}"]
    if repeats.number("no_auc"):
        notes.append(
            f"Means leave out {counted(repeats.text('no_auc'), 'study')} with an empty group."
        )
    return [
        Table(
            "summary", f"The AUC in {wording.studies(repeats)}", ["Measure", "Value"], rows, notes
        )
    ]


def cutoffs(repeats: Repeats) -> list[Table]:
    return [_cutoff_table(repeats, *each) for each in wording.cutoffs(repeats).items()]


def _cutoff_table(repeats: Repeats, prefix: str, cutoff: str) -> Table:
    def cell(name: str) -> Cell:
        return _with_error(repeats, name) if name in repeats else Cell("")

    parts = ("apparent", "true", "optimism", "coverage")
    rows = [
        [Cell(heading), *(cell(f"{prefix}{rate}.{part}") for part in parts)]
        for rate, heading in _RATES.items()
    ]
    notes = [
        "“Reported” is the mean of the studies' own estimates. “True” is the mean accuracy of "
        f"their cut-offs in the population. Coverage is that of the ordinary {repeats.ci}.",
        _ERRORS,
    ]
    if repeats.number(f"{prefix}no_cutoff"):
        notes.append(
            f"There was no such cut-off in {repeats.text(f'{prefix}no_cutoff')} of the studies. "
            "They are left out of the means, and count against the coverage."
        )
    header = ["Measure", "Reported", "True", "Optimism", "Coverage"]
    caption = f"Accuracy at {cutoff}, in {wording.studies(repeats)}"
    return Table("cutoffs", caption, header, rows, notes)


def intervals(repeats: Repeats) -> list[Chart]:
    series, truth = repeats.record.series["intervals"], repeats.number("true_auc") or 0.0
    end = max(series["study"], default=1) + 1
    layers: list[Layer] = []
    # Bars, as a hundred markers would merge. A miss differs by its marker as well as its colour.
    missed: list[tuple[float, float]] = []
    columns = (series[name] for name in ("study", "auc", "low", "high", "covers"))
    for study, auc, low, high, covers in zip(*columns, strict=True):
        layers.append(Line((study, study), (low, high), 0 if covers else 1, thin=True, solid=True))
        missed += [] if covers else [(study, auc)]
    layers += [
        Line((), (), 0, f"A study's DeLong {repeats.ci}", thin=True),
        Points([x for x, _ in missed], [y for _, y in missed], 1, "The AUC of a study that missed"),
        Line((0, end), (truth, truth), 6, f"True AUC, {repeats.text('true_auc')}", solid=True),
    ]
    low, high = min([truth, *series["low"]]), max([truth, *series["high"]])
    margin = max((high - low) / 25, 1e-3)
    coverage = f"Coverage was {repeats.text('coverage.delong')} in {wording.studies(repeats)}."
    return [
        Chart(
            "intervals",
            f"The first studies' intervals for the AUC, around the true value. {coverage}",
            Axis("Study", 0, end),
            Axis("AUC", max(low - margin, 0), min(high + margin, 1), bounded=True),
            layers,
            [coverage],
            aspect=0.72,
        )
    ]


def optimism(repeats: Repeats) -> list[Chart]:
    layers: list[Layer] = []
    values = []
    for style, (prefix, cutoff) in enumerate(wording.cutoffs(repeats).items()):
        series = repeats.record.series[f"{prefix}youden"]
        label = (
            f"{capitalized(cutoff)}: mean optimism\xa0{repeats.text(f'{prefix}youden.optimism')}"
        )
        layers.append(Points(series["true"], series["apparent"], style, label, style))
        values += [*series["true"], *series["apparent"]]
    if not values:
        return []
    drawn = max(len(layer.x) for layer in layers if isinstance(layer, Points))
    low, high = min(values) - 0.02, max(values) + 0.02
    entries = "; ".join(layer.label for layer in layers)
    return [
        Chart(
            "optimism",
            f"Youden's J as the first studies reported it, against its true value. {entries}.",
            Axis("True Youden's J at the study's cut-off", low, high, bounded=True),
            Axis("Youden's J that the study reported", low, high, bounded=True),
            [*layers, Line((low, high), (low, high), None, "No optimism")],
            [f"The figure shows the first {drawn} of {wording.studies(repeats)}."],
        )
    ]


VIEW = View(
    {
        "summary": Output("The AUC's bias, its intervals' coverage and its test's power.", summary),
        "intervals": Output("The first hundred studies' intervals.", intervals, ("intervals",)),
        "cutoffs": Output("Reported against true accuracy at each cut-off.", cutoffs),
        "optimism": Output("Reported against true J, study by study.", optimism, ("youden",)),
        "report": REPORT,
    },
    default=["summary", "intervals", "cutoffs"],
)
