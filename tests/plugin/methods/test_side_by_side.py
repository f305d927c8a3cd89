"""`method: panels` sets the tables of several analyses side by side."""

from tests.plugin.sites import RATINGS, STUDY, block, study_csv, words

# Hanley and McNeil (1982): AUC 0.893. At 4 or above, 44 of 51 cases and 45 of 58 controls.
FOUR = block("id: four", RATINGS, "cutoffs: {cutoff: 4}", "show: []")
FIVE = block("id: five", "from: four", "cutoffs: {cutoff: 5}", "level: 0.9", "show: []")
TABLE = "{tp: 45, fp: 10, fn: 5, tn: 90}"


def grid(content):
    return [[words(cell) for cell in row.select("th, td")] for row in content.select("tr")]


def joined(site, panels, *keys, before=(FOUR, FIVE)):
    site.configure({"numbering": True})
    own = block("id: both", "method: panels", f"panels: {panels}", *keys)
    return site.page("See `roc:both.ref.panels`.\n", *before, own).built()


def test_each_analysis_is_a_column(site):
    content = joined(site, "{At 4: four.rates, At 5: five.rates}")
    header, cutoff, _, sensitivity, *_ = grid(content)
    assert (header, cutoff) == (["Measure", "At 4", "At 5"], ["Positive if", "≥ 4", "≥ 5"])
    assert [cell.split()[0] for cell in sensitivity] == ["Sensitivity", "86.3%", "64.7%"]
    assert content.select("tbody span[title]")[0]["title"].startswith(f"In full: {44 / 51:.12g}; ")
    assert "See Table 1." in words(content)
    notes = words(content.select_one(".roc-note"))
    assert "At 4: Accuracy at each cut-off, with 95% CIs." in notes
    assert "At 5: Accuracy at each cut-off, with 90% CIs." in notes


def test_intervals_of_two_levels_never_share_a_heading(site):
    header, first, second = grid(joined(site, "{A: four.summary, B: five.summary}", "layout: rows"))
    found = [dict(zip(header, row, strict=True)) for row in (first, second)]
    assert [row["AUC (95% CI)"] for row in found] == ["0.893 0.833 to 0.953", "–"]
    assert [row["AUC (90% CI)"] for row in found] == ["–", "0.893 0.843 to 0.944"]


def test_a_list_of_measures_keeps_its_rows(site):
    tests = [
        block(f"id: {name}", "method: accuracy", f"table: {table}", "show: []")
        for name, table in (("all", TABLE), ("some", TABLE.replace("45", "15")))
    ]
    header, first, *_ = grid(joined(site, "{All: all.summary, Some: some.summary}", before=tests))
    assert header == ["Measure", "All (95% CI)", "Some (95% CI)"]
    assert [cell.split()[0] for cell in first] == ["Sensitivity", "90.0%", "75.0%"]


def test_it_builds_without_the_private_file(site):
    site.write("data/study.csv", study_csv())
    north = block("id: north", "from: all", "where: {site: north}", "show: []")
    before = [block("id: all", *STUDY, "show: []"), north]
    shown = grid(joined(site, "{All: all.rates, North: north.rates}", before=before))
    site.cli("lock")
    (site.root / "data/study.csv").unlink()
    assert grid(site.built()) == shown


def test_tables_need_names_and_figures_take_none(site):
    for panels, remedy in (
        ("[four.rates]", "Name each analysis"),
        ("{A: four.curve}", "as a list"),
    ):
        site.page(FOUR, block("method: panels", f"panels: {panels}"))
        assert remedy in site.failure()
