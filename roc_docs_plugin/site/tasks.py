"""Take one job to its HTML, in this process or another: compute, pass the gate, render."""

import json
import logging

from msgspec import Struct

from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.compute.job import Job
from roc_docs_plugin.compute.portable import without_noise
from roc_docs_plugin.config.methods import method_named
from roc_docs_plugin.render.look import Look
from roc_docs_plugin.render.rendered import Rendered
from roc_docs_plugin.site.prints import through_gate
from roc_engine import __version__
from roc_engine.errors import Fault, InputError
from roc_engine.results.record import Record


class Task(Struct, frozen=True):
    """A job to compute, unless its result is given, and to render if there is a look."""

    job: Job
    look: Look | None = None
    computed: Computed | None = None


class Done(Struct, frozen=True):
    """What a task made, or why it failed."""

    computed: Computed | None = None
    rendered: Rendered | None = None
    faults: list[Fault] = []


def perform(task: Task) -> Done:
    """Do a task. Its faults are returned, so that one run reports them all."""
    computed = task.computed
    try:
        has_values = method_named(task.job.method).compute is not None
        if not has_values:
            record = Record(task.job.method, {}, [], [], {}, {}, __version__)
            computed = Computed(record, json.dumps(task.job.arguments))
        elif computed is None:
            from roc_docs_plugin.compute.computing import compute  # it loads NumPy

            whole = compute(task.job)
            computed = through_gate(without_noise(whole) if task.job.printing else whole, task.job)
        if task.look is None:
            return Done(computed)
        from roc_docs_plugin.render.html import render  # it loads Jinja
        from roc_docs_plugin.render.scripts import make_kit

        kit = make_kit(task.job, computed, task.look.intended_changes) if has_values else None
        return Done(computed, render(task.look.subject(computed), task.look.show, kit))
    except InputError as error:
        return Done(computed, None, error.faults)
    except Exception as error:
        # One block's failure must not take the server, or the other blocks' reports, with it.
        logging.getLogger("mkdocs.plugins.roc-docs").debug("The cause:", exc_info=True)
        message = f"`method: {task.job.method}` itself failed on this block: {error!r}."
        return Done(computed, None, [Fault(f"{message} `mkdocs build -v` shows where.")])
