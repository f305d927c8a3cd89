"""The ids that `where` names never leave, and the scripts still reproduce the result."""

import json
import re

import pytest

from roc_docs_plugin.compute.job import File, Job
from roc_engine import InputError, roc
from tests.plugin.privacy.study import MARKER, remove_data, stored_files, write_data
from tests.plugin.privacy.test_curious_reader import all_that_leaves
from tests.plugin.sites import block, words

SHOW = "show: [summary, curve, cutoffs, flow, report, legend, reproduce]"
KEPT = [f"P{7000 + at}" for at in range(40)]
SAMPLES = "samples: {a: {where: {site: north}}, b: {where: {site: south, family: {not: C9012}}}}"


@pytest.fixture
def site(site):
    return write_data(site)


@pytest.mark.parametrize(
    ("keys", "sentence"),
    [
        (["where: {patient: {not: P7011}}"], "Of 60 participants, we excluded 1 individually."),
        ([f"where: {{patient: {KEPT}}}"], "Of 60 participants, we excluded 20 individually."),
        (
            ["where: {patient: {not: [p7011, P7040, NA]}, site: north}", "publish: true"],
            "we excluded 2 individually, and selected the 27 whose site was “north”.",
        ),
        (
            ["where: {patient: {not: P7011}}", "cluster: family", "resamples: 20", SAMPLES],
            "b sample, of 60 observations, we excluded 4 individually, and selected the 25 whose",
        ),
    ],
    ids=["not", "list", "published", "samples"],
)
def test_the_page_counts_them_and_the_scripts_agree(site, r_with_proc, keys, sentence):
    site.page(block("id: a", *MARKER, *keys, SHOW)).cli("lock")
    assert sentence in words(site.built())
    assert not re.search(r"(?i)P70\d\d|C90\d\d", all_that_leaves(site))
    assert "2 passed, 0 failed" in site.cli("verify").output


def committed_without_data(site, withdrawn):
    """Lock, and return the hashes that a reader could work out for a guess."""
    first = block("id: a", *MARKER, f"where: {{patient: {{not: {withdrawn}}}}}", "show: [cutoffs]")
    second = block("id: b", *MARKER, "cutoffs: {c: roc:a.at.youden.threshold}", "show: []")
    site.page(first, second).cli("lock")
    lock = json.loads((site.root / "roc.lock").read_text("utf-8"))["blocks"]
    stored = [json.loads(path.read_text("utf-8")) for path in stored_files(site)]
    names = [path.name for path in stored_files(site)]
    return [entry["block"] for entry in lock.values()], [s["analysis"] for s in stored], names


def test_no_committed_hash_tells_one_id_from_another(site):
    # Twins, so that the numbers are the same whoever is withdrawn.
    lines = (site.root / "data/study.csv").read_text().splitlines()
    site.write("data/study.csv", "\n".join([*lines, lines[12].replace("P7011", "P7099")]))
    assert committed_without_data(site, "P7011") == committed_without_data(site, "P7099")


def test_a_cache_key_cannot_be_worked_out_from_a_guess_and_the_files_hash(site):
    def key(path, withdrawn="P7011", **more):
        arguments = {"data": "x", "where": {"patient": {"not": withdrawn}}}
        return Job("roc", arguments, {"x": File(path, "known")}, **more).key

    assert key("data/study.csv") not in (key("data/readings.csv"), key("data/study.csv", "P7012"))
    assert key(None, stored="a") == key(None, "P7012", stored="a") != key(None, stored="b")


def test_without_the_data_a_further_withdrawal_is_noticed(site):
    site.page(block("id: a", *MARKER, "where: {patient: {not: [P7011]}}")).cli("lock")
    page = str(site.built())
    remove_data(site)
    assert str(site.built()) == page
    site.edit("docs/index.md", "P7011", "P7011, P7012")
    assert "`where` changed since its result was stored" in site.failure()
    # Nor does another block get the result, as it may leave somebody else out.
    site.page(block("id: b", *MARKER, "where: {patient: {not: [P7012]}}"))
    assert "has no result of this analysis" in site.failure()


def test_such_a_block_needs_an_id_in_place_of_a_hash_of_its_keys(site):
    site.page(block(*MARKER, "where: {patient: {not: P7011}}"))
    assert "docs/index.md:6: `where` names people by id here" in site.failure()


def test_a_pseudonym_needs_the_file_that_it_was_made_with(site):
    site.page(block("id: a", *MARKER, "where: {patient: {not: P7011}}", "show: []")).cli("lock")
    keys = json.loads(json.loads(stored_files(site)[0].read_text("utf-8"))["result"]["call"])
    assert roc(**keys)["cases"] == 29
    site.edit("data/study.csv", "P7059", "P7060")
    with pytest.raises(InputError, match="a hidden id that this data file cannot reveal"):
        roc(**keys)


def test_a_category_is_no_id(site):
    page = site.page(block(*MARKER, "where: {site: {not: east}, marker: {min: 15}}")).built()
    assert "whose site was not “east” and whose marker was at least 15" in words(page)
