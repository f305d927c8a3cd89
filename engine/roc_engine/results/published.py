"""Read and write `published.csv`, the values of a page that its scripts check."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from roc_engine.keys.spelling import guarded
from roc_engine.results.record import Scalar, Value
from roc_engine.results.tolerance import agree


class Published(NamedTuple):
    name: str
    kind: str
    value: str  # empty if it is not defined
    within: str  # for a score of an unpublished file: how far its rounding may lie from it
    not_recomputed: str  # why the published rows cannot give it
    differs_from_r: str  # why the engine means to compute it otherwise

    @property
    def plain(self) -> Scalar:
        if self.kind == "text" or not self.value:
            return self.value or None
        return int(self.value) if self.value.lstrip("-").isdigit() else float(self.value)

    def matches(self, value: Value) -> bool:
        published, computed = self.plain, value.plain
        if not isinstance(published, int | float) or not isinstance(computed, int | float):
            return _written(value) == self.value
        if self.within:
            return abs(computed - published) < float(self.within)
        return agree(computed, published, value.kind)


def published_csv(
    values: Mapping[str, Value], omitted: Mapping[str, str], intended: Mapping[str, str]
) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerow(Published._fields)
    for name, value in values.items():
        why = guarded(omitted[name]) if name in omitted else ""
        reason = guarded(intended[name]) if name in intended else ""
        writer.writerow((name, value.kind, _written(value), _within(value), why, reason))
    return text.getvalue()


def read_published(path: Path) -> dict[str, Published]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["name"]: Published(**row) for row in csv.DictReader(file)}


def _written(value: Value) -> str:
    if value.value is None:
        return ""
    return guarded(str(value.value)) if value.kind == "text" else str(value.value)


def _within(value: Value) -> str:
    if value.printable is None or value.given:
        return ""
    # A threshold may be rounded down or up, whichever classifies alike.
    share = 1 if value.kind == "threshold" else 0.5000001
    return f"{share * 10.0**-value.printable.places:.7g}"
