"""`method: formula`, on a page and in Python."""

import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

import roc_engine as engine
from tests.plugin.sites import STUDY, block, study_csv, words

TEST = block("id: t", "method: accuracy", "table: {tp: 80, fn: 20, fp: 10, tn: 90}", "show: []")
HEAD = "id: f", "method: formula", "variable: p", "range: [0, 1]"
PPV = "roc:t.sensitivity * p / (roc:t.sensitivity * p + (1 - specificity) * (1 - p))"
BAYES = block(
    *HEAD,
    "define:",
    "  specificity: roc:t.specificity",
    f"  ppv: {PPV}",
    "at: {rare: 0.01, half: 0.5}",
    "percent: true",
    "labels: {columns: {p: prevalence, ppv: PPV}}",
)


def drawn(svg, x_range=(0, 1), y_range=(0, 1)):
    """The first curve's runs of points, in the data's units."""
    left, top, width, height = map(float, svg["data-plot"].split())
    runs = svg.select_one('.roc-series-1[stroke-width="2.2"]')["d"].split("M")[1:]
    points = (np.array(re.findall(r"([\d.]+) ([\d.]+)", run), float).T for run in runs)
    return [
        (
            np.interp(x, (left, left + width), x_range),
            np.interp(y, (top, top + height), y_range[::-1]),
        )
        for x, y in points
    ]


def test_predictive_values_from_another_blocks_rates(site):
    content = site.page(TEST, BAYES, "PPV `roc:f.at.rare.ppv:.2%`.").built()
    # Of 10,000 people 100 are ill: 80 true positives and 990 false ones.
    assert f"PPV {80 / 1070:.2%}." in words(content)
    rows = [words(row) for row in content.select(".roc-grid tr")]
    assert rows == ["PrevalencePPV", "1.0%7.5%", "50.0%88.9%"]
    [(x, y)] = drawn(content.svg)
    assert y == pytest.approx(8 * x / (1 + 7 * x), abs=1e-3) and (x[0], x[-1]) == (0, 1)


def test_the_lock_follows_the_block_whose_values_are_used(site):
    site.page(TEST, BAYES).cli("lock")
    site.edit("docs/index.md", "tp: 80", "tp: 70")
    said = site.cli("check", status=1).output
    assert "7.5%" in said and f"{70 / 90 / (70 / 90 + 9.9):.1%}" in said


def test_a_formula_keeps_its_meaning_on_another_page(site):
    own = block("id: g", "from: index.md#f", "define: {twice: 2 * ppv}")
    other = TEST.replace("tp: 80", "tp: 1")
    site.page(TEST, BAYES).page(other, own, "`roc:g.at.half.twice`", name="b.md")
    assert f"{16 / 9:.1%}" in words(site.built("b/index.html"))


def test_both_scripts_check_it(site, r_with_proc):
    awkward = block(
        *("id: g", "method: formula", "variable: x", "range: [0, 1]", "define:"),
        "  binormal: pnorm(1.5 + 0.7 * qnorm(x))",
        "  pole: 1 / (1 / (x - 0.5))",
        "  root: sqrt(x - 0.3) ** 0",
        "  bent: if(x == 0.2 or not x < 0.8, min(x, 0.9), round(exp(x), 1))",
        "  gap: if(missing(binormal), -1, logit(x))",
    )
    site.page(TEST, BAYES, awkward)
    said = site.cli("verify").output
    assert "Scripts: 6 passed" in said and "R passed: 55 values checked" in said


def test_a_private_cut_off_enters_only_as_it_prints(site):
    site.write("data/study.csv", study_csv())
    formula = block(*HEAD, "define: {y: p * roc:s.at.youden.threshold}", "at: {one: 1}")
    site.page(block("id: s", *STUDY, "show: []"), formula, "`roc:f.at.one.y:.7f`").cli("lock")
    assert re.search(r"\b2\d\.\d{1,3}0000\b", words(site.built()))
    (site.root / "data/study.csv").unlink()
    assert site.build() == ""


def test_a_curve_breaks_where_it_is_not_defined(site):
    keys = "define: {y: 'sqrt(abs(p - 0.5) - 0.2)'}", "figure: {y_range: [0, 1]}"
    content = site.page(block(*HEAD, *keys)).built()
    (before, _), (after, _) = drawn(content.svg)
    assert (before[-1], after[0]) == pytest.approx((0.3, 0.7), abs=0.006)
    assert "Not defined (y): its arithmetic has no real result." in words(content)


def test_python_gives_two_normal_densities():
    define = {"well": "dnorm(x)", "sd": 2, "ill": "dnorm((x - 3) / sd) / sd"}
    result = engine.formula(variable="x", range=[-4, 10], define=define, at=[-1, 1])
    assert result["at.1.ill"] == pytest.approx(stats.norm.pdf(-1, 3, 2)) and result["sd"] == 2
    _, ill = result.plot(ax=Figure().subplots()).lines
    assert ill.get_ydata() == pytest.approx(stats.norm.pdf(ill.get_xdata(), 3, 2))


def test_a_log_scale_has_points_at_equal_ratios():
    result = engine.formula(variable="x", range=[1e-5, 1e5], define={"y": "log10(x)"}, log=True)
    assert [result[f"at.{n}.y"] for n in range(1, 12)] == pytest.approx(range(-5, 6))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (["define: {y: q}"], ":6: `q` is not defined here"),
        (["define: {y: p * z, z: 2}"], ":6: `z` is not defined here. Define it above"),
        (["define: {y: p * y}"], ":6: `y` is not defined here"),
        (["define: {y: 2}"], ":6: no formula uses `p`"),
        (["define: {y: p >}"], ":6: cannot read"),
        (["define: {y: 'if(p, 1, 0)'}"], ":6: `and`, `or`, `not` and `if` each need"),
        (["define: {y: log(-1 - p)}"], ":6: `y` has no value in `range`"),
        (["define: {y: p * roc:none.auc}"], ":6: "),
        (["define: {p: 1}"], ":6: `p` is the variable"),
        (["define: {a.b: p}"], ":6: `a.b` cannot be a name"),
        (["define: {y: p}", "at: {x: 2}"], ":7: 2 is outside `range`"),
        (["define: {y: p}", "plot: [z]"], ":7: `z` is not defined"),
        (["define: {y: p}", "log: true"], ":5: with `log: true`"),
    ],
)
def test_a_mistake_is_reported_at_its_line(site, keys, message):
    assert f"docs/index.md{message}" in site.page(block(*HEAD, *keys)).failure()
