"""Pages of censored risks and of imputed sets, and their scripts."""

from pathlib import Path

import pandas as pd
import pytest

from tests.plugin.sites import block, words

DATA = Path(__file__).parents[3] / "data"
IMPUTED = ["data: data/imputed.csv", "imputation: .imp", "outcome: disease"]
FOLLOWED = ["data: data/follow-up.csv", "time: years", "time_unit: years", "horizon: 5"]
FOLLOWED += ["outcome: status", "positive: relapse", "competing: death"]
RISKS = "define: {a: 1 - 0.68 ^ (marker / 10), b: 1 - 0.68 ^ (size / 20), big: size > 20}"


@pytest.fixture
def site(site):
    site.write("data/follow-up.csv", (DATA / "simulated-follow-up.csv").read_text())
    lines = (DATA / "simulated-imputed.csv").read_text().splitlines()
    site.write("data/imputed.csv", "\n".join(lines[: 1 + 4 * 200]))
    return site


def test_censored_risks_are_worded_and_recomputed(site, r_with_proc):
    first = ["id: a", "method: calibration", *FOLLOWED, RISKS, "score: a", "subgroups: big"]
    second = ["from: a", "method: decision-curve", "score: [a, b]", "censoring: cox"]
    site.page(block(*first, "show: [curve, subgroups, flow, report]"), block(*second))
    text = words(site.built())
    assert "Observed risk by 5 years" in text and "Aalen-Johansen estimates" in text
    assert "Censored earlier (n" in text and "from a Cox model on the normal scores" in text
    assert "4 passed, 0 failed" in site.cli("verify").output


def test_from_does_not_drop_the_follow_up(site):
    first = block("id: a", "method: calibration", *FOLLOWED, RISKS, "score: a")
    failure = site.page(first, block("from: a", "method: roc")).failure()
    assert "Only blocks of `time-dependent`" in failure


def test_imputed_sets_are_worded_and_recomputed(site, r_with_proc):
    first = ["id: a", *IMPUTED, "score: [marker, age]", "where: {age: {min: 40}}"]
    fit = ["method: model", "predictors: [age]", "added: [spline(marker, 3)]"]
    site.page(
        block(*first, "show: [summary, cutoffs, comparison, report]"),
        block("from: a", *fit, "resamples: 20"),
        block("from: a", "method: describe", "columns: [marker]"),
    )
    text = words(site.built())
    assert "pooled over 3 imputed data sets" in text and "Of 200 participants" in text
    assert "pooled by the D1 rule" in text and "likelihood-ratio" not in text
    assert "6 passed, 0 failed" in site.cli("verify").output


def test_imputed_sets_are_prepared_again_in_r(site, r_with_proc):
    rows = pd.read_csv(site.root / "data/imputed.csv")
    rows = rows.assign(person=rows.index % 200, visit=2)
    visits = pd.concat([rows, rows.assign(marker=rows.age, visit=1)]).drop(columns="disease")
    site.write("data/visits.csv", visits.to_csv(index=False))
    site.write("data/outcomes.csv", rows[["person", "disease"]][10:200].to_csv(index=False))
    keys = ["data: data/visits.csv", *IMPUTED[1:], "score: marker"]
    keys += ["join: {data: data/outcomes.csv, by: person}", "one_row: {per: person, last: visit}"]
    site.page(block("id: a", *keys), block("from: a", "method: describe", "columns: [marker]"))
    assert "4 passed, 0 failed" in site.cli("verify").output


def test_imputed_samples_reproduce_from_a_published_copy(site):
    samples = "samples: {young: {where: {age: {below: 60}}}, old: {where: {age: {min: 60}}}}"
    site.page(block(*IMPUTED, "publish: true", "score: marker", samples))
    assert " 0 failed" in site.cli("verify").output


def test_a_file_of_imputed_sets_without_the_key_stops_the_build(site):
    failure = site.page(block(IMPUTED[0], IMPUTED[2], "score: age")).failure()
    assert "docs/index.md:2: `.imp` in data/imputed.csv numbers imputed sets" in failure
