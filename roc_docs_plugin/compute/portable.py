"""Keep the last digits, in which machines differ, out of the results that are stored."""

from typing import Any

from msgspec import structs, to_builtins

from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.compute.stored_file import Stored
from roc_engine.results.record import Value
from roc_engine.results.tolerance import agree

# The gate rounds the kinds that are on a score's scale, and the rest are exact.
_COMPUTED_KINDS = ("proportion", "bounded", "number", "p")


def without_noise(computed: Computed) -> Computed:
    """Round a result to 12 digits, as the lock does."""

    def short(number: float, is_p: bool = False) -> float:
        # A p-value can be tiny and still matter. Anything else that is tiny is a zero.
        return float(f"{number if is_p else round(number, 14):.12g}") + 0.0

    def shortened(values: dict[str, Value]) -> dict[str, Value]:
        return values | {
            name: structs.replace(value, value=short(value.value, value.kind == "p"))
            for name, value in values.items()
            if isinstance(value.value, float) and value.kind in _COMPUTED_KINDS
        }

    record = computed.record
    series = {
        name: {key: [float(f"{n:.12g}") for n in column] for key, column in columns.items()}
        for name, columns in record.series.items()
    }
    tables = {name: list(map(shortened, rows)) for name, rows in record.tables.items()}
    record = structs.replace(record, values=shortened(record.values), series=series, tables=tables)
    return structs.replace(computed, record=record)


def are_alike(old: Stored, new: Stored) -> bool:
    """Tell whether two stored results differ only as two machines do, so that the old can stay."""

    def plain(stored: Stored) -> Any:
        content = to_builtins(stored)
        content["files"] = {name: file.portable_sha256 for name, file in stored.files.items()}
        del content["result"]["software"]
        return content

    def alike(first: Any, second: Any) -> bool:
        if isinstance(first, dict) and isinstance(second, dict):
            return list(first) == list(second) and all(map(alike, first.values(), second.values()))
        if isinstance(first, list | tuple) and isinstance(second, list | tuple):
            return len(first) == len(second) and all(map(alike, first, second))
        return agree(first, second, "number")

    return alike(plain(old), plain(new))
