import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest

from roc_docs_plugin.compute import computing
from roc_docs_plugin.site import runner
from tests.plugin.sites import CT, RATINGS, STUDY, Folder, block, study_csv


@pytest.fixture
def study(site):
    site.write("data/study.csv", "status,marker\nwell,1\nwell,3\nill,2\nill,4\n")
    site.page(block("id: a", *STUDY), "`roc:a.auc`").page("`roc:index.md#a.auc`", name="b.md")
    assert site.built().select_one(".roc-value").text == "0.7500"
    return site


def entries(site):
    return sorted(
        path for path in (site.root / ".cache/plugin/roc-docs").iterdir() if path.name[0] != "."
    )


@pytest.mark.parametrize("dirty", [False, True])
def test_a_change_of_one_byte_is_seen_whatever_the_files_date(study, dirty):
    before = (study.root / "data/study.csv").stat()
    study.edit("data/study.csv", "ill,2", "ill,5")
    os.utime(study.root / "data/study.csv", ns=(before.st_atime_ns, before.st_mtime_ns))
    study.build(dirty)
    assert [
        study.html(page).select_one(".roc-value").text for page in ("index.html", "b/index.html")
    ] == ["1.0000"] * 2


def test_words_figures_and_claims_recompute_nothing(study, monkeypatch):
    study.write("data/study.csv", study_csv())
    study.built()
    monkeypatch.setattr(computing, "compute", None)
    study.edit(
        "docs/index.md",
        "id: a",
        "id: a\nfigure: {title: New}\nlabels: {marker: M}\nexpect: auc > 0.6",
    )
    assert "New" in study.built().svg.text


def test_the_sites_seed_is_part_of_the_key(site):
    site.page(block("id: a", RATINGS, "interval: bootstrap", "show: []"), "`roc:a.auc.se:.9f`")
    first = site.built().text
    site.configure({"seed": 2})
    assert site.built().text != first


def test_a_warm_build_loads_no_numeric_library(study):
    study.cli("lock")
    imports = study.run("mkdocs", "build", "--strict", PYTHONPROFILEIMPORTTIME="1")
    assert imports.returncode == 0 and "roc_docs_plugin.site.runner" in imports.stdout
    assert not any(
        f" {name}\n" in imports.stdout for name in ("numpy", "scipy", "matplotlib", "pyarrow")
    )


def test_the_cache_holds_the_source_once_for_all_the_pages_zips(site):
    for page in range(5):
        site.page(block(RATINGS, f"level: 0.9{page}", "show: [summary]"), name=f"page{page}.md")
    site.page("# Home").build()
    zips = list(site.root.glob("site/assets/roc-docs/*.zip"))
    cold = [file.read_bytes() for file in zips]
    assert len(zips) == 5
    for file in zips:
        with ZipFile(file) as archive:
            assert archive.testzip() is None
            assert {"roc_engine/entry.py", "block/reproduce.py"} <= set(archive.namelist())
    assert sum(file.stat().st_size for file in entries(site)) < 2 * len(cold[0])
    max(entries(site), key=lambda file: file.stat().st_size).unlink()
    site.build()
    assert [file.read_bytes() for file in zips] == cold


@pytest.mark.parametrize("damage", ["truncate", "digit", "swap", "folder", "unusable"])
def test_a_damaged_cache_gives_the_same_page(study, damage):
    expected, files = study.output(), entries(study)
    contents = [file.read_bytes() for file in files]
    for file, own, other in zip(files, contents, contents[::-1], strict=True):
        file.write_bytes(
            {"truncate": own[:-9], "digit": own.replace(b"0.75", b"0.85"), "swap": other}.get(
                damage, own
            )
        )
        if damage == "folder":
            file.unlink()
            file.mkdir()
    if damage == "unusable":
        shutil.rmtree(study.root / ".cache")
        study.write(".cache", "")
    study.built()
    assert (
        study.output()["index.html"].split(b"Build Date")[0]
        == expected["index.html"].split(b"Build Date")[0]
    )


def test_builds_can_share_a_cache(site):
    site.page(*(block(RATINGS, f"level: 0.{80 + i}") for i in range(8)))
    with ThreadPoolExecutor() as pool:
        ended = list(
            pool.map(
                lambda name: site.run("mkdocs", "build", "-d", name, SOURCE_DATE_EPOCH="0"), "xy"
            )
        )
    assert [run.returncode for run in ended] == [0, 0]
    assert (site.root / "x/index.html").read_bytes() == (site.root / "y/index.html").read_bytes()


def test_old_entries_are_pruned(study):
    used = entries(study)
    folder = used[0].parent
    for number in range(100):
        (folder / f"{number:064x}").write_text("old")
    (folder / "notes.txt").write_text("not ours")
    study.built()
    assert entries(study) == sorted([*used, folder / "notes.txt"])


def test_nothing_is_cached_if_the_code_changed_under_the_build(site, monkeypatch):
    monkeypatch.setattr(runner, "source_is_current", lambda: False)
    assert "Start the command again" in site.page(CT).failure() and not list(
        site.root.glob(".cache/plugin/roc-docs/[0-9a-f]*")
    )


def test_data_that_changes_during_a_build_is_not_cached_under_its_old_name(site, monkeypatch):
    site.write("data/study.csv", study_csv(11))
    compute = computing.compute
    monkeypatch.setattr(
        computing,
        "compute",
        lambda job: site.write("data/study.csv", study_csv(12)) or compute(job),
    )
    assert "changed during the build" in site.page(block(*STUDY)).failure()


def test_two_builds_anywhere_are_identical(tmp_path):
    outputs = []
    for number, name in enumerate(("one", "another/folder")):
        site = Folder(tmp_path / name)
        site.write("data/study.csv", study_csv())
        site.write(
            "matplotlibrc",
            "font.size: 30\nlines.linewidth: 9\nsvg.fonttype: path\nsavefig.bbox: tight\n" * number,
        )
        site.page(
            block(
                *STUDY,
                "publish: true",
                "group: site",
                "band: true",
                "figure: {downloads: [svg, pdf, png]}",
            ),
            block(
                "simulate: {seed: 7, n: 240, prevalence: 0.3, auc: 0.77}",
                "show: [explorer, report]",
            ),
        )
        assert (
            site.run("mkdocs", "build", PYTHONHASHSEED=str(number), TZ=f"UTC+{number}").returncode
            == 0
        )
        downloads = {name: content for name, content in site.output().items() if "roc-docs" in name}
        outputs.append((str(site.html().select(".roc-block")), downloads))
    assert outputs[0] == outputs[1]


def test_a_dirty_build_leaves_no_old_number_anywhere(study):
    study.page("#AUC `roc:index.md#a.auc`", name="titled.md").page(
        "Plain.", name="plain.md"
    ).built()
    (study.root / "docs/b.md").unlink()
    study.edit("data/study.csv", "ill,2", "ill,5")
    study.build(dirty=True)
    assert not [name for name, content in study.output().items() if b"0.7500" in content]
