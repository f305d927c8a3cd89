"""Comparisons and their kin on a page: their words, their scripts and their privacy."""

import numpy as np
import pytest

from roc_docs_plugin.render.views import view_of
from tests.plugin.sites import block, words

FILE = ["data: data/trial.csv", "outcome: status", "positive: ill"]
TESTS = ["method: accuracy", *FILE, "test: [scan, swab]", "test_positive: {scan: seen, swab: pos}"]
GRADE = ["score: grade", "levels: [low, mid, high, top]"]
FOREST = "show: [subgroups, forest, report]"
SAMPLES = "samples: {women: {where: {sex: F}}, men: {where: {sex: M}}}"


def trial_csv(rows=240):
    random = np.random.default_rng(5)
    lines = ["status,crp,pct,grade,scan,swab,sex,centre,fold,family"]
    for i in range(rows):
        ill = i % 5 < 2
        crp, pct = random.normal(20 + 4 * ill, 3), random.normal(2 + 0.8 * ill)
        centre = "York" if i % 5 == 4 and i < 60 else ("Leeds", "Hull", "Bath")[i % 3]
        cells = [
            "ill" if ill else "well",
            f"{crp:.7f}",
            "" if i % 23 == 0 else f"{pct:.7f}",
            ("low", "mid", "high", "top")[int(np.clip((crp - 15) // 3.5, 0, 3))],
            "seen" if crp > 22 else "clear",
            "" if i % 31 == 0 else ("neg", "pos")[pct > 2.3],
            "" if i == 7 else "FM"[i // 2 % 2],
            centre,
            i // 48,
            i // 4,
        ]
        lines.append(",".join(map(str, cells)))
    return "\n".join(lines) + "\n"


@pytest.fixture
def trial(site):
    site.write("data/trial.csv", trial_csv())
    return site


def shown(site, *lines):
    content = site.page(block(*lines)).built()
    for panel in content.select(".roc-reproduce"):
        panel.decompose()
    return content


BLOCKS = [
    [
        *FILE,
        "score: [crp, pct]",
        "missing: pairwise",
        "cutoffs: {a: youden, b: {crp: 20, pct: 99}}",
    ],
    [*FILE, "score: [crp, pct]", "prevalence: 0.1", "level: 0.9", "direction: [higher, lower]"],
    [*FILE, "score: crp", "group: centre", "group_order: [Leeds]", "prevalence: 0.1"],
    [*FILE, "score: [crp, pct]", "group: centre", "cutoffs: {a: {rule: youden, chosen_in: Hull}}"],
    [*FILE, "score: [crp, pct]", SAMPLES, "missing: pairwise"],
    [*FILE, "score: [crp, pct]", SAMPLES, "cluster: family", "resamples: 20"],
    [*TESTS, "missing: pairwise", "group: sex", "group_order: [M]"],
    [*TESTS, "cluster: family", "resamples: 20"],
    [*FILE, "score: [crp, pct]", "smooth: maximum-likelihood", "bands: {crp: [24, 19.5]}"],
    [*FILE, *GRADE, "smooth: maximum-likelihood", "bands: [mid, top]", "prevalence: 0.1"],
    [*FILE, "score: crp", "direction: lower", "bands: [18, 22, 99]", "proportions: exact"],
    [*FILE, "score: [crp, pct]", "folds: fold", "group: sex", "interval: logit", "margin: 0.1"],
    [*FILE, "score: crp", "folds: fold", "cluster: family", "resamples: 20", "bands: [22]"],
    [*FILE, "score: [crp, pct]", "missing: pairwise", "subgroups: [Sex, centre]", FOREST],
    [*FILE, "score: crp", SAMPLES, "subgroups: {c: centre}", "subgroup_order: {c: [York]}", FOREST],
    [*FILE, "score: crp", "subgroups: centre", "cluster: family", "resamples: 20"],
    ["method: precision-recall", *FILE, "score: [crp, pct]", "group: sex", "resamples: 20"],
]


@pytest.mark.usefixtures("r_with_proc")
def test_both_scripts_reproduce_them(trial):
    blocks = (block(*lines, f"publish: {at % 2 == 0}") for at, lines in enumerate(BLOCKS))
    assert "passed, 0 failed, 0 skipped." in trial.page(*blocks).cli("verify").output


def test_they_build_without_the_private_file(trial):
    trial.page(*(block(f"id: b{at}", *lines) for at, lines in enumerate(BLOCKS))).cli("lock")
    before = words(trial.built().select("table")[-1])
    scores = [line.split(",")[1].encode() for line in trial_csv().splitlines()[1:]]
    stored = [path.read_bytes() for path in trial.root.glob("roc.results/*")]
    assert stored and not any(
        s in out for out in [*trial.output().values(), *stored] for s in scores
    )
    (trial.root / "data/trial.csv").unlink()
    assert words(trial.built().select("table")[-1]) == before


def test_given_cutoffs_are_compared_and_a_chosen_one_is_flagged(trial):
    text = words(
        shown(trial, *FILE, "score: [crp, pct]", "cutoffs: {best: youden}", "optimism: false")
    )
    assert "Absolute differences in sensitivity and specificity" in text and "McNemar" in text
    assert "Kosinski" in text and text.count("find differences too often") == 2
    assert "p for PPV" in text
    text = words(shown(trial, *FILE, "score: crp", "group: sex", "cutoffs: {a: 22}"))
    assert "Fisher's exact test" in text and "chosen" not in text
    assert "McNemar" in words(shown(trial, *TESTS))


def test_by_groups_everything_names_the_marker_and_the_column(trial):
    printed = [name for name in view_of("roc").outputs if name != "calculator"]
    every = f"show: [{', '.join(printed)}]"
    keys = ["group: sex", "labels: {marker: CRP}", "cutoffs: {youden: youden, cutoff_2: 22}"]
    content = shown(trial, *FILE, "score: crp", *keys, "optimism: true", "resamples: 20", every)
    parts = content.select("caption, figure")
    assert len(parts) > 20
    for part in parts:
        text = words(part) + "".join(svg["aria-label"] for svg in part.select("svg[role=img]"))
        assert "CRP" in text and "sex" in text, text
    assert "youden" not in words(content) and "cutoff_" not in words(content)


def test_the_page_says_that_the_auc_is_a_mean_over_folds(trial):
    for output in ("summary", "curve", "report", "legend"):
        text = words(shown(trial, *FILE, "score: crp", "folds: fold", f"show: {output}"))
        assert "mean" in text.lower() and "5 cross-validation folds" in text
        assert "DeLong" not in text


def test_a_subgroup_without_cases_says_so(trial):
    text = words(shown(trial, *FILE, "score: crp", "subgroups: [sex, centre]"))
    assert "Centre: York" in text and "the subgroup has no cases" in text
    assert "includes 1 participant without a value for sex" in text and "leaves out “York”" in text


def test_bands_are_named_by_their_scores(trial):
    def bands(*keys):
        content = shown(trial, *FILE, *keys, "show: bands")
        return [words(cell) for cell in content.select("tbody th")]

    assert bands("score: crp", "bands: [24, 20]") == ["< 20", "20 to < 24", "≥ 24"]
    assert bands("score: crp", "bands: [20]", "direction: lower") == ["≤ 20", "> 20"]
    assert bands(*GRADE, "bands: [mid, top]") == ["low", "mid or high", "top"]
    assert bands(*GRADE, "bands: [mid]", "direction: lower") == ["low or mid", "high or top"]


def test_a_scores_cutoff_from_another_block_knows_its_rows(trial):
    both = [*FILE, "score: [crp, pct]", SAMPLES]
    first = block("id: a", *both, "cutoffs: {x: {rule: youden, chosen_in: women}}", "show: []")
    claims = 'expect: [women.pct.at.y.origin == "chosen", men.pct.at.y.origin == "carried"]'
    labels = "figure: {curves: {pct: Procalcitonin, men: Men}}"
    second = block(*both, "cutoffs: {y: {pct: roc:a.men.pct.at.x.threshold}}", claims, labels)
    assert "Procalcitonin, Men" in words(trial.page(first, second).built())


def test_default_cut_offs_are_compared_only_on_request(site):
    def text(*keys):
        scores = "dataset: wdbc", "score: [mean_radius, mean_texture]"
        return words(site.page(block(*scores, *keys)).built())

    test = "the choice was repeated"
    assert test not in text("show: [comparison, report]")
    assert "cut-off chosen" not in text("show: [comparison]")
    for keys in (["show: cutoff-comparison"], ["show: comparison", "cutoffs: {youden: youden}"]):
        assert test in text(*keys) and "cut-off chosen" in text(*keys)
    assert test in text("show: report", "cutoffs: {youden: youden}")
