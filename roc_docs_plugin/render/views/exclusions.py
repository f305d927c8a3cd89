"""Say in words which rows an analysis uses, and which it leaves out."""

from typing import Any

from roc_docs_plugin.render.views.formatting import constant
from roc_docs_plugin.render.views.grouping import by_group, group
from roc_docs_plugin.render.views.preparation import PICKED_OUT, combining, definitions, one_row
from roc_docs_plugin.render.views.subject import Subject, joined
from roc_docs_plugin.render.views.typesetting import typeset
from roc_engine.keys.data import Condition, TableKeys, Where, is_hidden_id, labels_of
from roc_engine.keys.names import filter_names
from roc_engine.keys.spelling import is_missing
from roc_engine.results.curves import group_label, group_name
from roc_engine.results.record import Curve

_REASONS = {
    "outcome": "without an outcome",
    "group": "without a group",
    "cluster": "without a cluster",
    "weight": "without a weight",
    "score": "without a score",
    "left_out": "in groups that were left out",
}
_BOUNDS = {"min": "at least", "above": "above", "max": "at most", "below": "below"}
_OPPOSITES = {"min": "below", "above": "at most", "max": "above", "below": "at least"}
_SIGNS = {"min": "≥", "above": ">", "max": "≤", "below": "<"}


def selection(subject: Subject[Any]) -> list[str]:
    """Return the filter in lines for a legend: `Rows: age ≥ 18; site Leeds or York`."""
    filters = {}
    for label, prefix, where in filters_of(subject):
        filters[label] = _tests(subject, where, short=True)
        if by_id := _excluded_by_id(subject, prefix, where):
            filters[label].append(f"{constant(by_id)} excluded by id")
        if (keys := keys_of_rows(subject, prefix)).one_row:
            filters[label].append(one_row(subject, keys))
    first = next(iter(filters.values()))
    shared = [test for test in first if all(test in tests for tests in filters.values())]
    lines = [f"Rows: {'; '.join(shared)}"] if shared else []
    for label, tests in filters.items():
        if own := [test for test in tests if test not in shared]:
            lines.append(f"Rows for {label}: {'; '.join(own)}")
    return lines


def exclusions(subject: Subject[Any], *, in_prose: bool = False) -> list[str]:
    """Write sentences for the filter, the rows that no curve has, and each curve's own losses.

    They are clipped like a table's notes, unless they are for a paragraph.
    """
    sentences = []
    for label, prefix, where in filters_of(subject):
        facts, keys = [], keys_of_rows(subject, prefix)
        prepared = [*combining(subject, keys, prefix), *definitions(subject, keys)]
        is_own = keys.join or keys.stack
        sentences += [
            f"{label}: {own}" if label and is_own else own
            for own in prepared
            if own not in sentences
        ]
        if label and subject.number(f"{prefix}selected") is None:  # a sample's size is withheld
            if tests := _tests(subject, where):
                sentences.append(f"For {label}, the rows had {joined(tests)}.")
            continue
        if by_id := _excluded_by_id(subject, prefix, where):
            facts.append(f"{constant(by_id)} {'was' if by_id == 1 else 'were'} excluded by id")
        if tests := _tests(subject, where):
            others = " of the others" if by_id else ""
            passed = subject.text(f"{prefix}selected")
            if keys.one_row:
                passed = constant(
                    sum(subject.number(prefix + n) or 0 for n in ("selected", PICKED_OUT))
                )
            facts.append(f"{passed}{others} had {joined(tests)}")
        if keys.one_row:
            facts.append(
                f"{subject.text(f'{prefix}selected')} were kept as {one_row(subject, keys)}"
            )
        if facts:
            opening = f"For {label}, of" if label else "Of"
            rows = subject.text(f"{prefix}rows")
            sentences.append(f"{opening} {rows} rows, {', and '.join(facts)}.")
    if overall := _reasons(subject, ""):
        in_words = f"We excluded {_with_noun(overall)}."
        sentences.append(in_words if in_prose else f"Rows excluded: {overall}.")
    if not subject.several:
        return sentences
    own = by_group(subject, {c.name: _reasons(subject, c.prefix) for c in subject.curves})
    if set(own.values()) in ({overall}, {""}):
        return sentences
    curves = subject.curves
    if len(own) < len(curves):  # the scores of a group lose the same rows
        curves = _one_of_each_group(subject)
    counts = (f"{curve.prefix}excluded" for curve in curves)
    lost = sum(subject.number(name) or 0 for name in counts if name in subject)
    # Groups divide the excluded rows between them; paired scores may each lose more.
    are_shares = lost <= (subject.number("excluded") or 0)
    if in_prose:
        each = [f"{label} lost {_with_noun(why)}" for label, why in own.items() if why]
        losses = "; ".join(each) if any(" and " in loss for loss in each) else joined(each)
        return [*sentences, f"{'Of those' if are_shares else 'In all'}, {losses}."]
    opening = "Of those, from" if are_shares else "Rows excluded in all from"
    return sentences + [f"{opening} {label}: {why}." for label, why in own.items() if why]


def picks_by_id(test: str | list[str] | Condition) -> bool:
    """Tell whether a test of `where` names people by their ids."""
    return any(map(is_hidden_id, labels_of(test)))


def _excluded_by_id(subject: Subject[Any], prefix: str, where: Where) -> int:
    tests = zip(filter_names(where), where.values(), strict=True)
    counts = (f"{prefix}filtered.{name}" for name, test in tests if picks_by_id(test))
    return sum(int(subject.number(count) or 0) for count in counts)


def _with_noun(reasons: str) -> str:
    """Put the noun after the first count: `3 rows without an outcome and 1 without a score`."""
    count, rest = reasons.split(" ", 1)
    return f"{count} {'row' if count == '1' else 'rows'} {rest}"


def filters_of(subject: Subject[Any]) -> list[tuple[str, str, Where]]:
    """Return each named sample's label, prefix and `where`, or else the block's own."""
    keys = subject.keys
    if isinstance(keys, TableKeys) and keys.named_samples:
        samples = _one_of_each_group(subject)
        return [(group(subject, c), c.prefix, keys.where_of(group_label(c))) for c in samples]
    return [("", "", getattr(keys, "where", None) or {})]


def keys_of_rows(subject: Subject[Any], prefix: str) -> TableKeys:
    """Return the keys that prepare the rows of one of `filters_of`, by its prefix."""
    keys = subject.keys if isinstance(subject.keys, TableKeys) else TableKeys()
    labels = (group_label(c) for c in subject.curves if keys.named_samples and c.prefix == prefix)
    return next(map(keys.of_sample, labels), keys)


def _one_of_each_group(subject: Subject[Any]) -> list[Curve]:
    return list({group_name(curve): curve for curve in subject.curves}.values())


def _tests(subject: Subject[Any], where: Where, *, short: bool = False) -> list[str]:
    tests = []
    for name, test in where.items():
        if picks_by_id(test):
            continue
        column, unit = subject.column_label(name), subject.column_unit(name)
        if column != name and _is_answer(test):
            tests.append(f"no recorded {column}" if isinstance(test, Condition) else column)
            continue
        if not isinstance(test, Condition):
            tests.append(f"{column} {_values(test, unit)}")
            continue
        parts = _limits(test, _SIGNS if short else _BOUNDS, unit)
        words, refuses_missing = _unwanted(test)
        if refuses_missing:
            parts.append("recorded")
        if words:
            parts.append(f"{'not' if short else 'other than'} {_values(words, unit)}")
        if parts:
            opening = f"{column} of" if parts[0].startswith("at ") else column
            tests.append(f"{opening} {' and '.join(parts)}")
    return tests


def _is_answer(test: str | list[str] | Condition) -> bool:
    """Tell whether a test asks only for yes, or for all else. A label then speaks for itself."""
    if isinstance(test, Condition) and test.bounds:
        return False
    return [word.casefold() for word in labels_of(test)] == ["yes"]


def failure(subject: Subject[Any], name: str, test: str | list[str] | Condition) -> str:
    """Say what is true of the rows that fail a column's test: `age below 18 years`."""
    if picks_by_id(test):
        return "By id"
    column, unit = subject.column_label(name), subject.column_unit(name)
    if not isinstance(test, Condition):
        return f"{column} other than {_values(test, unit)}"
    parts = _limits(test, _OPPOSITES, unit)
    words, refuses_missing = _unwanted(test)
    parts += [_values(words, unit)] if words else []
    parts += ["not recorded"] if refuses_missing else []
    return f"{column}{' ' if test.bounds else ': '}{joined(parts, 'or')}"


def _limits(test: Condition, words: dict[str, str], unit: str) -> list[str]:
    return [f"{words[name]} {_number(bound)} {unit}".strip() for name, bound in test.bounds.items()]


def _values(words: str | list[str], unit: str) -> str:
    return f"{joined(_listed(words), 'or')} {unit}".strip()


def _unwanted(test: Condition) -> tuple[list[str], bool]:
    """Return the words that `not` lists, and whether it also lists a missing value."""
    unwanted = labels_of(test)
    return [word for word in unwanted if not is_missing(word)], any(map(is_missing, unwanted))


def _reasons(subject: Subject[Any], prefix: str) -> str:
    start = f"{prefix}excluded."
    names = [name for name in subject.record.values if name.startswith(start)]
    return joined(
        [
            f"{subject.text(name)} {reason(subject, name.removeprefix(start), prefix)}"
            for name in names
            if subject.number(name)
        ]
    )


def reason(subject: Subject[Any], key: str, prefix: str) -> str:
    if key in _REASONS:
        return _REASONS[key]
    if key == "where":
        filters = filters_of(subject)
        own = [where for _, at, where in filters if at == prefix] or [f[2] for f in filters]
        columns = [name for where in own for name, test in where.items() if _needs_value(test)]
    else:
        given = getattr(subject.keys, key, key)
        columns = _listed(list(given.values()) if isinstance(given, dict) else given)
    labels = list(dict.fromkeys(map(subject.column_label, columns)))
    return f"without a value for {joined(labels, 'or')}"


def _needs_value(test: object) -> bool:
    return not isinstance(test, Condition) or bool(test.bounds)


def _listed(words: str | list[str] | None) -> list[str]:
    return [words] if isinstance(words, str) else words or []


def _number(bound: float) -> str:
    return typeset(str(bound).removesuffix(".0").replace("inf", "∞"))
