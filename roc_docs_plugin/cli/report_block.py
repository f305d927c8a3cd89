"""The block that the options of `roc-docs report` describe."""

from collections.abc import Sequence
from typing import Any

import click
import yaml

from roc_docs_plugin.config.options import SiteLimits
from roc_docs_plugin.pages.yaml_text import YamlError, read_yaml
from roc_engine.keys.checking import Bare

_SHOW = [
    "summary",
    "curve",
    "legend",
    "cutoffs",
    "confusion",
    "bands",
    "comparison",
    "subgroups",
    "forest",
    "distribution",
    "report",
    "checks",
]
# The outputs that are shown only with a certain key.
_NEEDS = {"bands": "bands", "subgroups": "subgroups", "forest": "subgroups"}
_NOT_SET = {"data": "Name the file before the options.", "method": "A report is `method: roc`."}


class _Dumper(yaml.SafeDumper):
    """A YAML writer that leaves a bare word bare, so that `13.50` stays as it was typed."""

    def represent_bare(self, word: Bare) -> yaml.Node:
        tag = self.resolve(yaml.ScalarNode, word, (True, False))
        return self.represent_scalar(tag, str(word))

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(Bare, _Dumper.represent_bare)


def block_text(keys: dict[str, Any], data: str) -> str:
    block = {"id": "study", "data": data} | keys
    return yaml.dump(
        block, None, _Dumper, default_flow_style=None, sort_keys=False, allow_unicode=True, width=90
    )


def block_keys(options: dict[str, Any]) -> dict[str, Any]:
    """Turn the options into a block's keys. An option that repeats is a list."""
    own = dict(options)
    settings, units, scores = own.pop("settings"), own.pop("unit"), own["score"]
    if own.pop("exact") and not own["publish"]:
        own["publish"] = "exact"
    own["where"] = _where(own["where"])
    own["define"] = dict(map(_definition, own["define"]))
    own["cutoffs"] = _cutoffs(own.pop("cutoff"), scores)
    own["prevalence"] = own["prevalence"] and _bare_if_number(own["prevalence"])
    own["levels"] = list(own["levels"])
    own["labels"] = _labels(units, scores)
    keys = {key: _one_or_list(value) for key, value in own.items() if value}
    for setting in settings:
        _add(keys, *_parsed(setting))
    return keys | {
        "show": keys.get("show", [s for s in _SHOW if s not in _NEEDS or _NEEDS[s] in keys])
    }


def _one_or_list(value: object) -> object:
    if not isinstance(value, tuple):
        return value
    return list(value) if value[1:] else value[0]


def _bare_if_number(text: str) -> str:
    return text if Bare(text).number() is None else Bare(text)


def _labels(units: Sequence[str], scores: Sequence[str]) -> dict[str, object]:
    if not units:
        return {}
    if len(units) != max(len(scores), 1):
        message = "give one for each score, in the same order. Use '' for a score that has none."
        raise click.BadParameter(message, param_hint="--unit")
    return {"units": dict(zip(scores, units, strict=True))} if units[1:] else {"unit": units[0]}


def _definition(text: str) -> tuple[str, str]:
    name, _, formula = map(str.strip, text.partition("="))
    if not name or not formula or formula.startswith("="):
        message = f"`{text}` is not NAME=FORMULA, such as 'ratio=free_psa / total_psa'."
        raise click.BadParameter(message, param_hint="--define")
    return name, formula


def _where(tests: Sequence[str]) -> dict[str, object]:
    kept: dict[str, tuple[str, ...]] = {}
    for test in tests:
        column, _, value = map(str.strip, test.partition("="))
        if not column or not value or column.endswith(("<", ">", "!")):
            message = (
                f"`{test}` is not COLUMN=VALUE, such as sex=F. For a range, write "
                "--set 'where={age: {min: 18}}'."
            )
            raise click.BadParameter(message, param_hint="--where")
        kept[column] = (*kept.get(column, ()), _bare_if_number(value))
    return {column: _one_or_list(values) for column, values in kept.items()}


def _cutoffs(given: Sequence[str], scores: Sequence[str]) -> dict[str, Any]:
    """Make the `cutoffs` key. Each score's first `SCORE=RULE` goes into one shared cut-off."""
    rules: list[str | dict[str, str]] = []
    for text in given:
        score, _, rule = map(str.strip, text.rpartition("="))
        if score not in scores:
            rules.append(_bare_if_number(text))
            continue
        lacking = (each for each in rules if isinstance(each, dict) and score not in each)
        if (by_score := next(lacking, None)) is None:
            rules.append(by_score := {})
        by_score[score] = _bare_if_number(rule)
    cutoffs: dict[str, Any] = {}
    for each in rules:
        # Tables and figures leave out a name that only says what kind of rule it is.
        name = each if each in ("youden", "closest") else "cutoff"
        cutoffs[f"{name}_{len(cutoffs) + 1}" if name in cutoffs else str(name)] = each
    return cutoffs


def _parsed(setting: str) -> tuple[str, Any]:
    key, equals, value = map(str.strip, setting.partition("="))
    if not equals or not key.isidentifier():
        message = (
            f"`{setting}` is not KEY=VALUE, such as level=0.9 or 'where={{age: {{min: 18}}}}'."
        )
        raise click.BadParameter(message, param_hint="--set")
    if key in _NOT_SET:
        raise click.BadParameter(f"`{key}` cannot be set. {_NOT_SET[key]}", param_hint="--set")
    try:
        return key, read_yaml(f"{key}: {value}", SiteLimits())[0][key]
    except YamlError as error:
        raise click.BadParameter(f"in `{setting}`, {error.message}", param_hint="--set") from None


def _add(keys: dict[str, Any], key: str, value: Any) -> None:
    if key not in keys:
        keys[key] = value
    elif isinstance(keys[key], dict) and isinstance(value, dict):
        for inner, its_value in value.items():
            _add(keys[key], inner, its_value)
    else:
        raise click.BadParameter(f"`{key}` is given twice. Keep one.", param_hint="--set")
