"""Formulas as MathML."""

import pytest

from tests.plugin.sites import CT

GENERIC = [{"pymdownx.arithmatex": {"generic": True}}, "pymdownx.superfences"]


@pytest.fixture
def site(site):
    site.configure({"formulas": "mathml"}, markdown_extensions=GENERIC)
    return site


def test_a_formula_needs_no_script_and_no_inline_style(site):
    aligned = r"$$\begin{aligned} a &= \frac{1}{2} \\ b &< 3 \end{aligned}$$"
    content = site.page("From $5 to $6, $A = `roc:ct.auc:.2f`$.\n", aligned, "\n", CT).built()
    inline, display = content.select(".roc-formula math")
    assert [each.text for each in inline.select("mi, mo, mn")] == ["A", "=", "0.89"]
    assert display["display"] == "block" and display.mfrac and len(display.select("mtr")) == 2
    assert "From $5 to $6," in content.text and not content.select(".roc-formula [style]")


def test_a_faulty_formula_has_its_line(site):
    failure = site.page("Text.\n", r"So $\frak{1}{2} + \nosuch$.").failure()
    assert "docs/index.md:3: the formula" in failure and r"\nosuch" in failure


def test_arithmatex_must_be_generic(site):
    site.configure({"formulas": "mathml"})
    assert "`generic: true`" in site.page("So $x$.").failure()
