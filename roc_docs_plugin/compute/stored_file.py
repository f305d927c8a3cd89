"""One file of `roc.results/`: JSON with a format number and a checksum."""

import json
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, structs

from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.compute.job import File
from roc_docs_plugin.compute.stored_notes import with_advice_apart
from roc_docs_plugin.config.fingerprints import fingerprint
from roc_engine.results.record import Value

FORMAT = 2


class Stored(Struct, frozen=True):
    """A private block's result, and what it is the result of."""

    block: str  # as it was known when it was stored
    analysis: dict[str, str]  # a fingerprint of each key
    files: dict[str, File]
    show: list[str]
    extras: list[str]
    result: Computed


def as_text(stored: Stored) -> str:
    """Write a file's content."""
    content = json.loads(msgspec.json.encode(stored))
    return _laid_out({"format": FORMAT, "checksum": fingerprint(content), **content}) + "\n"


def _laid_out(value: Any, margin: str = "") -> str:
    """Write JSON with one value or series a line, so that a diff shows just what changed."""
    inner = margin + " "
    if isinstance(value, dict) and value:
        lines = [f"{_laid_out(key)}: {_laid_out(item, inner)}" for key, item in value.items()]
        opening, closing = "{}"
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        lines = [json.dumps(item, ensure_ascii=False) for item in value]
        opening, closing = "[]"
    else:
        return json.dumps(value, ensure_ascii=False)
    return f"{opening}\n{inner}" + f",\n{inner}".join(lines) + f"\n{margin}{closing}"


def read_stored(path: Path) -> tuple[str, Stored]:
    """Read a file of any released format, with its checksum. An error follows the file's name."""
    try:
        content = dict(json.loads(path.read_text("utf-8-sig")))
        found, checksum = content.pop("format"), content.pop("checksum")
        if found <= FORMAT and checksum == fingerprint(content):
            if found == 1:  # it also named the packages' source, and is from before any change
                code = content["code"].items()
                content["result"]["code"] = {k: v for k, v in code if not k.endswith(" source")}
            stored = msgspec.convert(content, Stored)
            if found == 1:
                result = structs.replace(
                    stored.result, record=with_advice_apart(stored.result.record)
                )
                stored = structs.replace(stored, result=result)
            return checksum, stored
    except (ValueError, TypeError, KeyError, msgspec.ValidationError):
        found = FORMAT
    if found > FORMAT:
        raise ValueError(f"has format {found}, which is from a later roc-docs than this one")
    raise ValueError("is damaged or was edited")


def migrated(computed: Computed) -> Computed:
    """Add what today's views need to describe a result as it was computed. No number moves."""
    arguments, values = dict(computed.arguments), dict(computed.record.values)
    for change in computed.later_changes:
        arguments = arguments | {k: v for k, v in change.before.keys.items() if k not in arguments}
        for name, text in change.before.values.items():
            parent, _, own = name.rpartition(".")
            beside = [f"{each}.{own}" for each in values if f".{each}".endswith(f".{parent}")]
            for each in beside if parent else [name]:
                values.setdefault(each, Value(text, "text"))
    record = structs.replace(computed.record, values=values)
    return structs.replace(computed, record=record, call=json.dumps(arguments))
