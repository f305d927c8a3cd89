"""A block's own words and keys, so that prose can repeat or rely on them. None is locked."""

from msgspec import NODEFAULT

from roc_docs_plugin.config.methods import keys_of
from roc_docs_plugin.pages.plan import Plan
from roc_engine.keys.checking import fields
from roc_engine.results.record import Value


def label_values(labels: dict[str, object]) -> dict[str, Value]:
    """Name each of a block's labels, as in `labels.unit`."""
    return {
        f"labels.{name}": Value(text, "text")
        for name, text in labels.items()
        if isinstance(text, str)
    }


def key_values(plan: Plan) -> dict[str, Value]:
    """Name each of a block's analysis keys for its claims, as in `keys.cluster`."""
    values = {}
    for name, field in fields(keys_of(plan.job.method)).items():
        given = plan.job.arguments.get(name, field.default)
        if given is None or given is NODEFAULT or given is False:
            values[f"keys.{name}"] = Value(None, "text", "it is not set")
        elif isinstance(given, int | float) and given is not True:
            values[f"keys.{name}"] = Value(given, "setting")
        else:
            values[f"keys.{name}"] = Value(given if isinstance(given, str) else "set", "text")
    return values
