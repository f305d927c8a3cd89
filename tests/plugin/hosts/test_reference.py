"""`help` and the reference page explain the same keys."""

from typing import Annotated

from roc_docs_plugin.hosts.sections import reference
from roc_engine.docstrings import docstring
from roc_engine.keys.declaring import Keys, about


class Visit(Keys, frozen=True, kw_only=True):
    day: Annotated[int, about("When it was.")]


class TrialKeys(Keys, frozen=True, kw_only=True):
    """A trial."""

    arms: Annotated[dict[str, list[Visit]], about("Each arm's visits.")]
    last: Annotated[Visit | None, about("The last one.")] = None


def test_keys_in_a_list_are_explained_once_in_both(monkeypatch):
    monkeypatch.setattr(reference, "Options", TrialKeys)
    page = reference.markdown(None, "", None)
    helped = docstring("trial", "A trial.", TrialKeys, None)
    assert "arms.<wbr>NAME[].<wbr>day</code> | When it was." in page
    assert page.count("When it was.") == helped.count("When it was.") == 1
    assert "Its keys (see each by name): day." in helped
