"""Say which sets of people a result is about, so that a site can withhold the small ones."""

from collections.abc import Mapping
from itertools import permutations

import numpy as np

from roc_engine.results.findings import Findings
from roc_engine.stats.sample import Indices, Mask, count_clusters

# Most sets are seen not to lie within another from so many of their rows.
_FIRST_ROWS = 64


def add_size(findings: Findings, name: str, rows: Mask, clusters: Indices | None) -> None:
    """Add a count of rows, such as `n` or `cases`, and with clusters the people behind it."""
    findings.add(name, np.count_nonzero(rows), "count")
    if clusters is not None:
        people = "clusters" if name == "n" else f"clusters.{name}"
        findings.add(people, count_clusters(clusters[rows]), "count")


def add_nesting(findings: Findings, sets: Mapping[str, Mask]) -> None:
    """Record which sets lie within which, as one less the other may be only a few people.

    Each set is given under the full name of its count.
    """
    rows = {name: np.flatnonzero(among) for name, among in sets.items() if among.any()}
    for outer, inner in permutations(rows, 2):
        if sets[outer][rows[inner][:_FIRST_ROWS]].all() and sets[outer][rows[inner]].all():
            findings.inside.setdefault(outer, []).append(inner)
