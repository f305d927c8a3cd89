"""Word how predicted risks were judged against an event by a horizon. Without one, say nothing."""

from typing import Any

from roc_docs_plugin.render.views import grouping
from roc_docs_plugin.render.views.subject import Subject, joined
from roc_docs_plugin.render.views.typesetting import typeset_note
from roc_engine.keys.follow_up import FEWEST_FOR_COX


def by_horizon(subject: Subject[Any]) -> str:
    """Write ` by 5 years`, to follow "risk"."""
    keys = subject.keys
    return f" by {typeset_note(keys.horizon_words)}" if keys.time is not None else ""


def method(subject: Subject[Any], within: str) -> list[str]:
    """Say how censoring was allowed for. `within` names the sets that have an observed risk."""
    if subject.keys.time is None:
        return []
    estimator = "Aalen-Johansen" if subject.keys.competing else "Kaplan-Meier"
    by_cox = [c for c in subject.curves if subject.text(f"{c.prefix}censoring") == "cox"]
    sentences = [f"Cases had the event{by_horizon(subject)}."]
    if subject.keys.competing:
        sentences.append("Participants with a competing event before then counted as controls.")
    if len(by_cox) < len(subject.curves):
        sentences.append(
            f"Observed risks are {estimator} estimates, {within}, which assume that censoring is "
            "unrelated to the outcome."
        )
    if by_cox:
        names = dict.fromkeys(grouping.group(subject, curve) for curve in by_cox)
        start = "Known" if len(by_cox) == len(subject.curves) else f"In {joined([*names])}, known"
        sentences.append(
            f"{start} outcomes were weighted by the inverse of the probability of remaining "
            "uncensored, from a Cox model on the normal scores of the predicted risks."
        )
    return sentences


def choice(subject: Subject[Any]) -> str:
    """State the rule that chose between Kaplan-Meier's weights and a Cox model's, if one did."""
    if subject.keys.time is None or subject.keys.censoring != "auto":
        return ""
    return (
        "The rule was to allow for censoring by a Cox model only if at least "
        f"{FEWEST_FOR_COX} participants were censored before the horizon and censoring was related "
        "to a predicted risk, in a test at the 10% level."
    )
