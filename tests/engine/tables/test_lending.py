"""Python must not exit while one of Arrow's threads still holds an object of ours."""

import time
import weakref
from contextlib import suppress
from threading import Thread

import pytest

from roc_engine import InputError, roc
from roc_engine.tables.formats import delimited
from roc_engine.tables.formats.lending import Lent
from tests.engine.data.loading import file


def test_it_waits_for_another_thread_to_let_go():
    with Lent() as lent:
        held = [lent.add(memoryview(b"rows"))]
        watch = weakref.ref(held[0])
        Thread(target=lambda: time.sleep(0.05) or held.clear()).start()
    assert watch() is None


@pytest.mark.parametrize(
    ("last_row", "limits"), [(b"1,4", {}), (b"1,4,5\n1,6", {}), (b"1,4", {"rows": 2})]
)
def test_a_text_file_leaves_nothing_with_arrow(monkeypatch, last_row, limits):
    monkeypatch.setattr(delimited, "_ARROW_FROM_BYTES", 0)
    watches, add = [], Lent.add
    monkeypatch.setattr(
        Lent, "add", lambda self, lent: watches.append(weakref.ref(lent)) or add(self, lent)
    )
    with suppress(InputError):
        roc(file(b"y,x\n0,1\n0,2\n1,3\n" + last_row), outcome="y", score="x", limits=limits)
    assert [watch() for watch in watches] == [None, None]
