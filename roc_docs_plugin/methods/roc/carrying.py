"""Check whether cut-offs from another block fit this block, and are new to its rows."""

import re
from copy import deepcopy
from typing import Any

from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.compute.job import Job, Provenance, Taken
from roc_docs_plugin.compute.provenance import Carrying, bases_of, joined
from roc_docs_plugin.methods.model.carrying import mark_apparent
from roc_engine.authoring import Curve, InputError, aliases, identifier

_NOT_THRESHOLDS = ("sensitivity", "specificity", "miss_cost", "prevalence")


def _taken_cutoffs(job: Job) -> list[Taken]:
    return [
        taken
        for taken in job.taken
        if taken.path[0] == "cutoffs"
        and (len(taken.path) == 2 or taken.path[-1] not in _NOT_THRESHOLDS)
    ]


def _for_curve(taken: Taken) -> str | None:
    """Name the curve whose own rule this is, if each has one."""
    return next((str(step) for step in taken.path[2:] if step != "value"), None)


def _applies(taken: Taken, curve: Curve, job: Job) -> bool:
    if (own := _for_curve(taken)) is None:
        return True
    rules = job.arguments["cutoffs"][taken.path[1]]
    return own == next((name for name in aliases(curve) if name in rules), None)


def receive(job: Job) -> dict[str, Any]:
    """Rewrite each rule that is another block's value, with its origin for each curve."""
    from roc_docs_plugin.compute.computing import has_seen, samples_of

    arguments = mark_apparent(job)
    if not (carried := _taken_cutoffs(job)):
        return arguments
    cutoffs, samples = deepcopy(job.arguments["cutoffs"]), samples_of(job)
    for taken in carried:
        name, own, source = taken.path[1], _for_curve(taken), taken.provenance
        written = cutoffs[name][own] if own else cutoffs[name]
        rule = written if isinstance(written, dict) else {"value": written}
        rule |= {"printed": taken.text} if taken.text else {}
        rules = {}
        for sample in (sample for sample in samples if _applies(taken, sample.curve, job)):
            if source.direction not in (None, sample.direction):
                message = f"this cut-off is for `direction: {source.direction}`, and "
                message += f"`{sample.curve.label}` has `{sample.direction}`."
                raise InputError(message, *taken.path)
            is_seen = any(has_seen(sample, basis, job) for basis in source.bases)
            origin = "chosen" if is_seen or rule.get("origin") == "chosen" else "carried"
            rules[sample.curve.name] = rule | ({"origin": origin} if source.bases else {})
        if first := next(iter(rules.values()), None):
            if own:
                # A score's rule may be new to one group's rows, and not to another's.
                del cutoffs[name][own]
                cutoffs[name] = rules | cutoffs[name]
            else:
                cutoffs[name] = first if all(each == first for each in rules.values()) else rules
    return arguments | {"cutoffs": cutoffs}


def trace(name: str, job: Job, computed: Computed) -> Provenance | None:
    """Trace a threshold to the rows that it was first chosen on, and to no others."""
    curves = computed.record.curves
    for curve in curves:
        own = rf"{re.escape(curve.prefix)}at\.(\w+)\.(threshold|midpoint)(\.low|\.high)?"
        if not (found := re.fullmatch(own, name)):
            continue
        cutoff = next(key for key in computed.keys.cutoffs if identifier(key) == found[1])
        rule = computed.keys.rule_for(cutoff, curve)
        sources = [
            taken.provenance
            for taken in job.taken
            if taken.path[:2] == ("cutoffs", cutoff) and _applies(taken, curve, job)
        ]
        if rule.value is None or rule.origin == "chosen":
            chooser = computed.keys.chooser(cutoff, curve, curves)
            sources.append(Provenance(bases_of([chooser], job, computed)))
        return joined(sources, computed.footprints[curve.name].direction)
    return None


CARRYING = Carrying(receive, trace)
