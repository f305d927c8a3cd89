import numpy as np
import pytest
from scipy.stats import binomtest, norm, t

from roc_engine import InputError, decision_curve, simulate

MODELS = {"new": {"auc": 0.85}, "old": {"auc": 0.72}}
RISKS = {"prevalence": 0.25, "distribution": "risk", "scores": MODELS, "correlation": 0.6}
ROWS = simulate(seed=3, n=400, round=2, **RISKS)
KEYS = {"outcome": "outcome", "score": ["new", "old"], "thresholds": [0.07, 0.25, 0.6]}

# What dca() of the Python package dcurves 1.1.7 gave for ROWS at these thresholds.
DCURVES = {
    None: {
        "new.at.{}.net_benefit": [0.1933602150538, 0.1066666666667, 0.02],
        "old.at.{}.net_benefit": [0.1925, 0.0608333333333, 0.025],
        "new.at.{}.treat_all": [0.1935483870968, 0, -0.875],
        "old.at.{}.interventions_avoided": [-0.0139285714286, 0.1825, 0.6],
    },
    0.1: {
        "new.at.{}.net_benefit": [0.0460322580645, -0.016, -0.046],
        "old.at.{}.net_benefit": [0.035, -0.047, -0.002],
        "new.at.{}.treat_all": [0.0322580645161, -0.2, -1.25],
        "old.at.{}.interventions_avoided": [0.0364285714286, 0.459, 0.832],
    },
}


@pytest.mark.parametrize("prevalence", DCURVES)
def test_values_and_curve_are_those_of_dcurves(prevalence):
    result = decision_curve(ROWS, prevalence=prevalence, **KEYS)
    for name, expected in DCURVES[prevalence].items():
        found = [result[name.format(percent)] for percent in (7, 25, 60)]
        assert found == pytest.approx(expected, abs=1e-12)
    curve = result.record().series["new.curve"]
    for column, name in (("y", "net_benefit"), ("treat_all", "treat_all")):
        drawn = [curve[column][curve["x"].index(risk)] for risk in KEYS["thresholds"]]
        assert drawn == pytest.approx(DCURVES[prevalence]["new.at.{}." + name], abs=1e-12)


def test_in_a_large_sample_a_difference_has_the_interval_of_a_mean_over_rows():
    rows = simulate(seed=1, n=90_000, **RISKS)
    worth = np.where(rows["outcome"], 1, -1 / 3)
    gains = worth * (rows["new"] >= 0.25) - worth * (rows["old"] >= 0.25)
    result = decision_curve(rows, **KEYS)
    found = [result[f"new.vs.old.at.25.difference{part}"] for part in ("", ".low", ".high")]
    margin = norm.ppf(0.975) * gains.std() / 300
    assert found[0] == pytest.approx(gains.mean())
    assert [found[0] - found[1], found[2] - found[0]] == pytest.approx([margin] * 2, rel=0.02)


def test_treating_all_has_the_interval_of_the_prevalence():
    expected = [
        share - (1 - share) / 3 for share in binomtest(100, 400).proportion_ci(method="wilson")
    ]
    everyone = decision_curve(ROWS, **KEYS).curves["new"].at["25"].treat_all
    assert [everyone.low, everyone.high] == pytest.approx(expected)


@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_copies_within_clusters_add_nothing(prevalence):
    copied = {name: column.repeat(3)[::-1] for name, column in ROWS.items()}
    copied["patient"] = np.arange(400).repeat(3)
    clustered = decision_curve(copied, cluster="patient", prevalence=prevalence, **KEYS)
    # Student's t for 400 clusters reaches as far as the normal interval of this level.
    level = 2 * norm.cdf(t.ppf(0.975, 399)) - 1
    plain = decision_curve(ROWS, prevalence=prevalence, level=float(level), **KEYS)
    for name in (name for name in plain if name.endswith(".low")):
        # The clusters are worth 399 rows, not 400, and the copies would be worth 1,200.
        slack = 0.005 * abs(plain[name[:-4]] - (plain[name] or 0))
        assert clustered[name] == pytest.approx(plain[name], abs=slack)


@pytest.mark.parametrize(("sizes", "prevalence"), [("random", None), ("fixed", 0.25)])
@pytest.mark.parametrize(
    ("threshold", "name"), [(0.25, "net_benefit"), (0.03, "interventions_avoided")]
)
def test_the_interval_covers(sizes, prevalence, threshold, name):
    # Calibrated binormal risks reach the threshold where the likelihood ratio does.
    distance, odds = norm.ppf(0.85) * 2**0.5, threshold / (1 - threshold)
    cut = np.log(3 * odds) / distance + distance / 2
    truth = 0.25 * norm.sf(cut - distance) - 0.75 * norm.sf(cut) * odds
    if name == "interventions_avoided":
        truth = (truth - (0.25 - 0.75 * odds)) / odds
    keys = {"outcome": "outcome", "score": "new", "thresholds": {"t": threshold}}
    covered = 0
    for seed in range(300):
        rows = simulate(seed=seed, n=300, sizes=sizes, **RISKS)
        found = getattr(decision_curve(rows, prevalence=prevalence, **keys).at["t"], name)
        covered += found.low <= truth <= found.high
    assert covered / 300 == pytest.approx(0.95, abs=0.038)  # three Monte Carlo errors


def test_a_float32_risk_reaches_the_threshold_that_it_reads_as():
    score = np.array([0.7, 0.1, 0.7, 0.9], np.float32)
    result = decision_curve(outcome=[0, 0, 1, 1], score=score, thresholds={"high": 0.7})
    assert (result.at["high"].tp, result.at["high"].fp) == (2, 1)


def test_names_and_a_threshold_that_nobody_reaches():
    result = decision_curve(controls=[0.1, 0.2], cases=[0.3, 0.4], thresholds=[0.075, 0.9])
    assert list(result.at) == ["7_5", "90"]
    assert result["at.90.net_benefit"] == 0
    assert result["at.90.net_benefit.low"] < 0 < result["at.90.net_benefit.high"]


def test_unpublished_rows_get_a_coarse_grid(tmp_path):
    lines = [f"{case},{risk}" for case, risk in zip(ROWS["outcome"], ROWS["new"], strict=True)]
    (tmp_path / "rows.csv").write_text("\n".join(["outcome,risk", *lines]))
    result = decision_curve(
        tmp_path / "rows.csv", outcome="outcome", score="risk", thresholds=0.25, smallest_group=5
    )
    risks = np.array(ROWS["new"])
    below = {int((risks < stop).sum()) for stop in result.record().series["curve"]["x"]}
    assert len(below) > 10 and np.diff(sorted({0, *below, len(risks)})).min() >= 5


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"thresholds": []}, "at least one"),
        ({"thresholds": [0.1, 0.1]}, "once"),
        ({"thresholds": [25]}, "below 1"),
        ({"direction": "lower"}, "cannot be `lower`"),
        ({"missing": "pairwise"}, "same rows"),
    ],
)
def test_unsound_keys_are_refused(keys, message):
    rows = ROWS | {"old": np.r_[np.nan, ROWS["old"][1:]]}
    with pytest.raises(InputError, match=message):
        decision_curve(rows, **KEYS | keys)
