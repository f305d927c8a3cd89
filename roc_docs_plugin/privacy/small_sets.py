"""Apply the one rule for small sets of people to a result, whichever method made it.

No set of fewer than `smallest_group` people that a label picks out has its outcomes or results
shown, or left to subtraction within the block. Estimates for the whole sample stay exact, and so
do the numbers of rows that were excluded, blank or in unnamed rare levels.

The rule needs no rows, so it applies alike to a new result and to one that was stored long ago.
`small_rule` has the rule, and the other `small_` modules have the sets to which it applies.
"""

from roc_docs_plugin.privacy.small_curves import screen_band_points, screen_curves
from roc_docs_plugin.privacy.small_levels import (
    screen_levels,
    screen_other_sets,
    screen_standardized_differences,
)
from roc_docs_plugin.privacy.small_results import screen_indeterminate
from roc_docs_plugin.privacy.small_rule import Screen
from roc_engine.keys.data import TableKeys
from roc_engine.results.record import Record


def without_small_sets(record: Record, keys: object) -> Record:
    """Return the record without what it tells of a few people."""
    if not isinstance(keys, TableKeys) or (fewest := _smallest_group(record, keys)) < 2:
        return record
    screen = Screen(record, keys, fewest)
    screen_curves(screen)
    screen_indeterminate(screen)
    screen_levels(screen)
    screen_other_sets(screen)
    screen_band_points(screen)
    screen_standardized_differences(screen)
    return screen.record()


def _smallest_group(record: Record, keys: TableKeys) -> int:
    if getattr(keys, "samples", None):  # each has a `publish` of its own
        return max(curve.smallest_group for curve in record.curves)
    is_private = bool(keys.own_data) and not keys.consent and keys.rows_are_people
    return (keys.smallest_group or 0) if is_private else 0
