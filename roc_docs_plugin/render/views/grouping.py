"""How a study's curves are named: by score, by group or sample, or by both."""

import re
from collections.abc import Mapping
from typing import Any

from roc_docs_plugin.render.views.subject import Subject, joined, qualified
from roc_engine.results.curves import group_label, group_name, is_crossed, score_name
from roc_engine.results.record import Curve


def split_by(subject: Subject[Any]) -> str:
    """Name the grouping column, "sample" for named samples, or nothing."""
    if not subject.curves or not subject.curves[0].name:
        return ""
    return "sample" if getattr(subject.keys, "samples", None) else _column(subject)


def _column(subject: Subject[Any]) -> str:
    return subject.column_label(_group_key(subject))


def _group_key(subject: Subject[Any]) -> str:
    return getattr(subject.keys, "group", None) or ""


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


def group(subject: Subject[Any], curve: Curve) -> str:
    """Name a curve's group: `sex F`, a sample's name, or the author's label."""
    column, label = _column(subject), group_label(curve)
    if re.match(rf"{re.escape(column)}(?![^\W\d])", label, re.IGNORECASE):
        column = ""  # `ER+` or `Stage II` already names its column
    unit = subject.column_unit(_group_key(subject))
    name = _own_label(subject, curve) or " ".join(filter(None, [column, label, unit]))
    return qualified(name, curve)


def scope(subject: Subject[Any]) -> str:
    """Say what was measured in which groups, as `CRP by sex`, or nothing if there are none."""
    column = split_by(subject)
    return f"{joined(scores(subject))} by {column}" if column else ""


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
        return f"Score, {column}"
    unit = subject.column_unit(_group_key(subject))
    return subject.at_start(f"{column} ({unit})" if unit else _column(subject)) or "Sample"


def title(subject: Subject[Any], curve: Curve) -> str:
    """Write a curve's name in full, for a table or figure of its own."""
    if not split_by(subject):
        return subject.heading(curve)
    return subject.at_start(f"{score(subject, curve)}, {group(subject, curve)}")


def mention(subject: Subject[Any], curve: Curve) -> str:
    """Name a curve in a sentence."""
    if not split_by(subject):
        return subject.label(curve)
    own = group(subject, curve)
    return f"{score(subject, curve)} in {own}" if is_crossed(curve) else own


def subjects(subject: Subject[Any]) -> str:
    """Say what was assessed, and in whom."""
    curves = subject.curves
    sizes = {mention(subject, curve): subject.sizes(curve) for curve in curves}
    if not split_by(subject):
        if len(set(sizes.values())) > 1:
            return joined([f"{label} in {size}" for label, size in sizes.items()])
        labels = joined(list(sizes))
        return f"{'the score' if labels == 'Score' else labels} in {subject.sizes(curves[0])}"
    groups = {f"{group(subject, c)} ({subject.sizes(c)})": c for c in curves}
    per_group = len(curves) // len(set(map(group_name, curves)))
    if len(scores(subject)) == per_group and len(groups) * per_group == len(curves):
        return f"{joined(scores(subject))} in {joined(list(groups))}"
    return joined(
        [f"{score(subject, c)} in {group(subject, c)} ({subject.sizes(c)})" for c in curves]
    )


def by_group(subject: Subject[Any], texts: Mapping[str, str]) -> dict[str, str]:
    """Label each curve's text, but only once for a group whose scores all have the same."""
    labelled = {}
    for curve in subject.curves:
        own = {texts[c.name] for c in subject.curves if group_name(c) == group_name(curve)}
        is_shared = is_crossed(curve) and len(own) == 1
        label = _own_label(subject, curve) or group_label(curve)
        own_label = mention(subject, curve) if is_crossed(curve) else subject.label(curve)
        labelled[label if is_shared else own_label] = texts[curve.name]
    return labelled
