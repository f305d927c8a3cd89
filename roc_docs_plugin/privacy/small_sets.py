"""Apply the one rule for small sets of people to a result, whichever method made it.

No set of fewer than `smallest_group` people that a label picks out has its outcomes or results
shown, or left to subtraction within the block. Estimates for the whole sample stay exact, and so
do the numbers of rows that were excluded, blank or in unnamed rare levels.

The rule needs no rows, so it applies alike to a new result and to one that was stored long ago.
"""

import re
from collections.abc import Collection, Iterable
from itertools import combinations

from msgspec.structs import replace

from roc_docs_plugin.privacy.sets import Census, Division, ReportedColumn, prefix_of
from roc_engine.keys.columns import asked_columns
from roc_engine.keys.data import ClassKeys, TableKeys
from roc_engine.results.curves import group_name, is_crossed
from roc_engine.results.record import ALL_WITHHELD, Curve, Note, Record, Value

_PRIVATE = "the data are not published"

# Patterns for the rest of a name, after its set's prefix.
_SIZE = r"n|share|clusters"
_COUNTS = r"n|cases|controls|clusters.*"
_PRESENCE = r"n|missing|clusters.*"
_ROW_COUNTS = r"rows|selected|(filtered|excluded)(\..*)?"
# Unlike counts and means, the parts' AUCs and quartiles do not add up to the whole's.
_AUC, _QUARTILES = r"auc(\..*)?", r"(.*\.)?(median|q1|q3)"
_ONLY_OF = {
    "cases": r"(.*\.)?(sensitivity|tp|fn)(\.\w+)?",
    "controls": r"(.*\.)?(specificity|tn|fp)(\.\w+)?",
}


def without_small_sets(record: Record, keys: object) -> Record:
    """Return the record without what it tells of a few people."""
    if not isinstance(keys, TableKeys) or (fewest := _smallest_group(record, keys)) < 2:
        return record
    screen = _Screen(record, keys, fewest)
    screen.curves()
    screen.columns()
    screen.other_sets()
    screen.band_points()
    return screen.record()


def _smallest_group(record: Record, keys: TableKeys) -> int:
    if getattr(keys, "samples", None):  # each has a `publish` of its own
        return max(curve.smallest_group for curve in record.curves)
    is_private = keys.data is not None and not keys.publish and keys.rows_are_people
    return (keys.smallest_group or 0) if is_private else 0


class _Screen:
    """A record from which values are being withheld."""

    def __init__(self, record: Record, keys: TableKeys, fewest: int) -> None:
        self.keys, self.fewest = keys, fewest
        has_ids = any(column.role == "id" for column in asked_columns(keys).values())
        has_ids |= any(f"{curve.prefix}clusters" in record.values for curve in record.curves)
        self.census, self.original = Census(record, has_ids), record
        self.values, self.notes = dict(record.values), list(record.notes)
        self.dropped: list[Curve] = []
        self.undrawn: list[str] = []  # the prefixes that lose their series and tables
        self.too_few = f"{_PRIVATE}, and it is about fewer than {fewest} people"
        self.second = f"{_PRIVATE}, and subtraction would tell of fewer than {fewest} people"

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

    # The rule itself.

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
                is_of_set = name.startswith(prefix) and re.fullmatch(only, own)
                if is_of_set and value.kind == "count" and value.withheld:
                    self.values[name] = replace(value, text=f"<{self.fewest}")

    # Whole curves: those of `group` and `samples`, and those of scores with rows of their own.

    def curves(self) -> None:
        """Drop each curve that is about a few people, or that differs from another by a few."""
        keys, curves = self.keys, self.original.curves
        if "n" in self.census.counts:  # there are results for the whole sample
            if keys.where and self.is_small("n"):
                self._withhold_all()
            return
        is_split = getattr(keys, "group", None) or getattr(keys, "samples", None)
        counts = ("n", "cases", "controls") if is_split else ("n",) if keys.where else ()
        few = [
            curve
            for curve in curves
            if curve.is_coarse and any(self.is_small(curve.prefix + count) for count in counts)
        ]
        if few and len(few) == len(curves):
            self._withhold_all()
            return
        if few or any(note.code == "group-left-out" for note in self.notes):
            self._leave_out({group_name(curve) for curve in few})
        self._drop_near_twins()
        if curves and len(self.dropped) == len(curves):
            self._withhold_all()

    def _withhold_all(self) -> None:
        self.withhold("", self.too_few)
        self.dropped = self.original.curves
        text = f"These results are withheld, as they are about fewer than {self.fewest} people"
        self.notes = [Note(ALL_WITHHELD, f"{text} and {_PRIVATE}.", "warning")]

    def _leave_out(self, groups: Collection[str]) -> None:
        """Treat a group with a few cases or controls just as one with none, and name neither."""
        few = f"fewer than {self.fewest} cases or fewer than {self.fewest} controls"
        for group in groups:
            own = [curve for curve in self.original.curves if group_name(curve) == group]
            self._drop(own, f"{_PRIVATE}, and the group has {few}")
            if "excluded.left_out" in self.values:
                self._count_as_left_out(own[0].prefix)
                # That it has names at all would say that it has both outcomes.
                if self.is_small(f"{own[0].prefix}n"):
                    self.values = {n: v for n, v in self.values.items() if not _names(n, group)}
        self.notes = [note for note in self.notes if note.code != "group-left-out"]
        text = f"Groups with {few} are left out, as {_PRIVATE}."
        self.notes.append(Note("group-left-out", text, "warning"))

    def _count_as_left_out(self, prefix: str) -> None:
        def add(name: str, rows: int) -> None:
            self.values[name] = Value(int(self.values[name].value or 0) + rows, "count")

        for name in [name for name in self.census.counts if name.startswith("excluded.")]:
            moved = min(self.census.rows(prefix + name), int(self.values[name].value or 0))
            add(name, -moved)
            add("excluded", -moved)
        for name in ("excluded", "excluded.left_out"):
            add(name, self.census.rows(f"{prefix}n") + self.census.rows(f"{prefix}excluded"))

    def _drop_near_twins(self) -> None:
        """With `missing: pairwise`, one score's counts minus another's are those of its blanks."""
        if getattr(self.keys, "missing", None) != "pairwise":
            return
        by_size = sorted(self.original.curves, key=lambda c: -self.census.rows(f"{c.prefix}n"))
        for larger, smaller in combinations(by_size, 2):
            is_one_group = is_crossed(larger) and group_name(larger) == group_name(smaller)
            is_split = getattr(self.keys, "group", None) or getattr(self.keys, "samples", None)
            if larger in self.dropped or smaller in self.dropped or (is_split and not is_one_group):
                continue
            if larger.is_coarse and self._differ_by_a_few(larger, smaller):
                self._drop([smaller], self.second)
                text = (
                    f"{smaller.label} is left out, as {_PRIVATE} and its rows differ from those "
                    f"of {larger.label} by fewer than {self.fewest} people."
                )
                self.notes.append(Note("group-left-out", text, "warning"))

    def _differ_by_a_few(self, first: Curve, second: Curve) -> bool:
        census = self.census
        sets = [p.removeprefix(first.prefix) for p in census.prefixes("n")]
        for name in {f"{p}n" for p in sets if first.prefix + f"{p}n" in census.counts}:
            one, other = census.size(first.prefix + name), census.size(second.prefix + name)
            is_reported = second.prefix + name in census.counts
            if is_reported and one != other and abs(one.people - other.people) < self.fewest:
                return True
        # Each may also have a few rows that the other lacks.
        pairs = (f"{first.name}.vs.{second.name}.n", f"{second.name}.vs.{first.name}.n")
        if shared := max(map(census.rows, pairs)):
            only = [census.rows(f"{curve.prefix}n") - shared for curve in (first, second)]
        else:
            only = [census.rows(f"{curve.prefix}excluded.score") for curve in (first, second)]
            only = [rows - census.rows("excluded.score") for rows in only]
        return any(0 < rows < self.fewest for rows in only)

    def _drop(self, curves: list[Curve], reason: str) -> None:
        """Take curves out, with all that was worked out from them together with others."""
        self.dropped += curves
        kept = [curve for curve in self.original.curves if curve not in self.dropped]
        own = "|".join(re.escape(curve.prefix) for curve in kept)
        gone = "|".join(re.escape(curve.prefix) for curve in curves)
        of_others = rf"(?!.*p_holm$)(?!(.*\.vs\.)?({gone}))({own}).*" if kept else ""
        # The names of the methods, such as `interval`, and how often those resampled.
        words = [n for n, value in self.values.items() if value.kind == "text" and "." not in n]
        texts = "|".join(["resamples", *words])
        self.withhold("", reason, keep=f"{of_others}|{_ROW_COUNTS}|{texts}", only=".+")
        self.undrawn += [curve.prefix for curve in curves]

    # The sets within a curve or a table: its groups, its columns' levels, and their blanks.

    def columns(self) -> None:
        groups, columns = self._groups_of_table(), self.census.columns()
        hidden = self._sizes_of_levels(columns)
        hidden = self._outcomes_of_levels(columns, hidden)
        for side in _ONLY_OF:
            self._one_outcome_in_levels(columns, hidden, side)
        for column in columns:
            self._column_in_groups(column, groups, f"{column.prefix}missing" in hidden)

    def _groups_of_table(self) -> set[str]:
        """Withhold small groups that stand beside their total. Return their prefixes."""
        groups = Division("n", [f"{curve.prefix}n" for curve in self.original.curves if curve.name])
        is_divided = sum(map(self.census.rows, groups.parts)) == self.census.rows("n") > 0
        if not is_divided or isinstance(self.keys, ClassKeys):  # classes are outcomes
            return set()
        hidden = self.hidden_parts([groups])
        for count in hidden:
            keep = ["n"] if groups.parts == ["cases.n", "controls.n"] else []
            keep += [] if self.is_small(count) else [_QUARTILES, _AUC]
            self.withhold_set(count, prefix_of(count), keep="|".join(keep))
        return set(map(prefix_of, hidden))

    def _sizes_of_levels(self, columns: list[ReportedColumn]) -> set[str]:
        """Withhold the size of each small level that is named. Return the counts that go."""
        divisions = [Division(None, [f"{level}n" for level in each.levels]) for each in columns]
        named = [f"{at}n" for each in columns for at in each.levels if f"{at}label" in self.values]
        hidden = self.covered(divisions, filter(self.is_small, named))
        for count in hidden:
            self.withhold_set(count, prefix_of(count), only=_SIZE)
        return hidden

    def _outcomes_of_levels(self, columns: list[ReportedColumn], hidden: set[str]) -> set[str]:
        """Withhold all but the sizes of small levels and blanks. Return the counts of those."""
        divisions = []
        for column in columns:
            parts = [f"{level}n" for level in column.levels]
            if column.groups:
                parts = [*(parts or [f"{column.prefix}n"]), f"{column.prefix}missing"]
            divisions.append(Division(f"{column.whole}n", parts))
        hidden = self.hidden_parts(divisions + self.census.nested(divisions), hidden)
        for column in columns:
            for level in (level for level in column.levels if f"{level}n" in hidden):
                self.withhold_set(f"{level}n", level, keep=_SIZE)
                for group in column.groups:
                    self.withhold_set(f"{level}n", group + level)
            if (blanks := f"{column.prefix}missing") in hidden:
                for group in column.groups:
                    # A share would give its denominator, which is the group less its blanks.
                    given_away = rf"{_PRESENCE}|.*\.share"
                    self.withhold(group + column.prefix, self.second, only=given_away)
                    self.withhold_set(blanks, group + column.prefix, only="missing")
        return hidden

    def _one_outcome_in_levels(
        self, columns: list[ReportedColumn], hidden: set[str], side: str
    ) -> None:
        """Withhold what rests on a level's few cases, or on its few controls."""

        def of_side(count: str) -> str:
            return prefix_of(count) + side

        divisions = [
            Division(f"{column.whole}n", [f"{level}n" for level in column.levels])
            for column in columns
            if all(level + side in self.census.counts for level in column.levels)
        ]
        divisions = [
            Division(of_side(whole or ""), list(map(of_side, parts)))
            for whole, parts in divisions + self.census.nested(divisions)
        ]
        already = set(map(of_side, hidden))
        keep = "|".join([_COUNTS, *(names for own, names in _ONLY_OF.items() if own != side)])
        few = f"fewer than {self.fewest} {side}"
        for count in self.hidden_parts(divisions, already) - already:
            if self.is_small(count):
                self.withhold(prefix_of(count), f"{_PRIVATE}, and it rests on {few}", keep=keep)
            else:
                reason = f"{_PRIVATE}, and subtraction would tell of {few}"
                self.withhold(prefix_of(count), reason, keep=f"{keep}|{_AUC}")

    def _column_in_groups(
        self, column: ReportedColumn, hidden_groups: set[str], hides_blanks: bool
    ) -> None:
        """Withhold a column's summary in a group where only a few people have a value."""
        within = Division(f"{column.prefix}n", [f"{g}{column.prefix}n" for g in column.groups])
        already = {f"{group}{column.prefix}n" for group in hidden_groups} & {*within.parts}
        hidden = self.hidden_parts([within], already)
        filled = [count for count in within.parts if self.census.rows(count)]
        if hides_blanks and not column.levels and not hidden and len(filled) > 1:
            # The total's mean is a weighted mean of the groups', and would give their weights.
            hidden = {min(sorted(filled), key=self.census.rows)}
        for count in hidden - already:
            keep = _PRESENCE if self.is_small(count) else f"{_PRESENCE}|{_QUARTILES}"
            self.withhold(prefix_of(count), self._reason(count), keep=keep)

    def _reason(self, count: str) -> str:
        return self.too_few if self.is_small(count) else self.second

    def other_sets(self) -> None:
        """Withhold the results of any other set of a few rows, such as those two scores share."""
        curves = {"", *(curve.prefix for curve in self.original.curves)}
        columns = self.census.columns()
        # A large level's count in one group is an outcome of that level, and is no set of its own.
        cells = {g + at for each in columns for g in ["", *each.groups] for at in each.levels}
        is_column = {column.prefix for column in columns}
        for prefix in set(self.census.prefixes("n")) - curves - cells:
            size = self.census.size(f"{prefix}n")
            if 0 < (size.people if prefix in is_column else size.rows) < self.fewest:
                self.withhold(prefix, self.too_few, keep=f"{_PRESENCE}|design|df")

    def band_points(self) -> None:
        """Withhold each exact point of a band that lies a few people from another point."""
        reason = f"{_PRIVATE}, and it is fewer than {self.fewest} people from another point"
        for curve in self.original.curves:
            cases, controls = (self.census.rows(curve.prefix + side) for side in _ONLY_OF)
            drawn = self.original.series.get(f"{curve.prefix}curve", {})
            points = zip(drawn.get("x", ()), drawn.get("y", ()), strict=True)
            known = {(round(x * controls), round(y * cases)) for x, y in points}
            for name, value in self.original.values.items():
                found = re.fullmatch(rf"{re.escape(curve.prefix)}band\.(\d+)\.sensitivity", name)
                if not (found and curve.is_coarse and isinstance(value.value, float)):
                    continue
                point = (100 - int(found[1])) * controls // 100, round(value.value * cases)
                apart = min((abs(sum(point) - sum(other)) for other in known), default=0)
                if point in known or (apart >= self.fewest and not self.census.is_clustered):
                    known.add(point)
                else:
                    self.withhold(prefix_of(name), reason)


def _names(name: str, group: str) -> bool:
    """Tell whether a value is a group's own, or that of a comparison with it."""
    return name.startswith(f"{group}.") or f".vs.{group}." in name
