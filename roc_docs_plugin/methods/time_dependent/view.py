"""Build the outputs of `method: time-dependent`."""

from roc_docs_plugin.api import Output, View, measures, report_output
from roc_docs_plugin.methods.time_dependent import charts, report, tables

VIEW = View(
    {
        "summary": Output("The AUC at each horizon.", tables.summary),
        "curve": Output("The ROC curve at each horizon.", charts.curve, ("curve",)),
        "over-time": Output("The AUC against the horizon.", charts.over_time, ("over_time",)),
        "concordance": Output("Harrell's and Uno's concordance.", tables.concordance),
        "cutoffs": Output("Sensitivity and specificity at each cut-off.", tables.cutoffs),
        "comparison": Output("The differences of each pair of scores.", tables.comparison),
        "report": report_output(report.methods, report.results),
        "checks": measures.CHECKS,
    },
    default=["summary", "curve", "concordance", "cutoffs", "comparison"],
)
