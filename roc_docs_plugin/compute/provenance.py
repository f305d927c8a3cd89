"""Track the rows on which a value was found, as it passes from block to block."""

from collections.abc import Callable, Iterable
from pkgutil import resolve_name
from typing import Any, NamedTuple

from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.compute.job import Basis, Job, Provenance, with_data
from roc_docs_plugin.config.methods import method_named
from roc_engine.keys.checking import fields
from roc_engine.keys.data import SOURCE_KEYS
from roc_engine.keys.follow_up import FollowUpKeys
from roc_engine.results.curves import group_label
from roc_engine.results.record import Curve


class Carrying(NamedTuple):
    """A method's hooks, if it matters to it on which rows another block's value was found."""

    # The arguments to compute with, given the job's `taken`. It may read the job's rows.
    receive: Callable[[Job], dict[str, Any]] | None = None
    # The provenance of one of its own values, if that is narrower than "all the block's rows".
    trace: Callable[[str, Job, Computed], Provenance | None] | None = None


def carrying_of(method: str) -> Carrying | None:
    address = method_named(method).carrying
    carrying: Carrying | None = resolve_name(address) if address else None
    return carrying


def provenance_of(name: str, job: Job, computed: Computed) -> Provenance:
    carrying = carrying_of(job.method)
    if carrying and carrying.trace and (traced := carrying.trace(name, job, computed)):
        return traced
    if computed.record.named()[name].kind == "setting":
        return joined(taken.provenance for taken in job.taken)
    own = Provenance(bases_of(computed.record.curves, job, computed))
    return joined([own, *(taken.provenance for taken in job.taken)])


def joined(provenances: Iterable[Provenance], direction: str | None = None) -> Provenance:
    bases = [basis for provenance in provenances for basis in provenance.bases]
    return Provenance(
        [basis for at, basis in enumerate(bases) if basis not in bases[:at]], direction
    )


def bases_of(curves: Iterable[Curve], job: Job, computed: Computed) -> list[Basis]:
    return [
        Basis(footprint, curve.name, _selection(curve, job) if footprint.table else {})
        for curve in curves
        if (footprint := computed.footprints.get(curve.name))
    ]


def study_keys(arguments: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in arguments.items() if key in fields(FollowUpKeys)}


def _selection(curve: Curve, job: Job) -> dict[str, Any]:
    """Return the keys that select one curve's rows, and that name no file but its own."""
    files = {name: file.portable_sha256 for name, file in job.files.items()}
    keys = with_data(study_keys(job.arguments), files)
    for key in ("direction", "smallest_group"):
        keys.pop(key, None)
    if sample := keys.get("samples", {}).get(group_label(curve)):
        keys["samples"] = {group_label(curve): sample}
        if sample.keys() & {*SOURCE_KEYS} - {"cases", "controls"}:
            keys = {key: own for key, own in keys.items() if key not in ("data", "stack", "join")}
    return keys
