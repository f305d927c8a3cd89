"""Find which curves have rows to which another block's model was fitted."""

from copy import deepcopy
from dataclasses import replace
from typing import Any

from msgspec import structs

from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.compute.job import Job, Provenance
from roc_docs_plugin.compute.provenance import Carrying, bases_of, joined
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


def _mark_existing(job: Job) -> dict[str, Any]:
    """Return a model's arguments, with any existing model marked as a score would be."""
    arguments = deepcopy(job.arguments)
    for taken in (taken for taken in job.taken if taken.path[0] in ("predictors", "added")):
        items = arguments[str(taken.path[0])]
        for at in (at for at, item in enumerate(items) if Equation.parse(item)):
            scored = job.arguments | {"score": items[at]}
            as_score = [structs.replace(taken, path=("score",))]
            items[at] = mark_apparent(structs.replace(job, arguments=scored, taken=as_score))[
                "score"
            ]
    return arguments


def _trace(name: str, job: Job, computed: Computed) -> Provenance:
    """Trace a model to the rows that its own equation gives a risk, and to any model within it."""
    score = {"score": computed.record.values["risk"].value}
    applied = structs.replace(job, arguments=job.arguments | score)
    own = Provenance(bases_of(computed.record.curves, applied, computed))
    within = (taken for taken in job.taken if taken.path[0] in ("predictors", "added"))
    return joined([own, *(taken.provenance for taken in within)])


FITTING = Carrying(receive=_mark_existing, trace=_trace)
APPLYING = Carrying(receive=mark_apparent)
