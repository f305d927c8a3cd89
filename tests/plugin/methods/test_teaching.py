"""What a guide's author needs: the nomogram, a small example's rows, and axis ranges."""

import math
import re

import numpy as np
import pytest

from tests.plugin.sites import RATINGS, STUDY, block, study_csv, words

TABLE = "method: accuracy", "table: {tp: 80, fn: 20, fp: 10, tn: 90}"


def scales(svg):
    """Each upright scale's printed numbers and their heights, from left to right."""
    found = {}
    for text in svg.select("text"):
        if re.fullmatch(r"[\d.,]+", text.text):
            tick = float(text.text.replace(",", "")), float(text["y"]) - 4.2
            found.setdefault(float(text["x"]), []).append(tick)
    return [np.array(found[x]).T for x in sorted(found)]


def read(scale, height, is_percent=True):
    """Read a scale as a person with a ruler would, between its printed ticks."""
    numbers, heights = scale
    logs = np.log(numbers / (100 - numbers) if is_percent else numbers)
    odds = math.exp(np.interp(height, heights, logs))
    return odds / (1 + odds) if is_percent else odds


@pytest.mark.parametrize(("keys", "before"), [([], 0.5), (["prevalence: 0.002"], 0.002)])
def test_the_nomograms_lines_cross_its_scales_at_bayes_values(site, keys, before):
    svg = site.page(block(*TABLE, *keys, "show: [nomogram]")).built().svg
    left, middle, right = scales(svg)
    for series, ratio in (("1", 0.8 / 0.1), ("2", 0.2 / 0.9)):
        line = svg.select_one(f'.roc-series-{series}[stroke-width="2.2"]')["d"]
        start, end = map(float, re.findall(r" ([\d.]+)", line))
        odds = ratio * before / (1 - before)
        assert read(left, start) == pytest.approx(before, rel=0.005)
        assert read(middle, (start + end) / 2, False) == pytest.approx(ratio, rel=0.005)
        assert read(right, end) == pytest.approx(odds / (1 + odds), rel=0.005)


def test_a_certain_result_has_no_line_and_says_why(site):
    perfect = block("method: accuracy", "table: {tp: 8, fn: 2, fp: 0, tn: 9}", "show: [nomogram]")
    figure = site.page(perfect).built().figure
    assert not figure.select(".roc-series-1") and figure.select(".roc-series-2")
    assert "Positive result" in words(figure.figcaption) and "no line" in words(figure.figcaption)


def test_a_nomogram_at_a_chosen_cut_off_gives_the_corrected_rates(site):
    figure = site.page(block(RATINGS, "show: [nomogram]")).built().figure
    assert "LR+ 3.85" in words(figure.svg) and "orrected" in words(figure.figcaption)


def listed(table):
    return [[words(cell) for cell in row.select("th, td")] for row in table.select("tr")]


def test_paired_scores_are_listed_together_and_both_scripts_check_them(site, r_with_proc):
    rows = [
        "y,a,b,g",
        "0,1.25,7,x",
        "1,3,2,x",
        "0,3,4,x",
        "1,10,1,x",
        "1,5,5,z",
        "0,2,,z",
        "0,1,6,z",
    ]
    site.write("data/few.csv", "\n".join(rows))
    keys = "data: data/few.csv", "publish: true", "outcome: y", "score: [a, b]", "show: [rows]"
    keys += ("direction: {a: higher, b: lower}", "cutoffs: {}")
    site.page(block(*keys, "where: {g: x}"), block(*keys, "group: g", "missing: pairwise"))
    assert listed(site.built().table) == [
        ["Rank", "A", "B", "Outcome"],
        ["1", "10", "1", "Case"],
        ["2", "3", "2", "Case"],
        ["3", "3", "4", "Control"],
        ["4", "1.25", "7", "Control"],
    ]
    assert "Scripts: 4 passed" in site.cli("verify").output


def test_a_long_list_says_that_it_is_cut_short(site):
    content = site.page(block("dataset: wdbc", "score: mean_radius", "show: [rows]")).built()
    assert listed(content.table)[1][1] == "28.11" and "Only 200 of the 569" in words(content)


def test_imputed_sets_are_not_listed_as_people(site):
    rows = (f"{own},{at % 2},{at + own * (at == 3)}" for own in (1, 2) for at in range(12))
    site.write("data/sets.csv", "\n".join(["set,y,x", *rows]))
    keys = "data: data/sets.csv", "publish: true", "outcome: y", "score: x", "imputation: set"
    site.page(block("id: s", *keys, "show: [rows]"))
    assert not site.built().select("table") and "Not listed" in words(site.html())
    assert "rows.1." not in site.cli("values", "docs/index.md").output


def test_a_private_files_rows_are_never_listed(site):
    site.write("data/study.csv", data := study_csv())
    site.page(block("id: s", *STUDY, "show: [rows]")).cli("lock")
    assert not site.built().select("table") and "Withheld" in words(site.html())
    kept = b"".join(path.read_bytes() for path in site.root.rglob("roc*/*.json"))
    everything = b"".join([*site.output().values(), kept, (site.root / "roc.lock").read_bytes()])
    assert not [row for row in data.split()[1:] if row.split(",")[2][:7].encode() in everything]
    site.page(block("id: s", *STUDY, "show: [rows]"), "`roc:s.rows.1.score`")
    assert "rows.1.score" in site.failure()


def numbers(svg):
    return [text.text for text in svg.select("text") if re.fullmatch(r"[\d.]+%?", text.text)]


def test_a_range_zooms_in_and_keeps_the_curve_true(site):
    zoom = "figure: {x_range: [0, 0.4], y_range: [0.5, 1], percent: true}"
    svg = site.page(block(RATINGS, "show: [curve]", zoom)).built().svg
    assert [numbers(svg)[at] for at in (0, -1)] == ["50%", "40%"]
    left, top, width, height = map(float, svg["data-plot"].split())
    x, y = map(float, (svg.select_one("circle")[own] for own in ("cx", "cy")))
    assert (x - left) / width * 0.4 == pytest.approx(13 / 58, abs=1e-3)
    assert 1 - (y - top) / height * 0.5 == pytest.approx(44 / 51, abs=1e-3)


@pytest.mark.parametrize(
    ("show", "figure", "message"),
    [
        ("curve", "x_range: [1, 0]", "a lower number and then a higher one"),
        ("curve", "x_range: [0, 40], percent: true", "runs from 0 to 1"),
        ("curve", "y_range: [0.5, 1], annotations: [{x: 0, y: 0, text: A}]", "off the plot"),
        ("forest", "y_range: [0, 1]", "has no axis"),
        ("nomogram", "x_range: [0, 1]", "has no axis"),
        ("explorer", "x_range: [0, 1]", "has no axis"),
        ("flow", "x_range: [0, 1]", "has no axis"),
    ],
)
def test_a_range_that_cannot_be_drawn_is_refused(site, show, figure, message):
    failure = site.page(block(RATINGS, f"show: [{show}]", f"figure: {{{figure}}}")).failure()
    assert "docs/index.md:4:" in failure and message in failure


def test_panels_share_the_range_that_holds_them_all(site):
    def line(name, end):
        keys = f"id: {name}", "method: formula", "variable: x", f"range: [0, {end}]"
        return block(*keys, "define: {y: 10 * x}", "show: []")

    def ends(*keys):
        joined = block("method: panels", "panels: [a.curve, b.curve]", *keys)
        content = site.page(line("a", 2), line("b", 6), joined).built()
        return [numbers(svg) for svg in content.select(".roc-narrow svg")]

    own, (first, second) = ends(), ends("shared_axes: [x, y]")
    assert own[0] != own[1] == first == second
    first, second = ends("figure: {y_range: [0, 100]}")
    assert "100" in first and "100" in second and first != second
