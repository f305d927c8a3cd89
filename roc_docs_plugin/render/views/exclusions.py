"""Say in words whom an analysis includes, and whom it leaves out."""

from typing import Any

from roc_docs_plugin.render.views import indeterminate, weighting
from roc_docs_plugin.render.views.formatting import constant
from roc_docs_plugin.render.views.grouping import by_group, group
from roc_docs_plugin.render.views.preparation import PICKED_OUT, combining, definitions, one_row
from roc_docs_plugin.render.views.subject import (
    Subject,
    capitalized,
    counted,
    in_quotes,
    joined,
    plural,
    with_unit,
)
from roc_docs_plugin.render.views.typesetting import typeset
from roc_engine.keys.columns import asked_columns
from roc_engine.keys.data import Condition, TableKeys, Where, is_hidden_id, labels_of
from roc_engine.keys.equation import Equation
from roc_engine.keys.names import filter_names
from roc_engine.keys.spelling import is_missing
from roc_engine.results.curves import group_label, group_name
from roc_engine.results.record import Curve

_REASONS = {
    "outcome": "without an outcome",
    "group": "without a group",
    "cluster": "without a cluster",
    "weight": "without a weight",
    "sampling_weight": "without a sampling weight",
    "strata": "without a stratum",
    "score": "without a score",
    "left_out": "in groups that were left out",
}
_MOST_NAMED = 3  # predictors, in one reason
_BOUNDS = {"min": "at least", "above": "above", "max": "at most", "below": "below"}
_OPPOSITES = {"min": "below", "above": "at most", "max": "above", "below": "at least"}


def selection(subject: Subject[Any]) -> list[str]:
    """Say whom `where` and `one_row` selected, how many were indeterminate, and any weights."""
    selected = filter(None, (_selected(subject, *own) for own in filters_of(subject)))
    return [*selected, *indeterminate.counts(subject), *weighting.statement(subject)]


def _selected(subject: Subject[Any], label: str, prefix: str, where: Where) -> str:
    keys, criteria = keys_of_rows(subject, prefix), _criteria(subject, where)
    noun, among = "record" if keys.one_row else subject.noun, f" for {label}" if label else ""
    if not where and not keys.one_row:
        return ""
    if (selected := subject.number(f"{prefix}selected")) is None:  # a sample's size is withheld
        return f"We selected {plural(noun)} {criteria}{among}." if criteria else ""
    passed = selected + ((subject.number(prefix + PICKED_OUT) or 0) if keys.one_row else 0)
    rows, by_id = subject.number(f"{prefix}rows"), _excluded_by_id(subject, prefix, where)
    total = subject.text(f"{prefix}rows")
    if criteria and selected == rows and not keys.one_row:
        return f"We selected {plural(noun)} {criteria}, which left all {total}{among}."
    steps = [f"excluded {constant(by_id)} individually"] if by_id else []
    if criteria:
        steps.append(
            f"selected {'those' if passed == rows else f'the {constant(passed)}'} {criteria}"
        )
    if keys.one_row:
        steps.append(f"kept {one_row(subject, keys)}, which left {subject.people(selected)}")
    opening = f"For {label}, of" if label else "Of"
    return f"{opening} {counted(total, noun)}, we {', and '.join(steps)}." if steps else ""


def exclusions(subject: Subject[Any]) -> list[str]:
    """Write sentences on how the data were prepared, who was selected, and who was excluded."""
    sentences = []
    for label, prefix, _ in filters_of(subject):
        keys = keys_of_rows(subject, prefix)
        opening = f"For {label}, we" if label and (keys.join or keys.stack) else "We"
        done = [*combining(subject, keys, prefix), *definitions(subject, keys)]
        sentences += [f"{opening} {step}." for step in done]
    sentences = [*dict.fromkeys(sentences), *selection(subject)]
    if overall := _reasons(subject, ""):
        sentences.append(f"We excluded {_with_noun(subject, overall)}.")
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
    opening, word = "In all, we excluded" if overall else "We excluded", "for"
    if lost <= (subject.number("excluded") or 0):
        opening, word = "These included", "in"
    each = [f"{_with_noun(subject, why)} {word} {label}" for label, why in own.items() if why]
    losses = "; ".join(each) if any(" and " in loss for loss in each) else joined(each)
    return [*sentences, f"{opening} {losses}."]


def picks_by_id(test: str | list[str] | Condition) -> bool:
    """Tell whether a test of `where` names people by their ids."""
    return any(map(is_hidden_id, labels_of(test)))


def _excluded_by_id(subject: Subject[Any], prefix: str, where: Where) -> int:
    tests = zip(filter_names(where), where.values(), strict=True)
    counts = (f"{prefix}filtered.{name}" for name, test in tests if picks_by_id(test))
    return sum(int(subject.number(count) or 0) for count in counts)


def _with_noun(subject: Subject[Any], reasons: str) -> str:
    """Put the noun after the first count: `3 participants without an outcome and 1 without…`."""
    count, rest = reasons.split(" ", 1)
    return f"{counted(count, subject.noun)} {rest}"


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


def _criteria(subject: Subject[Any], where: Where) -> str:
    """Complete "participants …", as in `with diabetes whose age was at least 18 years`."""
    having: list[str] = []
    clauses: list[str] = []
    for name, test in where.items():
        column = subject.column_label(name)
        if picks_by_id(test):
            continue
        if column != name and _is_answer(test):
            having.append(f"no recorded {column}" if isinstance(test, Condition) else column)
        elif name == getattr(subject.keys, "study", None) and not getattr(test, "bounds", None):
            start = "not named" if isinstance(test, Condition) else "named"
            clauses.insert(0, f"{start} {_values(subject, name, labels_of(test))}")
        elif not isinstance(test, Condition):
            clauses.append(f"whose {column} was {_values(subject, name, test)}")
        else:
            words, refuses_missing = _unwanted(test)
            parts = _limits(test, _BOUNDS, subject.column_unit(name))
            parts += ["recorded"] if refuses_missing else []
            parts += [f"not {_values(subject, name, words)}"] if words else []
            clauses += [f"whose {column} was {joined(parts)}"] if parts else []
    return " ".join(filter(None, [f"with {joined(having)}" if having else "", joined(clauses)]))


def _is_answer(test: str | list[str] | Condition) -> bool:
    """Tell whether a test asks only for yes, or for all else. A label then speaks for itself."""
    if isinstance(test, Condition) and test.bounds:
        return False
    return [word.casefold() for word in labels_of(test)] == ["yes"]


def failure(subject: Subject[Any], name: str, test: str | list[str] | Condition) -> str:
    """Say what is true of those who fail a column's test: `Age below 18 years`."""
    if picks_by_id(test):
        return "Excluded individually"
    column = subject.column_label(name)
    if column != name and _is_answer(test):
        return capitalized(column) if isinstance(test, Condition) else f"No {column}"
    if not isinstance(test, Condition):
        return f"{capitalized(column)} other than {_values(subject, name, test)}"
    parts = _limits(test, _OPPOSITES, subject.column_unit(name))
    words, refuses_missing = _unwanted(test)
    parts += [_values(subject, name, words)] if words else []
    parts += ["not recorded"] if refuses_missing else []
    return f"{capitalized(column)}{': ' if words and not test.bounds else ' '}{joined(parts, 'or')}"


def _limits(test: Condition, words: dict[str, str], unit: str) -> list[str]:
    return [
        f"{words[name]} {with_unit(_number(bound), unit)}" for name, bound in test.bounds.items()
    ]


def _values(subject: Subject[Any], column: str, levels: str | list[str]) -> str:
    """List a column's values: words in quotation marks, and numbers with their unit."""
    labels = (subject.level_label(column, level) for level in _listed(levels))
    return joined(list(map(in_quotes, labels)), "or")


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
    if key == "score" and is_of_a_model(subject):
        return "without a value for a predictor"
    if key in _REASONS:
        return _REASONS[key]
    if key == "where":
        filters = filters_of(subject)
        own = [where for _, at, where in filters if at == prefix] or [f[2] for f in filters]
        columns = [name for where in own for name, test in where.items() if _needs_value(test)]
    elif key in subject.keys.FORMULA_KEYS:
        asked = asked_columns(subject.keys).items()
        columns = [str(column.given) for path, column in asked if path[0] == key]
        if len(columns) > _MOST_NAMED:
            return f"without a value for {'an added' if key == 'added' else 'a'} predictor"
    else:
        given = getattr(subject.keys, key, key)
        columns = _listed(list(given.values()) if isinstance(given, dict) else given)
    labels = list(dict.fromkeys(map(subject.column_label, columns)))
    return f"without a value for {joined(labels, 'or')}"


def is_of_a_model(subject: Subject[Any]) -> bool:
    """Tell whether an analysis fits a model, or has only models' risks as its scores."""
    asked = asked_columns(subject.keys).items()
    scores = [str(column.given) for path, column in asked if path[0] == "score"]
    return all(map(Equation.parse, scores)) if scores else hasattr(subject.keys, "predictors")


def _needs_value(test: object) -> bool:
    return not isinstance(test, Condition) or bool(test.bounds)


def _listed(words: str | list[str] | None) -> list[str]:
    return [words] if isinstance(words, str) else words or []


def _number(bound: float) -> str:
    return typeset(str(bound).removesuffix(".0").replace("inf", "∞"))
