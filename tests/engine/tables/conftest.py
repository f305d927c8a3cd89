import math

import pytest

from roc_engine.tables.formats import delimited


@pytest.fixture(params=[0, math.inf], ids=["arrow", "python"])
def each_splitter(request, monkeypatch):
    """A text file must read alike however long it is and, as in a browser, without Arrow."""
    monkeypatch.setattr(delimited, "_ARROW_FROM_BYTES", request.param)
