"""Word what the tables, figures and report of a follow-up study share."""

from itertools import combinations
from typing import NamedTuple

from roc_docs_plugin.api import Subject, capitalized, joined, measures, typeset_note, worded
from roc_engine.authoring import FEWEST_FOR_COX, ORIGINS, Curve
from roc_engine.methods.time_dependent.keys import TimeDependentKeys

Analysis = Subject[TimeDependentKeys]


class WordedHorizon(NamedTuple):
    """A horizon, as values and readers name it."""

    prefix: str  # `at.five.`
    time: float
    words: str  # `5 years`


class WordedCutoff(NamedTuple):
    """A cut-off of one score at one horizon, as values and readers name it."""

    prefix: str
    condition: str  # `bilirubin ≥ 2 mg/dl`
    number: int  # among the block's cut-offs
    origin: str  # `chosen from these data`


def horizons(analysis: Analysis) -> list[WordedHorizon]:
    named = analysis.keys.named_horizons.items()
    return [
        WordedHorizon(f"at.{name}.", time, typeset_note(analysis.keys.time_words(time)))
        for name, time in named
    ]


def is_defined(analysis: Analysis, name: str) -> bool:
    return analysis.number(name) is not None


def estimated_horizons(analysis: Analysis) -> list[WordedHorizon]:
    first = analysis.curves[0].prefix
    return [at for at in horizons(analysis) if is_defined(analysis, f"{first}{at.prefix}auc")]


def pairs(analysis: Analysis) -> list[tuple[str, str, str]]:
    """List each pair of scores, with its prefix and both labels."""
    return [
        (f"{a.name}.vs.{b.name}.", analysis.label(a), analysis.label(b))
        for a, b in combinations(analysis.curves, 2)
    ]


def cutoffs(analysis: Analysis, curve: Curve, horizon: WordedHorizon) -> list[WordedCutoff]:
    sign = "≥" if analysis.text(f"{curve.prefix}direction") == "higher" else "≤"
    unit = analysis.score_unit(curve) or ("" if analysis.several else analysis.labels.unit or "")
    found = []
    for number, name in enumerate(analysis.keys.named_cutoffs):
        prefix = f"{curve.prefix}{horizon.prefix}at.{name}."
        if f"{prefix}threshold" in analysis:
            threshold = analysis.text(f"{prefix}threshold")
            words = f"{analysis.label(curve)} {sign} {threshold} {unit}".strip()
            origin = ORIGINS[analysis.text(f"{prefix}origin")]
            found.append(WordedCutoff(prefix, worded(words, threshold), number, origin))
    return found


def counted(analysis: Analysis, name: str, one: str, many: str) -> str:
    return f"{analysis.text(name)} {one if analysis.number(name) == 1 else many}"


def sizes(analysis: Analysis, horizon: WordedHorizon) -> str:
    """Say in a sentence how many were cases, controls and censored at a horizon."""
    labels, at = analysis.labels, horizon.prefix
    cases = counted(analysis, f"{at}cases", labels.cases or "case", analysis.cases)
    controls = counted(analysis, f"{at}controls", labels.controls or "control", analysis.controls)
    censored = _censored(analysis, f"{at}censored")
    return f"At {horizon.words} there were {cases} and {controls}, and {censored} by then."


def cohort(analysis: Analysis) -> str:
    """Say in a sentence how follow-up ended."""
    endings = [f"{analysis.text('events')} had the event"]
    if analysis.keys.competing:
        endings.append(f"{analysis.text('competing')} had a competing event")
    return f"Of {people(analysis)}, {joined([*endings, _censored(analysis, 'censored')])}."


def _censored(analysis: Analysis, name: str) -> str:
    return f"{analysis.text(name)} {'was' if analysis.number(name) == 1 else 'were'} censored"


def people(analysis: Analysis) -> str:
    if "clusters" not in analysis:
        return counted(analysis, "n", "participant", "participants")
    clusters = counted(analysis, "clusters", "cluster", "clusters")
    return f"{counted(analysis, 'n', 'observation', 'observations')} in {clusters}"


def event(analysis: Analysis) -> str:
    return f"“{analysis.curves[0].positive}”"


def competing(analysis: Analysis) -> str:
    names = [name for name in analysis.record.values if name.startswith("competing.outcome.")]
    return f"“{' or '.join(map(analysis.text, names))}”"


def definitions(analysis: Analysis) -> str:
    controls = f"were followed {analysis.text('controls_followed')} it without the event"
    if analysis.keys.competing:
        controls += f" or had a competing event (outcome {competing(analysis)}) by then"
    return (
        f"Cases had the event (outcome {event(analysis)}) by the horizon, and controls {controls}."
    )


def cox_horizons(analysis: Analysis) -> list[WordedHorizon]:
    """List the horizons whose weights are from a Cox model."""
    if analysis.keys.censoring == "kaplan-meier":
        return []
    return [at for at in horizons(analysis) if analysis.text(f"{at.prefix}censoring") == "cox"]


def weighting(analysis: Analysis) -> str:
    """Say how cases and controls were weighted for censoring, and what that assumes."""
    scores = "the scores" if analysis.several else "the score"
    start, cox = "Both were weighted by the inverse of the", cox_horizons(analysis)
    if not cox:
        return (
            f"{start} Kaplan-Meier probability of remaining uncensored, which assumes that "
            f"censoring is unrelated to {scores} and the outcome."
        )
    source = (
        f"a Cox model on the normal scores of {joined(list(map(analysis.label, analysis.curves)))}"
    )
    if len(cox) < len(estimated_horizons(analysis)):
        source += f" at {joined([at.words for at in cox])}, and otherwise from Kaplan-Meier"
    return (
        f"{start} probability of remaining uncensored, from {source}. This assumes that censoring "
        f"is related to the outcome only through {scores}."
    )


def choice_of_weights(analysis: Analysis) -> str:
    """State the rule that chose the weights, if one did."""
    if analysis.keys.censoring != "auto":
        return ""
    return (
        "The rule was to take the weights from a Cox model only if at least "
        f"{FEWEST_FOR_COX} participants were censored before the horizon and censoring was related "
        "to a score, in a test at the 10% level."
    )


def auc_intervals(analysis: Analysis) -> str:
    """Complete "the intervals are from …"."""
    words = f"the influence function{clustering(analysis)}"
    if analysis.keys.interval == "wald":
        return words
    names = (name for name in analysis.record.values if name.endswith("auc.method"))
    if any("newcombe" in analysis.text(name) for name in names):
        return (
            f"{words}, on the logit scale, and widened to Newcombe's score interval where few "
            "pairs are out of order"
        )
    return f"{words}, on the logit scale"


def concordance_intervals(analysis: Analysis) -> str:
    """Complete "the intervals are from …"."""
    scale = "" if analysis.keys.interval == "wald" else ", as t intervals on the logit scale"
    return f"the infinitesimal jackknife{clustering(analysis)}{scale}"


def proportion_intervals(analysis: Analysis) -> str:
    proportions = "wilson" if analysis.keys.interval == "wald" else "auto"
    return measures.binomial_method(proportions, " at the effective sample size")


def has_harrell(analysis: Analysis) -> bool:
    """Tell whether Harrell's C is given, as it is unless the weights are a Cox model's."""
    return horizons(analysis)[-1] not in cox_horizons(analysis)


def concordance_remarks(analysis: Analysis) -> list[str]:
    """Say what the concordances do with a competing event, and with dependent censoring."""
    remarks = []
    if analysis.keys.competing and analysis.text("competing_as") == "censoring":
        remarks.append("Both concordances treat a competing event as censoring.")
    elif analysis.keys.competing:
        remarks.append(
            "As in the AUC, someone with a competing event counts as never having the event."
        )
    if not has_harrell(analysis):
        remarks.append(
            "Uno's C has the Cox model's weights. Harrell's C is left out, because dropout that "
            "depends on a score biases it."
        )
    return remarks


def test_letter(analysis: Analysis) -> str:
    return "z" if analysis.keys.interval == "wald" else "t"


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
    harrell = {"concordance": "Harrell's C"} if has_harrell(analysis) else {}
    return harrell | {"concordance.uno": f"Uno's C to {horizons(analysis)[-1].words}"}
