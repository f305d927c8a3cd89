"""Independent units and effective sample size, for rows that may be clustered."""

import math

import numpy as np

from roc_engine.results.findings import Undefined
from roc_engine.stats.delong import TOO_FEW, TOO_FEW_CLUSTERS
from roc_engine.stats.ranking import Counts
from roc_engine.stats.sample import Indices, Mask, Sample, count_clusters


def independent_units(rows: Mask, clusters: Indices | None) -> int:
    """Count the clusters among the selected rows, or the rows if there are no clusters."""
    return int(np.count_nonzero(rows)) if clusters is None else count_clusters(clusters[rows])


def group_units(sample: Sample) -> tuple[int, int]:
    """Count the independent cases and controls: rows, or the clusters that hold them."""
    is_case, clusters = sample.is_case, sample.clusters
    return independent_units(is_case, clusters), independent_units(sample.is_control, clusters)


def cluster_df(*samples: Sample) -> float:
    """Return the degrees of freedom of a variance from clusters: infinite if there are none."""
    counts = (min(group_units(sample)) for sample in samples if sample.clusters is not None)
    return max(min(counts, default=math.inf) - 1, 1)


def effective_size(share: float, variance: float, cluster_sizes: Counts) -> float:
    """Return a proportion's effective sample size, p(1 − p) / variance, capped at the rows."""
    rows = float(cluster_sizes.sum(dtype=np.int64))
    if variance > 1e-12 * share * (1 - share) / rows and 0 < share < 1:
        return min(rows, share * (1 - share) / variance)
    # The design effect cannot be estimated, so assume an intracluster correlation of 1.
    return rows**2 / float(np.square(cluster_sizes, dtype=float).sum())


def too_few(sample: Sample) -> Undefined | None:
    """Say why no variance can be estimated, if cases or controls have fewer than two units."""
    if min(group_units(sample)) > 1:
        return None
    return TOO_FEW if sample.clusters is None else TOO_FEW_CLUSTERS
