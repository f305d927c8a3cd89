"""Say how participants were weighted: by frequency, for sampling, or for partial verification."""

from collections.abc import Iterator, Sequence
from typing import Any

from roc_docs_plugin.render.views import grouping
from roc_docs_plugin.render.views.notes import notes_of, with_notes
from roc_docs_plugin.render.views.parts import Part, Prose
from roc_docs_plugin.render.views.subject import Subject, joined, plural
from roc_engine.keys.data import LabelledKeys
from roc_engine.keys.sampling import weighting_key
from roc_engine.results.record import Curve

_UNCORRECTED = (
    "Only those with a reference standard result were analysed, without correction. If having it "
    "depended on the test's result, the estimates are biased."
)


def is_weighted(subject: Subject[Any]) -> bool:
    """Tell whether the estimates have sampling weights, or are corrected for verification."""
    return weighting_key(subject.keys) is not None


def is_partial(subject: Subject[Any]) -> bool:
    return weighting_key(subject.keys) == "verification"


def variance(subject: Subject[Any]) -> str:
    """Name the variance of a weighted analysis."""
    return "a two-phase variance" if is_partial(subject) else "a design-based variance"


def statement(subject: Subject[Any]) -> list[str]:
    """Write what a reader of any table or figure must know of its weights."""
    keys, people, sentences = subject.keys, plural(subject.noun), []
    if not isinstance(keys, LabelledKeys):
        return []
    if any(own.weight is not None for own in (keys, *keys.named_samples.values())):
        sentences.append(
            f"The data are frequencies: each record stands for that many {people} who were "
            "actually observed, and is not a sampling weight."
        )
    if is_partial(subject):
        sentences.append(
            f"Estimates are corrected for partial verification, and counts of {subject.cases} and "
            f"{subject.controls} are of the verified."
        )
    elif is_weighted(subject):
        sentences.append(
            f"Estimates are weighted to the population, and counts are of the {people} sampled."
        )
    if getattr(keys, "verification", None) == "verified-only":
        counts = (f"{curve.prefix}excluded.outcome" for curve in subject.curves)
        sentences += (
            [_UNCORRECTED] if any(n in subject and subject.number(n) for n in counts) else []
        )
    return sentences


def with_statement(subject: Subject[Any], part: Part) -> Part:
    """Add the statement to a table's or figure's notes. A paragraph words it in its methods."""
    if isinstance(part, Prose):
        return part
    unsaid = [text for text in statement(subject) if text not in notes_of(part)]
    return with_notes(part, unsaid) if unsaid else part


def methods(subject: Subject[Any]) -> Iterator[str]:
    """Say for a report how the weights were made and allowed for."""
    keys = subject.keys
    clusters = ["clustering"] if getattr(keys, "cluster", None) is not None else []
    if is_partial(subject):
        source, alike = "inverse probability weighting, after Alonzo and Pepe", "similar"
        if hasattr(keys, "test"):
            source, alike = "Begg and Greenes's method", "the same"
        yield (
            f"Not everybody had the reference standard, so we used {source}: each verified "
            f"{subject.noun} was weighted by one over the share verified among those with "
            f"{alike} results. This assumes that verification depended on nothing else that is "
            "related to the outcome. Variances allow for "
            f"{joined(['the estimation of the weights', *clusters])}."
        )
    elif is_weighted(subject):
        strata = ["stratification"] if keys.strata is not None else []
        yield (
            "We used the sampling weights, and estimated variances by Taylor linearization, "
            f"allowing for {joined(['those weights', *strata, *clusters])}."
        )
    if is_weighted(subject):
        yield (
            "Intervals and tests use Student's t, and are widened where a few heavily weighted "
            f"{plural(subject.noun)} could change the result."
        )


def of_curve(subject: Subject[Any], curve: Curve) -> str:
    """Say in a table's note which curve is meant, if there are several."""
    return f", for {grouping.mention(subject, curve)}" if subject.several else ""


def uncorrected(
    subject: Subject[Any], prefix: str, names: Sequence[str], where: str = ""
) -> list[str]:
    """Give a curve's values without the correction for verification, by their names after it."""
    if not is_partial(subject):
        return []
    words = {name: name.rpartition(".")[2].replace("auc", "the AUC") for name in names}
    found = [f"{words[name]} {subject.estimate(f'{prefix}verified.{name}')}" for name in names]
    found[0] = found[0].replace(words[names[0]], f"{words[names[0]]} was", 1)
    return [f"Without the correction for verification{where}, {joined(found)}."]
