"""How a study's curves are named: by score, by group or sample, or by both."""

import re
from collections.abc import Mapping
from typing import Any

from roc_docs_plugin.render.views.subject import Subject, capitalized, joined, qualified
from roc_engine.results.curves import group_label, group_name, is_crossed, score_name
from roc_engine.results.record import Curve


def split_by(subject: Subject[Any]) -> str:
    """Name the grouping column, "sample" for named samples, or nothing."""
    if not subject.curves or not subject.curves[0].name:
        return ""
    return "sample" if getattr(subject.keys, "samples", None) else _column(subject)


def _column(subject: Subject[Any]) -> str:
    return subject.column_label(subject.group_column)


def has_several_scores(subject: Subject[Any]) -> bool:
    return subject.several and (not split_by(subject) or is_crossed(subject.curves[0]))


def score(subject: Subject[Any], curve: Curve) -> str:
    """Name what was measured, for a curve of one group."""
    column = subject.score_label(curve)
    if is_crossed(curve):
        return subject.figure.curves.get(score_name(curve)) or column
    return subject.labels.marker or ("the score" if column == "score" else column)


def scores(subject: Subject[Any]) -> list[str]:
    return list(dict.fromkeys(score(subject, curve) for curve in subject.curves))


def _own_label(subject: Subject[Any], curve: Curve) -> str | None:
    return subject.figure.curves.get(group_name(curve)) or subject.figure.curves.get(
        group_label(curve)
    )


def _names_itself(subject: Subject[Any], level: str) -> bool:
    """Tell whether a level already names its column, as `ER+` and `Stage II` do."""
    return bool(re.match(rf"{re.escape(_column(subject))}(?![^\W\d])", level, re.IGNORECASE))


def group(subject: Subject[Any], curve: Curve) -> str:
    """Name a curve's group in a sentence: `the “Female” group`, or by the author's label."""
    column, level = _column(subject), subject.group_level(curve)
    if own := _own_label(subject, curve):
        name = own
    elif not column:
        is_noun = re.search(
            r"\b(sample|cohort|set|study|group)\b", words := level.replace("_", " ")
        )
        name = f"the {words}" if is_noun else f"the {words} sample"
    elif _names_itself(subject, level):
        name = f"the {level} group"
    elif level[:1].isalpha():
        name = f"the “{level}” group"
    else:
        name = f"the group with {column} {level}"
    return qualified(name, curve)


def group_tag(subject: Subject[Any], curve: Curve) -> str:
    """Name a curve's group outside a sentence: `sex: Female`, `Stage II` or `derivation`."""
    column, level = _column(subject), subject.group_level(curve)
    name = f"{column}: {level}" if column and not _names_itself(subject, level) else level
    return qualified(_own_label(subject, curve) or name, curve)


def scope(subject: Subject[Any]) -> str:
    """Say what was measured in which groups, as `CRP by sex`, or nothing if there are none."""
    column = split_by(subject)
    return f"{joined(scores(subject))} by {column}" if column else ""


def assessed(subject: Subject[Any]) -> str:
    """Name all that was assessed, in a sentence: `CRP and ESR`, or `CRP by sex`."""
    return scope(subject) or joined([named(subject, curve) for curve in subject.curves])


def named(subject: Subject[Any], curve: Curve) -> str:
    """Name a curve in full, in a sentence or title: `CRP (sex: Female)`."""
    if split_by(subject) and _column(subject) and not _own_label(subject, curve):
        return f"{score(subject, curve)} ({group_tag(subject, curve)})"
    if split_by(subject):
        return f"{score(subject, curve)} in {group(subject, curve)}"
    label = subject.label(curve)
    return re.sub(r"^(Score|Test)(?=$| \(apparent)", lambda own: f"the {own[0].lower()}", label)


def measured(subject: Subject[Any], curve: Curve) -> str:
    """Write the heading of a column of scores."""
    own = score(subject, curve) if split_by(subject) else subject.label(curve)
    return "Score" if own in ("the score", curve.score) else subject.at_start(own)


def caption(subject: Subject[Any], text: str) -> str:
    """Write a table's caption, which says what was measured if the rows name only groups."""
    return f"{text}: {scope(subject)}" if split_by(subject) else text


def first_heading(subject: Subject[Any]) -> str:
    """Write the heading of a table's column of curves."""
    if not (column := split_by(subject)):
        return "Score"
    if has_several_scores(subject):
        return f"Score and {column}"
    return capitalized(column)


def mention(subject: Subject[Any], curve: Curve) -> str:
    """Name a curve in a sentence."""
    if not split_by(subject):
        return named(subject, curve)
    own = group(subject, curve)
    return f"{score(subject, curve)} in {own}" if is_crossed(curve) else own


def subjects(subject: Subject[Any]) -> str:
    """Say what was assessed, and in whom."""
    curves = subject.curves
    sizes = {mention(subject, curve): subject.sizes(curve) for curve in curves}
    if not split_by(subject):
        if len(set(sizes.values())) > 1:
            return joined([f"{label} in {size}" for label, size in sizes.items()])
        return f"{joined(list(sizes))} in {subject.sizes(curves[0])}"
    groups = {f"{group(subject, c)} ({subject.sizes(c)})": c for c in curves}
    per_group = len(curves) // len(set(map(group_name, curves)))
    if len(scores(subject)) == per_group and len(groups) * per_group == len(curves):
        by = f" by {_column(subject)}," if _column(subject) else ""
        return f"{joined(scores(subject))}{by} in {joined(list(groups))}"
    return joined(
        [f"{score(subject, c)} in {group(subject, c)} ({subject.sizes(c)})" for c in curves]
    )


def by_group(subject: Subject[Any], texts: Mapping[str, str]) -> dict[str, str]:
    """Label each curve's text, but only once for a group whose scores all have the same."""
    labelled = {}
    for curve in subject.curves:
        own = {texts[c.name] for c in subject.curves if group_name(c) == group_name(curve)}
        is_shared = is_crossed(curve) and len(own) == 1
        label = group(subject, curve) if is_shared else mention(subject, curve)
        labelled[label] = texts[curve.name]
    return labelled
