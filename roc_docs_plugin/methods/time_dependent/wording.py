"""The words that the tables, figures and report of a follow-up study share."""

from itertools import combinations
from typing import NamedTuple

from roc_docs_plugin.render.views.subject import Subject, capitalized, joined
from roc_docs_plugin.render.views.typesetting import typeset_note
from roc_engine.keys.cutoffs import ORIGINS
from roc_engine.methods.time_dependent.keys import TimeDependentKeys
from roc_engine.results.record import Curve

Analysis = Subject[TimeDependentKeys]

WEIGHTING = (
    "Both were weighted by the inverse of the Kaplan-Meier probability of remaining uncensored, "
    "which assumes that censoring is unrelated to the score and the outcome."
)


class Horizon(NamedTuple):
    prefix: str  # `at.five.`
    time: float
    words: str  # `5 years`


class Cutoff(NamedTuple):
    prefix: str
    condition: str  # `bilirubin ≥ 2 mg/dl`
    number: int  # among the block's cut-offs
    origin: str  # `chosen from these data`


def horizons(analysis: Analysis) -> list[Horizon]:
    named = analysis.keys.named_horizons.items()
    return [
        Horizon(f"at.{name}.", time, typeset_note(analysis.keys.time_words(time)))
        for name, time in named
    ]


def is_defined(analysis: Analysis, name: str) -> bool:
    return analysis.number(name) is not None


def estimated_horizons(analysis: Analysis) -> list[Horizon]:
    first = analysis.curves[0].prefix
    return [at for at in horizons(analysis) if is_defined(analysis, f"{first}{at.prefix}auc")]


def pairs(analysis: Analysis) -> list[tuple[str, str, str]]:
    """Each pair of scores: its prefix and both labels."""
    return [
        (f"{a.name}.vs.{b.name}.", analysis.label(a), analysis.label(b))
        for a, b in combinations(analysis.curves, 2)
    ]


def cutoffs(analysis: Analysis, curve: Curve, horizon: Horizon) -> list[Cutoff]:
    sign = "≥" if analysis.text(f"{curve.prefix}direction") == "higher" else "≤"
    unit = analysis.score_unit(curve) or ("" if analysis.several else analysis.labels.unit or "")
    found = []
    for number, name in enumerate(analysis.keys.named_cutoffs):
        prefix = f"{curve.prefix}{horizon.prefix}at.{name}."
        if f"{prefix}threshold" in analysis:
            threshold = analysis.text(f"{prefix}threshold")
            condition = f"{analysis.label(curve)} {sign} {threshold} {unit}".strip()
            origin = ORIGINS[analysis.text(f"{prefix}origin")]
            found.append(Cutoff(prefix, condition, number, origin))
    return found


def counted(analysis: Analysis, name: str, one: str, many: str) -> str:
    return f"{analysis.text(name)} {one if analysis.number(name) == 1 else many}"


def sizes(analysis: Analysis, horizon: Horizon) -> str:
    """`85 cases and 159 controls; 68 censored by then`."""
    labels, at = analysis.labels, horizon.prefix
    cases = counted(analysis, f"{at}cases", labels.cases or "case", analysis.cases)
    controls = counted(analysis, f"{at}controls", labels.controls or "control", analysis.controls)
    return f"{cases} and {controls}; {analysis.text(at + 'censored')} censored by then"


def cohort(analysis: Analysis) -> str:
    """`312 people: 125 events, 19 competing events and 168 censored`."""
    endings = [counted(analysis, "events", "event", "events")]
    if analysis.keys.competing:
        endings.append(counted(analysis, "competing", "competing event", "competing events"))
    return f"{people(analysis)}: {joined([*endings, analysis.text('censored') + ' censored'])}"


def people(analysis: Analysis) -> str:
    if "clusters" not in analysis:
        return counted(analysis, "n", "person", "people")
    clusters = counted(analysis, "clusters", "cluster", "clusters")
    return f"{counted(analysis, 'n', 'observation', 'observations')} in {clusters}"


def event(analysis: Analysis) -> str:
    return f"“{analysis.curves[0].positive}”"


def competing(analysis: Analysis) -> str:
    names = [name for name in analysis.record.values if name.startswith("competing.outcome.")]
    return f"“{' or '.join(map(analysis.text, names))}”"


def definitions(analysis: Analysis) -> str:
    controls = "were followed beyond it"
    if analysis.keys.competing:
        controls += f" or had a competing event (outcome {competing(analysis)}) by then"
    return (
        f"Cases had the event (outcome {event(analysis)}) by the horizon, and controls {controls}."
    )


def clustering(analysis: Analysis) -> str:
    return ", summed within clusters" if "clusters" in analysis else ""


def directions(analysis: Analysis) -> str:
    labels: dict[str, list[str]] = {}
    for curve in analysis.curves:
        way = analysis.text(f"{curve.prefix}direction")
        labels.setdefault(way, []).append(analysis.label(curve))
    ways = [f"{way} values of {joined(names)}" for way, names in labels.items()]
    return f"{capitalized(' and '.join(ways))} were taken to mean a higher risk."


def concordance_names(analysis: Analysis) -> dict[str, str]:
    return {
        "concordance": "Harrell's C",
        "concordance.uno": f"Uno's C to {horizons(analysis)[-1].words}",
    }
