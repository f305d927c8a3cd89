"""House style. The ratings' AUC is 0.893171 (0.832952 to 0.953390), with p below 1e-12."""

import re

import pytest

from roc_docs_plugin.config.style import style_of
from roc_docs_plugin.render.views.formatting import quoted, tabled
from roc_docs_plugin.render.views.parts import on_one_line
from roc_docs_plugin.render.views.subject import Subject
from roc_docs_plugin.render.views.typesetting import styled
from roc_engine import __version__
from roc_engine.results.record import Record, Value
from tests.plugin.sites import RATINGS, block, words

PROSE = "AUC `roc:a.auc` (`roc:a.auc.ci`), p = `roc:a.auc.p`, LR `roc:a.at.youden.lr_negative`."


@pytest.mark.parametrize(
    ("style", "expected", "interval"),
    [
        ("ama", "AUC 0.89 (0.83-0.95), p < .001, LR 0.18.", "0.83-0.95"),
        ("apa", "AUC .89 ([.83, .95]), p < .001, LR 0.18.", "[.83, .95]"),
        (
            {"digits": 3, "decimal_mark": ",", "separator": "–"},
            "AUC 0,893 (0,833–0,953), p < 0,0001, LR 0,177.",
            "0,833–0,953",
        ),
        ({"preset": "ama", "digits": 1}, "AUC 0.89 (0.83-0.95), p < .001, LR 0.2.", "0.83-0.95"),
    ],
)
def test_prose_tables_and_figures_agree(site, style, expected, interval):
    site.configure({"style": style})
    content = site.page(PROSE, block("id: a", RATINGS, "show: [summary, curve, report]")).built()
    assert words(content.p) == expected
    for part in (content.table, content.svg, content.select_one(".roc-prose")):
        assert interval in words(part)


@pytest.mark.parametrize(
    ("p", "expected"),
    [(0.26, ".26"), (0.0034, ".003"), (0.0004, "< .001"), (0.046, ".046"), (0.998, "> .99")],
)
def test_p_values_as_the_ama_prints_them(p, expected):
    with styled(style_of("ama")):
        assert tabled(Value(p, "p")) == expected


def test_no_decimal_point_is_left_under_a_decimal_comma(site):
    site.configure({"style": {"decimal_mark": ","}, "validation_page": None})
    wdbc = "dataset: wdbc", "score: [mean_radius, mean_texture]", "prevalence: 0.025"
    outputs = "show: [summary, curve, cutoffs, comparison, distribution, report, legend, checks]"
    content = site.page(block(*wdbc, "partial: {specificity: [0.85, 1]}", outputs)).built()
    for unread in content.select(".roc-reproduce"):
        unread.decompose()
    text = content.get_text(" ").replace(__version__, "")
    assert re.findall(r".{0,20}\d\.\d.{0,9}", text) == []


def test_prose_can_quote_the_engines_version(site):
    content = site.page(block("id: a", RATINGS, "show: []"), "`roc:a.engine`").built()
    assert content.select_one(".roc-value").text == __version__


def test_apa_drops_the_zeros_of_a_bounded_axis_only(site):
    site.configure({"style": "apa"})
    scores = "dataset: wdbc", "score: mean_smoothness"
    curve, bars = site.page(block(*scores, "show: [curve, distribution]")).built().select("svg")
    assert words(curve).startswith("Sensitivity 0 .2 .4 .6 .8 1.0") and " 0.10 " in words(bars)


@pytest.mark.parametrize(
    ("numbers", "style", "expected"),
    [
        ((1.000011, 1.000006, 1.000014), "ama", "1.000011 (1.000006-1.000014)"),
        ((1.000011, 1.000006, 1.000014), None, "1.000011 (1.000006 to 1.000014)"),
        ((-0.0037, -0.0054, -0.002), "ama", "−0.004 (−0.005 to −0.002)"),
        ((0.976, 0.95, 0.984), "ama", "0.976 (0.950-0.984)"),
        ((0.741, 0.698, 0.794), "ama", "0.74 (0.70-0.79)"),
        ((1.001, 0.554, 1.448), "ama", "1.00 (0.55-1.45)"),
        ((1.3, 1.002, 1.7), "ama", "1.300 (1.002-1.700)"),
        ((0.8, 0.6, 0.8001), "ama", "0.80 (0.60-0.80)"),
    ],
)
def test_an_estimate_and_its_limits_share_digits_that_tell_them_apart(numbers, style, expected):
    names = ("x", "x.low", "x.high")
    values = {name: Value(number, "number") for name, number in zip(names, numbers, strict=True)}
    subject = Subject(None, Record("roc", values, [], [], {}, {}, ""), None, None)
    with styled(style_of(style)):
        assert f"{quoted(values, 'x')} ({quoted(values, 'x.ci')})" == expected
        assert on_one_line(subject.cell("x")).text == expected


@pytest.mark.parametrize(
    ("style", "keys", "expected"),
    [
        ("ama", [], "86.3% (74.3%-93.2%)"),
        ("apa", [], "86.3% [74.3%, 93.2%]"),
        (None, ["tables: {intervals: beside}"], "86.3% (74.3% to 93.2%)"),
        ("ama", ["tables: {intervals: below}"], "86.3% 74.3%-93.2%"),
    ],
)
def test_intervals_stand_beside_their_estimates(site, style, keys, expected):
    site.configure({"style": style})
    content = site.page(block(RATINGS, "cutoffs: {cutoff: 4}", "show: [rates]", *keys)).built()
    assert words(content.select("tbody td")[1]) == expected
    [table] = [text for name, text in site.downloads().items() if name.endswith(".csv")]
    assert b"Sensitivity 95% CI lower" in table
