"""Do one task, in this process or another."""

import json

from msgspec import Struct

from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.compute.job import Job
from roc_docs_plugin.config.methods import method_named
from roc_docs_plugin.render.look import Look
from roc_docs_plugin.render.rendered import Rendered
from roc_engine import __version__
from roc_engine.errors import Fault, InputError
from roc_engine.results.record import Record


class Task(Struct, frozen=True):
    """Compute the job, unless its result is given, and render it if there is a look."""

    job: Job
    look: Look | None = None
    computed: Computed | None = None


class Done(Struct, frozen=True):
    computed: Computed | None = None
    rendered: Rendered | None = None
    faults: list[Fault] = []


def perform(task: Task) -> Done:
    computed = task.computed
    try:
        has_values = method_named(task.job.method).compute is not None
        if not has_values:
            record = Record(task.job.method, {}, [], [], {}, {}, __version__)
            computed = Computed(record, json.dumps(task.job.arguments))
        elif computed is None:
            from roc_docs_plugin.compute.computing import compute

            computed = compute(task.job)
        if task.look is None:
            return Done(computed)
        from roc_docs_plugin.export.scripts import make_kit
        from roc_docs_plugin.render.html import render

        kit = make_kit(task.job, computed, task.look.intended_changes) if has_values else None
        return Done(computed, render(task.look.subject(computed), task.look.show, kit))
    except InputError as error:
        return Done(computed, None, error.faults)
    except Exception as error:
        import logging

        # One block's failure must not take the server, or the other blocks' reports, with it.
        logging.getLogger("mkdocs.plugins.roc-docs").debug("The cause:", exc_info=True)
        message = f"`method: {task.job.method}` itself failed on this block: {error!r}."
        return Done(computed, None, [Fault(f"{message} `mkdocs build -v` shows where.")])
