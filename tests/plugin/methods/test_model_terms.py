"""Splines, interactions, Firth's penalty and an existing model, on a page."""

import re

import pytest

from roc_engine import model, roc
from tests.plugin.methods.test_model_outputs import EVERY_OUTPUT, MODEL, ROWS, STUDY
from tests.plugin.sites import block, words

START = ["method: model", *ROWS, "resamples: 20"]
OLD = block("id: old", *MODEL, "where: {hospital: first}", "show: []")
CURVED = "predictors: [spline(age, 50, 60, 70), smoking, log(usual), new, age:smoking, usual:new]"
LABELS = "labels: {columns: {age: age, usual: the usual marker}, units: {age: years}}"


@pytest.fixture
def site(site):
    site.write("data/study.csv", STUDY)
    return site


def test_a_spline_has_a_curve_and_one_test_in_place_of_odds_ratios(site):
    content = site.page(
        block(*START, CURVED, "per: {usual: 2, new: 5}", LABELS, EVERY_OUTPUT)
    ).built()
    text = words(content)
    [table] = (t for t in content.select("table") if "Odds ratio" in words(t.thead))
    assert [words(row.select_one("th")) for row in table.select("tbody tr")] == [
        "Age whole curve, with its interactions",
        "smoking former versus current, where age is 60 years",
        "smoking never versus current, where age is 60 years",
        "The usual marker per doubling, where new is 10",
        "new per 5 units, where the usual marker is 20",
        "Age × smoking whole interaction",
        "The usual marker × new per doubling, per 5 units",
    ]
    assert "restricted cubic spline, with knots at 50, 60 and 70 years" in text
    assert "Odds ratio by age, compared with 60 years" in text and "smoking: never" in text


def test_the_printed_equation_can_be_typed_back(site):
    text = words(site.page(block(*START, CURVED, "show: [equation]")).built())
    typed = re.search(r"Risk = (logistic.*\)) ?Here", text)[1]
    listed = ["spline(age, 50, 60, 70)", "smoking", "log(usual)", "new", "age:smoking", "usual:new"]
    fit = model("data/study.csv", outcome="disease", predictors=listed, resamples=20)
    assert roc("data/study.csv", outcome="disease", score=typed).auc == fit.auc
    again = block("id: a", *ROWS, f"score: {typed}", "show: []")
    assert f"{fit.auc:.9f}" in words(site.page(again, "`roc:a.auc:.9f`").built())


@pytest.mark.usefixtures("r_with_proc")
def test_both_scripts_reproduce_them(site):
    site.write("data/study.csv", STUDY.replace(",60,", ",,").replace("never", "<5 é"))
    second = "where: {hospital: second}"
    site.page(
        block("id: old", *START, CURVED, "where: {hospital: first}", "per: {new: 5}"),
        block(
            *START,
            "predictors: [roc:old.risk, age]",
            "added: [spline(log(echo), 3)]",
            second,
            "publish: true",
        ),
        block(
            *START,
            "predictors: [age, smoking]",
            "added: [age:smoking]",
            "penalty: firth",
            "publish: true",
        ),
        block("method: calibration", *ROWS, "score: roc:old.risk", second, "publish: true"),
    )
    output = site.cli("verify").output
    assert "8 passed, 0 failed, 0 skipped." in output


def test_an_existing_model_is_updated_only_in_new_people(site):
    updated = ["id: new", *START, "predictors: [roc:old.risk]", "added: [new]"]
    failure = site.page(OLD, block(*updated)).failure()
    assert "index.md:18: the existing model was fitted to some or all of these people" in failure
    updated += ["where: {hospital: second}", "labels: {columns: {existing: the Leeds model}}"]
    applied = block(*ROWS, "score: roc:new.risk", "where: {hospital: first}", "show: [summary]")
    text = words(site.page(OLD, block(*updated), applied).built())
    assert "Added value beyond the Leeds model" in text
    # Its equation holds the old model, which has seen the first hospital.
    assert "(apparent)" in text
