"""Fagan's nomogram: a straight line from the pre-test probability through a likelihood ratio.

Heights are logarithms of odds. The left scale runs downwards and the middle one is half as tall, so
the line meets the right scale at the post-test probability.
"""

import math
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from roc_docs_plugin.render.figures.chart import Axis, Chart, Layer, Line, Points, Ruler
from roc_docs_plugin.render.views import weighting
from roc_docs_plugin.render.views.formatting import constant, tabled
from roc_docs_plugin.render.views.subject import Subject
from roc_docs_plugin.render.views.typesetting import typeset
from roc_engine.results.record import Curve

_BEFORE, _RATIO, _AFTER = 0.15, 0.5, 0.85
_USUAL_DECADES, _MOST_DECADES = 3, 5


def _log_odds(probability: float) -> float:
    return math.log10(probability / (1 - probability))


def _rulers(decades: int) -> list[Layer]:
    """Make the three scales. The roundest ticks come first, to be kept where not all fit."""
    small = [factor * 10.0**-power for factor in (1, 5, 2) for power in range(1, decades + 1)]
    shares = [0.5, *(each for low in small if low < 0.5 for each in (low, 1 - low)), 0.3, 0.7]
    ticks = [(_log_odds(share), typeset(f"{100 * share:.7g}")) for share in shares]
    powers = sorted(range(-decades, decades + 1), key=abs)
    ratios = [factor * 10.0**power for factor in (1, 3) for power in powers]
    middle = [
        (math.log10(r) / 2, typeset(f"{r:.5f}".rstrip("0")) if r < 1 else constant(r))
        for r in ratios
    ]
    return [
        Ruler(_BEFORE, [(-at, text) for at, text in ticks], "left"),
        Ruler(_RATIO, [tick for tick in middle if tick[0] <= decades / 2], "right"),
        Ruler(_AFTER, ticks, "right"),
    ]


def nomogram(
    subject: Subject[Any], curve: Curve, prefix: str, test: str, remarks: Sequence[str] = ()
) -> Chart:
    """Draw the two results of a test, whose values' names begin with `prefix`."""
    values = subject.record.values
    before, npv = values[f"{curve.prefix}prevalence"], values[f"{prefix}npv"]
    missed = replace(npv, value=1 - npv.value) if isinstance(npv.value, int | float) else npv
    results = (
        ("positive", "LR+", subject.text(f"{prefix}lr_positive", 2), values[f"{prefix}ppv"]),
        ("negative", "LR−", subject.text(f"{prefix}lr_negative"), missed),
    )
    layers: list[Layer] = []
    found, undrawn, furthest = [], [], 0.0
    for style, (result, name, ratio, after) in enumerate(results):
        words = f"{result.capitalize()} result: {name}\xa0{ratio}, post-test probability\xa0"
        found.append(words + tabled(after))
        ends = [
            own for own in (before.value, after.value) if isinstance(own, float) and 0 < own < 1
        ]
        if len(ends) < 2:
            why = after.reason or "these scales cannot show a certainty"
            undrawn.append(f"{found[-1]}. It has no line, as {why}.")
            continue
        x, y = (_BEFORE, _AFTER), (-_log_odds(ends[0]), _log_odds(ends[1]))
        layers += [Line(x, y, style, found[-1]), Points(x, y, style, sizes=[0.6, 0.6])]
        furthest = max(furthest, *map(abs, y))
    decades = min(max(math.ceil(furthest - 0.01), _USUAL_DECADES), _MOST_DECADES)
    names = "Pre-test probability (%)", "Likelihood ratio", "Post-test probability (%)"
    start = f"The pre-test probability is {tabled(before)}"
    if subject.keys.prevalence is None:
        is_weighted = weighting.is_weighted(subject)
        start += ", the estimated prevalence" if is_weighted else ", the prevalence in this sample"
    return Chart(
        "nomogram",
        f"Fagan's nomogram for {test}. {start}. {'. '.join(found)}.",
        Axis("", ticks=list(zip((_BEFORE, _RATIO, _AFTER), names, strict=True))),
        Axis("", -decades - 0.02, decades + 0.02, ticks=[]),
        [*_rulers(decades), *layers],
        [
            f"Each line runs from the pre-test probability, through a likelihood ratio (LR) of "
            f"{test}, to the post-test probability. {start}.",
            *undrawn,
            *remarks,
        ],
        aspect=1.15,
    )
