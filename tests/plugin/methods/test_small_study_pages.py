"""A small study's page names the methods that it used, and corrects a chosen cut-off."""

import re

import numpy as np
import pytest

from tests.plugin.sites import block, words

FILE = ["data: data/small.csv", "publish: true", "outcome: ill"]


@pytest.fixture
def small(site):
    random, lines = np.random.default_rng(3), ["ill,a,b,c,wide,site,fold"]
    for i in range(72):
        ill = int(i % 3 == 0)
        scores = [*random.normal(ill * np.array([2.4, 1.7, 1.9])), random.normal(0, 1 + 3 * ill)]
        cells = [ill, *np.round(scores, 3), "xyz"[i // 24], i // 18]
        lines.append(",".join(map(str, cells)))
    site.write("data/small.csv", "\n".join(lines) + "\n")
    return site


def test_r_recomputes_the_defaults_of_a_small_study(small):
    blocks = (
        block(*FILE, "score: [a, b, c]", "margin: 0.1", "cutoffs: {best: youden, one: 1}"),
        block(*FILE, "score: a", "group: site", "margin: 0.1"),
        block(*FILE, "score: [wide, b]", "cutoffs: {}"),
        block(*FILE, "score: [wide, b]", "folds: fold"),
    )
    assert "passed, 0 failed, 0 skipped." in small.page(*blocks).cli("verify").output


def test_the_page_names_each_curves_method_and_corrects_its_cutoff(small):
    keys = *FILE, "score: [a, wide]", "cutoffs: {best: youden}"
    shown = "show: [summary, curve, cutoffs, comparison, report]"
    text = words(small.page(block(*keys, shown)).built())
    assert "on the logit scale for a, and by DeLong's method for wide" in text
    assert "corrected for the choice" in text and "Corrected for optimism, sensitivity" in text
    assert "in each of which the choice was repeated" in text and "McNemar" not in text
    plain = words(small.page(block(*keys, shown, "optimism: false")).built())
    assert "orrected for" not in plain and "McNemar" in plain


def test_only_a_block_that_prints_a_cutoff_pays_for_its_correction(small):
    summary = block("id: a", *FILE, "score: a", "show: [summary]")
    assert "corrected" not in small.page(summary).cli("values", "docs/index.md").output
    quoted = small.page(summary, "It is `roc:a.at.youden.corrected.sensitivity.ci:.1%`.").built()
    assert re.search(r"It is [\d.]+% to [\d.]+%", words(quoted))


def sparse(tp, fp, fn, tn, *keys):
    return block("method: accuracy", f"table: {{tp: {tp}, fp: {fp}, fn: {fn}, tn: {tn}}}", *keys)


def test_r_recomputes_the_intervals_of_small_counts(site):
    tables = (14, 15, 1, 135), (9, 0, 0, 4), (0, 3, 5, 1), (0, 0, 5, 7), (2, 0, 30, 60)
    blocks = [sparse(*table, "prevalence: 0.05", "level: 0.9") for table in tables]
    page = site.page(*blocks, sparse(48, 3, 2, 0))
    assert "12 passed, 0 failed, 0 skipped." in page.cli("verify").output


def test_the_page_names_the_allowance_for_small_counts_and_prints_an_endless_interval(site):
    keys = 9, 0, 0, 4, "show: [summary, report]"
    text = words(site.page(sparse(*keys)).built())
    assert "Brown, Cai and DasGupta" in text and "Zou and Donner" in text
    # Wilson's lower limit of 9 in 9 over his upper limit of 0 in 4 is 0.701 / 0.490.
    assert "was not defined (no control tests positive; 95% CI 1.43 to ∞)" in text
    assert text.count("1.43 to ∞") == 2
    plain = words(site.page(sparse(*keys, "proportions: wilson")).built())
    assert "Brown" not in plain and "Zou" not in plain and "∞" not in plain
