"""Try to recover people's scores, and their order, from all that is built or committed."""

import base64
import io
import json
import re
import zipfile

import numpy as np
import pytest

from tests.plugin.privacy.study import (
    BLOCKS,
    IS_ILL,
    MARKER,
    MEASURED,
    METHODS_OF_FILES,
    OUTCOME,
    PEOPLE,
    RISK,
    SECRETS,
    blocks_of,
    remove_data,
    stored_files,
    stored_records,
    write_data,
)
from tests.plugin.sites import block, words

ON_SCALE = ("threshold", "risk", "score")
# The best cut-off by Youden's index is at this person's score.
CHOSEN = max(
    np.sort(MEASURED["marker"]),
    key=lambda cut: np.where(IS_ILL, 1, -1)[MEASURED["marker"] >= cut].sum(),
)


@pytest.fixture
def site(site):
    site.configure(plugins=["search", "roc-docs"])
    return write_data(site)


def published(site, *parts):
    site.page(*parts).cli("lock")
    return site.built()


def is_ours(name):
    """Not the theme's files, nor the engine's source and data sets in a zip."""
    return (
        not re.match(r"(css|js|img|webfonts)/|search/\w+\.js$", name) and "roc_engine/" not in name
    )


def all_that_leaves(site):
    files = {name: content for name, content in site.output().items() if is_ours(name)}
    kept = [site.root / "roc.lock", *stored_files(site), *(site.root / ".cache").rglob("*")]
    files |= {str(path): path.read_bytes() for path in kept if path.is_file()}
    return b"\n".join(files.values()).decode("utf-8", "replace")


def recovered(text):
    """The scores that a number in the text equals, or lies exactly between."""
    numbers = np.array(list(map(float, set(re.findall(r"\d+\.\d{6,}", text)))))
    ordered = list(map(np.sort, SECRETS))
    telling = np.concatenate([*ordered, *((each[1:] + each[:-1]) / 2 for each in ordered)])
    return {score for score in telling if (abs(numbers - score) < 2e-9).any()}


def digits_of(score, text):
    """The forms with two decimals or more in which a score appears."""
    forms = {f"{score:.{places}f}" for places in range(2, 11)}
    return {form for form in forms if re.search(rf"(?<![\d.]){re.escape(form)}(?!\d)", text)}


def on_scale(record):
    """The values on the score's scale that were let out, but for those that the block states."""
    values = record["values"].items()
    return {name: v[0] for name, v in values if v[1] in ON_SCALE and v[0] is not None and not v[5]}


def cuts(series, cases=30, controls=30):
    """How many people each vertex of an ROC curve calls negative."""
    points = zip(series["x"], series["y"], strict=True)
    return {round(controls * (1 - x) + cases * (1 - y)) for x, y in points}


def smallest_gap(positions):
    return np.diff(sorted({0, *positions, PEOPLE})).min()


def test_the_reader_would_find_the_scores_of_a_published_file(site):
    published(site, block(*MARKER, "publish: true"))
    assert recovered(all_that_leaves(site)) >= set(MEASURED["marker"])


@pytest.mark.parametrize("method", METHODS_OF_FILES)
def test_every_method_keeps_its_rows_and_builds_without_them(site, method):
    assert method in BLOCKS, "give the new method a block in study.py"
    page = str(published(site, *blocks_of(method)))
    text = all_that_leaves(site)
    assert not recovered(text)
    assert not re.search(r"P70\d\d|C90\d\d", text) and str(site.root) not in text
    for record in stored_records(site).values():
        for value in on_scale(record).values():
            assert round(value, 4) == value
        for name, series in record["series"].items():
            # A mean of the readers' curves is drawn on a grid of its own, and so is a spline.
            is_on_grid = method == "readers" or name.startswith("term.")
            if name.endswith("curve") and series and not is_on_grid:
                corners = 2 if method == "precision-recall" else 1
                assert len(series["x"]) <= corners * (PEOPLE // 5 + 1)

    downloads = {name: each for name, each in site.output().items() if "roc-docs" in name}
    remove_data(site)
    assert str(site.built()) == page
    assert {name: each for name, each in site.output().items() if "roc-docs" in name} == downloads


@pytest.mark.parametrize("method", METHODS_OF_FILES)
def test_a_block_that_shows_nothing_lets_no_score_out(site, method):
    published(site, *(block(f"method: {method}", *keys, "show: []") for keys in BLOCKS[method]))
    for record in stored_records(site).values():
        assert not on_scale(record) and not record["series"] and not record["tables"]


def test_a_spline_tells_nothing_of_the_extremes(site):
    keys = ["id: a", "method: model", *OUTCOME, "resamples: 20"]
    published(site, block(*keys, "predictors: [spline(marker)]"))
    ordered, text = np.sort(MEASURED["marker"]), all_that_leaves(site)
    drawn = stored_records(site)["a"]["series"]["term.marker.curve"]["x"]
    assert ordered[4] <= min(drawn) < max(drawn) <= ordered[-5]
    assert not any(digits_of(score, text) for score in (*ordered[:3], *ordered[-3:]))
    # Knots around a few people would give the curve their outcomes.
    few = f"predictors: ['spline(marker, 20, {ordered[-3]:.1f}, 40)']"
    assert "In a file that is not published, it needs 5" in site.page(block(*keys, few)).failure()


def test_a_score_leaves_only_to_the_digits_printed(site):
    shown = block("id: a", *MARKER, "show: [summary]")
    published(site, shown)
    assert not on_scale(stored_records(site)["a"])
    assert "(private until a page prints it)" in site.cli("values", "index.md").output

    for spec, printed in ((":.3f", "23.400"), ("", "23.4")):
        content = published(site, shown, f"`roc:a.at.youden.threshold{spec}`")
        assert content.select_one(".roc-value").text == printed
        assert on_scale(stored_records(site)["a"]) == {"at.youden.threshold": float(printed)}
        assert digits_of(CHOSEN, all_that_leaves(site)) == set()


@pytest.mark.parametrize(
    "parts",
    [
        [block("id: a", *MARKER, "show: []", "expect: at.youden.threshold > 20")],
        [
            block("id: a", *MARKER, "show: []", "derive: {big: at.youden.threshold * 1000000}"),
            "`roc:a.big:.3f`",
        ],
        [
            block("id: a", *MARKER, "show: []", "derive: {same: at.youden.threshold}"),
            "`roc:a.same`",
        ],
        [
            block("id: a", *MARKER, "show: []"),
            block("dataset: wdbc", "score: mean_radius", "cutoffs: {c: roc:a.at.youden.threshold}"),
        ],
        [
            block("id: a", *MARKER, "show: []", "figure: {annotate: true}"),
            block("method: panels", "panels: [a.curve]"),
        ],
        [block("id: a", *MARKER, "tables: {digits: 8, percent_digits: 8}")],
        [block("id: a", *MARKER, "show: [curve]", "figure: {annotate: true}")],
        [block("id: a", *MARKER, "show: [explorer]", "figure: {annotate: true}")],
    ],
    ids=["claim", "derived", "renamed", "carried", "panel", "digits", "figure", "explorer"],
)
def test_other_routes_get_no_more_than_the_printed_cutoff(site, parts):
    page = str(published(site, *parts))
    text = all_that_leaves(site)
    assert on_scale(stored_records(site)["a"]) == {"at.youden.threshold": 23.4}
    assert not recovered(text) and not digits_of(CHOSEN, text)
    assert f"{CHOSEN * 1e6:.0f}"[:6] not in text
    remove_data(site)
    assert str(site.built()) == page


def test_a_models_risks_stay_private_in_the_blocks_that_take_them(site):
    model = block("id: m", "method: model", *OUTCOME, "predictors: [marker]", "resamples: 50")
    methods = ("roc", "calibration", "decision-curve", "precision-recall")
    takers = (block(f"method: {method}", *OUTCOME, "score: roc:m.risk") for method in methods)
    page = str(published(site, model, *takers))
    values = stored_records(site)["m"]["values"]
    log_odds = (
        values["coefficient.intercept"][0] + values["coefficient.marker"][0] * MEASURED["marker"]
    )
    text = all_that_leaves(site)
    assert not [risk for risk in 1 / (1 + np.exp(-log_odds)) if f"{risk:.9f}"[:-1] in text]
    remove_data(site)
    assert str(site.built()) == page


@pytest.mark.parametrize(("publish", "fewest"), [("false", 5), ("exact", 1)])
def test_the_drawn_path_gives_the_order_only_when_asked_to(site, publish, fewest):
    content = published(site, block(*MARKER, f"publish: {publish}", "cutoffs: {}", "show: [curve]"))
    paths = (re.findall(r"[\d.]+", path["d"]) for path in content.svg.select("path[d]"))
    drawn = [np.array(path, float).reshape(-1, 2) for path in paths if len(path) % 2 == 0]
    # The longest path that only ever moves right and up.
    x, y = max((d for d in drawn if (np.diff(d * [1, -1], axis=0) >= 0).all()), key=len).T
    found = cuts({"x": (x - x[0]) / (x[-1] - x[0]), "y": (y - y[0]) / (y[-1] - y[0])})
    assert len(found) > 8 and smallest_gap(found) == fewest
    assert ("each segment spans at least 5 participants" in words(content)) == (fewest == 5)
    assert not recovered(all_that_leaves(site))


@pytest.mark.parametrize("fewest", [5, 12])
def test_blocks_on_the_same_rows_cannot_be_subtracted(site, fewest):
    site.configure({"smallest_group": fewest})
    published(
        site,
        block("id: roc", *RISK, "cutoffs: {}", "show: [curve, thresholds, counts, explorer]"),
        block("id: decision", "method: decision-curve", *RISK, "thresholds: [0.4]"),
        *(
            block(f"id: c{bins}", "method: calibration", *RISK, f"bins: {bins}")
            for bins in (7, 10, 12)
        ),
    )
    records, risks = stored_records(site), MEASURED["risk"]
    roc = records.pop("roc")
    found = cuts(roc["series"]["curve"])
    thresholds = [row["threshold"][0] for row in roc["tables"]["thresholds"]]
    thresholds += [*roc["series"]["explorer"]["threshold"]]
    thresholds += records.pop("decision")["series"]["curve"]["x"]
    found |= {int((risks < threshold).sum()) for threshold in thresholds}
    found |= set(np.cumsum([row["total"][0] for row in roc["tables"]["counts"]]))
    for record in records.values():
        sizes = [v[0] for name, v in record["values"].items() if re.fullmatch(r"bin\.\d+\.n", name)]
        found |= set(np.cumsum(sizes))
    assert len(found) > 3 and smallest_gap(found) >= fewest


def test_the_area_and_the_counts_stay_exact(site):
    published(site, block("id: a", *MARKER, "cutoffs: {g: 21.7}"))
    values, scores = stored_records(site)["a"]["values"], MEASURED["marker"]
    assert values["auc"][0] == pytest.approx((scores[IS_ILL, None] > scores[~IS_ILL]).mean())
    assert values["at.g.tp"][0] == (scores[IS_ILL] >= 21.7).sum()


def test_a_group_with_one_case_is_left_out(site):
    parts = [block("id: a", *MARKER, "group: site"), "`roc:a.east.at.youden.threshold`"]
    why = "Groups with fewer than 5 cases or fewer than 5 controls are left out"
    assert why in site.page(*parts).failure() and why in words(published(site, parts[0]))
    assert not re.search(r"\beast\b", all_that_leaves(site))

    parts[0] = block("id: a", *MARKER, "group: site", "publish: exact")
    published(site, *parts)
    assert stored_records(site)["a"]["series"]["east.curve"]
    assert not [name for name in site.output() if name.endswith("/data.csv")]


@pytest.mark.parametrize("flags", [[], ["--exact"]])
def test_the_report_holds_no_score(site, flags):
    columns = ["--outcome", "status", "--positive", "ill", "--score", "marker"]
    site.cli("report", "data/study.csv", *columns, *flags, "-o", "report.html")
    text = (site.root / "report.html").read_text("utf-8")
    files = [base64.b64decode(each) for each in re.findall(r";base64,([^\"]+)", text)]
    archive = zipfile.ZipFile(io.BytesIO(next(each for each in files if each[:2] == b"PK")))
    files += map(archive.read, filter(is_ours, archive.namelist()))
    assert not recovered(text + b"\n".join(files).decode("utf-8", "replace"))
    assert ("spans at least 5 participants" in text) == (not flags)


def test_the_authors_own_view_leaves_nothing_behind(site):
    site.write("block.yml", "\n".join(MARKER))
    values = json.loads(site.cli("run", "block.yml", "--json").output)
    assert values["at.youden.threshold"] == CHOSEN and not (site.root / ".cache").exists()


@pytest.mark.parametrize("method", METHODS_OF_FILES)
def test_with_too_few_cases_no_method_draws_them_or_gives_their_scores(site, method):
    """Only the first three cases are left, and as few of the highest grade."""
    for name in ("data/study.csv", "data/readings.csv"):
        lines = (site.root / name).read_text().splitlines(keepends=True)
        kept = (
            line for line in lines if not re.search(r"P70(0[7-9]|[1-5]\d),(ill|.*severe)", line)
        )
        site.write(name, "".join(kept))
    site.page(blocks_of(method)[0])
    if method == "model":
        assert "too few events" in site.failure()
        return
    site.cli("lock")
    site.built()
    [record] = stored_records(site).values()
    assert not recovered(all_that_leaves(site))
    assert not [name for name, series in record["series"].items() if series and "curve" in name]
    assert not [name for name in on_scale(record) if re.search(r"threshold|bin\.|cases\.", name)]
