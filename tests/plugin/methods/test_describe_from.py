"""Through `from`, Table 1 has the rows that the other block analysed."""

import statistics

import pytest

from tests.plugin.methods.reading import table_rows
from tests.plugin.privacy.study import COLUMNS, OUTCOME, PEOPLE, as_csv, remove_data, write_data
from tests.plugin.sites import block, words

GAPS = {"marker": 7, "other": 11, "years": 13, "test": 9, "fold": 17, "site": 19, "grade": 23}
# Every so many rows lack a value. The west has only controls.
TABLE = COLUMNS | {
    "site": [
        "west" if at in (2, 4, 8) else "north" if at < 30 else "south" for at in range(PEOPLE)
    ],
    "age": [30 + at * 37 % 41 for at in range(PEOPLE)],
    "end": [("alive", "relapsed", "died")[at % 3] for at in range(PEOPLE)],
}
TABLE |= {
    name: [cell if at % step else "" for at, cell in enumerate(TABLE[name])]
    for name, step in GAPS.items()
}
ROWS = [dict(zip(TABLE, row, strict=True)) for row in zip(*TABLE.values(), strict=True)]

MODEL = [*OUTCOME, "method: model", "predictors: [log(marker)]", "added: [other]", "resamples: 20"]
FOLLOWED = ["method: time-dependent", "time: years", "score: marker", "horizons: [4]"]
ENDINGS = [OUTCOME[0], "outcome: end", "positive: relapsed", "competing: died"]
GRADED = [OUTCOME[0], "method: multiclass", "outcome: grade", "score: marker"]
GROUPED = [*OUTCOME, "score: marker", "group: site"]


@pytest.fixture
def site(site):
    site.write("data/study.csv", as_csv(TABLE))
    return site


def described(site, parent, *own):
    table = block("id: t", "from: p", "method: describe", "columns: [age]", *own)
    blocks = block("id: m", *MODEL, "show: []"), block("id: p", *parent, "show: []"), table
    return site.page(*blocks, "`roc:p.n` `roc:t.n` `roc:t.age.mean:.6f`").built()


def expected(needed):
    rows = [row for row in ROWS if all(row[name] not in ("", "west") for name in needed)]
    return [str(len(rows)), f"{statistics.mean(row['age'] for row in rows):.6f}"]


def quoted(page):
    return [value.text for value in page.select(".roc-value")]


@pytest.mark.parametrize(
    ("parent", "needed"),
    [
        (MODEL, ["marker", "other"]),
        ([*OUTCOME, "score: roc:m.risk"], ["marker", "other"]),
        ([*OUTCOME, "score: [roc:m.base.risk]"], ["marker"]),
        ([*OUTCOME, *FOLLOWED], ["marker", "years"]),
        ([*ENDINGS, *FOLLOWED], ["marker", "years"]),
        ([*OUTCOME, "method: accuracy", "test: test", "test_positive: yes"], ["test"]),
        ([*OUTCOME, "score: marker", "folds: fold"], ["marker", "fold"]),
        ([*OUTCOME, "score: marker", "subgroups: [site]"], ["marker"]),
        ([*OUTCOME, "method: calibration", "score: risk"], []),
        ([*GRADED, "classes: [mild, moderate, severe]"], ["marker", "grade"]),
    ],
)
def test_it_has_the_parents_rows(site, parent, needed):
    n, mean = expected(needed)
    assert quoted(described(site, parent)) == [n, n, mean]


@pytest.mark.parametrize("own", [[], ["group: null"], ["group: end", "outcome: null"]])
def test_a_group_without_a_curve_is_left_out(site, own):
    table = block("id: t", "from: p", "method: describe", "columns: [age]", *own)
    site.page(block("id: p", *GROUPED, "show: []"), table, "`roc:t.n` `roc:t.age.mean:.6f`")
    page = site.built()
    assert quoted(page) == expected(["marker", "site"])
    site.cli("lock")
    remove_data(site)
    assert str(site.built()) == str(page)


def test_it_says_what_the_rows_lack_and_can_keep_them(site):
    lacking = PEOPLE - int(expected(["marker", "other"])[0])
    assert f"{lacking} participants without a value for marker or other" in words(
        described(site, MODEL)
    )
    assert quoted(described(site, MODEL, "required: null"))[1:] == expected([])


@pytest.mark.parametrize("parent", [MODEL, [*OUTCOME, "score: roc:m.risk"], [*ENDINGS, *FOLLOWED]])
@pytest.mark.parametrize("publish", ["true", "false"])
def test_both_scripts_agree(site, r_with_proc, parent, publish):
    described(site, parent, f"publish: {publish}")
    assert "6 passed, 0 failed" in site.cli("verify").output


def test_a_reader_studys_subjects_are_its_clusters(site):
    keys = "reader: reader", "modality: modality", "subject: patient", "score: rating"
    parent = block("id: p", "method: readers", "data: data/readings.csv", *OUTCOME[1:], *keys)
    table = block("from: p", "method: describe", "columns: [modality]")
    page = write_data(site).page(parent, table).built()
    assert table_rows(page)["aided"][0] == "180 (50.0%)"
    assert "They come from 60 clusters" in words(page)
