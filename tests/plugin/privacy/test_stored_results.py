"""A study that is locked where its data are, and built where they are not."""

import json
import re
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from roc_docs_plugin.compute import computing
from roc_docs_plugin.compute.stored_file import read_stored
from roc_docs_plugin.config import fingerprints
from roc_docs_plugin.privacy.digits import cut_to
from roc_docs_plugin.render.views.formatting import printed
from roc_engine.errors import InputError
from roc_engine.results.record import Value
from tests.plugin.hosts.builders import EVERY_BUILDER, configure, passes
from tests.plugin.privacy.study import (
    MARKER,
    RISK,
    remove_data,
    stored_files,
    write_data,
)
from tests.plugin.sites import CT, block, study_csv, words

PAGE = [
    "# Study\n",
    block("id: a", *MARKER, "show: [summary, curve, cutoffs, reproduce]"),
    block("id: cal", "method: calibration", *RISK),
    "The AUC is `roc:a.auc:.2f`, and the cut-off `roc:a.at.youden.threshold`.\n",
]
REMEDY = "Run `roc-docs lock` where the file is"


@pytest.fixture
def locked(site):
    write_data(site).page(*PAGE).cli("lock")
    return site


@pytest.fixture
def clone(locked):
    remove_data(locked)
    return locked


def committed(site):
    return {path.name: path.read_bytes() for path in (*stored_files(site), site.root / "roc.lock")}


@EVERY_BUILDER
def test_the_pages_are_the_same_without_the_data(site, builder):
    write_data(configure(site)).page(*PAGE).cli("lock")

    def built():
        passes(site, builder, "--strict")
        downloads = {name: file for name, file in site.output().items() if "roc-docs/" in name}
        return str(site.html().article), downloads

    expected = built()
    remove_data(site)
    assert built() == expected and ">23.4</a>" in expected[0]


def test_the_commands_use_the_stored_results(locked):
    listed, before = locked.cli("values", "index.md").output, committed(locked)
    remove_data(locked)
    assert locked.cli("values", "index.md").output == listed
    assert "2 of them came from roc.results/" in locked.cli("check").output
    locked.cli("lock")
    assert committed(locked) == before


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("The AUC is", "Its area is", "Its area is 0.74,"),
        ("The AUC is", "`roc:a.auc.se:.5f` `roc:cal.bin.1.predicted:.0%`", "0.06484 14%"),
        ("threshold`.", "threshold:.1f`!", "cut-off 23.4!"),
        ("id: a\n", "id: a\nlabels: {marker: Ferritin, unit: ng/mL}\n", "≥ 23.4 ng/mL"),
        ("id: a\n", "id: a\nfigure: {title: New, annotate: true, shade: true}\n", "New"),
        ("id: a\n", "id: a\nexpect: [auc > 0.7, at.youden.threshold > 23]\n", "0.74"),
        ("id: a\n", "id: a\ntables: {digits: 4, columns: [Sensitivity]}\n", "0.7400"),
        ("summary, curve, cutoffs", "report, confusion", "23.4"),
    ],
)
def test_what_can_change_without_the_data(clone, old, new, expected):
    clone.edit("docs/index.md", old, new)
    clone.cli("lock")
    assert expected in words(clone.built())
    clone.cli("check")


def test_values_can_be_derived_and_blocks_moved_without_the_data(clone):
    before = stored_files(clone)
    text = (clone.root / "docs/index.md").read_text("utf-8").replace("roc:a.", "roc:b.")
    derived = "id: b\nderive: {double: 2 * at.youden.threshold}\n"
    clone.page("Home").page(text.replace("id: a\n", derived), "`roc:b.double:.1f`", name="new.md")
    clone.cli("lock")
    assert "46.8" in clone.built("new/index.html").text and stored_files(clone) == before


def test_moved_blocks_of_one_analysis_each_find_their_own_quotes(site):
    page = [block(f"id: {name}", *MARKER, "show: []") for name in "ab"]
    page += ["`roc:a.at.youden.threshold` `roc:b.at.youden.midpoint`"]
    expected = words(write_data(site).page(*page).built())
    site.cli("lock")
    remove_data(site)
    site.page("Home").page(*page, name="new.md").cli("lock")
    assert words(site.built("new/index.html")) == expected


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("id: a\n", "id: a\nlevel: 0.9\n", "`level` changed since its result was stored"),
        ("score: marker", "score: other", "`score` changed"),
        ("id: a\n", "id: a\npublish: exact\n", "`publish` changed"),
        ("summary,", "summary, distribution,", "shows `distribution`, which it did not"),
        ("threshold`", "threshold:.3f`", "`at.youden.threshold` was not stored with the digits"),
        ("threshold`", "midpoint`", "`at.youden.midpoint` was not stored"),
        ("id: a\n", "id: a\nexpect: at.youden.midpoint > 1\n", "`at.youden.midpoint` was not"),
        ("id: a\n", "id: a\ntables: {threshold: midpoint}\n", "the keys `tables` and `outputs`"),
        ("id: cal\n", "id: cal\ntables: {percent_digits: 3}\n", "the keys `tables` and `outputs`"),
        ("# Study\n", block(*MARKER, "group: site"), "has no result of this analysis"),
    ],
)
def test_what_needs_the_data(clone, old, new, cause):
    clone.edit("docs/index.md", old, new)
    before = committed(clone)
    for said in (
        clone.failure(),
        *(clone.cli(each, status=2).output for each in ("check", "lock")),
    ):
        assert "docs/index.md:" in said and "`data/study.csv` is not here" in said
        assert cause in said and REMEDY in said
    assert committed(clone) == before

    write_data(clone).cli("lock")
    remove_data(clone)
    clone.built()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"style": {"percent_digits": 3}}, "The `style` option"),
        ({"smallest_group": 3}, "`smallest_group` changed"),
    ],
)
def test_options_that_need_the_data(clone, options, cause):
    clone.configure(options)
    assert cause in clone.failure()


def test_the_seed_matters_only_to_what_resamples(clone):
    # A chosen cut-off is corrected by resampling, and a given one is not.
    write_data(clone).page(block(*MARKER, "cutoffs: {g: 21}")).cli("lock")
    remove_data(clone)
    clone.configure({"seed": 99})
    clone.built()
    write_data(clone).page(block(*MARKER, "interval: bootstrap", "resamples: 50")).cli("lock")
    remove_data(clone)
    clone.configure({"seed": 98})
    assert "`seed` changed" in clone.failure()


def test_an_edited_engine_needs_no_data(clone, release):
    ended = clone.run("roc_docs_plugin", "check", **release())
    assert ended.returncode == 0 and "2 of them came from roc.results/" in ended.stdout


def test_a_newer_numpy_or_python_does_not(locked, monkeypatch, request):
    expected, known = str(locked.built()), fingerprints.version_of
    remove_data(locked)
    monkeypatch.setattr(fingerprints, "version_of", lambda n: "99" if n == "numpy" else known(n))
    monkeypatch.setattr(fingerprints, "sys", type("sys", (), {"version_info": (3, 99, 0)}))
    for cached in (fingerprints.library_versions, fingerprints.environment_fingerprint):
        cached.cache_clear()
        request.addfinalizer(cached.cache_clear)
    assert str(locked.built()) == expected


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text.replace("[0.74,", "[0.94,"), "is damaged or was edited"),
        (lambda text: text[:-200], "is damaged or was edited"),
        (lambda text: "", "is damaged or was edited"),
        (lambda text: "[1]", "is damaged or was edited"),
        (lambda text: "<<<<<<< HEAD\n" + text, "is damaged or was edited"),
        (lambda text: text.replace('"format": 2', '"format": 3'), "has format 3"),
    ],
)
def test_a_damaged_result_is_refused_until_it_is_stored_again(clone, damage, cause):
    path, before = stored_files(clone)[0], committed(clone)
    path.write_text(damage(path.read_text("utf-8")), "utf-8")
    assert f"roc.results/{path.name} {cause}" in clone.failure()
    assert cause in write_data(clone).cli("check", status=1).output
    clone.cli("lock")
    assert committed(clone) == before


def test_a_checkout_with_other_line_ends(locked):
    expected = str(locked.built())
    for path in (*stored_files(locked), locked.root / "roc.lock", locked.root / "docs/index.md"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    locked.cli("check")
    remove_data(locked)
    assert str(locked.built()) == expected


def test_the_file_is_always_used_where_it_is(locked):
    locked.edit("data/study.csv", "P7001,ill", "P7001,well")
    assert "the data changed" in locked.failure()
    (locked.root / "roc.lock").unlink()
    assert "29 cases and 31 controls" in words(locked.built())


def test_a_lock_that_was_committed_without_its_results_stops_the_build(locked):
    old = {path: path.read_bytes() for path in stored_files(locked)}
    locked.edit("data/study.csv", "P7001,ill", "P7001,well")
    locked.cli("lock")
    remove_data(locked)
    for path, content in old.items():
        path.write_bytes(content)
    assert "the data changed" in locked.failure()


def test_check_says_when_a_new_quote_would_fail_elsewhere(locked):
    locked.edit("docs/index.md", "threshold`", "midpoint`")
    said = locked.cli("check", status=1).output
    assert "would fail where its data are not, as `at.youden.midpoint` was not stored" in said
    locked.cli("lock")
    locked.cli("check")


def test_lock_drops_a_result_only_where_it_could_be_made_again(clone):
    before = stored_files(clone)
    said = clone.page(CT).cli("lock").output
    assert stored_files(clone) == before and f"No block uses roc.results/{before[0].name}" in said
    write_data(clone).cli("lock")
    assert not stored_files(clone)


def test_lock_with_only_some_of_the_files(site):
    write_data(site).write("data/more.csv", (site.root / "data/study.csv").read_text()[:-1])
    site.page(block("id: a", *MARKER), block("id: b", "data: data/more.csv", *RISK[1:])).cli("lock")
    before = committed(site)
    (site.root / "data/more.csv").unlink()
    site.cli("lock")
    assert committed(site) == before


def test_a_published_file_is_never_stood_in_for(locked):
    locked.edit("docs/index.md", "id: a\n", "id: a\npublish: true\n")
    locked.cli("lock")
    remove_data(locked)
    assert "there is no data file `data/study.csv`" in locked.failure()


def test_what_was_not_recomputed_has_not_passed(clone):
    clone.page(CT, "<!-- roc-docs: validation -->", name="validation.md").cli("lock")
    said = clone.cli("verify", "--only", "python").output
    assert "docs/index.md:3: not recomputed: `data/study.csv` is not here" in said
    assert "Scripts: 1 passed, 0 failed, 0 skipped. Blocks not recomputed: 2." in said
    page = words(clone.built("validation/index.html"))
    assert "1 of 3 computed by this build" in page and "index.md#a roc not recomputed" in page


def test_verify_runs_a_private_blocks_scripts_where_the_data_are(locked):
    assert "2 passed, 0 failed" in locked.cli("verify", "--only", "python").output


def test_a_result_of_format_1_opens(site):
    """The file was written by roc-docs 0.2.0, for the four people below."""
    shutil.copytree(Path(__file__).with_name("format-1"), "roc.results")
    site.page(block("id: a", *MARKER, "cutoffs: {x: 3}", "show: []"), "`roc:a.auc` `roc:a.at.x.tp`")
    [path] = stored_files(site)
    assert json.loads(path.read_text("utf-8"))["format"] == 1
    # Cases at 2 and 4, controls at 1 and 3.
    assert read_stored(path)[1].result.record.values["auc"].value == 0.75
    assert "roc:a.at.x.tp 1 " in " ".join(site.cli("values", "index.md").output.split())


def test_a_copy_of_the_absent_file_is_still_refused(locked):
    shutil.copy("data/study.csv", "docs/copy.csv")
    remove_data(locked)
    assert "same content as the private file `data/study.csv`" in locked.failure()


def test_blocks_that_draw_on_each_other_and_on_a_public_file(site):
    write_data(site).write("public.csv", study_csv())
    page = [
        block("id: a", *MARKER, "where: {site: north}"),
        block(
            "id: b", "from: a", "where: {site: south}", "cutoffs: {c: roc:a.at.youden.threshold}"
        ),
        block(
            "from: b", "method: precision-recall", "resamples: 50", "prevalence: roc:a.prevalence"
        ),
        block(
            *MARKER[1:],
            "samples: {own: {data: data/study.csv}, other: {data: public.csv, publish: true}}",
            "cutoffs: {c: {rule: youden, chosen_in: own}}",
        ),
    ]
    site.page(*page).cli("lock")
    expected = str(site.built())
    remove_data(site)
    assert str(site.built()) == expected
    site.edit("public.csv", "P7001,ill", "P7001,well")
    assert "`public.csv` changed since the result was stored" in site.failure()


def test_a_score_that_only_a_hook_quotes_is_stored_once_a_claim_names_it(site):
    hook = "def on_page_markdown(text, **_):\n    return text + '\\n`roc:a.at.youden.threshold`'\n"
    write_data(site).write("hook.py", hook)
    site.configure(hooks=["hook.py"])
    site.page(block("id: a", *MARKER, "show: []", "expect: at.youden.threshold > 0")).cli("lock")
    remove_data(site)
    assert site.built().select_one(".roc-value").text == "23.4"


def test_a_house_style_needs_no_data_where_it_prints_no_more_of_a_score(clone):
    clone.configure({"style": {"digits": 2, "decimal_mark": "·"}})
    assert "the cut-off 23·4." in words(clone.built())


def test_results_of_two_versions_of_one_file_are_refused(locked):
    """One branch corrects the file, while another adds a block on the old one."""
    locked.page(block("id: b", *MARKER, "level: 0.9"), name="new.md").cli("lock")
    [added] = (path for path in stored_files(locked) if path.name.startswith("new"))
    of_old_file = added.read_bytes()
    locked.edit("data/study.csv", "P7001,ill", "P7001,well")
    locked.cli("lock")
    added.write_bytes(of_old_file)
    (locked.root / "roc.lock").unlink()
    remove_data(locked)
    for said in (locked.failure(), locked.cli("check", status=2).output):
        assert "docs/new.md:3: the data file `data/study.csv`" in said
        assert "from another version of it than the result of the block at docs/index.md:3" in said


@pytest.mark.parametrize("has_data", [True, False])
def test_a_mistyped_file_gets_a_suggestion(locked, has_data):
    if not has_data:
        remove_data(locked)
    locked.edit("docs/index.md", "data/study.csv", "data/stduy.csv")
    said = locked.cli("check", status=2).output
    assert re.search(r"no data file `data/stduy.csv`.* Did you mean `(data/)?study.csv`", said)


def test_another_machines_last_digits_change_no_byte(locked, monkeypatch):
    before, whole = committed(locked), computing.compute

    def noisy(job):
        computed = whole(job)
        for name, value in computed.record.values.items():
            if isinstance(value.value, float) and value.kind in ("number", "bounded", "p"):
                computed.record.values[name] = replace(value, value=value.value * (1 + noise))
        return computed

    monkeypatch.setattr(computing, "compute", noisy)
    # A first lock rounds the noise away, and a later one keeps a result that still agrees.
    for noise, gone in ((4e-16, (".cache", "roc.results")), (2e-11, (".cache",))):
        assert noise
        for folder in gone:
            shutil.rmtree(folder)
        locked.cli("lock")
        assert committed(locked) == before


@pytest.mark.parametrize(("exact", "expected"), [(0.12496, "0.12"), (0.12504, "0.13")])
def test_fewer_digits_of_a_stored_half_need_no_data(exact, expected):
    stored = cut_to(Value(exact, "score"), [".3f"])
    assert stored.value == 0.125 and printed(stored, ".2f") == expected
    assert cut_to(stored, [".3f"]) == stored


def test_fewer_digits_of_a_stored_threshold_need_no_data():
    stored = cut_to(Value(23.4187, "threshold", alike=(23.38, 23.4187)), [".3f", ".4f"])
    assert printed(stored, ".1f") == "23.4"
    with pytest.raises(InputError, match="would classify some rows differently"):
        printed(stored, ".0f")
