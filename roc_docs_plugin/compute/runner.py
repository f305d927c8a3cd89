"""Results and renderings, each made at most once: from memory, the cache, or by doing the work."""

import os
from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import TypeVar

from msgspec import json, msgpack

from roc_docs_plugin.compute.cache import Cache
from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.compute.job import Job
from roc_docs_plugin.compute.performing import Done, Task, perform
from roc_docs_plugin.compute.stored import StoredResults
from roc_docs_plugin.config.fingerprints import (
    environment_fingerprint,
    fingerprint,
    source_is_current,
)
from roc_docs_plugin.config.project import Project
from roc_docs_plugin.privacy.gate import quoted_scores
from roc_docs_plugin.render.look import Look
from roc_docs_plugin.render.rendered import Rendered
from roc_engine.errors import Fault, InputError

T = TypeVar("T")

_EDITED = Fault(
    "roc-docs or a method was edited or upgraded while it ran. Start the command again."
)


class Runner:
    def __init__(self, project: Project, cache: Cache) -> None:
        self.cache, self.stored = cache, StoredResults(project)
        self._processes = project.options.concurrency or _cores()
        self._computed: dict[str, Computed | list[Fault]] = {}
        self._is_cached = project.options.cache
        self._names: dict[str, str] = {}
        self._kept: dict[str, bytes] = {}
        self._rendered: dict[str, Rendered | list[Fault]] = {}

    def name_of(self, job: Job) -> str:
        """Of its result. One that outlives this run is also named by the code that computed it."""
        if job.key not in self._names:
            code = environment_fingerprint(job.method) if self._is_cached else ""
            self._names[job.key] = fingerprint(code, job.key)
        return self._names[job.key]

    @property
    def jobs(self) -> set[str]:
        """The names of the results that were asked for."""
        return set(self._names.values())

    def computed(self, job: Job) -> Computed:
        self.prepare([(job, None)])
        return _unless_faulty(self._computed[job.key])

    def rendered(self, job: Job, look: Look) -> Rendered:
        self.prepare([(job, look)])
        computed = _unless_faulty(self._computed[job.key])
        return _unless_faulty(self._rendered[self._rendering_name(job, computed, look)])

    def kept(self, key: str, make: Callable[[], bytes]) -> bytes:
        """Other finished work, such as a page's download."""
        if key not in self._kept:
            if (content := self.cache.get(key)) is None:
                self.cache.put(key, content := make())
            self._kept[key] = content
        return self._kept[key]

    def prepare(self, wanted: Iterable[tuple[Job, Look | None]]) -> None:
        """Do what is not yet done, on all cores."""
        tasks: dict[str, Task] = {}
        for job, look in wanted:
            computed = self._known(job)
            if computed is None:
                tasks[_digest(job.key, look)] = Task(job, look)
            elif look and isinstance(computed, Computed):
                name = self._rendering_name(job, computed, look)
                if name not in self._rendered and (cached := self.cache.get(name)):
                    self._rendered[name] = msgpack.decode(cached, type=Rendered)
                if name not in self._rendered:
                    tasks[name] = Task(job, look, computed)
        if tasks:
            outcomes = self._performed(list(tasks.values()))
            # Modules load on demand, so after an edit the code that ran may not be the key's.
            is_current = source_is_current()
            for task, done in outcomes:
                self._note(task, done if is_current else Done(faults=[_EDITED]))

    def _performed(self, tasks: list[Task]) -> list[tuple[Task, Done]]:
        if len(tasks) == 1:
            return [(tasks[0], perform(tasks[0]))]
        from roc_docs_plugin.compute.progress import progress
        from roc_docs_plugin.compute.workers import perform_all

        outcomes = []
        with progress("roc-docs", len(tasks), delay=2) as bar:
            for number, done in perform_all(tasks, self._processes):
                outcomes.append((tasks[number], done))
                bar.update()
        return outcomes

    def _known(self, job: Job) -> Computed | list[Fault] | None:
        if job.key not in self._computed:
            if job.stored:
                self._computed[job.key] = self.stored.result(job)
            elif cached := self.cache.get(self.name_of(job)):
                computed = json.decode(cached, type=Computed)
                # A cached result has passed the gate, so it has only the scores that were quoted.
                quoted = quoted_scores(computed.record, job.printing) if job.printing else {}
                if computed.quoted == quoted:
                    self._computed[job.key] = computed
        return self._computed.get(job.key)

    def _note(self, task: Task, done: Done) -> None:
        job, computed = task.job, task.computed or done.computed
        if task.computed is None:
            self._computed[job.key] = computed or done.faults
            if computed:
                self.cache.put(self.name_of(job), json.encode(computed))
        if task.look and computed:
            name = self._rendering_name(job, computed, task.look)
            self._rendered[name] = done.rendered or done.faults
            if done.rendered:
                self.cache.put(name, msgpack.encode(done.rendered))

    def _rendering_name(self, job: Job, computed: Computed, look: Look) -> str:
        return f"{self.name_of(job)}.{_digest(computed.quoted, look)}"


def _digest(*parts: object) -> str:
    return sha256(msgpack.encode(parts)).hexdigest()[:32]


def _unless_faulty(result: T | list[Fault]) -> T:
    if isinstance(result, list):
        raise InputError.of(result)
    return result


def _cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1
