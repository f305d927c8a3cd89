"""Results and renderings, each made at most once: from memory, the cache, or by doing the work."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from hashlib import sha256
from typing import TypeVar

from msgspec import json, msgpack

from roc_docs_plugin.compute.cache import Cache
from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.compute.job import Job
from roc_docs_plugin.compute.stored import StoredResults
from roc_docs_plugin.config.fingerprints import (
    environment_fingerprint,
    fingerprint,
    source_is_current,
)
from roc_docs_plugin.config.project import Project
from roc_docs_plugin.render.look import Look
from roc_docs_plugin.render.rendered import Rendered
from roc_docs_plugin.site.prints import quoted_scores, through_gate
from roc_docs_plugin.site.tasks import Done, Task, perform
from roc_engine.errors import Fault, InputError
from roc_engine.machine import core_count

T = TypeVar("T")

EDITED = "roc-docs or a method was edited or upgraded while it ran. Start the command again."
_DIED = "the process that computed this block died, perhaps for lack of memory."


class Runner:
    def __init__(self, project: Project) -> None:
        options = project.options
        self.cache = Cache(project.root / options.cache_dir if options.cache else None)
        self.stored = StoredResults(project, through_gate)
        self._processes, self._is_cached = options.concurrency or core_count(), options.cache
        self.was_edited = False  # whether our source changed while tasks ran
        self._running, self._unfinished = self._run([]), set[str]()
        self._kept: dict[str, bytes] = {}
        self._names: dict[str, str] = {}
        self._computed: dict[str, Computed | list[Fault]] = {}
        self._rendered: dict[str, Rendered | list[Fault]] = {}

    def name_of(self, job: Job) -> str:
        """Name a job's result. One that outlives this run is also named by its code."""
        if job.key not in self._names:
            code = environment_fingerprint(job.method) if self._is_cached else ""
            self._names[job.key] = fingerprint(code, job.key)
        return self._names[job.key]

    def prune(self, jobs: Iterable[Job]) -> None:
        """Drop from the cache all but these jobs' work, and what this run asked for."""
        self._running.close()
        self.cache.prune({*map(self.name_of, jobs), *self._names.values()})

    def computed(self, job: Job) -> Computed:
        """Return a job's result, from behind the gate."""
        self.prepare([(job, None)])
        return _unless_faulty(self._computed[job.key])

    def rendered(self, job: Job, look: Look) -> Rendered:
        """Return a job's result as HTML."""
        self.prepare([(job, look)])
        computed = _unless_faulty(self._computed[job.key])
        return _unless_faulty(self._rendered[self._rendering_name(job, computed, look)])

    def kept(self, key: str, make: Callable[[], bytes]) -> bytes:
        """Return other finished work, such as a page's download."""
        if key not in self._kept:
            if (content := self.cache.get(key)) is None:
                self.cache.put(key, content := make())
            self._kept[key] = content
        return self._kept[key]

    def start(self, wanted: Iterable[tuple[Job, Look | None]]) -> None:
        """Begin what is not yet done, on all cores. The caller can go on meanwhile."""
        self.finish()
        tasks = self._tasks(wanted)
        self._unfinished, self._running = {task.job.key for task in tasks}, self._run(tasks)
        next(self._running, None)

    def finish(self) -> None:
        """Wait for all that was begun."""
        for _ in self._running:
            pass

    def prepare(self, wanted: Sequence[tuple[Job, Look | None]]) -> None:
        """Do what is not yet done, and wait for it."""
        for job, _ in wanted:
            while job.key in self._unfinished and next(self._running, None):
                pass
        if tasks := self._tasks(wanted):
            for _ in self._run(tasks):
                pass

    def _tasks(self, wanted: Iterable[tuple[Job, Look | None]]) -> list[Task]:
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
        return list(tasks.values())

    def _run(self, tasks: list[Task]) -> Generator[Task, None, None]:
        """Yield each task once it is done and cached."""
        try:
            for task, done in self._performed(tasks):
                self._note(task, done or Done(faults=[Fault(_DIED)]))
                self._unfinished.discard(task.job.key)
                yield task
        finally:
            # Modules load on demand, so after an edit the code that ran may not be the key's.
            if tasks and not source_is_current():
                self.cache.drop({*self._kept, *(self.name_of(task.job) for task in tasks)})
                self._computed |= {task.job.key: [Fault(EDITED)] for task in tasks}
                self.was_edited = True

    def _performed(self, tasks: list[Task]) -> Iterator[tuple[Task, Done | None]]:
        if len(tasks) < 2:
            yield from ((task, perform(task)) for task in tasks)
            return
        # These load tqdm and loky.
        from roc_docs_plugin.compute.progress import progress
        from roc_docs_plugin.compute.workers import do_all

        with progress("roc-docs", len(tasks), delay=2) as bar:
            for outcome in do_all(perform, tasks, self._processes):
                bar.update()
                yield outcome

    def _known(self, job: Job) -> Computed | list[Fault] | None:
        if job.key not in self._computed:
            if job.stored:
                self._computed[job.key] = self.stored.result(job)
            elif cached := self.cache.get(self.name_of(job)):
                computed = json.decode(cached, type=Computed)
                # A cached result has passed the gate, so it has only the scores that were quoted.
                if not job.printing or computed.quoted == quoted_scores(computed, job.printing):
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
