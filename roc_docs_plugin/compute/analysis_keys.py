"""Tell whether a stored result is of a block's analysis, on any machine and under any release."""

from typing import Any

import msgspec

from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.compute.job import Job, Provenance
from roc_docs_plugin.compute.stored_file import Stored
from roc_docs_plugin.compute.stored_ids import masked
from roc_docs_plugin.config.fingerprints import fingerprint
from roc_docs_plugin.config.methods import keys_of
from roc_engine.keys.checking import fields
from roc_engine.keys.outline import default_of


def analysis_of(job: Job, result: Computed) -> dict[str, str]:
    """Fingerprint each of a job's keys, without the ids that a result of it hides.

    Stored results hold these, so they must never change.
    """
    keys = masked(
        {k: v for k, v in job.arguments.items() if k not in job.settled}, result.arguments
    )
    keys["method"] = job.method
    for taken in job.taken:
        holder: Any = keys
        for step in taken.path[:-1]:
            holder = holder[step]
        last = taken.path[-1]
        # A value that equals its key's default is left out of the arguments.
        value = holder[last] if isinstance(last, int) or last in holder else None
        # Another machine may compute a public value's last digits differently.
        digits = f"{value:.10g}" if isinstance(value, float) else value
        holder[last] = [digits, _origin(taken.provenance, result.record.is_screened)]
    return {key: _mark(value) for key, value in keys.items()}


def _origin(provenance: Provenance, hides_labels: bool) -> Any:
    origin = msgspec.to_builtins(provenance)
    for basis in origin["bases"]:
        basis["footprint"] = {k: basis["footprint"][k] for k in ("table", "scores", "direction")}
        if hides_labels:  # any may be an id, and the footprint tells other rows apart
            basis["keys"] = masked(basis["keys"])
    return origin


def _mark(value: object) -> str:
    return fingerprint(value)[:16]


def changed_keys(job: Job, stored: Stored) -> list[str]:
    """List the keys in which a job's analysis differs from a stored one.

    Both leave out a key that has its default, and a release may have changed that default.
    """
    if job.method != (result := stored.result).record.method:
        return ["method"]
    analysis = analysis_of(job, result)
    declared = fields(keys_of(result.record.method))
    before = {k: v for c in reversed(result.later_changes) for k, v in c.before.keys.items()}

    def differs(key: str) -> bool:
        now, then = analysis.get(key), stored.analysis.get(key)
        if key in before and (now is None) != (then is None):
            now, then = now or _mark(default_of(declared[key])), then or _mark(before[key])
        return now != then

    keys = {*analysis, *stored.analysis} - (set() if result.record.is_random else {"seed"})
    return sorted(filter(differs, keys))
