"""The methods and results of a simulation study, as a paper would give them."""

from collections.abc import Iterator

from roc_docs_plugin.api import chance, constant, joined, percent, reporting
from roc_docs_plugin.methods.simulation import wording
from roc_docs_plugin.methods.simulation.wording import Repeats

_DISTRIBUTIONS = {
    "normal": "was normally distributed in each group",
    "log-normal": "was log-normally distributed in each group",
    "ordinal": "was an ordinal rating",
    "risk": "was a predicted risk",
}


def _methods(repeats: Repeats) -> Iterator[str]:
    keys = repeats.keys
    score = keys.simulate.markers[keys.score or next(iter(keys.simulate.markers))]
    yield f"We simulated {constant(keys.repeats)} studies of {wording.study_size(repeats)}."
    marker = f"The marker, {repeats.labels.marker}," if repeats.labels.marker else "The score"
    yield (
        f"{marker} {_DISTRIBUTIONS[score.distribution or 'normal']}, with a true area under the "
        f"ROC curve (AUC) of {repeats.text('true_auc')}."
    )
    yield (
        f"In each study we estimated the AUC, calculated {reporting.confidence_intervals(repeats)} "
        f"by several methods, and tested the AUC against {chance()}."
    )
    if cutoffs := list(wording.cutoffs(repeats).values()):
        yield (
            f"We also compared each study's sensitivity and specificity with their true values at "
            f"{joined(cutoffs)}."
        )


def _results(repeats: Repeats) -> Iterator[str]:
    if repeats.number("auc") is None:
        yield from reporting.findings(repeats, {"the mean AUC": "auc"})
    else:
        yield (
            f"The mean AUC was {repeats.text('auc')}, a bias of {repeats.text('bias')} (Monte "
            f"Carlo standard error {repeats.text('bias.se', 4)})."
        )
    yield (
        f"The CI contained the true AUC in {repeats.text('coverage.delong')} of studies with "
        f"DeLong's method, {repeats.text('coverage.logit')} with DeLong's method on the logit "
        f"scale and {repeats.text('coverage.hanley_mcneil')} with Hanley and McNeil's method."
    )
    if repeats.number("no_interval"):
        lacking = _studies(repeats, "no_interval")
        yield f"We could calculate none of these in {lacking}, and counted that as a miss."
    if "coverage.auto" in repeats:
        yield (
            "Where DeLong's method does not suit a study, the default takes the outer limits of "
            f"the logit and Newcombe's intervals; its coverage was {repeats.text('coverage.auto')}."
        )
    if repeats.number("no_auc"):
        yield f"The mean leaves out {_studies(repeats, 'no_auc')} with no cases or no controls."
    yield (
        f"The test was significant at the {percent(1 - repeats.keys.level)} level in "
        f"{repeats.text('rejection')} of studies."
    )
    for prefix, cutoff in wording.cutoffs(repeats).items():
        yield from _at_cutoff(repeats, prefix, cutoff)


def _studies(repeats: Repeats, name: str) -> str:
    return f"{repeats.text(name)} {'study' if repeats.number(name) == 1 else 'studies'}"


def _at_cutoff(repeats: Repeats, prefix: str, cutoff: str) -> Iterator[str]:
    def mean(name: str) -> str:
        return repeats.text(prefix + name)

    if repeats.number(f"{prefix}sensitivity.apparent") is None:
        yield f"Too few studies could find {cutoff} to give its mean accuracy."
        return
    yield (
        f"At {cutoff}, the studies reported a mean sensitivity of {mean('sensitivity.apparent')} "
        f"and specificity of {mean('specificity.apparent')}, against true means of "
        f"{mean('sensitivity.true')} and {mean('specificity.true')}."
    )
    if repeats.number(f"{prefix}no_cutoff"):
        yield f"These leave out {_studies(repeats, f'{prefix}no_cutoff')} with no such cut-off."


REPORT = reporting.report_output(_methods, _results)
