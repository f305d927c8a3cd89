"""Decide which sets of people are too small or would give one away, and withhold their values."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from roc_docs_plugin.privacy.sets import Census, Division
from roc_engine.keys.columns import asked_columns
from roc_engine.keys.data import TableKeys
from roc_engine.results.record import Curve, Record, Value

PRIVATE = "the data are not published"


class Screen:
    """A record from which values are being withheld."""

    def __init__(self, record: Record, keys: TableKeys, fewest: int) -> None:
        self.keys, self.fewest = keys, fewest
        has_ids = any(column.role == "id" for column in asked_columns(keys).values())
        has_ids |= any(f"{curve.prefix}clusters" in record.values for curve in record.curves)
        self.census, self.original = Census(record, has_ids), record
        self.values, self.notes = dict(record.values), list(record.notes)
        self.dropped: list[Curve] = []
        self.undrawn: list[str] = []  # the prefixes that lose their series and tables
        self.too_few = f"{PRIVATE}, and it is about fewer than {fewest} people"
        self.second = f"{PRIVATE}, and subtraction would tell of fewer than {fewest} people"

    def record(self) -> Record:
        """Return what is left."""
        record, undrawn = self.original, tuple(self.undrawn)
        return replace(
            record,
            values=self.values,
            curves=[curve for curve in record.curves if curve not in self.dropped],
            notes=[n for n in self.notes if not (n.curve and f"{n.curve}.".startswith(undrawn))],
            series={n: own for n, own in record.series.items() if not n.startswith(undrawn)},
            tables={n: own for n, own in record.tables.items() if not n.startswith(undrawn)},
        )

    def is_small(self, count: str) -> bool:
        return 0 < self.census.size(count).people < self.fewest

    def covered(self, divisions: list[Division], hidden: Iterable[str]) -> set[str]:
        """Hide the smallest other parts too, until no whole minus its parts is a few people."""
        hidden = set(hidden)
        while True:
            for division in divisions:
                rest = self.census.rest(division, hidden)
                shown = [p for p in division.parts if p not in hidden and self.census.rows(p)]
                is_exposed = rest.rows > 0 and rest.people < self.fewest
                if is_exposed and shown and division.whole not in hidden:
                    hidden.add(min(sorted(shown), key=lambda part: self.census.size(part).people))
                    break
            else:
                return hidden

    def hidden_parts(self, divisions: list[Division], already: Iterable[str] = ()) -> set[str]:
        """Return the small parts, and those that must be hidden to protect them."""
        small = filter(self.is_small, (part for each in divisions for part in each.parts))
        return self.covered(divisions, {*already, *small})

    def withhold(self, prefix: str, reason: str, *, keep: str = "", only: str = ".*") -> None:
        """Withhold the values under a prefix, but for labels, settings and names like `keep`.

        An undefined value goes too, since its reason may be that the set has no cases.
        """
        for name, value in self.values.items():
            own = name.removeprefix(prefix)
            if not name.startswith(prefix) or value.kind == "setting" or name.endswith("label"):
                continue
            if re.fullmatch(only, own) and not re.fullmatch(keep, own):
                self.values[name] = Value(None, value.kind, reason, withheld=True)
        if only == ".*":
            self.undrawn.append(prefix)

    def withhold_set(self, count: str, prefix: str, *, keep: str = "", only: str = ".*") -> None:
        """Withhold values that are about the set of `count`. A small set's counts print as <5."""
        is_small = self.is_small(count)
        self.withhold(prefix, self.too_few if is_small else self.second, keep=keep, only=only)
        if is_small and self.census.rows(count) < self.fewest:
            for name, value in self.values.items():
                own = name.removeprefix(prefix)
                is_count = name.startswith(prefix) and value.kind == "count"
                # Not every count is of the set's members: a sample has the `rows` of its file.
                is_few = is_count and self.census.rows(name) < self.fewest
                if is_few and re.fullmatch(only, own) and not re.fullmatch(keep, own):
                    self.values[name] = replace(value, text=f"<{self.fewest}")
