"""Find which curves have rows to which another block's model was fitted."""

from copy import deepcopy
from dataclasses import replace
from typing import Any

from msgspec import structs

from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.compute.job import Job, Provenance
from roc_docs_plugin.compute.provenance import Carrying, bases_of
from roc_engine.authoring import Equation


def mark_apparent(job: Job) -> dict[str, Any]:
    """Return the arguments, with each model's equation naming the curves not new to it."""
    from roc_docs_plugin.compute.computing import has_seen, samples_of

    arguments, samples = deepcopy(job.arguments), None
    for taken in (taken for taken in job.taken if "score" in taken.path):
        holder: Any = arguments
        for step in taken.path[:-1]:
            holder = holder[step]
        place = taken.path[-1]
        if equation := Equation.parse(holder[place]):
            samples = samples or samples_of(job)
            seen = tuple(
                sample.curve.name
                for sample in samples
                if any(has_seen(sample, basis, job) for basis in taken.provenance.bases)
            )
            holder[place] = str(replace(equation, apparent_in=seen))
    return arguments


def _trace(name: str, job: Job, computed: Computed) -> Provenance:
    """Trace a model to its rows: those that its own equation gives a risk."""
    score = {"score": computed.record.values["risk"].value}
    applied = structs.replace(job, arguments=job.arguments | score)
    return Provenance(bases_of(computed.record.curves, applied, computed))


FITTING = Carrying(trace=_trace)
APPLYING = Carrying(receive=mark_apparent)
