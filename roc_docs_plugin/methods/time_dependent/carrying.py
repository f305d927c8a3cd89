"""Check whether cut-offs and models from another block fit this block, and are new to it."""

from typing import Any

from roc_docs_plugin.compute.job import Job, with_data
from roc_docs_plugin.compute.provenance import Carrying
from roc_docs_plugin.methods.model.carrying import mark_apparent
from roc_engine.authoring import InputError, Limits, check
from roc_engine.methods.time_dependent.keys import TimeDependentKeys


def receive(job: Job) -> dict[str, Any]:
    """Return the arguments, with the origin of each such cut-off for each score."""
    # Imported here, so that a warm build stays free of NumPy.
    from roc_docs_plugin.compute.computing import has_seen, opened_files
    from roc_engine.methods.time_dependent.cohort import load_cohort

    arguments = mark_apparent(job)
    if not (carried := [taken for taken in job.taken if taken.path[0] == "cutoffs"]):
        return arguments
    keys = check(TimeDependentKeys, with_data(job.arguments, opened_files(job)), arrays=True)
    cohort = load_cohort(keys, check(Limits, job.limits))
    origins = {name: cohort.by_score(own, "origins") for name, own in keys.origins.items()}
    for taken in carried:
        cutoff, *score = map(str, taken.path[1:])
        source = taken.provenance
        for name in cohort.by_score(dict.fromkeys(score, True) or True, "cutoffs"):
            sample = cohort.samples[name]
            if source.direction not in (None, sample.direction):
                message = f"this cut-off is for `direction: {source.direction}`, and "
                raise InputError(f"{message}`{name}` has `{sample.direction}`.", *taken.path)
            if any(has_seen(sample, basis, job) for basis in source.bases):
                origins.setdefault(cutoff, {})[name] = "chosen"
            elif source.bases:
                origins.setdefault(cutoff, {}).setdefault(name, "carried")
    return arguments | {"origins": origins} if origins else arguments


CARRYING = Carrying(receive)
