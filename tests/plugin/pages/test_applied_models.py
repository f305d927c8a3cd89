"""`score: roc:ID.risk`: a model from one block, in another's rows."""

import re

import numpy as np
import pytest

from roc_docs_plugin.render.views import view_of
from roc_engine import model, roc
from tests.plugin.methods.test_model_outputs import MODEL, ROWS, STUDY
from tests.plugin.sites import block, words

FIT = block("id: fit", *MODEL, "added: [new]", "where: {hospital: first}", "show: []")
RISK, BOTH = "score: roc:fit.risk", "score: {full: roc:fit.risk, base: roc:fit.base.risk}"
HEADER, *LINES = STUDY.splitlines(keepends=True)
OTHER = ["data: data/other.csv", "outcome: disease"]


@pytest.fixture
def site(site):
    site.write("data/study.csv", STUDY)
    site.write("data/other.csv", HEADER + "".join(LINES[400:]))
    return site


def fitted():
    keys = {"predictors": ["age", "smoking", "log(usual)"], "added": ["new"], "resamples": 20}
    return model("data/study.csv", outcome="disease", where={"hospital": "first"}, **keys)


@pytest.mark.parametrize("method", ["roc", "calibration", "decision-curve", "precision-recall"])
def test_its_name_says_apparent_in_its_own_rows_alone(site, method):
    def shown(*lines):
        every = f"show: [{', '.join(view_of(method).outputs)}]"
        keys = ["from: fit", f"method: {method}", RISK, "labels: {marker: Zeta}", every]
        content = site.page(FIT, block(*keys, *lines)).built()
        for details in content.select("details:has(.roc-python)"):
            details.decompose()
        return words(content)

    for own in (shown(), shown("where: {smoking: never}")):
        assert "Zeta (apparent)" in own and not re.search(r"Zeta(?! \(apparent\))", own)
        assert "The model was fitted to some or all of these participants" in own
    assert "apparent" not in shown("where: {hospital: second}")
    by_group = shown("where: {hospital: null}", "group: hospital")
    assert "First (apparent)" in by_group and "econd (apparent)" not in by_group


def test_models_get_no_delong_test_in_their_own_rows(site):
    keys = ["from: fit", "method: roc", BOTH, "show: [comparison, curve, report, legend]"]
    text = words(site.page(FIT, block(*keys)).built())
    assert "DeLong's test" not in text and "model's likelihood-ratio test" in text
    text = words(site.page(FIT, block(*keys, "where: {hospital: second}")).built())
    assert "DeLong's test" in text and "likelihood-ratio test" not in text


@pytest.mark.parametrize("method", ["calibration", "decision-curve"])
def test_its_risks_are_not_judged_in_its_own_rows(site, method):
    keys = ["from: fit", f"method: {method}", RISK, "show: [summary, curve, report]"]
    content = site.page(FIT, block(*keys)).built()
    text = words(content)
    assert text.count("in whom even a useless one looks good") > 1
    assert "No curve is drawn" in text and not content.select("figure svg")
    text = words(site.page(FIT, block(*keys, "where: {hospital: null}", "group: hospital")).built())
    assert "not drawn" in text and "is not drawn: it has" not in text


def test_a_cutoff_from_its_own_rows_is_carried_with_it(site):
    chosen = block("id: own", "from: fit", "method: roc", RISK, "show: []")
    new = block("id: new", *OTHER, RISK, "cutoffs: {x: roc:own.at.youden.threshold}", "show: []")
    assert "It is carried." in words(
        site.page(FIT, chosen, new, "It is `roc:new.at.x.origin`.").built()
    )


@pytest.mark.usefixtures("r_with_proc")
@pytest.mark.parametrize("publish", ["publish: true", "publish: false"])
def test_both_scripts_reproduce_it(site, publish):
    site.write("data/study.csv", STUDY.replace(",60,", ",,").replace("never", "+"))
    three = "score: [roc:fit.risk, usual, echo]"
    samples = "samples: {old: {where: {hospital: first}}, new: {where: {hospital: second}}}"
    blocks = [
        [three, "missing: pairwise"],
        [BOTH, "group: hospital"],
        [RISK, "group: smoking", "method: calibration"],
        [RISK, "group: hospital", "method: calibration"],
        [BOTH, samples, "method: decision-curve"],
    ]
    site.page(FIT, *(block(*ROWS, publish, *lines) for lines in blocks))
    assert re.search(r"\b12 passed, 0 failed, 0 skipped", site.cli("verify").output)


def test_it_applies_where_its_own_file_is_absent_and_no_prediction_leaves(site):
    methods = ("roc", "calibration", "decision-curve")
    blocks = [block(f"id: b{i}", f"method: {m}", *OTHER, RISK) for i, m in enumerate(methods)]
    own = block("id: own", "from: fit", "method: roc", RISK, "cutoffs: {}")
    site.page(FIT, *blocks, own, "AUC `roc:b0.auc:.9f`.").cli("lock")
    expected = roc("data/other.csv", outcome="disease", score=fitted().risk)
    sentence = f"AUC {expected.auc:.9f}."
    assert sentence in words(site.built())
    kept = [site.root / "roc.lock", *site.root.glob("roc.results/*")]
    everything = b"".join([*site.output().values(), *(path.read_bytes() for path in kept)])
    risks = np.concatenate([each.samples[0].scores for each in (expected, fitted())])
    assert not [risk for risk in risks if f"{risk:.12f}"[:11].encode() in everything]
    for name in ("study", "other"):
        (site.root / f"data/{name}.csv").unlink()
        text = words(site.built())
        assert sentence in text and "(apparent)" in text
        site.cli("check")


def test_an_unseen_level_is_reported_at_the_score(site):
    site.write("data/other.csv", HEADER + "".join(LINES[400:]).replace("former", "pipe", 1))
    failure = site.page(FIT, block(*OTHER, RISK)).failure()
    assert re.search(r"index.md:16: in .*other.csv, line \d+, `smoking` has `pipe`, a lev", failure)


def test_another_pages_model_of_the_same_id_inherits_no_publish(site):
    site.page(FIT, block("id: open", *OTHER, RISK, "publish: true"))
    namesake = block("id: fit", *MODEL[:3], "predictors: [echo]", "resamples: 20")
    site.page(namesake, block("from: index.md#open", RISK), name="other.md").built()
    copies = [text for name, text in site.output().items() if name.endswith("data.csv")]
    assert copies and not any(b"echo" in text for text in copies)
