"""Find which cut-offs from another block were chosen in this study's own subjects."""

from typing import Any

from msgspec import structs

from roc_docs_plugin.compute.job import Job
from roc_docs_plugin.compute.provenance import Carrying
from roc_engine.authoring import InputError


def receive(job: Job) -> dict[str, Any]:
    """Return the arguments, with those cut-offs added to `chosen`."""
    # Imported here, so that a warm build stays free of NumPy.
    from roc_docs_plugin.compute.computing import has_seen, samples_of

    if not (carried := [taken for taken in job.taken if taken.path[0] == "cutoffs"]):
        return job.arguments
    # Other readings of the same subjects are not new either.
    by_subject = job.arguments | {"cluster": job.arguments["subject"]}
    [readings] = samples_of(structs.replace(job, arguments=by_subject))
    chosen = list(job.arguments.get("chosen", ()))
    for taken in carried:
        source = taken.provenance
        if source.direction not in (None, readings.direction):
            message = f"this cut-off is for `direction: {source.direction}`, and this block has "
            raise InputError(f"{message}`{readings.direction}`.", *taken.path)
        if any(has_seen(readings, basis, job) for basis in source.bases):
            chosen.append(taken.path[1])
    return job.arguments | {"chosen": chosen} if chosen else job.arguments


CARRYING = Carrying(receive)
