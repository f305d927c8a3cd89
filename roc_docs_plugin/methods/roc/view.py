"""The view of `method: roc`."""

import re
from collections.abc import Collection
from typing import Any

from roc_docs_plugin.api import CHECKS, Output, View
from roc_docs_plugin.methods.roc import (
    bands,
    charts,
    comparing,
    comparison_tables,
    cutoff_tables,
    explorer,
    flow,
    legend,
    report,
    subgroups,
    tables,
    teaching,
)
from roc_engine.authoring import CRITERIA

# The warnings that concern only some outputs. Others, such as that of a small group, concern all.
_AUC, _TIES, _SUBGROUPS, _WITHHELD = (
    ("clipped",),
    ("tied-cutoffs",),
    ("small-subgroup",),
    ("withheld",),
)
_CUTOFFS = ("chosen-cutoff", *_TIES, *_WITHHELD)
# The outputs that print a cut-off's figures, and the names that exist only with `optimism`.
_AT_CUTOFFS = {
    "nomogram",
    *("curve", "cutoffs", "rates", "ratios", "f1", "flow", "confusion", "distribution", "report"),
    *("cutoff-comparison", "indeterminate"),
}
_TARGETS = ("sensitivity", "specificity", "miss_cost")
_CORRECTED = re.compile(r"\bat\.\w+\.(corrected|optimism)\.|\.vs\..*\.at\.")


def _has_rule(cutoffs: Any) -> bool:
    """Tell whether `cutoffs`, or any part of it, chooses by a rule and gives no value."""
    if not isinstance(cutoffs, dict):
        return cutoffs in CRITERIA
    is_number = (isinstance(cutoffs.get(key), int | float) for key in _TARGETS)
    return any(is_number) or any(map(_has_rule, cutoffs.values()))


def _correction(
    arguments: dict[str, Any], outputs: list[str], quoted: Collection[str]
) -> dict[str, Any]:
    """Ask for corrected figures wherever the site prints the apparent ones, or quotes them."""
    if arguments.get("optimism") is not None or not _has_rule(arguments.get("cutoffs", "youden")):
        return {}
    printing = _AT_CUTOFFS | {"subgroups"} if "subgroups" in arguments else _AT_CUTOFFS
    compares = "comparison" in outputs and (
        "cutoffs" in arguments or isinstance(arguments.get("margin"), dict)
    )
    is_quoted = any(map(_CORRECTED.search, quoted))
    return {"optimism": "quick"} if compares or is_quoted or printing & {*outputs} else {}


VIEW = View(
    {
        "summary": Output(
            "The AUC with its interval, and the group sizes.", tables.summary, warnings=_AUC
        ),
        "curve": Output(
            "The ROC curve.",
            charts.curve,
            ("curve", "mean_curve", "band", "smooth"),
            _AUC + _CUTOFFS,
        ),
        "cutoffs": Output("The next three together.", cutoff_tables.cutoffs, warnings=_CUTOFFS),
        "rates": Output(
            "Sensitivity, specificity and predictive values.",
            cutoff_tables.rates,
            warnings=_CUTOFFS,
        ),
        "ratios": Output(
            "Accuracy, J, likelihood ratios and odds ratio.",
            cutoff_tables.ratios,
            warnings=_CUTOFFS,
        ),
        "optimism": Output(
            "With `optimism: true`, the cut-off's interval and the corrected rates.",
            cutoff_tables.optimism,
            warnings=_CUTOFFS,
        ),
        "indeterminate": Output(
            "The worst and the best case at each cut-off, which `rates` has too.",
            cutoff_tables.extremes,
            warnings=_CUTOFFS,
        ),
        "f1": Output(
            "F1 and Matthews' coefficient at each cut-off.", cutoff_tables.f1, warnings=_CUTOFFS
        ),
        "flow": Output(
            "The flow of participants, as STARD draws it.", flow.flow, warnings=_CUTOFFS
        ),
        "bands": Output("With `bands`, their likelihood ratios.", bands.tables),
        "subgroups": Output(
            "With `subgroups`, the results in each.",
            subgroups.tables,
            warnings=_SUBGROUPS + _CUTOFFS,
        ),
        "forest": Output(
            "A forest plot of each curve's and subgroup's AUC.",
            subgroups.forest,
            warnings=_AUC + _SUBGROUPS,
        ),
        "comparison": Output(
            "The next one and, if the block gives `cutoffs`, the one after it.",
            comparison_tables.comparison,
            warnings=_CUTOFFS,
            warns_if=comparing.compares_at_cutoffs,
        ),
        "auc-comparison": Output("Each pair's difference in AUC.", comparison_tables.of_curves),
        "cutoff-comparison": Output(
            "Each pair's differences at the cut-offs.",
            comparison_tables.at_cutoffs,
            warnings=_CUTOFFS,
        ),
        "thresholds": Output(
            "The measures at every threshold.", tables.thresholds, ("thresholds",), _WITHHELD
        ),
        "counts": Output("Scores by outcome, with totals.", tables.counts, ("counts",), _WITHHELD),
        "rows": Output("Each participant's scores and outcome.", teaching.rows, ("rows",)),
        "nomogram": Output(
            "Fagan's nomogram at each cut-off.", teaching.nomograms, warnings=_CUTOFFS
        ),
        "confusion": Output(
            "The two-by-two table at each cut-off.", cutoff_tables.confusion, warnings=_CUTOFFS
        ),
        "distribution": Output(
            "The two groups' scores, with the cut-offs.",
            charts.distribution,
            ("distribution",),
            _CUTOFFS,
        ),
        "explorer": Output(
            "A cut-off that the reader can move.",
            explorer.explorer,
            ("curve", "distribution", "explorer"),
            _WITHHELD,
        ),
        # The paragraph itself says that an interval was capped, or a cut-off chosen.
        "report": Output(
            "A methods-and-results paragraph.", report.report, warnings=_TIES + _SUBGROUPS
        ),
        "legend": Output(
            "The figure's legend, as a journal asks for it.", legend.legend, ("band",), _AUC
        ),
        "checks": CHECKS,
        "calculator": Output(
            "A form that runs the analysis on a reader's own data, in their browser.",
            lambda _: [],
            brings=("summary", "curve", "cutoffs", "comparison", "explorer", "report", "checks"),
        ),
    },
    default=["summary", "curve", "cutoffs", "bands", "subgroups", "comparison"],
    settles=_correction,
)
