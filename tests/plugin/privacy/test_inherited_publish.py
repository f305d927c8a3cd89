"""`publish` passes through `from` only while the rows and columns stay within the parent's."""

import csv

import pytest

from tests.plugin.sites import block

# In the south, only a change of `positive` gives both cases and controls.
ROWS = "status,marker,other,site,sex,copies\n" + "".join(
    f"{('well', 'mild', 'severe')[i % 3 if i < 30 else 1 + i % 2]},{100 + i},"
    f"{'' if i == 3 else 200 + i * 7 % 23},{'north' if i < 30 else 'south'},"
    f"{'FM'[i // 7 % 2]},{1 + i % 2}\n"
    for i in range(60)
)
PARENT = ["data: data/study.csv", "outcome: status", "positive: [mild, severe]", "negative: well"]


def cells(site, name):
    """What a block's folder in the zip tells of each row, which its marker identifies."""
    files = [text for path, text in site.output().items() if path.endswith(f"/{name}/data.csv")]
    rows = (row for text in files for row in csv.DictReader(text.decode("utf-8-sig").splitlines()))
    return {(row.get("marker"), *cell) for row in rows for cell in row.items() if cell[1]}


@pytest.mark.parametrize(
    ("parent", "child", "is_inherited"),
    [
        (["score: marker"], ["level: 0.9"], True),
        (["score: marker"], ["method: precision-recall", "resamples: 50"], True),
        (["score: marker"], ["where: {marker: {max: 120}}"], True),
        (["score: marker"], ["positive: severe", "negative: [well, mild]"], True),
        (["score: marker", "group: sex"], ["group: null", "where: {sex: F}"], True),
        (["score: marker"], ["score: other"], False),
        (["score: marker"], ["score: [marker, other]"], False),
        (["score: marker"], ["group: sex"], False),
        (["score: marker"], ["subgroups: [sex]"], False),
        (["score: marker"], ["folds: sex"], False),
        (["score: marker"], ["weight: copies"], False),
        (["score: marker"], ["where: {sex: F}"], False),
        (
            ["score: marker"],
            ["method: model", "predictors: [marker, other]", "resamples: 50"],
            False,
        ),
        (["score: marker"], ["samples: {a: {where: {sex: F}}, b: {where: {sex: M}}}"], False),
        (["score: marker", "where: {site: north}"], ["where: null"], False),
        (["score: marker", "where: {marker: {max: 120}}"], ["where: {marker: {max: 150}}"], False),
        (["score: [marker, other]"], ["score: marker"], False),
        (["score: [marker, other]"], ["missing: pairwise"], False),
        (["score: marker", "group: site"], ["group: null"], False),
        (["score: marker", "group: site"], ["positive: severe", "negative: [well, mild]"], False),
    ],
    ids=str,
)
def test_a_child_publishes_nothing_new(site, parent, child, is_inherited):
    site.write("data/study.csv", ROWS)
    site.page(
        block("id: parent", *PARENT, *parent, "publish: true", "show: [reproduce]"),
        block("id: child", "from: parent", *child, "show: [reproduce]"),
    ).built()
    assert cells(site, "parent") >= cells(site, "child")
    assert bool(cells(site, "child")) == is_inherited


def test_a_child_may_publish_more_by_saying_so(site):
    site.write("data/study.csv", ROWS)
    site.page(
        block("id: parent", *PARENT, "score: marker", "publish: true", "show: []"),
        block("id: child", "from: parent", "group: sex", "publish: true", "show: [reproduce]"),
    ).built()
    assert ("100", "sex", "F") in cells(site, "child")


@pytest.mark.parametrize(("child", "is_exact"), [("level: 0.9", True), ("score: other", False)])
def test_the_exact_curve_passes_on_by_the_same_rule(site, child, is_exact):
    site.write("data/study.csv", ROWS)
    parent = block("id: parent", *PARENT, "score: marker", "publish: exact", "show: []")
    content = site.page(parent, block("from: parent", child, "show: [curve]")).built()
    assert ("spans at least 5 participants" not in content.text) == is_exact
