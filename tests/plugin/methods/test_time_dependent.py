import subprocess
from pathlib import Path

import pandas as pd
import pytest

from tests.engine.methods.time_dependent.cohorts import auc, cohort
from tests.plugin.sites import block, words

DATA = cohort(1, 160, competing=True)
ENDINGS = ("alive", "relapse", "+other")
CSV = "years,end,a,b,family\n" + "".join(
    f"{time:.7f},{ENDINGS[status]},{a:.7f},{b:.0f},{row // 2}\n"
    for row, (time, status, a, b) in enumerate(zip(*DATA.values(), strict=True))
)
STUDY = [
    "id: s",
    "method: time-dependent",
    "data: data/cohort.csv",
    "time: years",
    "time_unit: years",
    "outcome: end",
    "positive: relapse",
    "competing: +Other",
    "horizons: {soon: 0.0001, one: 1, far: 50}",
    "show: [summary, curve, over-time, concordance, cutoffs, comparison, report, checks]",
]
PAIRED = ["score: [a, b]", "cutoffs: {high: {a: 0.5}, zero: 0}"]


@pytest.fixture
def study(site):
    site.write("data/cohort.csv", CSV)
    return site


def test_the_page_says_what_was_found_and_what_was_not(study):
    page = study.page(block(*STUDY, *PAIRED), "AUC: `roc:s.a.at.one.auc`").built()
    text, area = words(page), auc(DATA, 1)
    assert f"AUC: {area:.4f}" in text and f"The AUC of a was {area:.3f} (95% CI" in text
    assert "Nobody is followed beyond 50 years" in text
    assert "Nobody has had the event by 0.0001 years" in text
    assert "At 1 year, a ≥ 0.5 had a sensitivity of" in text and "b ≥ 0.5" not in text
    assert "competing event (outcome “+other”)" in text
    assert "Sensitivity for the event by 1 year" in text and "Horizon (years)" in text


def test_outcomes_given_by_their_codes_reproduce(site):
    (site.root / "data").mkdir(exist_ok=True)
    labels = {"status": dict(enumerate(ENDINGS))}
    pd.DataFrame(DATA).to_stata(site.root / "data/cohort.dta", value_labels=labels)
    keys = ["method: time-dependent", "data: data/cohort.dta", "publish: true", "time: time"]
    keys += ["outcome: status", "positive: 1", "competing: 2", "negative: 0"]
    site.page(block(*keys, "score: a", "horizons: 1"))
    assert "Python passed" in site.cli("verify").output


def test_a_private_file_builds_from_its_stored_result_and_leaks_nothing(study):
    before = words(study.page(block(*STUDY, *PAIRED)).built())
    assert "each segment spans at least 5 participants" in before
    study.cli("lock")
    stored = [path.read_bytes() for path in Path(study.root, "roc.results").rglob("*.*")]
    everything = b"".join([*stored, *study.output().values()])
    assert stored
    for value in (*DATA["time"], *DATA["a"]):
        assert f"{abs(value):.7f}".encode() not in everything
    (study.root / "data/cohort.csv").unlink()
    after = words(study.built())
    assert f"The AUC of a was {auc(DATA, 1):.3f}" in after and "Horizon (years)" in after


@pytest.mark.parametrize(
    "design",
    [
        PAIRED,
        ["score: b", "direction: lower", "cluster: family", "cutoffs: {all: 9, some: 0}"],
        [*PAIRED, "censoring: cox"],
        [
            "score: {x: b, y: a}",
            "weight: family",
            "where: {family: {max: 20}}",
            "level: 0.9",
            "interval: wald",
        ],
    ],
)
@pytest.mark.parametrize("horizons", ["{soon: 0.0001, one: 1, far: 50}", "[0.02, 0.8]"])
def test_r_recomputes_every_estimate(study, tmp_path, r_with_proc, design, horizons):
    keys = [f"horizons: {horizons}" if key.startswith("horizons") else key for key in STUDY]
    study.page(block(*keys, *design, "publish: true")).built()
    folder = study.unzip(tmp_path / "reader")
    ended = subprocess.run([r_with_proc, "reproduce.R"], cwd=folder, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    unchecked = ended.stdout.partition("Not checked")[2]
    assert "at." not in unchecked and "concordance" not in unchecked


def test_r_recomputes_dependent_dropout_at_tied_times(site, r_with_proc):
    data = cohort(1, 300, competing=True, ties=True, link=0.6)
    site.write("data/visits.csv", pd.DataFrame(data).to_csv(index=False))
    keys = ["method: time-dependent", "data: data/visits.csv", "publish: true", "time: time"]
    keys += ["outcome: status", "positive: 1", "competing: 2", "horizons: [0.25, 1]"]
    text = words(site.page(block(*keys, *PAIRED)).built())
    assert "Cox model on the normal scores of a and b at time 1, and otherwise from Kaplan" in text
    assert "2 passed, 0 failed" in site.cli("verify").output


CHOOSER = ["id: c", "data: data/cohort.csv", "outcome: end", "positive: relapse", "score: a"]
CHOOSER += ["negative: [alive, +other]", "show: []"]
CARRIED = ["score: [a, b]", "cutoffs: {high: {a: roc:c.at.youden.threshold, b: 1}}"]
EARLY, LATE = "where: {family: {max: 39}}", "where: {family: {min: 40}}"


@pytest.mark.parametrize(
    ("chooser", "own", "origin"),
    [
        ([], [], "chosen"),
        ([EARLY], ["where: {family: {min: 39}}"], "chosen"),
        ([EARLY], [LATE], "carried"),
        ([EARLY], [LATE, "origins: {high: {a: chosen}}"], "chosen"),
        ([], ["origins: {high: {a: carried}}"], "chosen"),
        (["where: {b: {max: 0}}"], ["where: {b: {min: 1}}"], "carried"),
        (["where: {b: {max: 0}}"], ["where: {b: {min: 1}}", "cluster: family"], "chosen"),
        (["cutoffs: {youden: 0.5}"], [], "given"),
    ],
)
def test_a_cutoff_says_whether_these_people_chose_it(study, chooser, own, origin):
    quotes = "`roc:s.a.at.one.at.high.origin` `roc:s.b.at.one.at.high.origin`"
    page = study.page(block(*CHOOSER, *chooser), block(*STUDY, *CARRIED, *own), quotes).built()
    assert [value.text for value in page.select(".roc-value")] == [origin, "given"]
    assert ("tends to look better here" in words(page)) == (origin == "chosen")
    assert ("(carried from another sample) had" in words(page)) == (origin == "carried")


def test_a_chosen_cutoff_reproduces_and_builds_without_the_data(study, r_with_proc):
    page = str(study.page(block(*CHOOSER), block(*STUDY, *CARRIED)).built())
    assert "4 passed, 0 failed" in study.cli("verify").output
    study.cli("lock")
    (study.root / "data/cohort.csv").unlink()
    assert str(study.built()) == page


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("direction: lower", "this cut-off is for `direction: higher`, and `a` has `lower`"),
        ("origins: {hihg: chosen}", "no cut-off `hihg`. Did you mean `high`?"),
    ],
)
def test_a_cutoff_that_does_not_fit_is_refused(study, key, message):
    assert message in study.page(block(*CHOOSER), block(*STUDY, *CARRIED, key)).failure()
