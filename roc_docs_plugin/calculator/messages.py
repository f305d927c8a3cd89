"""Reword the engine's errors, which speak of a block's keys, for a reader who sees a form."""

import re
from collections.abc import Collection

from roc_docs_plugin.calculator.form import LABELS, Form
from roc_engine.errors import Fault
from roc_engine.methods.roc.keys import RocKeys

# The controls whose names differ from the keys that they give.
_CONTROLS = {"data": "text", "header": "has_header", "score": "scores", "counts": "ratings"}
_REWORDINGS = {
    r"If you mean it, raise .*": "For more, run roc-docs on your own computer.",
    r"add `header: false` and [^.]*": "untick “The columns have names”",
    r"neither in `positive` nor in `negative`": "ticked neither as a case nor as a control",
    r"List each under one of those keys, or under": "Tick each as one or the other, or list it in",
    r"is in both `positive` and `negative`": "is ticked both as a case and as a control",
    r"Give `score` as a mapping[^.]*": "Rename the column",
    r"^`scores` lists": f"{LABELS['ratings']} lists",
    r"(\d) for `(outcome|score|group)`": r"\1 with no \2",
    r"(the file )?\bpasted\.txt": "your table",
}
_IN_MORE = f"Write such a setting in {LABELS['more']}."


def control_of(fault: Fault, form: Form) -> str:
    """Return the name of the control that a fault concerns, or nothing if it concerns none."""
    key = str(fault.key[0]) if fault.key else ""
    if re.search(rf"^{re.escape(key)} *:", form.more, re.MULTILINE):
        return "more"
    control = _CONTROLS.get(key, key)
    return control if control in Form.__struct_fields__ else ""


def reworded(faults: list[Fault], own_words: Collection[str]) -> list[str]:
    """Return the messages with each control under its label.

    `own_words` are the reader's columns and values, one of which may be spelled like a key.
    """
    keys: set[str] = set()

    def labelled(quoted: re.Match[str]) -> str:
        key = quoted[2].partition(":")[0]
        if quoted[1] or quoted[2] in own_words:
            return quoted[0]
        if (control := _CONTROLS.get(quoted[2], quoted[2])) in LABELS:
            return LABELS[control]
        keys.add(key)
        return quoted[0]

    messages = []
    for message, _ in faults:
        for pattern, words in _REWORDINGS.items():
            message = re.sub(pattern, words, message)
        messages.append(re.sub(r"(has )?`([^`]*)`", labelled, message))
    settings = keys.intersection(RocKeys.__struct_fields__).difference(Form.__struct_fields__)
    return [*messages, _IN_MORE] if settings else messages
