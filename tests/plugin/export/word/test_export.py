"""What `roc-docs export` refuses, and what it keeps out of the file."""

import re
import shutil
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from PIL import Image

from tests.plugin.sites import CT, RATINGS, STUDY, block, study_csv

PRIVATE = block("id: study", *STUDY, "show: [summary, curve, cutoffs, distribution, explorer]")


@pytest.fixture
def refusal(site, program):
    program("pandoc")

    def run(status, page="index.md"):
        output = site.cli("export", page, "-o", "paper.docx", status=status).output
        assert not (site.root / "paper.docx").exists()
        return output

    return run


@pytest.fixture
def server():
    """A server of our own, which notes what it is asked for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            own.asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as own:
        own.asked, own.url = [], f"http://127.0.0.1:{own.server_port}"
        Thread(target=own.serve_forever, daemon=True).start()
        yield own
        own.shutdown()


def test_a_number_that_moved_since_the_lock_is_refused(site, refusal):
    site.write("data/study.csv", study_csv())
    site.page(PRIVATE, "The AUC was `roc:study.auc`.").cli("lock")
    site.write("data/study.csv", study_csv(seed=1))
    assert "The AUC was" in refusal(1)


@pytest.mark.parametrize(
    ("parts", "status", "message"),
    [
        ([block(RATINGS, "expect: auc > 0.95")], 1, "docs/index.md:3:"),
        ([CT, "The AUC was 0.893."], 1, "the typed number 0.893"),
        ([CT, "`roc:ct.acu`"], 2, "is no value `acu`"),
        ([PRIVATE], 2, "data/study.csv"),
    ],
)
def test_a_faulty_page_is_refused(site, refusal, parts, status, message):
    site.page(*parts)
    assert message in refusal(status)


def test_a_page_with_private_rows_is_refused(site, refusal):
    site.write("data/study.csv", study_csv())
    site.page(PRIVATE, '--8<-- "data/study.csv"')
    assert "all the rows of the private file" in refusal(2)


@pytest.mark.parametrize(
    ("plugins", "message"),
    [
        ([], "Add `roc-docs` to `plugins`"),
        ([{"roc-docs": {"enabled": False}}], "turned off"),
        (["roc-docs", "absent"], '"absent" plugin is not installed'),
    ],
)
def test_a_site_that_cannot_give_results_is_refused(site, refusal, plugins, message):
    site.page(CT).configure(plugins=plugins)
    assert message in refusal(2)


def test_a_misspelled_page_gets_a_suggestion(site, refusal):
    site.page(CT)
    assert "index.md" in refusal(2, "indx.md")


def test_without_pandoc_it_says_what_to_install(site, monkeypatch):
    monkeypatch.setenv("PATH", "")
    output = site.page(CT).cli("export", "index.md", "-o", "x.docx", status=2).output
    assert "apt install pandoc" in output


def test_the_page_itself_is_never_the_output(site):
    assert (
        ".docx" in site.page(CT).cli("export", "index.md", "-o", "docs/index.md", status=2).output
    )


def test_without_the_private_file_the_bytes_are_the_same(site, export):
    site.write("data/study.csv", study_csv())
    site.page(PRIVATE, "From `roc:study.at.youden.threshold`.").cli("lock")
    paper, first = export(), (site.root / "out/paper.docx").read_bytes()
    for folder in ("data", ".cache"):
        shutil.rmtree(site.root / folder)
    export()
    assert (site.root / "out/paper.docx").read_bytes() == first
    assert not (site.root / "site").exists()
    everything = b"".join(paper.parts.values()).decode("latin-1")
    private = re.findall(r"P7\d+,|\d+\.\d{7}", study_csv())
    assert len(private) == 240 and not any(each in everything for each in private)
    assert not any(path in everything for path in (str(site.root), "roc-docs-", "study.csv"))


def test_nothing_is_fetched_or_read_from_outside_the_site(site, export, server):
    Image.new("RGB", (4, 4)).save(outside := site.root / "outside.png")
    site.write("docs/a.pdf", "%PDF")
    paper = export(
        f'<base href="{server.url}/">\n\n![No image](a.pdf)',
        f'![Far]({server.url}/a.png) <iframe src="{server.url}/b"></iframe>\n',
        f'<img src="{outside}"> <img src="{outside.as_uri()}"> ![Up](../outside.png)',
    )
    assert not server.asked and not list(paper.pictures())
    assert export.said.count("is left out") == 6 and "Far" in paper.text
