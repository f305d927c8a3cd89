"""A method's numbers do not change unless its changes.yml says so."""

import json
from copy import deepcopy

import pytest

from roc_docs_plugin.config.changes import MethodChange, changes_of
from roc_docs_plugin.config.methods import distribution_of, method_named, method_names
from tests.plugin.changes import snapshot
from tests.plugin.changes.snapshot import ANALYSES, SNAPSHOT, move_forward, take, unrecorded

THEN = json.loads(SNAPSHOT.read_text("utf-8"))
RECORD = "Record these in the method's changes.yml:"


def test_every_built_in_method_has_analyses():
    own = [name for name in method_names() if distribution_of(name) is None]
    assert {*ANALYSES} == {name for name in own if method_named(name).compute}


@pytest.mark.parametrize("method", THEN)
def test_what_moved_is_recorded(method):
    faults = unrecorded(THEN[method], take(method), changes_of(method))
    assert not faults, "\n".join([RECORD, *faults])


def test_the_snapshot_has_caught_up():
    """Until it has, the names in a new entry could move again unseen."""
    taken = {method: (own["revision"], [*own["analyses"]]) for method, own in THEN.items()}
    due = {m: (len(changes_of(m)), [*map(json.dumps, own)]) for m, own in ANALYSES.items()}
    assert taken == due, "Run `python -m tests.plugin.changes.snapshot`."


@pytest.mark.parametrize(
    ("name", "numbers"),
    [("sensitivity.low", [0.5]), ("sensitivity.low", None), ("dropped", [1])],
    ids=["moved", "came", "went"],
)
def test_an_entry_excuses_a_name_only_once(tmp_path, monkeypatch, name, numbers):
    file, changes = tmp_path / "snapshot.json", []
    monkeypatch.setattr(snapshot, "ANALYSES", {"accuracy": ANALYSES["accuracy"][:1]})
    monkeypatch.setattr(snapshot, "changes_of", lambda _: changes)

    def write_otherwise(taken):
        [own] = (taken := deepcopy(taken))["accuracy"]["analyses"].values()
        own.update({name: numbers}) if numbers else own.pop(name)
        file.write_text(json.dumps(taken))
        return file.read_text()

    before = write_otherwise({"accuracy": take("accuracy")})
    changes.append(MethodChange("9.0", "Another name.", ["specificity.low"]))
    [fault] = move_forward(file)
    assert fault.startswith(f"accuracy: {name}: ") and file.read_text() == before
    changes.append(MethodChange("9.0", "A reason.", [name]))
    assert not move_forward(file)
    write_otherwise(json.loads(file.read_text("utf-8")))
    assert move_forward(file)
