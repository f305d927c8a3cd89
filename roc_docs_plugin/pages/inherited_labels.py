"""The labels that `from` keeps: those that are still true of the new block."""

from typing import Any

from roc_docs_plugin.pages.inheritance import Given, changed_keys, sources

# The keys whose change makes a label false.
_SCORE, _OUTCOME = ("score", "test", "cases", "controls"), ("outcome", "positive", "negative")
_DEPENDS_ON = {
    "marker": _SCORE,
    "unit": _SCORE,
    "cases": _OUTCOME,
    "controls": _OUTCOME,
    "reference": _OUTCOME,
    "population": (
        "data",
        "sheet",
        "dataset",
        "simulate",
        "counts",
        "where",
        "samples",
        "stack",
        "one_row",
    ),
}


def labels_kept(
    labels: dict[str, Any], parent: dict[str, Given], own: dict[str, Given]
) -> dict[str, Any]:
    before, now = ({key: given.value for key, given in keys.items()} for keys in (parent, own))
    changed = changed_keys(parent, own)
    # Another file may have the same columns. Another kind of source has other things in it.
    kinds = [sources(keys) - {"samples"} or {"data"} for keys in (before, now)]
    if kinds[0] != kinds[1] or changed & {"dataset", "counts", "table"}:
        return {}
    return {
        key: words for key, words in labels.items() if changed.isdisjoint(_DEPENDS_ON.get(key, ()))
    }
