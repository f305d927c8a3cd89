"""No row of a private file reaches the site, and no page reads what it should not."""

import csv
import io

import pytest

from roc_docs_plugin.render.views import view_of
from tests.plugin.sites import RATINGS, STUDY, block, study_csv

EVERY_OUTPUT = f"show: [{', '.join(view_of('roc').outputs)}]"
TEXTS = (".html", ".json", ".csv", ".svg", ".py", ".R", ".txt")
ROWS = list(csv.DictReader(io.StringIO(study_csv())))


def leaked(site, columns):
    everything = b"".join(site.output().values())
    if (site.root / "roc.lock").exists():
        everything += (site.root / "roc.lock").read_bytes()
    return {
        row[column]
        for row in ROWS
        for column in columns
        if row[column].rstrip("0").encode() in everything
    }


@pytest.fixture
def site(site):
    site.configure(plugins=["search", "roc-docs"])
    site.write("data/study.csv", study_csv())
    return site


@pytest.mark.parametrize(
    "design", [[], ["group: site"], ["cluster: family"], ["direction: lower", "band: true"]]
)
def test_no_cell_of_a_private_file_is_in_the_site_or_the_lock(site, design):
    site.page(
        block(
            *STUDY,
            *design,
            "cutoffs: {x: 21}",
            "resamples: 50",
            EVERY_OUTPUT,
            "figure: {downloads: [svg]}",
        )
    )
    site.cli("lock")
    site.built()
    assert leaked(site, ["marker", "other"]) == set()
    texts = [content for name, content in site.output().items() if name.endswith(TEXTS)]
    for sign in ("P7001", "C9001", str(site.root)):
        assert not any(sign.encode() in text for text in texts)


def test_publishing_takes_only_the_rows_and_columns_in_use(site, tmp_path):
    site.page(
        block(*STUDY, "publish: true", "where: {site: north}", "cluster: family", "resamples: 50")
    ).built()
    [clean] = site.unzip(tmp_path / "zip").glob("*/data.csv")
    rows = list(csv.DictReader(clean.read_text("utf-8-sig").splitlines()))
    assert set(rows[0]) == {"status", "marker", "family"}
    assert {row["family"] for row in rows} == {str(number) for number in range(1, 11)}
    assert leaked(site, ["marker", "other"]) == {row["marker"] for row in ROWS[:40]}


@pytest.mark.parametrize(
    "child",
    [
        ["data: data/study.csv"],
        ["samples: {a: {data: data/study.csv}, b: {data: data/public.csv}}"],
        ["samples: {a: {data: data/study.csv}, b: {where: {site: north}}}"],
    ],
)
def test_publish_never_passes_to_another_file(site, child):
    site.write("data/public.csv", study_csv(5))
    parent = block("id: a", "data: data/public.csv", "publish: true", *STUDY[1:])
    site.page(parent, block("from: a", *child, "cutoffs: {x: 21}", EVERY_OUTPUT)).built()
    assert leaked(site, ["marker"]) == set()


def test_rows_go_when_publish_is_taken_back(site):
    site.page(block(*STUDY, "publish: true", "cutoffs: {}")).built()
    site.edit("docs/index.md", "publish: true\n", "")
    site.build(dirty=True)
    assert leaked(site, ["marker"]) == set()


@pytest.mark.parametrize("how", ["file", "link to it", "link to its folder", "theme"])
def test_a_file_that_the_builder_would_copy_is_refused(site, how):
    path = {"file": "docs/study.csv", "theme": "overrides/study.csv"}.get(how, "data/study.csv")
    site.write(path, study_csv())
    site.page(block(f"data: {path}", *STUDY[1:]))
    if how == "theme":
        site.configure(theme={"name": "mkdocs", "custom_dir": "overrides"})
    elif how != "file":
        (site.root / "docs/link").symlink_to(site.root / (path if how == "link to it" else "data"))
    assert "Move it out, to `data/study.csv`" in site.failure()


@pytest.mark.parametrize("path", ["../outside/x.csv", "data/link.csv", "{outside}/x.csv"])
def test_data_stays_in_the_project_unless_the_configuration_allows(tmp_path, site, path):
    site = type(site)(tmp_path / "project")
    (outside := tmp_path / "outside").mkdir()
    (outside / "x.csv").write_text(study_csv())
    site.write("data/keep", "")
    (site.root / "data/link.csv").symlink_to(outside / "x.csv")
    site.page(block(f"data: {path.format(outside=outside)}", *STUDY[1:]))
    assert "`data_folders`" in site.failure()
    site.configure({"data_folders": ["../outside"]})
    assert "outside" not in site.built().text


def test_users_text_stays_text(site):
    text = '=x</text><img src=x> $a_$ *b* "c" \\ & <anchor> <download x>'
    quoted = "'" + text + "'"
    lines = [f"labels: {{marker: {quoted}, unit: {quoted}, cases: {quoted}, population: {quoted}}}"]
    lines += [
        f"figure: {{title: {quoted}, caption: {quoted}, downloads: [svg, pdf, png]}}",
        f"cutoffs: {{{quoted}: 4}}",
    ]
    content = site.page(block(RATINGS, *lines, EVERY_OUTPUT)).built()
    # Only the caption is Markdown.
    assert not content.select("img")
    assert content.select("em") == content.select("figcaption em")
    assert "=x</text><img src=x>" in content.figcaption.text
    assert "<anchor> <download x>" in content.figcaption.text
    assert text in " ".join(label.text for label in content.svg.select("text"))
    cells = [
        cell
        for name, file in site.output().items()
        if name.endswith(".csv")
        for row in csv.reader(io.StringIO(file.decode("utf-8-sig")))
        for cell in row
    ]
    assert f"'{text}" in cells and not any(cell.startswith("=") for cell in cells)
