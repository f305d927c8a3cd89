"""Apply the rule for small sets to whole curves: of groups, of samples and of pairwise scores."""

import re
from collections.abc import Collection
from itertools import combinations

from roc_docs_plugin.privacy.sets import prefix_of
from roc_docs_plugin.privacy.small_results import has_few_indeterminate
from roc_docs_plugin.privacy.small_rule import PRIVATE, Screen
from roc_engine.results.curves import group_name, is_crossed
from roc_engine.results.record import ALL_WITHHELD, Curve, Note, Value

_ROW_COUNTS = r"rows|selected|(filtered|excluded|join)(\..*)?"


def screen_curves(screen: Screen) -> None:
    """Drop each curve that is about a few people, or that differs from another by a few."""
    keys, curves = screen.keys, screen.original.curves
    if "n" in screen.census.counts:  # there are results for the whole sample
        if keys.where and screen.is_small("n"):
            _withhold_all(screen)
        return
    is_split = getattr(keys, "group", None) or getattr(keys, "samples", None)
    counts = ("n", "cases", "controls") if is_split else ("n",) if keys.where else ()
    few = [
        curve
        for curve in curves
        if curve.is_coarse and any(screen.is_small(curve.prefix + count) for count in counts)
    ]
    groups = sorted(set(map(group_name, few)))
    if few and all(group_name(curve) in groups for curve in curves):
        _withhold_all(screen)
        return
    if few or any(note.code == "group-left-out" for note in screen.notes):
        _leave_out(screen, groups)
    if getattr(keys, "missing", None) == "pairwise" or getattr(keys, "indeterminate", None):
        _drop_near_twins(screen, bool(is_split))


def _withhold_all(screen: Screen) -> None:
    screen.withhold("", screen.too_few, keep=f"n|{_ROW_COUNTS}")
    screen.dropped = screen.original.curves
    text = f"These results are withheld, as they would tell of fewer than {screen.fewest} people"
    screen.notes = [Note(ALL_WITHHELD, f"{text} and {PRIVATE}.", "warning")]


def _leave_out(screen: Screen, groups: Collection[str]) -> None:
    """Treat a group with a few cases or controls just as one with none, and name neither."""
    few = f"fewer than {screen.fewest} cases or fewer than {screen.fewest} controls"
    for group in groups:
        own = [curve for curve in screen.original.curves if group_name(curve) == group]
        _drop(screen, own, f"{PRIVATE}, and the group has {few}")
        if "excluded.left_out" in screen.values:
            _count_as_left_out(screen, own[0].prefix)
            # That it has names at all would say that it has both outcomes.
            if screen.is_small(f"{own[0].prefix}n"):
                screen.values = {n: v for n, v in screen.values.items() if not _names(n, group)}
    screen.notes = [note for note in screen.notes if note.code != "group-left-out"]
    text = f"Groups with {few} are left out, as {PRIVATE}."
    screen.notes.append(Note("group-left-out", text, "warning"))


def _count_as_left_out(screen: Screen, prefix: str) -> None:
    def add(name: str, rows: int) -> None:
        screen.values[name] = Value(int(screen.values[name].value or 0) + rows, "count")

    for name in [name for name in screen.census.counts if name.startswith("excluded.")]:
        moved = min(screen.census.rows(prefix + name), int(screen.values[name].value or 0))
        add(name, -moved)
        add("excluded", -moved)
    for name in ("excluded", "excluded.left_out"):
        add(name, screen.census.rows(f"{prefix}n") + screen.census.rows(f"{prefix}excluded"))


def _drop_near_twins(screen: Screen, is_split: bool) -> None:
    """Drop a score with nearly the rows of another, whose counts less its own are its blanks'."""
    by_size = sorted(screen.original.curves, key=lambda c: -screen.census.rows(f"{c.prefix}n"))
    for larger, smaller in combinations(by_size, 2):
        is_one_group = is_crossed(larger) and group_name(larger) == group_name(smaller)
        if larger in screen.dropped or smaller in screen.dropped or (is_split and not is_one_group):
            continue
        if larger.is_coarse and _differ_by_a_few(screen, larger, smaller):
            _drop(screen, [smaller], screen.second)
            # It names no score, as only a page knows the author's labels.
            text = (
                "A score is left out where those who have it differ from another's by fewer than "
                f"{screen.fewest} people, as {PRIVATE}."
            )
            if (note := Note("group-left-out", text, "warning")) not in screen.notes:
                screen.notes.append(note)


def _differ_by_a_few(screen: Screen, first: Curve, second: Curve) -> bool:
    census = screen.census
    # One test's cases, its indeterminate ones included, less the other's would give the few.
    if has_few_indeterminate(screen, first) != has_few_indeterminate(screen, second):
        return True
    # The whole curves, unless only their indeterminate results differ, and each of their subgroups.
    is_pairwise = getattr(screen.keys, "missing", None) == "pairwise"
    start = first.prefix if is_pairwise else f"{first.prefix}subgroup."
    for count in (name for name in census.counts if name.startswith(start)):
        twin = second.prefix + count.removeprefix(first.prefix)
        if count.endswith((".n", ".missing")) and twin in census.counts:
            one, other = census.size(count), census.size(twin)
            # A level may have lost one person for each test, and still be of one size.
            cases = {census.rows(f"{prefix_of(name)}cases") for name in (count, twin)}
            is_other = one != other or (".subgroup." in count and len(cases) > 1)
            if is_other and abs(one.people - other.people) < screen.fewest:
                return True
    # Each may also have a few rows that the other lacks.
    pairs = (f"{first.name}.vs.{second.name}.n", f"{second.name}.vs.{first.name}.n")
    shared, only = max(map(census.rows, pairs)), list[int]()
    if shared:
        only += [census.rows(f"{curve.prefix}n") - shared for curve in (first, second)]
    # With its indeterminate results, a test counts the cases among all but its blanks.
    if not shared or getattr(screen.keys, "indeterminate", None):
        blanks = [census.rows(f"{curve.prefix}excluded.score") for curve in (first, second)]
        only += [rows - census.rows("excluded.score") for rows in blanks]
        only.append(abs(blanks[0] - blanks[1]))
    return any(0 < rows < screen.fewest for rows in only)


def _drop(screen: Screen, curves: list[Curve], reason: str) -> None:
    """Take curves out, with all that was worked out from them together with others."""
    screen.dropped += curves
    kept = [curve for curve in screen.original.curves if curve not in screen.dropped]
    own = "|".join(re.escape(curve.prefix) for curve in kept)
    gone = "|".join(re.escape(curve.prefix) for curve in curves)
    of_others = rf"(?!.*p_holm$)(?!(.*\.vs\.)?({gone}))({own}).*" if kept else ""
    # The names of the methods, such as `interval`, and how often those resampled.
    words = [n for n, value in screen.values.items() if value.kind == "text" and "." not in n]
    texts = "|".join(["resamples", *words])
    screen.withhold("", reason, keep=f"{of_others}|{_ROW_COUNTS}|{texts}", only=".+")
    screen.undrawn += [curve.prefix for curve in curves]


def screen_band_points(screen: Screen) -> None:
    """Withhold each exact point of a band that lies a few people from another point."""
    reason = f"{PRIVATE}, and it is fewer than {screen.fewest} people from another point"
    of_bands = {name: value for name, value in screen.original.values.items() if "band." in name}
    for curve in screen.original.curves if of_bands else ():
        cases, controls = (
            screen.census.rows(curve.prefix + side) for side in ("cases", "controls")
        )
        drawn = screen.original.series.get(f"{curve.prefix}curve", {})
        points = zip(drawn.get("x", ()), drawn.get("y", ()), strict=True)
        known = {(round(x * controls), round(y * cases)) for x, y in points}
        for name, value in of_bands.items():
            found = re.fullmatch(rf"{re.escape(curve.prefix)}band\.(\d+)\.sensitivity", name)
            if not (found and curve.is_coarse and isinstance(value.value, float)):
                continue
            point = (100 - int(found[1])) * controls // 100, round(value.value * cases)
            apart = min((abs(sum(point) - sum(other)) for other in known), default=0)
            if point in known or (apart >= screen.fewest and not screen.census.is_clustered):
                known.add(point)
            else:
                screen.withhold(prefix_of(name), reason)


def _names(name: str, group: str) -> bool:
    """Tell whether a value is a group's own, or that of a comparison with it."""
    return name.startswith(f"{group}.") or f".vs.{group}." in name
