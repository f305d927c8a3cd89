"""Which summaries of an unpublished file would give away a few people's values."""

import numpy as np

from roc_engine.results.findings import Withheld
from roc_engine.stats.independence import independent_units
from roc_engine.stats.sample import Indices, Mask

EXTREME = Withheld("the data are not published, and it would give the lowest or highest value")
BY_SUBTRACTION = Withheld("it would give a smaller group's value by subtraction from the total")


def withheld_groups(
    groups: dict[str, Mask], clusters: Indices | None, fewest: int
) -> dict[str, Withheld]:
    """The groups with too few people, and the one that must be withheld to protect those.

    Each group is given by its rows that have a value. The one named "" is all the others together.
    """
    sizes = {name: independent_units(rows, clusters) for name, rows in groups.items()}
    small = [name for name, size in sizes.items() if 0 < size < fewest]
    too_few = Withheld(f"the data are not published, and fewer than {fewest} people have a value")
    withheld = dict.fromkeys(small, too_few)
    large = [name for name, size in sizes.items() if name and size >= fewest]
    if small and large:
        together = np.logical_or.reduce([groups[name] for name in small])
        if independent_units(together, clusters) < fewest:
            # Ties go by name, as a clean copy may have the groups in another order.
            withheld[min(sorted(large), key=sizes.__getitem__)] = BY_SUBTRACTION
    return withheld
