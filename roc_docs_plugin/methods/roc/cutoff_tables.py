"""The tables of an ROC analysis' cut-offs."""

from collections.abc import Sequence

from roc_docs_plugin.api import Cell, Table, grouping, indeterminate, measures, weighting, worded
from roc_docs_plugin.methods.roc import wording
from roc_docs_plugin.methods.roc.wording import Analysis, Cut

_RATES = ("sensitivity", "specificity", "ppv", "npv")
_RATIOS = ("accuracy", "youden", "lr_positive", "lr_negative", "odds_ratio")


def _heading(cut: Cut) -> Cell:
    analysis = cut.analysis
    name = ", ".join(
        filter(None, [analysis.heading(cut.curve) if cut.curve.name else "", cut.title])
    )
    return Cell(cut.condition, name, analysis.record.values[f"{cut.prefix}threshold"].reason)


def _cells(cut: Cut, names: Sequence[str]) -> list[Cell | str]:
    if not cut.exists:
        return ["–"] * len(names)
    return [cut.analysis.cell(cut.prefix + name, measures.MEASURES[name][1]) for name in names]


def _rows(cut: Cut, names: Sequence[str], *origin: str) -> list[list[Cell | str]]:
    """Make a cut-off's row and, if it was corrected for being chosen, a row of that."""
    analysis, heading = cut.analysis, _heading(cut)
    rows = [[heading, *origin, *_cells(cut, names)]]
    if _has_corrected_row(cut):
        at = f"{cut.prefix}corrected."
        cells = (analysis.cell(at + name, measures.MEASURES[name][1]) for name in names)
        if origin:
            rows.append([heading, "corrected for the choice", *cells])
        else:
            detail = ", ".join(filter(None, [heading.detail, "corrected"]))
            rows.append([heading._replace(detail=detail), *cells])
    return rows


def _has_corrected_row(cut: Cut) -> bool:
    return cut.exists and f"{cut.prefix}corrected.ppv" in cut.analysis


def _correction_note(analysis: Analysis) -> list[str]:
    cut = next(filter(_has_corrected_row, wording.cuts(analysis)), None)
    if cut is None:
        return []
    return [
        "Corrected figures are what to expect in new data. They are from repeating the choice in "
        f"{wording.optimism_method(analysis, cut.curve)}."
    ]


def _uncorrected(cut: Cut) -> list[str]:
    return cut.uncorrected(f"{weighting.of_curve(cut.analysis, cut.curve)} at {cut.condition}")


def _headings(names: Sequence[str]) -> list[str]:
    return [measures.MEASURES[name][0] for name in names]


def cutoffs(analysis: Analysis) -> list[Table]:
    return rates(analysis) + ratios(analysis) + optimism(analysis)


def rates(analysis: Analysis) -> list[Table]:
    cuts = wording.cuts(analysis)
    if not cuts:
        return []
    rules = dict.fromkeys(
        f"The cut-off marked “{cut.title}” has the {cut.criterion}."
        for cut in cuts
        if cut.criterion not in ("", cut.title)
    )
    return [
        Table(
            "cutoffs",
            grouping.caption(analysis, f"Accuracy at each cut-off, with {analysis.ci}s"),
            ["Positive if", "Source of cut-off", *_headings(_RATES)],
            [row for cut in cuts for row in _rows(cut, _RATES, cut.origin)],
            [
                *rules,
                measures.proportions_note(analysis),
                *_correction_note(analysis),
                *(text for cut in cuts if cut.exists for text in _uncorrected(cut)),
                *wording.pooled_cutoffs(analysis),
            ],
        ),
        *extremes(analysis),
    ]


def extremes(analysis: Analysis) -> list[Table]:
    def heading(cut: Cut) -> str:
        condition = cut.condition
        return worded(f"{analysis.heading(cut.curve)} {condition} ({cut.origin})", condition)

    tests = [(cut.prefix, heading(cut)) for cut in wording.cuts(analysis) if cut.exists]
    return indeterminate.tables(analysis, tests, measures.proportion_method(analysis))


def ratios(analysis: Analysis) -> list[Table]:
    return _further(analysis, "ratios", "Further measures", _RATIOS, measures.ratios_note(analysis))


def f1(analysis: Analysis) -> list[Table]:
    what = "F1 and Matthews' coefficient"
    return _further(analysis, "f1", what, ("f1", "mcc"), measures.f1_note(analysis))


def _further(
    analysis: Analysis, name: str, what: str, names: Sequence[str], note: str
) -> list[Table]:
    rows = [row for cut in wording.cuts(analysis) if cut.exists for row in _rows(cut, names)]
    caption = grouping.caption(analysis, f"{what}, with {analysis.ci}s")
    return [Table(name, caption, ["Positive if", *_headings(names)], rows, [note])] if rows else []


def optimism(analysis: Analysis) -> list[Table]:
    cuts = [cut for cut in wording.cuts(analysis) if cut.is_corrected]
    if not cuts or analysis.keys.optimism == "quick":
        return []

    def corrected(cut: Cut, name: str) -> Cell:
        apparent = analysis.text(cut.prefix + name)
        cell = analysis.cell(f"{cut.prefix}corrected.{name}")
        detail = "; ".join(filter(None, [cell.detail, f"apparent {apparent}"]))
        return cell._replace(detail=worded(detail, cell.detail, apparent))

    names, curve = ("sensitivity", "specificity", "youden"), cuts[0].curve
    note = f"The choice was repeated in {wording.optimism_method(analysis, curve)}"
    if analysis.keys.optimism == "cross-validation":
        note += f", and for the cut-off's interval in {wording.bootstrap(analysis, curve)}"
    return [
        Table(
            "optimism",
            grouping.caption(analysis, "Corrected for choosing the cut-off from these data"),
            ["Positive if", f"Cut-off's {analysis.ci}", *_headings(names)],
            [
                [
                    _heading(cut),
                    analysis.interval(f"{cut.prefix}threshold"),
                    *(corrected(cut, name) for name in names),
                ]
                for cut in cuts
            ],
            [f"{note}."],
        )
    ]


def confusion(analysis: Analysis) -> list[Table]:
    def caption(cut: Cut) -> str:
        about = ", ".join(filter(None, [cut.title, cut.origin]))
        return f"Results of {grouping.named(analysis, cut.curve)} at {cut.condition} ({about})"

    cuts = (cut for cut in wording.cuts(analysis) if cut.exists)
    return [
        measures.confusion_table(analysis, cut.prefix, caption(cut), wording.corrections([cut]))
        for cut in cuts
    ]
