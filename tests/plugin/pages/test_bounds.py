"""An "=" before a value such as "< 0.001" gives way to the value's own sign."""

from html import escape

import pytest

from roc_docs_plugin.config.references import fill_in
from tests.plugin.sites import CT, words

P = "`roc:ct.auc.p:.3f`"


@pytest.mark.parametrize(
    ("text", "selector", "expected"),
    [
        (f"(p = {P})", "p", "(p < 0.001)"),
        (f"*P* = {P}", "p", "P < 0.001"),
        (f"**p**={P}", "p", "p < 0.001"),
        (f"**p =** {P}", "p", "p < 0.001"),
        (f"p **= {P}**", "p", "p < 0.001"),
        (f"p = **{P}**", "p", "p < 0.001"),
        (f"<i>p</i> = <b>{P}</b>", "p", "p < 0.001"),
        (f"p-value = [{P}](index.md)", "p", "p-value < 0.001"),
        (f"p&nbsp;=&nbsp;{P}", "p", "p < 0.001"),
        (f"p\u00a0=\u202f{P}", "p", "p < 0.001"),
        (f"> n = `roc:ct.n`, p =\n> {P}", "p", "n = 109, p < 0.001"),
        (f"p = {P} and p = {P}", "p", "p < 0.001 and p < 0.001"),
        (f"## Better, p = {P}", "h2", "Better, p < 0.001"),
        (f"| a |\n|---|\n| p = {P} |", "td", "p < 0.001"),
        (f"<div class='x'>p = {P}</div>", ".x", "p < 0.001"),
        (f"$p = {P}$", ".arithmatex script", "p < 0.001"),
        (f"$$\np = {P}\n$$", ".arithmatex script", "p < 0.001"),
        (f"p was {P}", "p", "p was < 0.001"),
        ("AUC = `roc:ct.auc:.2f`", "p", "AUC = 0.89"),
        (f"Text.\n\n    p = {P}", "pre", f"p = {P}"),
    ],
)
def test_in_a_page(site, text, selector, expected):
    assert words(site.page(text, "\n", CT).built().select_one(selector)) == expected


def test_after_a_formula(site):
    assert words(site.page(f"$p$ = {P}", "\n", CT).built().p).endswith("p < 0.001")


def test_a_headings_anchor_does_not_depend_on_the_value(site):
    headings = site.page(f"## p = {P}", "## p = `roc:ct.auc`", CT).built().select("h2")
    assert [heading["id"] for heading in headings] == ["p-ct-auc-p", "p-ct-auc"]


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("p = `roc:a.b`.", "< 0.001", "p < 0.001."),
        ("P=`roc:a.b`", "< 0.001", "P < 0.001"),
        ("p\u00a0=\u00a0`roc:a.b`", "< 0.001", "p\u00a0<\u00a00.001"),
        ("PPV = `roc:a.b`", "<0.1%", "PPV < 0.1%"),
        ("NPV = `roc:a.b`", ">99%", "NPV > 99%"),
        ("NPV of `roc:a.b`", ">99%", "NPV of >99%"),
        ("CI = `roc:a.b`", "<1% to 4%", "CI = <1% to 4%"),
        ("p <= `roc:a.b`", "< 0.001", "p <= < 0.001"),
        ("p = `roc:a.b`", "0.02", "p = 0.02"),
    ],
)
def test_in_plain_text(text, value, expected):
    assert fill_in(text, {"roc:a.b": value}.get) == expected


def test_only_what_is_filled_in_is_escaped():
    assert fill_in("<i>p</i> = `roc:a.b`", lambda _: "< 0.001", escape) == "<i>p</i> &lt; 0.001"
