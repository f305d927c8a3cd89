"""Pages with sampling weights or partial verification: their words, scripts and privacy."""

import re

import numpy as np
import pytest

from tests.plugin.privacy.study import stored_records
from tests.plugin.sites import block, words


def survey_csv(rows=400):
    """Outcomes in `checked` are missing for most of those with a low marker."""
    random = np.random.default_rng(3)
    ill = random.random(rows) < 0.3
    marker, other = (random.normal(size=(2, rows)) + 1.3 * ill).round(2)
    is_checked = random.random(rows) < np.where(marker >= 0.8, 1, 0.35)
    columns = {
        "ill": ill * 1,
        "checked": np.where(is_checked, (ill * 1).astype(str), ""),
        "marker": marker,
        "other": other,
        "grade": (other + 1).round().clip(0, 3).astype(int),
        "risk": (1 / (1 + np.exp(1.7 - 1.3 * marker))).round(4),
        "rival": (1 / (1 + np.exp(1.7 - other))).round(4),
        "test": (marker >= 0.8) * 1,
        "second": (other >= 0.5) * 1,
        "w": (random.lognormal(3, 0.6, rows) * np.where(ill, 0.5, 1)).round(3),
        "region": np.arange(rows) // 100,
        "clinic": np.arange(rows) // 20,
        "sex": random.choice(["F", "M"], rows),
        "times": random.integers(1, 4, rows),
    }
    lines = zip(*(column.tolist() for column in columns.values()), strict=True)
    return "\n".join(",".join(map(str, line)) for line in [columns, *lines]) + "\n"


DATA = "data: data/survey.csv"
SAMPLED = [DATA, "outcome: ill", "sampling_weight: w", "strata: region"]
PARTIAL = [DATA, "outcome: checked", "verification: partial"]
PUBLIC, TESTS = "publish: true", "test: [test, second]"
ROC_SHOWN = "show: [summary, curve, cutoffs, comparison, flow, report, legend]"
CUTOFFS = "cutoffs: {given: 0.8, best: youden, sure: {sensitivity: 0.9}, cheap: {miss_cost: 3}}"
BLOCKS = [
    [*SAMPLED, PUBLIC, "score: [marker, other, grade]", CUTOFFS, "margin: 0.05", ROC_SHOWN],
    [*SAMPLED, PUBLIC, "score: marker", "group: sex", "cluster: clinic", "cutoffs: {low: -0.9}"],
    [*SAMPLED, "score: marker", "where: {sex: F}", "prevalence: 0.1", ROC_SHOWN],
    [*SAMPLED, PUBLIC, "method: accuracy", TESTS, "margin: 0.1", "show: [comparison, report]"],
    [*SAMPLED, PUBLIC, "method: calibration", "score: risk", "show: [curve, bins, report]"],
    [*SAMPLED, "method: decision-curve", "score: [risk, rival]", "show: [curve, summary, report]"],
    [*SAMPLED, "method: describe", "columns: [marker, sex]", "standardized: true"],
    [*PARTIAL, PUBLIC, "score: [marker, grade]", CUTOFFS, ROC_SHOWN],
    [*PARTIAL, "score: marker", "group: sex", "cluster: clinic"],
    [*PARTIAL, PUBLIC, "method: accuracy", TESTS, "weight: times", "show: [summary, report]"],
]


@pytest.fixture
def survey(site):
    site.write("data/survey.csv", survey_csv())
    return site


def test_r_agrees_and_no_unweighted_method_is_named(survey, r_with_proc):
    page = survey.page(*(block(*own) for own in BLOCKS)).built()
    for script in page.select("pre"):
        script.decompose()
    unweighted = "DeLong|Obuchowski|McNemar|Tango|Mann-Whitney|sample's prevalence"
    assert not re.search(unweighted, words(page))
    output = survey.cli("verify", "--only", "r").output
    checked = re.findall(r"R passed: (\d+) values checked, 0 differ", output)
    assert len(checked) == len(BLOCKS) and min(map(int, checked)) > 30


@pytest.mark.parametrize(
    ("keys", "sentence"),
    [
        (
            [DATA, "outcome: ill", "weight: times"],
            "that many participants who were actually observed",
        ),
        (SAMPLED, "Estimates are weighted to the population"),
        (PARTIAL, "corrected for partial verification"),
        ([DATA, "outcome: checked", "verification: verified-only"], "without correction"),
    ],
)
def test_any_output_says_how_it_is_weighted(survey, keys, sentence):
    shown = [block(*keys, "score: marker", f"show: [{name}]") for name in ("confusion", "curve")]
    assert words(survey.page(*shown).built()).count(sentence) >= 2


def test_the_flow_has_the_unverified_in_the_branch_of_their_result(survey):
    page = survey.page(block(*PARTIAL, "method: accuracy", "test: test", "show: [flow]")).built()
    counts = re.findall(r"\(n\s=\s(\d+)\)", str(page.select_one("figure svg")["aria-label"]))
    rows = [line.split(",") for line in survey_csv().splitlines()[1:]]
    expected = [400]
    for result in "10":
        outcomes = [row[1] for row in rows if row[7] == result]
        expected += [len(outcomes), *map(outcomes.count, ("", "1", "0"))]
    assert list(map(int, counts)) == expected


def test_a_method_that_cannot_weight_does_not_drop_the_weights_it_inherits(survey):
    child = block("from: a", "method: precision-recall")
    for keys, message in [(SAMPLED, "would be biased"), (PARTIAL, "can correct for partial")]:
        assert message in survey.page(block("id: a", *keys, "score: marker"), child).failure()


def test_no_step_of_a_private_curve_shows_the_weights_of_a_few_people(survey):
    rows = np.loadtxt(survey_csv().splitlines()[1:], delimiter=",", usecols=(0, 2, 9))
    rows = rows[np.argsort(-rows[:, 1], kind="stable")]
    for publish, fewest in [("false", 5), ("exact", 1)]:
        keys = [*SAMPLED, "score: marker", f"publish: {publish}", "show: [curve]"]
        survey.page(block(*keys)).cli("lock")
        [record] = stored_records(survey).values()
        for axis, outcome in (("y", 1), ("x", 0)):
            weights = rows[rows[:, 0] == outcome, 2]
            reached = np.append(0, weights.cumsum()) / weights.sum()
            people = [abs(reached - at).argmin() for at in record["series"]["curve"][axis]]
            assert (min(np.diff(np.unique(people))) >= 5) == (fewest == 5)


def test_a_result_that_rests_on_a_few_private_weights_is_withheld_or_refused(survey):
    given = block(*SAMPLED, "score: marker", "cutoffs: {low: -1.3}")
    assert "would show who a few people are" in survey.page(given).failure()
    chosen = block("id: a", *SAMPLED, "score: marker", "cutoffs: {sure: {sensitivity: 0.97}}")
    risks = block("id: b", *SAMPLED, "method: decision-curve", "score: risk", "thresholds: [0.03]")
    table = ["method: describe", "define: {low: marker < -1.3}", "columns: [low]"]
    survey.page(chosen, risks, block("id: c", *SAMPLED, *table)).cli("lock")
    values = {k: v[0] for own in stored_records(survey).values() for k, v in own["values"].items()}
    assert 0 < values["cases"] - values["at.3.tp"] < 5
    shares = [name for name in values if re.fullmatch(r"(cases|controls)\.low\..*share", name)]
    assert shares and {values[n] for n in ["at.sure.sensitivity", "at.3.net_benefit", *shares]} == {
        None
    }
    few = block(*PARTIAL, "score: marker", "where: {marker: {min: 0.78}}")
    assert "are unverified" in survey.page(few).failure()


def test_the_unverified_are_not_published_by_a_block_that_left_them_out(survey):
    parent = block(
        "id: a", DATA, "outcome: checked", "verification: verified-only", "score: marker", PUBLIC
    )
    survey.page(parent, block("id: b", "from: a", "verification: partial")).built()
    copies = [name.split("/")[-2] for name in survey.output() if name.endswith("/data.csv")]
    assert copies == ["a"]


def test_table_one_can_describe_the_unverified_too(survey):
    table = block("id: b", "from: a", "method: describe", "outcome: null", "columns: [sex]")
    page = survey.page(block("id: a", *PARTIAL, "score: marker", "show: []"), table).built()
    assert "All (n = 400)" in words(page)
