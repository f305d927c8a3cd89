"""The tables and paragraphs say what was done, and no more."""

import re

import pytest

from roc_docs_plugin.render.views import view_of
from tests.plugin.sites import RATINGS, STUDY, block, study_csv, words

# A calculator's form holds keys and data as they are typed.
PRINTED = [name for name in view_of("roc").outputs if name != "calculator"]
EVERY_OUTPUT = f"show: [{', '.join(PRINTED)}]"


def prose(site, *lines):
    site.write("data/study.csv", study_csv().replace("P7003,ill", "P7003,"))
    content = site.page(block(*lines, "show: [report, legend]")).built()
    return " ".join(map(words, content.select(".roc-prose")))


def test_a_plain_block_claims_nothing_about_the_study(site):
    text = prose(site, RATINGS, "cutoffs: {x: 4}")
    assert "51 cases and 58 controls" in text and "Higher values counted as positive" in text
    assert "AUC was 0.893 (95% CI 0.833 to 0.953)" in text and "DeLong's method" in text
    assert "At a cut-off of ≥ 4, sensitivity was 86.3% (95% CI 74.3% to 93.2%)" in text
    for unstated in (
        "advance",
        "reference standard",
        "population",
        "simulated",
        "bootstrap",
        "optimis",
        "exclud",
    ):
        assert unstated not in text


@pytest.mark.parametrize(
    ("keys", "said", "unsaid"),
    [
        (
            ["interval: logit", "level: 0.9"],
            "90% confidence interval (CI) by DeLong's method on the logit",
            "95%",
        ),
        (
            ["interval: bootstrap", "resamples: 99"],
            "percentiles of 99 bootstrap resamples",
            "DeLong",
        ),
        (["direction: lower", "cutoffs: {x: 20}"], "At a cut-off of ≤ 20", "≥"),
        (["proportions: exact", "prevalence: 0.02"], "a stated prevalence of 2%", "Wilson"),
        (["cutoffs: {x: {value: 20, prespecified: true}}"], "fixed in advance", "chosen"),
        (["cutoffs: {x: {sensitivity: 0.9}}"], "sensitivity of at least 90%", "Youden"),
        (["optimism: cross-validation"], "10-fold cross-validation", "bootstrap"),
        (["cluster: family", "cluster_interval: bootstrap"], "Obuchowski's method", "Wilson"),
        (["cluster: family"], "effective sample size", "percentiles"),
        (["group: site", "interval: delong"], "DeLong's test (unpaired; two-sided)", "Holm"),
        (["group: site"], "Newcombe's combination of the two AUCs' limits", "DeLong's test"),
        (["band: true"], "pointwise 95% interval", "simultaneous"),
        (
            ["labels: {marker: CRP, unit: mg/L, cases: patients, reference: biopsy}"],
            "CRP in 39 patients",
            "cases",
        ),
        ([], "We excluded 1 participant without an outcome", "simulated"),
    ],
)
def test_the_words_follow_the_options(site, keys, said, unsaid):
    text = prose(site, *STUDY, *keys)
    assert said in text and unsaid not in text


def test_warnings_print_unasked_and_reasons_are_given(site):
    text = words(site.page(block("cases: [1, 2]", "controls: [3, 4]", "show: [summary]")).built())
    assert "clearly below 0.5" in text and "Not defined (SE): the groups do not overlap" in text


@pytest.mark.parametrize(
    "data",
    [
        ["cases: [5, 5]", "controls: [5, 5]"],
        ["cases: [2]", "controls: [1, 3]"],
        ["cases: [.inf]", "controls: [-.inf]"],
        ["cases: [1e308, 5]", "controls: [-1e308, 1e-300]"],
        ["cases: [9007199254740993, 9007199254740994]", "controls: [9007199254740992]"],
        ["counts: {scores: [low, high], controls: [3, 0], cases: [1, 1]}", "direction: lower"],
        [
            "samples: {a: {cases: [1], controls: [1]}, b: {cases: [2], controls: [1]}, "
            "c: {dataset: hanley1982}}",
            "margin: 0.1",
            "permutation: true",
        ],
    ],
)
def test_every_output_copes_with_degenerate_data(site, data):
    options = [
        "band: true",
        "optimism: true",
        "smooth: true",
        "partial: {specificity: [0.5, 1]}",
        "figure: {shade: true}",
    ]
    content = site.page(block(*data, *options, "resamples: 20", EVERY_OUTPUT)).built()
    for script in content.select(".roc-reproduce"):
        script.decompose()
    assert "not defined" in content.text
    assert not {"nan", "None", "inf"} & set(
        re.findall(r"[A-Za-z]+", str(content).replace("L", " "))
    )


def test_a_warning_prints_only_beside_what_it_is_about(site):
    for show, times in (("[summary]", 0), ("[curve, cutoffs, confusion]", 1)):
        text = words(site.page(block(RATINGS, f"show: {show}")).built())
        assert text.count("tends to look better") == times


def test_marks_are_labelled_on_request(site):
    def labels(figure):
        drawn = site.page(block(RATINGS, "show: curve", f"figure: {figure}")).built()
        return [words(text) for text in drawn.select("svg text")]

    assert "≥ 4" in labels("{annotate: true}") and "≥ 4" not in labels("{}")


def test_a_chosen_cutoff_can_print_as_its_midpoint(site):
    keys = ["cutoffs: {a: youden, b: 5}", "tables: {threshold: midpoint}", "show: rates"]
    content = site.page(block(RATINGS, *keys, "labels: {units: {rating: points}}")).built()
    first, corrected, second = map(words, content.select("tbody th"))
    assert corrected == first
    assert first.startswith("≥ 3.5") and second.startswith("≥ 5 points")


def test_a_sentence_that_several_groups_share_prints_once(site):
    site.write("data/study.csv", study_csv(rows=50))
    content = site.page(block(*STUDY, "group: site", "interval: delong", "show: [summary]")).built()
    said = words(content.select_one(".roc-note"))
    assert (said.count("With only"), said.count("DeLong's interval is too narrow")) == (2, 1)
