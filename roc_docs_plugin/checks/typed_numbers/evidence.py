"""How far the words around a number say that it is a certain value.

A page has hundreds of values, so a short number matches one by chance. The fewer digits a number
has, the more of its sentence must agree.
"""

import re
from collections.abc import Mapping
from enum import IntEnum

from roc_docs_plugin.checks.typed_numbers.mentions import Mention
from roc_engine.results.record import Value


class Evidence(IntEnum):
    CHANCE = 0
    LIKELY = 1  # worth a look, and no more
    CLEAR = 2  # nothing speaks against it
    NAMED = 3  # the sentence says that this is what it is


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.I)


# The words by which prose names a measure, for the last word of a value's name.
_MEASURES = {
    "auc": _words(r"AUCs?|AUROC|areas?|c[- ](?:statistic|index)"),
    "sensitivity": _words(r"sensitiv\w+|sens|recall|true[- ]positive rate|detect(?:s|ed)"),
    "specificity": _words(r"specific\w*|spec|true[- ]negative rate"),
    "ppv": _words(r"PPV|positive predictive|precision"),
    "npv": _words(r"NPV|negative predictive"),
    "accuracy": _words(r"accura(?:cy|te)"),
    "youden": _words(r"Youden(?:['’]s)? (?:index|J)|(?-i:J)"),
    "lr_positive": _words(r"LR ?\+?|likelihood ratios?"),
    "lr_negative": _words(r"LR ?[-−]?|likelihood ratios?"),
    "odds_ratio": _words(r"odds ratio|DOR"),
    "difference": _words(r"differ\w*|gain|gap|(?:ahead|behind|higher|lower|better|beat \w+) by"),
    "threshold": _words(r"cut-?offs?|cut-?points?|thresholds?|or (?:above|below|more|less)|[≥≤]"),
    "prevalence": _words(r"prevalence"),
    "se": _words(r"(?-i:SE)|standard errors?"),
    "p": _words(r"p(?:[- ]values?)?"),
    "statistic": _words(r"statistic|(?-i:[zZt])|χ²"),
    "average_precision": _words(r"average precision|(?-i:AP)"),
}
_SAME_WORDS = {"partial_auc": "auc", "standardized": "auc", "true_auc": "auc", "p_holm": "p"}
_OTHER_STATISTICS = _words(
    r"correlations?|kappa|(?-i:r|R²|OR|HR|RR|ICC|SD)|hazard|relative risk|mean|median|averaged?"
)
_RIVALS = [*_MEASURES.values(), _OTHER_STATISTICS]
_INTERVAL = _words(r"CIs?|intervals?|limits?|bounds?")
# As in "47.6% were women".
_OF_PEOPLE = re.compile(
    r"[*_]* (of(?! (the |all )?(time|pairs|cases|controls))"
    r"|were|was|are|is|had|has|have|gave|\w+ed)\b"
)
_ABOUT_THE_TEST = _words(
    r"it|we|that|this|or|tests?|markers?|scores?|ratings?|models?|assays?|curves?|cases|controls"
    r"|(discriminat|perform|classif|correct|identif|rank|estimat|result|value)\w*"
)
_PEOPLE = r"(patients|participants|subjects|people|women|men|children|adults|rows|samples|images)"
_COUNTS = {
    "n": rf"{_PEOPLE}(?! with)",
    "cases": rf"cases|{_PEOPLE} with (the )?(disease|condition)",
    "controls": rf"controls|{_PEOPLE} without (the )?(disease|condition)",
    "excluded": rf"({_PEOPLE} )?(were )?excluded",
    "tp": "true[- ]positives",
    "fp": "false[- ]positives",
    "tn": "true[- ]negatives",
    "fn": "false[- ]negatives",
}


def measure_of(name: str) -> str:
    """Name a value's measure: `at.best.ppv.low` is a `ppv`."""
    last = re.sub(r"\.(low|high)$", "", name).rpartition(".")[2]
    return _SAME_WORDS.get(last, last)


def evidence(mention: Mention, name: str, values: Mapping[str, Value]) -> Evidence:
    """Judge whether a number that has the digits of `values[name]` really is that value."""
    value, measure = values[name], measure_of(name)
    if value.kind == "count" or mention.is_whole:
        return _of_count(mention, measure) if value.kind == "count" else Evidence.CHANCE
    if not _could_be(mention, measure, value):
        return Evidence.CHANCE
    words = _MEASURES.get(measure) or _words(re.escape(measure).replace("_", "[-_ ]"))
    distance, rival = mention.distance(words), min(map(mention.distance, _RIVALS))
    is_named = distance <= min(rival, 60)
    if name.endswith((".low", ".high")):
        is_anothers = not is_named and rival <= 60
        return Evidence.CHANCE if is_anothers else _of_limit(mention, name, values, is_named)
    if mention.digits == 2:
        is_result = not mention.is_round or mention.leads_an_interval
        return (
            Evidence.NAMED if is_named and is_result and not mention.is_cited else Evidence.CHANCE
        )
    if mention.is_cited:
        return Evidence.LIKELY if is_named or mention.digits > 3 else Evidence.CHANCE
    if is_named:
        return Evidence.NAMED
    if words.search(mention.context):  # as in "sensitivity and specificity were … and …"
        return Evidence.LIKELY
    return (
        Evidence.CHANCE if value.kind == "threshold" or rival <= 60 else _unnamed(mention, measure)
    )


def _unnamed(mention: Mention, measure: str) -> Evidence:
    """Judge a number that its sentence does not name.

    It must at least seem to be about the test.
    """
    if mention.is_percent and _OF_PEOPLE.match(mention.after):
        return Evidence.CHANCE
    is_apt = bool(_ABOUT_THE_TEST.search(mention.context))
    if measure == "auc" or mention.digits > 3:
        return Evidence.CLEAR if is_apt else Evidence.LIKELY
    is_headline = measure in ("sensitivity", "specificity")
    return Evidence.LIKELY if is_headline and is_apt else Evidence.CHANCE


def _could_be(mention: Mention, measure: str, value: Value) -> bool:
    if mention.digits < 2:
        return False
    if value.kind == "threshold":
        return not mention.is_percent
    is_share = value.kind == "proportion" or measure in ("auc", "difference")
    fits = is_share or measure not in _MEASURES or not mention.is_percent
    return fits and not mention.has_unit and not mention.is_bound


def _of_count(mention: Mention, measure: str) -> Evidence:
    if not mention.is_whole or mention.number < 10 or measure not in _COUNTS:
        return Evidence.CHANCE
    counts = re.match(rf" (\w+ )?({_COUNTS[measure]})\b", mention.after, re.I)
    is_named = counts or (measure == "n" and re.search(r"\b[nN] ?= ?$", mention.before))
    is_ours = not mention.is_cited and not mention.is_planned
    return Evidence.NAMED if is_named and is_ours else Evidence.CHANCE


def _of_limit(mention: Mention, name: str, values: Mapping[str, Value], is_named: bool) -> Evidence:
    """Judge a number as an interval's limit. Both ends agreeing is seldom chance."""
    estimate, _, end = name.rpartition(".")
    other = values.get(f"{estimate}.{'high' if end == 'low' else 'low'}")
    partner = mention.range_end(after=end == "low")
    if mention.is_cited or other is None:
        return Evidence.CHANCE
    if partner is not None:
        if partner.is_nan() or mention._replace(number=partner).rounds(other):
            unnamed = Evidence.CLEAR if mention.digits > 2 else Evidence.LIKELY
            return Evidence.NAMED if is_named else unnamed
        return Evidence.LIKELY if is_named and mention.digits > 2 else Evidence.CHANCE
    in_interval = _INTERVAL.search(mention.before[-40:]) and mention.digits > 2
    return Evidence.LIKELY if in_interval or mention.digits > 3 else Evidence.CHANCE
