import re

import numpy as np
import pytest

from roc_docs_plugin.config.presentation import FigureKeys, Labels
from roc_docs_plugin.render.figures.chart import Points
from roc_docs_plugin.render.figures.scales import ticks
from roc_docs_plugin.render.views import view_of
from roc_docs_plugin.render.views.subject import Subject
from roc_engine import decision_curve, simulate
from roc_engine.keys.checking import check
from roc_engine.methods.decision_curve.keys import DecisionCurveKeys
from tests.plugin.sites import block, words

ROWS = ["data: data/risks.csv", "outcome: outcome"]
CLASSES = ["data: data/risks.csv", "outcome: kind"]
BLOCKS = {
    "precision-recall": [
        [*ROWS, "score: [a, b]", "direction: [higher, lower]", "prevalence: 0.05", "weight: w"],
        [*ROWS, "score: a", "group: kind", "cluster: family", "figure: {shade: true}"],
    ],
    "calibration": [
        [*ROWS, "score: [a, b]", "weight: w"],
        [*ROWS, "score: a", "group: kind", "cluster: family"],
    ],
    "decision-curve": [
        [*ROWS, "score: [a, b]", "thresholds: [0.075, 0.3, 0.999]"],
        [*ROWS, "score: [a, b]", "group: w", "thresholds: 0.2"],
        [*ROWS, "score: [a, b]", "thresholds: {low risk: 0.1}", "prevalence: 0.2"],
        [*ROWS, "score: a", "group: kind", "cluster: family"],
    ],
    "multiclass": [
        [*CLASSES, "score: {x ray: a, B: b, 3: w}", "cluster: family"],
        [*CLASSES, "score: a", "classes: [B, x ray, 3]", "direction: lower"],
    ],
    "sample-size": [
        ["auc: 0.7", "power: 0.9", "prevalence: 0.2"],
        ["auc: 0.8", "against: 0.7", "correlation: 0", "width: 0.1", "cluster_size: 3", "icc: 0"],
        ["sensitivity: 0.9", "specificity: 0.8", "cases: 2"],
    ],
    "simulation": [
        ["simulate: {n: 8, prevalence: 0.2, sizes: random, auc: 0.9}", "repeats: 50"],
        ["simulate: {cases: 1, controls: 1, mean: {controls: 90, cases: 0}}", "repeats: 20"],
    ],
}


@pytest.fixture
def risks(site):
    """An unpublished file. Returns its risks."""
    keys = {"distribution": "risk", "scores": {"a": {"auc": 0.8}, "b": {"auc": 0.7, "slope": 0.6}}}
    columns = simulate(seed=1, n=150, prevalence=0.3, **keys)
    lines = [
        f"{case},{a},{b},{('x ray', 'B', '3')[i % 3]},{i % 40},{i % 4}"
        for i, (case, a, b) in enumerate(zip(*columns.values(), strict=True))
    ]
    site.write("data/risks.csv", "\n".join(["outcome,a,b,kind,family,w", *lines]))
    return np.r_[columns["a"], columns["b"]]


def every_output(method):
    show = f"show: [{', '.join(view_of(method).outputs)}]"
    return [block(f"method: {method}", show, *lines) for lines in BLOCKS[method]]


@pytest.mark.parametrize("method", BLOCKS)
def test_every_output_builds_and_shows_no_private_risk(site, risks, method):
    page = site.page(*every_output(method)).built()
    assert min(len(page.select(kind)) for kind in ("table", "svg.roc-chart")) >= len(BLOCKS[method])
    assert not re.search(r"\b(nan|None|inf)\b", words(page))
    printed = set(re.findall(rb"0\.\d{7}", b" ".join(site.output().values())))
    assert printed.isdisjoint(str(risk)[:9].encode() for risk in risks)


def test_python_and_r_reproduce_the_values(site, risks, r_with_proc):
    site.page(*(lines for method in BLOCKS for lines in every_output(method)))
    output = site.cli("verify").output
    # The simulations, of random sizes and of one case, have no R script.
    assert (output.count("Python passed"), output.count("R passed")) == (15, 13)


def rows(page):
    return [words(row) for row in page.select("tbody tr")]


@pytest.mark.parametrize(
    ("lines", "row", "legend"),
    [
        # By hand: precision is 1 at recall 1/2, and 2 of 4 at recall 1.
        (
            ["method: precision-recall", "controls: [1, 3, 4]", "cases: [2, 5]"],
            r"2 cases and 3 controls ?0\.750 <0\.001 to >0\.999 ?40\.0%",
            "Chance, at the sample's prevalence of 40.0%",
        ),
        # Half are cases at both risks: as many as expected, and a slope of 0.
        (
            ["method: calibration", "controls: [0.25, 0.75]", "cases: [0.25, 0.75]"],
            r"controls ?1\.000",
            "Perfect calibration",
        ),
        # Two true positives and a false one, in four rows, at even odds.
        (
            ["method: decision-curve", "controls: [0.1, 0.6]", "cases: [0.7, 0.9]"],
            r"50% ?0\.250",
            "Treat none",
        ),
        # pROC's power.roc.test gives 15.406 cases.
        (
            ["method: sample-size", "auc: 0.73", "power: 0.8", "ratio: 3"],
            r"Cases ?16 ?15\.41 unrounded",
            "16 cases and 47 controls",
        ),
    ],
)
def test_tables_and_legends_say_what_was_found(site, lines, row, legend):
    page = site.page(block(*lines)).built()
    assert any(re.search(row, found) for found in rows(page)), rows(page)
    assert legend in words(page.select_one("svg.roc-chart"))


@pytest.mark.parametrize("prevalence", [0.01, 0.07, 0.2, 0.33, 0.6, 0.9])
@pytest.mark.parametrize("intercept", [0, -3])
def test_a_decision_curve_shows_its_marks_and_a_tick_below_zero(prevalence, intercept):
    population = {"n": 500, "prevalence": prevalence, "auc": 0.7, "intercept": intercept}
    chart = decision_chart(simulate={"seed": 1, "distribution": "risk", **population})
    marks = [y for layer in chart.layers if isinstance(layer, Points) for y in layer.y]
    assert chart.y.low < min(marks) <= max(marks) < chart.y.high
    # As few ticks as a phone has room for.
    assert min(at for at, _ in ticks(chart.y, chart.look, lambda choice: len(choice) <= 8)) < 0


def test_a_threshold_outside_the_range_does_not_stretch_the_axis():
    # At 99% the one false positive costs 99 / 4.
    keys = {"controls": [0.1, 0.995], "cases": [0.7, 0.9], "thresholds": [0.2, 0.99]}
    assert decision_chart(**keys, range=[0, 0.5]).y.low > -1
    assert decision_chart(**keys).y.low < -99 / 4


def decision_chart(**keys):
    record = decision_curve(**keys).record(["curve"])
    subject = Subject(check(DecisionCurveKeys, keys), record, Labels(), FigureKeys())
    [chart] = view_of("decision-curve").outputs["curve"].parts(subject)
    return chart


CLASSED = "kind,x\n" + "".join(
    f"{kind},{x}\n" for kind, x in zip("aabbcc", [1, 3, 2, 4, 5, 6], strict=True)
)
LABELS = "labels: {marker: QRISK, cases: strokes, population: adults, reference: MRI}"


@pytest.mark.parametrize(
    ("lines", "phrases"),
    [
        (
            ["method: precision-recall", "controls: [1, 3, 4]", "cases: [2, 5]", LABELS],
            [
                "We assessed QRISK in 2 strokes and 3 controls. The population was adults. "
                "The reference standard was MRI. Higher values counted as positive.",
                "The average precision was 0.750 (95% CI <0.001 to >0.999)",
                "about the prevalence, 40.0%.",
            ],
        ),
        (
            ["method: precision-recall", "controls: [1]", "cases: [2, 5]"],
            ["was 1.000. The average precision had no CI, because a group has fewer than two"],
        ),
        (
            ["method: precision-recall", *ROWS, "score: a", "group: kind", "cluster: family"],
            [
                "a by kind, in the group with kind 3 (15 cases and 35 controls in 40 clusters), ",
                "resamples of whole clusters",
                "For the “x ray” group, the average precision was",
            ],
        ),
        (
            ["method: precision-recall", "simulate: {seed: 1, cases: 9, controls: 9, auc: 0.8}"],
            ["9 controls. The data were simulated."],
        ),
        (
            [
                "method: precision-recall",
                "samples:",
                "  real: {dataset: hanley1982}",
                "  toy: {simulate: {seed: 1, n: 20, prevalence: 0.5, auc: 0.8}}",
            ],
            ["The data of the toy sample were simulated."],
        ),
        # The Brier score is (0.1² + 0.2² + 0.3²) / 5.
        (
            ["method: calibration", "controls: [0, 0.1, 0.2]", "cases: [0.7, 1]"],
            [
                "The observed risk was 40.0%, the mean predicted risk 40.0%, the O/E ratio 1.000",
                "the Brier score 0.028 (",
                "The calibration slope could not be estimated, because the risks separate",
                "left out 2 risks of exactly 0 or 1",
            ],
        ),
        (
            ["method: calibration", *ROWS, "score: a", "where: {family: [3, 4]}"],
            [
                "we selected the 8 whose family was 3 or 4.",
                "The mean predicted risk, the O/E ratio, the Brier "
                "score, the calibration intercept and the calibration slope had to be withheld",
            ],
        ),
        (
            ["method: calibration", *ROWS, "score: [a, b]", "figure: {curves: {b: Old model}}"],
            ["a and Old model in 45 cases and 105 controls", "For Old model, the observed risk"],
        ),
        # At odds of 1/4 and 1, one false positive and two true ones in four rows.
        (
            [
                *["method: decision-curve", "controls: [0.1, 0.6]", "cases: [0.7, 0.9]"],
                "thresholds: [0.2, 0.5]",
            ],
            [
                "The net benefit was 0.438 (95% CI",
                "at a threshold of 20% and 0.250 (95% CI",
                "treating all had net benefits of 0.375 and 0.000.",
            ],
        ),
        (
            ["method: decision-curve", *ROWS, "score: [a, b]", "prevalence: 0.2"],
            ["weighted to a prevalence of 20%", "The difference in net benefit, a minus b, was"],
        ),
        # Three of the four pairs of an a and a b are in order, and all the others.
        (
            [
                *["method: multiclass", "data: data/classed.csv", "outcome: kind", "score: x"],
                "classes: [a, b, c]",
            ],
            [
                "3 ordered classes of kind: a (n = 2), b (n = 2) and c (n = 2).",
                "The overall AUC was 0.917 (",
                "Between pairs of classes, the AUC was 0.750 (",
                "for c against b or below.",
            ],
        ),
        # pROC's power.roc.test gives 15.406 cases and 46.218 controls.
        (
            ["method: sample-size", "auc: 0.73", "power: 0.8", "ratio: 3"],
            ["to give 80% power", "The study needs 16 cases and 47 controls (63 in all)."],
        ),
        (
            ["method: sample-size", "sensitivity: 0.9", "cases: 141"],
            ["With 141 cases and 141 controls", "interval is 0.100 for sensitivity."],
        ),
        # The groups never overlap, so no AUC has an interval.
        (
            [
                *["method: simulation", "repeats: 20", "cutoffs: {mid: 45}"],
                "simulate: {cases: 5, controls: 5, mean: {controls: 0, cases: 90}}",
            ],
            [
                "We simulated 20 studies of 5 cases and 5 controls.",
                "We could calculate none of these in 20 studies",
                "At the fixed cut-off of 45, the studies reported a mean sensitivity of 100.0%",
            ],
        ),
    ],
)
def test_the_report_says_what_was_done_and_found(site, risks, lines, phrases):
    site.write("data/classed.csv", CLASSED)
    report = words(site.page(block(*lines, "show: [report]")).built())
    assert [phrase for phrase in phrases if phrase not in report] == [], report


@pytest.mark.parametrize("method", ["precision-recall", "calibration", "decision-curve"])
@pytest.mark.parametrize(
    ("score", "named"),
    [(["score: a", "labels: {marker: QRISK}"], "QRISK"), (["score: [a, b]"], "b")],
)
def test_by_groups_every_output_names_the_marker_and_the_column(site, risks, method, score, named):
    show = f"show: [{', '.join(view_of(method).outputs)}]"
    page = site.page(block(f"method: {method}", *ROWS, *score, "group: kind", show)).built()
    outputs = page.select("figure, table:has(caption)")
    assert len(outputs) > 1
    for output in outputs:
        assert re.search(rf"\b({named} by kind|({named}|a) \(kind: )", words(output)), words(output)


def test_reports_of_a_private_file_build_again_without_it(site, risks):
    blocks = [
        block(f"id: b{number}", f"method: {method}", "show: [report]", *BLOCKS[method][0])
        for number, method in enumerate(list(BLOCKS)[:4])
    ]
    site.page(*blocks).cli("lock")

    def paragraphs():
        found = map(words, site.built().select("p"))
        return [text for text in found if "95% CI" in text]

    with_data = paragraphs()
    (site.root / "data/risks.csv").unlink()
    assert len(with_data) == len(blocks)
    assert paragraphs() == with_data
