"""Name the counts that a clean copy cannot give, as it has only the rows that pass `where`."""

from dataclasses import replace

from roc_engine.results.exclusions import Exclusions
from roc_engine.study.named_samples import combined
from roc_engine.study.splitting import TableStudy


def omitted(
    counted: Exclusions, prefix: str = "", copied: Exclusions | None = None
) -> frozenset[str]:
    """Name the counts that differ in the copy, where by default every row passes."""
    if copied is None:
        copied = Exclusions(counted.counts | {"where": 0}, counted.used)
    again = copied.named()
    counts = counted.named().items()
    return frozenset(prefix + name for name, rows in counts if again.get(name) != rows)


def omitted_from_samples(parts: list[TableStudy]) -> frozenset[str]:
    """Name the samples' counts that differ in the copy, where no row belongs to two."""
    study = combined(parts)
    overall, each = study.excluded, [part.study.excluded for part in parts]
    counts = {reason: sum(own.counts.get(reason, 0) for own in each) for reason in overall.counts}
    copied = Exclusions(counts | {"where": 0}, overall.used)
    omits = omitted(overall, copied=copied)
    for sample in study.samples:
        own = sample.excluded
        alone = Exclusions(own.counts | {"where": 0}, own.used)
        if study.clusters_shared:
            alone = replace(alone, filtered=copied.named()["rows"] - alone.named()["rows"])
        omits |= omitted(own, sample.curve.prefix, alone)
    return omits
