import csv
import io

import pytest

from tests.plugin.sites import CT, RATINGS, STUDY, block, study_csv, words


def quoted(site, *parts):
    site.write("data/study.csv", study_csv())
    return [value.text for value in site.page(*parts).built().select(".roc-value")]


def test_a_key_replaces_its_namesake_and_null_removes_it(site):
    parent = block(
        "id: a",
        RATINGS,
        "interval: hanley-mcneil",
        "cutoffs: {x: 5}",
        "expect: auc > 0.8",
        "show: []",
    )
    assert quoted(
        site,
        "`roc:b.auc.low:.3f` `roc:c.auc.low:.3f` `roc:b.at.y.tp` `roc:c.at.x.tp` `roc:d.auc:.3f`",
        block("id: c", "from: a", "interval: null", "show: []"),
        block("id: b", "from: a", "cutoffs: {y: 4}", "show: []"),
        block("id: d", "from: c", "cases: [1, 2]", "controls: [3, 2]", "show: []"),
        parent,
    ) == ["0.829", "0.833", "44", "33", "0.125"]


def test_an_inherited_reference_belongs_to_the_page_that_wrote_it(site):
    site.page(
        CT, block("id: a", RATINGS, "cutoffs: {x: roc:ct.at.youden.threshold}"), name="other.md"
    )
    mine = block("id: ct", "cases: [8, 9]", "controls: [1, 2]", "show: []")
    assert quoted(
        site, mine, block("id: b", "from: other.md#a", "show: []"), "`roc:b.at.x.threshold`"
    ) == ["4"]


def test_a_supplement_narrows_the_papers_where(site):
    site.write("data/few.csv", "age,y,x\n10,1,1\n20,1,5\n30,0,2\n40,1,4\n50,0,3\n60,0,9\n")
    paper = ("id: a", "data: data/few.csv", "publish: true", "outcome: y", "score: x")
    site.page(block(*paper, "where: {age: {min: 18}}", "show: []"), name="other.md")
    mine = block("id: b", "from: other.md#a", "where: {x: {below: 9}}", "show: []")
    assert quoted(site, mine, "`roc:b.n`") == ["4"]


def test_another_method_takes_the_data_alone(site):
    parent = block("id: a", RATINGS, "cutoffs: {x: 4}", "show: []")
    assert quoted(
        site,
        parent,
        block("id: b", "from: a", "method: precision-recall", "resamples: 20", "show: []"),
        "`roc:b.cases`",
    ) == ["51"]


def test_a_new_score_restates_its_direction(site):
    parent = block("id: a", "dataset: wdbc", "score: mean_radius", "direction: lower")
    assert (
        "docs/index.md:10: a new score does not inherit"
        in site.page(parent, block("from: a", "score: mean_area")).failure()
    )


@pytest.mark.parametrize(
    "blocks",
    [
        [("id: a", "from: b"), ("id: b", "from: a")],
        [("id: a", RATINGS, "cutoffs: {x: roc:a.at.x.threshold}")],
        [("id: a", RATINGS, "prevalence: roc:b.prevalence"), ("id: b", "from: a")],
        [
            ("id: a", RATINGS, "derive: {x: roc:b.y}"),
            ("id: b", RATINGS, "derive: {y: roc:a.x + 1}"),
        ],
    ],
)
def test_a_cycle_is_an_error(site, blocks):
    assert "this is a cycle: index.md#" in site.page(*(block(*lines) for lines in blocks)).failure()


def test_blocks_may_derive_from_each_other(site):
    blocks = (
        block(f"id: {a}", RATINGS, f"derive: {{x: roc:{b}.n + 1}}", "show: []")
        for a, b in ("ab", "ba")
    )
    assert quoted(site, *blocks, "`roc:a.x` `roc:b.x`") == ["110", "110"]


def test_a_long_chain_is_refused_without_a_traceback(site):
    chain = [block(f"id: b{i}", f"from: b{i + 1}", "show: []") for i in range(300)]
    assert "form a chain" in site.page(*chain, block("id: b300", RATINGS)).failure()


@pytest.mark.parametrize(
    ("source", "target", "origin"),
    [
        ([], [], "chosen"),
        (["where: {site: north}"], ["where: {site: south}"], "carried"),
        (["where: {site: north}"], ["where: {site: {not: North}}"], "carried"),
        (["where: {other: {below: 0.5}}"], ["where: {other: {min: 0.5}}"], "carried"),
        (["where: {other: {max: 0.9}}"], ["where: {other: {min: 0.5}}"], "chosen"),
        (["where: {site: north}"], ["where: null"], "chosen"),
        ([], ["data: data/fresh.csv"], "carried"),
        ([], ["data: data/copy.csv"], "chosen"),
        (["cutoffs: {youden: 21}"], [], "given"),
    ],
)
def test_a_carried_cutoff_says_whether_its_rows_are_fresh(site, source, target, origin):
    site.write("data/fresh.csv", study_csv(1))
    site.write("data/copy.csv", study_csv().replace("\n", "\r\n"))
    carried = block(
        "id: b", "from: a", *target, "cutoffs: {x: roc:a.at.youden.threshold}", "show: []"
    )
    found = quoted(
        site,
        block("id: a", *STUDY, *source, "show: []"),
        carried,
        "`roc:b.at.x.origin` `roc:b.at.x.threshold:.9f` `roc:a.at.youden.threshold`",
    )
    assert found[0] == origin and float(found[1]) == float(found[2])


def test_what_is_carried_is_the_printed_number(site):
    chosen = block("id: a", "cases: [25.456789, 30]", "controls: [20, 25.3]", "show: []")
    cutoff = "cutoffs: {x: roc:a.at.youden.threshold}"
    tested = block("id: b", "cases: [25.42, 26]", "controls: [1, 2]", cutoff, "show: []")
    found = quoted(site, chosen, tested, "`roc:a.at.youden.threshold` `roc:b.at.x.sensitivity:.0%`")
    assert found == ["25.4", "100%"]


def test_a_format_that_would_reclassify_rows_is_refused(site):
    rows = block("id: a", "cases: [0.249, 0.9]", "controls: [0.1, 0.22]", "show: []")
    failure = site.page(rows, "`roc:a.at.youden.threshold:.1f`").failure()
    assert "would classify some rows differently" in failure


@pytest.mark.parametrize(
    "formula", ["roc:ct.at.youden.threshold", "roc:ct.at.youden.threshold * 1"]
)
def test_provenance_follows_a_cutoff_through_another_blocks_derive(site, formula):
    between = block("id: b", "cases: [2]", "controls: [1]", f"derive: {{t: {formula}}}", "show: []")
    back = block("id: c", RATINGS, "cutoffs: {x: roc:b.t}", "show: []")
    assert quoted(site, CT, between, back, "`roc:c.at.x.origin`") == ["chosen"]
    site.edit("docs/index.md", "x: roc:b.t", "x: {value: roc:b.t, prespecified: true}")
    assert "not fixed in advance" in site.failure()


@pytest.mark.parametrize(
    ("where", "is_kept"),
    [
        ("{other: {min: 0}}", lambda row: row["site"] == "north" and float(row["other"]) >= 0),
        ("{site: south}", lambda row: row["site"] == "south"),
        ("null", lambda row: True),
    ],
)
def test_a_childs_where_adds_to_its_parents(site, where, is_kept):
    parent = block("id: a", *STUDY, "where: {site: north}", "show: []")
    found = quoted(site, parent, block("id: b", "from: a", f"where: {where}"), "`roc:b.n`")
    assert found == [str(sum(map(is_kept, csv.DictReader(io.StringIO(study_csv())))))]


@pytest.mark.parametrize(
    ("first", "second", "stages"),
    [
        ("[1, 2, 3]", "{min: 2}", [2, 3]),
        ("[1, 2, 3]", "{above: 1, not: 3}", [2]),
        ("[1, 2, 3]", "{not: [1, NA]}", [2, 3]),
        ("[1, 2]", "{min: 4}", [4, 5]),
        ("[1, 2]", "[2, 4]", [2, 4]),
        ("{min: 2}", "{below: 4}", [2, 3]),
        ("{min: 3}", "{min: 2}", [2, 3, 4, 5]),
        ("{min: 4, not: 1}", "{max: 3}", [2, 3]),
        ("{not: 1}", "{not: 2}", [3, 4, 5]),
    ],
)
def test_a_childs_test_of_a_column_that_its_parent_tests(site, first, second, stages):
    # Each stage has its own power of two, so the count tells which stages were kept.
    rows = [f"{stage},{i % 2},{i}\n" for stage in range(1, 6) for i in range(2**stage)]
    site.write("data/stages.csv", "stage,y,x\n" + "".join(rows))
    keys = ["data: data/stages.csv", "outcome: y", "score: x"]
    parent = block("id: a", *keys, f"where: {{stage: {first}}}", "show: []")
    child = block("id: b", "from: a", f"where: {{stage: {second}}}", "show: []")
    assert quoted(site, parent, child, "`roc:b.n`") == [str(sum(2**stage for stage in stages))]


@pytest.mark.parametrize("test", ["{min: roc:a.auc}", "{min: 2}", "{not: 1}"])
def test_a_code_or_a_quoted_bound_cannot_pick_among_a_parents_labels(site, test):
    site.write("data/study.csv", study_csv())
    parent = block("id: a", *STUDY, "where: {site: north}")
    child = block("from: a", f"where: {{site: {test}}}")
    assert "lists (north). List the values that you want" in site.page(parent, child).failure()


def test_a_child_keeps_the_labels_that_still_apply(site):
    site.write("data/study.csv", study_csv())
    parent = block("id: a", *STUDY, "labels: {marker: Ferritin, cases: anaemic}", "show: []")
    children = [block("from: a", key, "show: [report]") for key in ("level: 0.9", "score: other")]
    _, same, other = map(words, site.page(parent, *children).built().select(".roc-block"))
    assert "Ferritin" in same and "anaemic" in same
    assert "Ferritin" not in other and "anaemic" in other


def test_a_cutoff_from_the_same_rows_cannot_be_called_prespecified(site):
    rule = "cutoffs: {x: {value: roc:ct.at.youden.threshold, prespecified: true}}"
    assert "not fixed in advance" in site.page(CT, block(RATINGS, rule)).failure()


def test_a_cutoff_keeps_its_direction(site):
    source = block("id: a", "cases: [1, 2]", "controls: [3, 4]", "direction: lower")
    assert (
        "`direction: lower`"
        in site.page(source, block(RATINGS, "cutoffs: {x: roc:a.at.youden.threshold}")).failure()
    )


@pytest.mark.parametrize(
    ("score", "cutoff"),
    [("x", "roc:a.at.youden.threshold"), ("{low: x, z: z}", "{low: roc:a.at.youden.threshold}")],
)
def test_a_cutoff_keeps_its_direction_in_follow_up(site, score, cutoff):
    site.write("data/t.csv", "t,y,x,z\n1,1,1,9\n2,1,2,8\n6,0,3,1\n7,0,4,2\n")
    source = block("id: a", "cases: [1, 2]", "controls: [3, 4]", "direction: lower")
    keys = ["id: b", "method: time-dependent", "data: data/t.csv", "publish: true", "time: t"]
    keys += ["outcome: y", f"score: {score}", "horizons: [5]", f"cutoffs: {{c: {cutoff}}}"]
    assert "is for `direction: lower`" in site.page(source, block(*keys)).failure()
    direction = "direction: lower" if score == "x" else "direction: [lower, higher]"
    assert "≤ 2" in words(site.page(source, block(*keys, direction)).built())


def test_blocks_as_people_type_them(site):
    site.write("data/x.csv", "y,flag,2024\nYes,1.0,0.002\nNo,0.0,0.0005\nyes,1,0.001\nNO,0,0.004\n")
    keys = [
        "data: data\\x.csv",
        "score: 2024",
        "cutoffs:\n\xa0 x: 1e-3\n\xa0 y: 0.00200",
        "show: [cutoffs]",
    ]
    page = [
        block("id: a", "outcome: y", "positive: Yes", *keys),
        block("id: b", "outcome: flag", "positive: 1", *keys),
    ]
    values = "`roc:a.at.x.tp` `roc:b.at.x.tp` `roc:a.at.x.threshold` `roc:a.at.y.threshold`"
    assert quoted(site, *page, values) == ["2", "2", "1e-3", "0.00200"]
    assert "≥ 0.00200" in words(site.html().table)


TWO_SITES = "samples: {north: {where: {site: north}}, south: {where: {site: south}}}"


@pytest.mark.parametrize(
    ("source", "value"),
    [
        (["where: {site: north}"], "at.youden.threshold"),
        (["group: site"], "north.at.youden.threshold"),
        ([TWO_SITES, "cutoffs: {c: {rule: youden, chosen_in: north}}"], "south.at.c.threshold"),
        (["where: {site: north}", "derive: {rounder: at.youden.threshold - 0.01}"], "rounder"),
    ],
)
def test_each_curve_has_its_own_origin_however_often_a_cutoff_is_handed_on(site, source, value):
    assert (
        quoted(
            site,
            block("id: a", *STUDY, *source, "show: []"),
            block("id: b", *STUDY, TWO_SITES, f"cutoffs: {{x: roc:a.{value}}}", "show: [cutoffs]"),
            block("id: c", "from: b", "cutoffs: {x: roc:b.south.at.x.threshold}", "show: []"),
            *(f"`roc:{name}.{curve}.at.x.origin`" for name in "bc" for curve in ("north", "south")),
        )
        == ["chosen", "carried"] * 2
    )


@pytest.mark.parametrize(
    "target",
    [
        [STUDY[3], TWO_SITES, "cutoffs: {x: roc:a.at.youden.threshold}"],
        [
            "score: [other, marker]",
            "direction: [lower, higher]",
            "cutoffs: {x: {marker: roc:a.at.youden.threshold}}",
        ],
    ],
)
def test_a_cutoff_keeps_its_direction_on_every_curve(site, target):
    site.write("data/study.csv", study_csv())
    source = block("id: a", *STUDY, "direction: lower", "cutoffs: {youden: 20}")
    assert "is for `direction: lower`" in site.page(source, block(*STUDY[:3], *target)).failure()


def test_a_rating_is_carried_by_its_word(site):
    counts = "counts: {{scores: [{}], controls: [{}], cases: [{}]}}"
    source = block("id: a", counts.format("low, high", "9, 1", "2, 8"))
    target = block(
        "id: b",
        counts.format("none, low, high", "5, 4, 1", "1, 2, 7"),
        "cutoffs: {x: roc:a.at.youden.threshold}",
    )
    assert quoted(site, source, target, "`roc:b.at.x.threshold` `roc:b.at.x.tp`") == ["high", "7"]


def test_other_rows_of_the_same_patients_are_not_fresh(site):
    rows = [
        f"{i},{eye},{i % 2},{i % 7 + i % 2}.{len(eye)}"
        for i in range(40)
        for eye in ("left", "right")
    ]
    site.write("data/eyes.csv", "\n".join(["id,eye,y,x", *rows]))
    keys = [
        "data: data/eyes.csv",
        "outcome: y",
        "score: x",
        "cluster: id",
        "resamples: 20",
        "show: []",
    ]
    assert quoted(
        site,
        block("id: a", *keys, "where: {eye: left}"),
        block("id: b", *keys, "where: {eye: right}", "cutoffs: {x: roc:a.at.youden.threshold}"),
        block("id: c", *keys, "group: eye", "cutoffs: {x: {rule: youden, chosen_in: left}}"),
        "`roc:b.at.x.origin` `roc:c.right.at.x.origin`",
    ) == ["chosen", "chosen"]


def test_a_derived_threshold_keeps_its_direction(site):
    source = block("id: a", RATINGS, "derive: {t: at.youden.threshold - 0.5}")
    target = block("cases: [1, 2]", "controls: [3, 4]", "direction: lower", "cutoffs: {x: roc:a.t}")
    assert "is for `direction: higher`" in site.page(source, target).failure()


@pytest.mark.parametrize("seed", range(8, 14))
def test_a_carried_cutoff_prints_as_it_was_chosen_or_with_more_digits(site, seed):
    def study(seed):
        return f"simulate: {{seed: {seed}, n: 240, prevalence: 0.3, auc: 0.77}}"

    fresh = block("id: b", study(seed), "cutoffs: {x: roc:a.at.youden.threshold}", "show: []")
    values = "`roc:a.at.youden.threshold` `roc:b.at.x.threshold` `roc:b.simulate.seed`"
    chosen, carried, printed_seed = quoted(
        site, block("id: a", study(7), "show: []"), fresh, values
    )
    assert carried.startswith(chosen) and printed_seed == str(seed)


def test_a_grade_is_never_its_place_in_the_order(site):
    counts = (
        "counts: {scores: [0, 1, 2, 3, 4+], controls: [30, 10, 3, 1, 1], cases: [1, 3, 20, 20, 9]}"
    )
    source = block("id: a", counts, "derive: {t: at.youden.threshold}", "expect: t == '2'")
    target = block("id: b", counts, "cutoffs: {x: roc:a.t, y: 4+}", "show: [cutoffs, distribution]")
    assert quoted(site, source, target, "`roc:b.at.x.tp` `roc:b.at.y.tp`") == ["49", "9"]
    assert "takes no format" in site.page(source, "`roc:a.t:.1f`").failure()
