"""Sentences that the methods' `report` paragraphs share."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from roc_docs_plugin.render.views import grouping
from roc_docs_plugin.render.views.exclusions import exclusions
from roc_docs_plugin.render.views.formatting import percent
from roc_docs_plugin.render.views.measures import study_words
from roc_docs_plugin.render.views.parts import Output, Prose
from roc_docs_plugin.render.views.subject import Subject, capitalized, joined
from roc_engine.results.curves import group_label
from roc_engine.results.record import Curve

_ABOUT_ROWS = ("group-left-out", "imputed")  # the notes that belong to the methods

Sentences = Callable[[Subject[Any]], Iterable[str]]


def report_output(methods: Sentences, results: Sentences) -> Output:
    """Make the `report` output: a paragraph of methods, then one of results."""

    def report(subject: Subject[Any]) -> list[Prose]:
        software = f"The analysis used roc-docs {subject.record.engine}."
        paragraphs = [*methods(subject), software], results(subject)
        return [Prose("Methods and results", [" ".join(filter(None, p)) for p in paragraphs])]

    return Output("A methods-and-results paragraph.", report)


def confidence_intervals(subject: Subject[Any]) -> str:
    """Write `95% confidence intervals (CIs)`."""
    return f"{percent(subject.keys.level)} confidence intervals (CIs)"


def about_rows(subject: Subject[Any]) -> Iterator[str]:
    """Describe the population, the reference standard, the filter, and who was left out."""
    yield study_words(subject)
    if not any(f"{curve.prefix}true_auc" in subject for curve in subject.curves):
        yield simulated(subject)  # else `study_words` has said so
    yield from exclusions(subject)
    yield from (note.text for note in subject.record.notes if note.code in _ABOUT_ROWS)


def simulated(subject: Subject[Any]) -> str:
    """Say so in a sentence, if any of the data were simulated."""
    samples = getattr(subject.keys, "samples", None) or {}
    drawn = [name for name, sample in samples.items() if sample.simulate]
    if 0 < len(drawn) < len(samples):
        own = [grouping.group(subject, c) for c in subject.curves if group_label(c) in drawn]
        return f"The data of {joined(list(dict.fromkeys(own)))} were simulated."
    is_simulated = drawn or getattr(subject.keys, "simulate", None)
    return "The data were simulated." if is_simulated else ""


def lead_in(subject: Subject[Any], curve: Curve) -> str:
    """Begin a sentence on one of several curves: `For albumin, `."""
    return f"For {grouping.mention(subject, curve)}, " if subject.several else ""


def findings(subject: Subject[Any], *groups: Mapping[str, str], opening: str = "") -> list[str]:
    """Write a sentence for each group of values, and then one for each reason why some are missing.

    A group maps the words for each value, such as "the slope", to its name.
    """
    sentences = []
    gaps: dict[tuple[str, str], list[str]] = {}
    for group in groups:
        clauses: list[str] = []
        for words, name in group.items():
            cell = subject.cell(name)
            if cell.reason:
                gaps.setdefault((_gap(subject, name), cell.reason), []).append(words)
            if cell.detail or not cell.reason:
                result = estimate(subject, name)
                clauses.append(f"{words} {result}" if clauses else f"{words} was {result}")
        if clauses:
            sentences.append(joined(clauses))
    for (gap, reason), lacking in gaps.items():
        sentences.append(f"{joined(lacking)} {gap}, because {reason}")
    sentences[0] = opening + sentences[0]
    return [capitalized(f"{sentence}.") for sentence in sentences]


def estimate(subject: Subject[Any], name: str) -> str:
    """Print a value with its interval, or alone where another sentence says why it has none."""
    return subject.text(name) if subject.cell(name).reason else subject.estimate(name)


def _gap(subject: Subject[Any], name: str) -> str:
    if subject.cell(name).detail:
        return "had no CI"
    return (
        "had to be withheld" if subject.record.values[name].withheld else "could not be estimated"
    )
