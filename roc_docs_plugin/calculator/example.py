"""Fill in the form as it opens: with a block's settings, and its rows if they are published."""

import csv
import io
from typing import Any

from msgspec import structs, to_builtins

from roc_docs_plugin.calculator.form import MOST_VALUES, Form, OfferedColumn, PickedScore
from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.render.literals import as_yaml
from roc_engine.keys.data import SOURCE_KEYS
from roc_engine.keys.spelling import is_missing, unguarded

LONGEST_EXAMPLE = 200_000  # characters; more rows would weigh on everyone who opens the page

_WITH_CONTROLS = ("outcome", "positive", "negative", "score", "direction", "group", "prevalence")
_OF_THE_AUTHORS_FILE = (*SOURCE_KEYS, "sheet", "header", "where", "publish", "smallest_group")
_OF_THE_AUTHORS_TABLES = ("stack", "join", "one_row", "dates", "encoding", "unweighted")
# How the author came by a cut-off is not true of a reader.
_HISTORY = ("prespecified", "origin", "printed")


def example(computed: Computed) -> tuple[Form, list[OfferedColumn]]:
    """Return the form for a computed block, and the columns that it offers."""
    keys, copy = dict(computed.arguments), computed.copy
    if counts := keys.get("counts"):
        form = Form(
            "counts",
            ratings=_lines(counts["scores"]),
            case_counts=_lines(counts["cases"]),
            control_counts=_lines(counts["controls"]),
        )
    elif isinstance(keys.get("cases"), list) and "samples" not in keys:
        form = Form("lists", cases=_lines(keys["cases"]), controls=_lines(keys["controls"]))
    else:
        text = ""
        # The gate has left files in the copy only if their rows are published.
        if copy and copy.files and "samples" not in keys:
            [source] = copy.sources
            if len(copy.files[source["file"]]) <= LONGEST_EXAMPLE:
                text, keys = copy.files[source["file"]], _reading(source, keys, copy.arguments)
        form = _table_form(text, keys)
    if form.source != "table" and keys.get("direction") in ("lower", ["lower"]):
        form = structs.replace(form, direction="lower")

    rules = _without_history(to_builtins(computed.keys.cutoffs))
    typed = [_as_typed(rule) for rule in rules.values()]
    left_out = (*_WITH_CONTROLS, *_OF_THE_AUTHORS_FILE, *_OF_THE_AUTHORS_TABLES, "cutoffs")
    more = {key: value for key, value in keys.items() if key not in left_out}
    if more.get("optimism") == "quick":  # which a reader gets unasked too
        del more["optimism"]
    if not all(typed):
        typed, more = [], more | {"cutoffs": rules}
    prevalence = str(keys.get("prevalence", ""))
    form = structs.replace(
        form, cutoffs=", ".join(typed), prevalence=prevalence, more=as_yaml(more)
    )
    choices = _choices(form)
    if form.negative and form.text:  # as the copy spells them, which the keys need not
        [outcomes] = (choice.values for choice in choices if choice.name == form.outcome)
        form = structs.replace(form, negative=[v for v in outcomes if v not in form.positive])
    return form, choices


def _reading(source: dict[str, Any], keys: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Change the keys to read the clean copy in place of the original."""
    scores = source["scores"]
    levels = {name: _plain(each["levels"]) for name, each in scores.items() if each["levels"]}
    kept = {
        k: v for k, v in keys.items() if k not in ("levels", "missing_codes", "decimal", "define")
    }
    return (
        kept
        | dict(_plain(source["columns"]))
        | {key: own[key] for key in ("missing_codes", "decimal") if key in own}
        | ({"levels": levels.get("", levels)} if levels else {})
        | {
            "positive": _plain(source["positive"]),
            "score": {name: unguarded(each["column"]) for name, each in scores.items()},
            "direction": [each["direction"] for each in scores.values()],
        }
    )


def _table_form(text: str, keys: dict[str, Any]) -> Form:
    given, ways = keys.get("score"), keys.get("direction", "higher")
    named = list(given.items()) if isinstance(given, dict) else [("", c) for c in _all(given)]

    def direction(at: int, name: str) -> Any:
        if isinstance(ways, dict):
            return ways.get(name, "higher")
        return ways[at] if isinstance(ways, list) else ways

    return Form(
        text=text.removeprefix("\ufeff"),
        outcome=keys.get("outcome", ""),
        positive=_all(keys.get("positive")),
        negative=_all(keys.get("negative")),
        scores=[
            PickedScore(column, direction(at, name or column), "" if name == column else name)
            for at, (name, column) in enumerate(named)
        ],
        group=keys.get("group", ""),
    )


def _choices(form: Form) -> list[OfferedColumn]:
    """Return the clean copy's columns, or without rows just those that the settings name."""
    if not form.text:
        others = dict.fromkeys([*(score.column for score in form.scores), form.group])
        offered = [
            OfferedColumn(form.outcome, form.positive + form.negative),
            *map(OfferedColumn, others),
        ]
        return [choice for choice in offered if choice.name]
    offered = []
    for name, *cells in zip(*csv.reader(io.StringIO(form.text)), strict=True):
        values = sorted({unguarded(cell) for cell in cells if not is_missing(cell)})
        offered.append(OfferedColumn(unguarded(name), values if len(values) <= MOST_VALUES else []))
    return offered


def _without_history(rules: Any) -> Any:
    if not isinstance(rules, dict):
        return rules
    dropped = _HISTORY if "value" in rules else ()
    return {key: _without_history(rule) for key, rule in rules.items() if key not in dropped}


def _as_typed(rule: Any) -> str:
    """Write a cut-off as its control takes it, or nothing if it needs YAML."""
    if isinstance(rule, dict):
        rule = next(iter(rule.values())) if list(rule) in (["value"], ["rule"]) else ""
    return "" if isinstance(rule, dict) or "," in str(rule) else str(rule)


def _lines(values: list[Any]) -> str:
    return "\n".join("NA" if value is None else str(value) for value in values)


def _all(given: str | list[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else given or []


def _plain(spelled: Any) -> Any:
    """Return names and labels without the guard that a CSV file gives them."""
    if isinstance(spelled, dict):
        return {key: _plain(each) for key, each in spelled.items()}
    return unguarded(spelled) if isinstance(spelled, str) else list(map(_plain, spelled))
