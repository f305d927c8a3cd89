import pytest

from roc_engine.tables.formats import arrow_body, delimited
from roc_engine.tables.formats.arrow_body import ArrowBody
from roc_engine.tables.formats.body import Body


@pytest.fixture(
    params=[(ArrowBody, 0), (ArrowBody, 10**9), (Body, 0)], ids=["long", "short", "browser"]
)
def each_splitter(request, monkeypatch):
    """A text file must read alike however long it is and, as in a browser, without Arrow."""
    body, few_cells = request.param
    monkeypatch.setattr(delimited, "_body_type", lambda: body)
    monkeypatch.setattr(arrow_body, "_FEW_CELLS", few_cells)
