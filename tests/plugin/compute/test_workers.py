import os
import sys
from threading import Event, Thread

import pytest

from roc_docs_plugin.compute import workers
from roc_docs_plugin.compute.job import Job
from roc_docs_plugin.site import runner
from roc_docs_plugin.site.tasks import Task, perform
from tests.plugin.sites import RATINGS, STUDY, block, study_csv


class Fatal:
    """Ends the worker that unpickles it, as a lack of memory would."""

    def __reduce__(self):
        return os._exit, (1,)


@pytest.fixture
def eager(monkeypatch):
    for name in ("FORK_SECONDS", "START_UP_SECONDS"):
        monkeypatch.setattr(workers, name, 1e-9)


def test_workers_give_the_same_page(site, eager, monkeypatch):
    site.write("data/study.csv", study_csv())
    site.page(
        block(*STUDY),
        block("cases: [.inf, 2]", "controls: [1, 3]"),
        block(RATINGS, "cutoffs: {a: 4.0}"),
    )
    site.configure({"cache": False, "concurrency": 1})
    expected = str(site.built())
    site.configure({"cache": False, "concurrency": 2})
    share, shared = workers._in_workers, []
    monkeypatch.setattr(
        workers,
        "_in_workers",
        lambda do, tasks, most: shared.extend(tasks) or share(do, tasks, most),
    )
    assert str(site.built()) == expected and len(shared) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_forked_workers_give_the_same_page(site):
    site.write("data/study.csv", study_csv())
    site.page(*(block(*STUDY, f"level: 0.{60 + at}") for at in range(40)))
    site.configure({"cache": False, "concurrency": 1})
    expected = str(site.built())
    site.configure({"cache": False, "concurrency": 2})
    spy = "import os; os.register_at_fork(before=lambda: print('FORKED', flush=True))"
    site.write("spy/sitecustomize.py", spy)
    ended = site.run("mkdocs", "build", "--strict", PYTHONPATH="spy")
    assert (ended.returncode, ended.stdout.count("FORKED")) == (0, 2)
    assert "warning" not in ended.stdout.lower()
    assert str(site.html().select_one("[role=main]")) == expected


def test_nothing_is_forked_beside_a_thread():
    Thread(target=(ended := Event()).wait).start()
    try:
        assert not workers._can_fork()
    finally:
        ended.set()


def test_a_worker_that_dies_fails_only_its_own_block(eager):
    sound = Task(Job("roc", {"cases": [2, 3], "controls": [1, 2]}))
    fatal = Task(Job("roc", {"cases": Fatal()}))
    outcomes = list(workers.do_all(perform, [sound, fatal, sound], 2))
    aucs = [done.computed.record.values["auc"].value for task, done in outcomes if task is sound]
    assert aucs == [0.875] * 2 and [done for task, done in outcomes if task is fatal] == [None]


def test_a_finished_block_is_cached_though_the_build_is_interrupted(site, monkeypatch):
    site.configure({"concurrency": 1})
    site.page(*(block(RATINGS, f"level: 0.{level}") for level in (7, 8, 9)))
    levels = []

    def interrupted_once(task):
        levels.append(task.job.arguments["level"])
        if levels == [0.7, 0.8]:
            raise KeyboardInterrupt
        return perform(task)

    monkeypatch.setattr(runner, "perform", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        site.build()
    site.built()
    assert levels == [0.7, 0.8, 0.8, 0.9]
