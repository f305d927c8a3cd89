"""Tabulate and word the readers' sensitivity and specificity at each cut-off."""

from collections.abc import Iterator

from roc_docs_plugin.api import Cell, Table, joined, measures, worded
from roc_docs_plugin.methods.readers import wording
from roc_docs_plugin.methods.readers.wording import RATES, Analysis
from roc_engine.authoring import CHOSEN_WARNING


def means(analysis: Analysis) -> list[Table]:
    rows: list[list[Cell | str]] = [
        [
            Cell(wording.modality(analysis, own), worded(f"positive if {positive}", positive)),
            *(analysis.cell(f"{own.prefix}{at}.{rate}") for rate in RATES),
        ]
        for at, positive in wording.cutoffs(analysis).items()
        for own in analysis.curves
    ]
    header = ["Modality", *(f"Mean {rate} ({analysis.ci})" for rate in RATES)]
    notes = [f"{wording.sizes(analysis)} {wording.random_effects(analysis)}"]
    caption = "Sensitivity and specificity, averaged over readers"
    return [Table("cutoffs", caption, header, rows, notes)] if rows else []


def comparison(analysis: Analysis) -> list[Table]:
    pairs, p = wording.pairs(analysis), analysis.style.p_letter
    tests = {"p": p, "p_holm": f"Holm's {p}"} if len(pairs) > 1 else {"p": p}
    rows: list[list[Cell | str]] = [
        [
            Cell(
                f"{rate.capitalize()}, {' − '.join(labels)}",
                worded(f"positive if {positive}", positive),
            ),
            *(analysis.cell(f"{pair}.{at}.{rate}.{part}") for part in ("difference", *tests)),
        ]
        for at, positive in wording.cutoffs(analysis).items()
        for rate in RATES
        for pair, labels in pairs.items()
    ]
    header = ["Comparison", f"Difference ({analysis.ci})", *tests.values()]
    caption = "Differences in mean sensitivity and specificity"
    notes = [wording.random_effects(analysis)]
    return [Table("cutoff-comparison", caption, header, rows, notes)] if rows else []


def of_readers(analysis: Analysis) -> Iterator[Table]:
    columns = [(rate, own) for rate in RATES for own in analysis.curves]
    header = [f"{rate.capitalize()}, {wording.modality(analysis, own)}" for rate, own in columns]
    readers = {f"{name}.": label for name, label in wording.readers(analysis).items()}
    note = (
        f"A reader's {analysis.ci}s are {measures.binomial_method('auto')}. A mean's allow for the "
        "sampling of readers too."
    )
    for at, positive in wording.cutoffs(analysis).items():
        rows: list[list[Cell | str]] = [
            [label, *(analysis.cell(f"{own.prefix}{who}{at}.{rate}") for rate, own in columns)]
            for who, label in (readers | {"": "Mean"}).items()
        ]
        caption = f"Each reader's sensitivity and specificity, with {positive} as positive"
        yield Table(f"readers-{at.removeprefix('at.')}", caption, ["Reader", *header], rows, [note])


def methods(analysis: Analysis) -> Iterator[str]:
    if positives := list(wording.cutoffs(analysis).values()):
        yield (
            f"We did the same for sensitivity and specificity, with {joined(positives, 'or')} as "
            "positive."
        )
    if analysis.keys.chosen:
        yield CHOSEN_WARNING


def results(analysis: Analysis) -> Iterator[str]:
    pairs = wording.pairs(analysis)
    test, adjusted = ("p_holm", "adjusted ") if len(pairs) > 1 else ("p", "")
    for at, positive in wording.cutoffs(analysis).items():
        for rate, opening in zip(RATES, (f"With {positive} as positive, the", "The"), strict=True):
            each = [
                f"{analysis.estimate(f'{own.prefix}{at}.{rate}')} for "
                + wording.modality(analysis, own)
                for own in analysis.curves
            ]
            yield f"{opening} mean {rate} was {joined(each)}."
            for pair, (first, second) in pairs.items():
                name = f"{pair}.{at}.{rate}"
                p = f", with {adjusted}{analysis.p_value(f'{name}.{test}')}"
                yield (
                    f"The difference, {first} minus {second}, was "
                    f"{analysis.estimate(f'{name}.difference')}"
                    f"{'' if analysis.number(f'{name}.p') is None else p}."
                )
