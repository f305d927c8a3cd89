"""Apply the rule for small sets within a curve or a Table 1: to levels, blanks and groups."""

from roc_docs_plugin.privacy.sets import Division, ReportedColumn, prefix_of
from roc_docs_plugin.privacy.small_rule import PRIVATE, Screen
from roc_engine.keys.data import ClassKeys

# Patterns for the rest of a name, after its set's prefix.
_SIZE = r"n|share|clusters"
_COUNTS = r"n|cases|controls|clusters.*"
_PRESENCE = r"n|missing|clusters.*"
# Unlike counts and means, the parts' AUCs and quartiles do not add up to the whole's.
_AUC, _QUARTILES = r"auc(\..*)?", r"(.*\.)?(median|q1|q3)"
# Each measure of a level, and what stands before the `p` of the test that compares the levels.
_TESTS = {"auc": "", "sensitivity": "sensitivity.", "specificity": "specificity."}
_ONLY_OF = {
    "cases": r"(.*\.)?(sensitivity|tp|fn)(\.\w+)?",
    "controls": r"(.*\.)?(specificity|tn|fp)(\.\w+)?",
}


def screen_levels(screen: Screen) -> None:
    """Withhold what tells of a small level, of a few blanks, or of a small group of a table."""
    groups, columns = _groups_of_table(screen), screen.census.columns()
    hidden = _sizes_of_levels(screen, columns)
    hidden = _outcomes_of_levels(screen, columns, hidden)
    for side in _ONLY_OF:
        _one_outcome_in_levels(screen, columns, hidden, side)
    for column in columns:
        _column_in_groups(screen, column, groups, f"{column.prefix}missing" in hidden)
        _test_of_levels(screen, column)


def _groups_of_table(screen: Screen) -> set[str]:
    """Withhold small groups that stand beside their total. Return their prefixes."""
    groups = Division("n", [f"{curve.prefix}n" for curve in screen.original.curves if curve.name])
    is_divided = sum(map(screen.census.rows, groups.parts)) == screen.census.rows("n") > 0
    if not is_divided or isinstance(screen.keys, ClassKeys):  # classes are outcomes
        return set()
    hidden = screen.hidden_parts([groups])
    for count in hidden:
        keep = ["n"] if groups.parts == ["cases.n", "controls.n"] else []
        keep += [] if screen.is_small(count) else [_QUARTILES, _AUC]
        screen.withhold_set(count, prefix_of(count), keep="|".join(keep))
    return set(map(prefix_of, hidden))


def _sizes_of_levels(screen: Screen, columns: list[ReportedColumn]) -> set[str]:
    """Withhold the size of each small level that is named. Return the counts that go."""
    divisions = [Division(None, [f"{level}n" for level in each.levels]) for each in columns]
    named = [f"{at}n" for each in columns for at in each.levels if f"{at}label" in screen.values]
    hidden = screen.covered(divisions, filter(screen.is_small, named))
    for count in hidden:
        screen.withhold_set(count, prefix_of(count), only=_SIZE)
    return hidden


def _outcomes_of_levels(
    screen: Screen, columns: list[ReportedColumn], hidden: set[str]
) -> set[str]:
    """Withhold all but the sizes of small levels and blanks. Return the counts of those."""
    divisions = []
    for column in columns:
        parts = [f"{level}n" for level in column.levels]
        if column.groups:
            parts = [*(parts or [f"{column.prefix}n"]), f"{column.prefix}missing"]
        divisions.append(Division(f"{column.whole}n", parts))
    hidden = screen.hidden_parts(divisions + screen.census.nested(divisions), hidden)
    for column in columns:
        for level in (level for level in column.levels if f"{level}n" in hidden):
            screen.withhold_set(f"{level}n", level, keep=_SIZE)
            for group in column.groups:
                screen.withhold_set(f"{level}n", group + level)
        if (blanks := f"{column.prefix}missing") in hidden:
            for group in column.groups:
                # A share would give its denominator, which is the group less its blanks.
                given_away = rf"{_PRESENCE}|.*\.share"
                screen.withhold(group + column.prefix, screen.second, only=given_away)
                screen.withhold_set(blanks, group + column.prefix, only="missing")
    return hidden


def _one_outcome_in_levels(
    screen: Screen, columns: list[ReportedColumn], hidden: set[str], side: str
) -> None:
    """Withhold what rests on a level's few cases, or on its few controls."""

    def of_side(count: str) -> str:
        return prefix_of(count) + side

    divisions = [
        Division(f"{column.whole}n", [f"{level}n" for level in column.levels])
        for column in columns
        if all(level + side in screen.census.counts for level in column.levels)
    ]
    divisions = [
        Division(of_side(whole or ""), list(map(of_side, parts)))
        for whole, parts in divisions + screen.census.nested(divisions)
    ]
    already = set(map(of_side, hidden))
    keep = "|".join([_COUNTS, *(names for own, names in _ONLY_OF.items() if own != side)])
    few = f"fewer than {screen.fewest} {side}"
    for count in screen.hidden_parts(divisions, already) - already:
        if screen.is_small(count):
            screen.withhold(prefix_of(count), f"{PRIVATE}, and it rests on {few}", keep=keep)
        else:
            reason = f"{PRIVATE}, and subtraction would tell of {few}"
            screen.withhold(prefix_of(count), reason, keep=f"{keep}|{_AUC}")


def _column_in_groups(
    screen: Screen, column: ReportedColumn, hidden_groups: set[str], hides_blanks: bool
) -> None:
    """Withhold a column's summary in a group where only a few people have a value."""
    within = Division(f"{column.prefix}n", [f"{g}{column.prefix}n" for g in column.groups])
    already = {f"{group}{column.prefix}n" for group in hidden_groups} & {*within.parts}
    hidden = screen.hidden_parts([within], already)
    filled = [count for count in within.parts if screen.census.rows(count)]
    if hides_blanks and not column.levels and not hidden and len(filled) > 1:
        # The total's mean is a weighted mean of the groups', and would give their weights.
        hidden = {min(sorted(filled), key=screen.census.rows)}
    for count in hidden - already:
        keep = _PRESENCE if screen.is_small(count) else f"{_PRESENCE}|{_QUARTILES}"
        screen.withhold_set(count, prefix_of(count), keep=keep)


def _test_of_levels(screen: Screen, column: ReportedColumn) -> None:
    """Withhold a test of the levels' AUCs, or of their rates, that takes in one that is withheld.

    With the others known, its digits give that one, and so the numbers of cases and controls.
    """
    for measure, test in _TESTS.items():
        each = (screen.values.get(level + measure) for level in column.levels)
        shown = sum(own is not None and own.value is not None for own in each)
        if (df := screen.census.rows(f"{column.prefix}{test}df")) and df + 1 > shown:
            screen.withhold(column.prefix + test, screen.second, only="statistic|p")


def screen_other_sets(screen: Screen) -> None:
    """Withhold the results of any other set of a few rows, such as those two scores share."""
    curves = {"", *(curve.prefix for curve in screen.original.curves)}
    columns = screen.census.columns()
    # A large level's count in one group is an outcome of that level, and is no set of its own.
    cells = {g + at for each in columns for g in ["", *each.groups] for at in each.levels}
    is_column = {column.prefix for column in columns}
    for prefix in set(screen.census.prefixes("n")) - curves - cells:
        size = screen.census.size(f"{prefix}n")
        if 0 < (size.people if prefix in is_column else size.rows) < screen.fewest:
            screen.withhold(prefix, screen.too_few, keep=f"{_PRESENCE}|design|df")


def screen_standardized_differences(screen: Screen) -> None:
    """Withhold a standardized difference unless all that it is made from may leave."""
    groups = [curve.prefix for curve in screen.original.curves]
    for own in [name.removesuffix("smd") for name in screen.values if name.endswith(".smd")]:
        names = (group + own + part for group in groups for part in ("mean", "sd", "share"))
        for name in (name for name in names if name in screen.original.values):
            if (value := screen.values.get(name)) is None or value.withheld:
                screen.withhold(own, (value and value.reason) or screen.second, only="smd")
