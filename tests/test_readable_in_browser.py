"""Every figure of every method can be read: on a phone, on a screen, on A4 and in Word."""

import io
import re
import subprocess
from itertools import pairwise

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from roc_docs_plugin.export.word import pictures
from tests.browsing import PHONE, served, visitor
from tests.plugin.methods.every_method import BLOCKS, COHORT, showing_all, write_data
from tests.plugin.sites import RATINGS, Folder, block

pytestmark = pytest.mark.xdist_group("browser")

WORDS = {
    "marker": "high-sensitivity immunohistochemistry score of the first biopsy",
    "cases": "participants with intrahepatic cholangiocarcinoma",
    "controls": "participants without hepatopancreatobiliary disease",
    "reference": "gastroduodenoscopy with histopathology",
}
COLUMNS = {
    "marker_x": "carcinoembryonic antigen before chemoradiotherapy",
    "noise_x": "erythrocyte sedimentation rate at the first visit",
    "centre_c": "hospital at which the participant was first examined",
}
AUTHORS = ["Papadimitriou-Vasilakopoulou and Featherstonehaugh", "Li", "van der Westhuizen et al."]
LEVELS = {"Female": "Postmenopausal or perimenopausal women", "Unaided": "Unaided radiologists"}
LONG_WORDS = set(re.findall(r"[\w-]{8,}", str([WORDS, COLUMNS, AUTHORS, LEVELS])))
A4 = {"format": "A4", "margin": dict.fromkeys(["top", "right", "bottom", "left"], "25mm")}

# Each line of text in each figure that shows: its size in pixels, and its place.
TEXTS = """() => [...document.querySelectorAll('svg.roc-chart')]
  .filter((svg) => svg.checkVisibility())
  .map((svg) => ({
    name: svg.ariaLabel.slice(0, 60),
    box: svg.getBoundingClientRect().toJSON(),
    texts: [...svg.querySelectorAll('text')].map((text) => ({
      words: text.textContent,
      size: parseFloat(getComputedStyle(text).fontSize) * svg.getScreenCTM().a,
      box: text.getBoundingClientRect().toJSON(),
    })),
  }))"""


def studies(count):
    rows = (
        f"{AUTHORS[at % 3]} {1960 + at},{40 + at * 7 % 23},{9 + at % 17},{4 + at % 9},{150 + at}"
        for at in range(count)
    )
    return "\n".join(["study,tp,fp,fn,tn", *rows])


def with_long_labels(keys):
    own = keys.get("labels", {})
    columns = {"columns": own["columns"] | COLUMNS} if "marker_x" in own.get("columns", ()) else {}
    return keys | {"labels": own | WORDS | columns}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Folder(tmp_path_factory.mktemp("readable"))
    site.configure({"validation_page": None}, theme={"name": "material", "font": False})
    write_data(site)
    for old, new in LEVELS.items():
        for file in site.root.glob("data/*.csv"):
            file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    meta = ["method: meta-analysis", "study: study", "show: [forest]"]
    site.write("data/twelve.csv", studies(12))
    site.write("data/sixty.csv", studies(60))
    own = with_long_labels(COHORT | {"id": "own", "score": "marker_x", "subgroups": ["sex_c"]})
    mixed = "panels: [own.curve, own.forest, own.flow, own.distribution, twelve.forest]"
    unverified = COHORT | {"score": "marker_x", "cutoffs": {"c": 12}, "verification": "partial"}
    site.page(
        *(showing_all(with_long_labels(keys)) for keys in [*BLOCKS, own, unverified]),
        block(*meta, "id: twelve", "data: data/twelve.csv"),
        block(*meta, "data: data/twelve.csv", "figure: {width: 85}"),
        block(*meta, "data: data/sixty.csv"),
        *(block("method: panels", mixed, f"columns: {across}") for across in range(1, 4)),
        block("method: panels", "panels: [twelve.forest, twelve.forest]", "columns: 4"),
        block(RATINGS, "show: [curve]", "figure: {width: 60, percent: true}", margin="    ").join(
            ["!!! note\n\n", ""]
        ),
    )
    levels = (f"{'ill' if at % 2 else 'well'},Ward {at // 20 + 1}" for at in range(600))
    site.write("data/wards.csv", "\n".join(["status,ward", *levels]))
    table = ["method: describe", "data: data/wards.csv", "outcome: status", "positive: ill"]
    site.page(block(*table, "columns: [ward]"), "A line.\n\n" * 40, name="table.md")
    hidden = block(RATINGS, "show: []") + "\n"
    sections = (
        f"## Heading {at}\n\n{hidden * (at % 2)}"
        + block(RATINGS, f"show: [{shown}]")
        + "A line.\n\n" * (at % 7)
        for at, shown in enumerate(["curve", "summary", "report"] * 5)
    )
    tall = "## Forest\n\n" + block(*meta, "data: data/sixty.csv")
    site.page(*sections, tall, name="headings.md")
    three = "panels: [index.md#own.curve, index.md#own.distribution, index.md#own.curve]"
    site.page(block("method: panels", three, "columns: 3"), name="three.md")
    assert site.build() == ""
    return site


@pytest.fixture(scope="module")
def visit(site, program):
    with served(site.root / "site") as address, visitor(address, program) as opened:
        yield opened


def broken_words(lines):
    ends = ((above.split()[-1], below.split()[0]) for above, below in pairwise(lines))
    return [(a, b) for a, b in ends if a[-1] != "-" and (a + b).strip(":,;.") in LONG_WORDS]


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return across > 1 and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 3


@pytest.mark.parametrize("width", [360, 645])  # a phone, and the least room for a wide form
def test_no_text_on_a_screen_is_under_10_px_or_broken_or_hidden(visit, width):
    with visit("", **PHONE | {"viewport": {"width": width, "height": 700}}) as page:
        figures = page.evaluate(TEXTS)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert len(figures) > len(BLOCKS)
    for figure in figures:
        texts, name, box = figure["texts"], figure["name"], figure["box"]
        assert min(text["size"] for text in texts) >= 10, name
        assert all(box["left"] - 1 <= text["box"]["left"] for text in texts), name
        assert all(text["box"]["right"] <= box["right"] + 1 for text in texts), name
        pairs = ((a, b) for at, a in enumerate(texts) for b in texts[:at])
        assert not [(a["words"], b["words"]) for a, b in pairs if overlap(a["box"], b["box"])], name
        assert broken_words(text["words"] for text in texts) == [], name


def printed(page, program):
    """The lines of each sheet of A4, with their sizes in points."""
    command = [program("pdftohtml"), "-xml", "-i", "-zoom", "3", "-stdout", "-", "unused"]
    ended = subprocess.run(command, input=page.pdf(**A4), capture_output=True, check=True)
    document = BeautifulSoup(ended.stdout, "html.parser")
    sizes = {font["id"]: int(font["size"]) / 3 for font in document.select("fontspec")}
    return [
        [(text.text, sizes[text["font"]]) for text in sorted(sheet.select("text"), key=from_top)]
        for sheet in document.select("page")
    ]


def from_top(text):
    return int(text["top"])


def test_no_printed_text_is_under_7_pt(visit, program):
    with visit("") as page:
        sheets = printed(page, program)
    assert [line for sheet in sheets for line in sheet if line[1] < 7][:5] == []
    assert sum("van der Westhuizen" in text for sheet in sheets for text, _ in sheet) >= 20


def test_no_text_in_word_is_under_7_pt_or_off_the_page(site, program, monkeypatch):
    program("pandoc")
    drawn, dot = [], io.BytesIO()
    Image.new("RGB", (1, 1)).save(dot, "png")

    def unpainted(scene, kind, description, look):
        drawn.append((scene, look.width_mm / scene.width, description[:60]))
        return dot.getvalue()

    monkeypatch.setattr(pictures, "as_file", unpainted)
    monkeypatch.chdir(site.root)
    assert "left out" not in site.cli("export", "docs/index.md", "-o", "paper.docx").output
    assert len(drawn) > len(BLOCKS)
    for scene, mm, name in drawn:
        assert min(label.size for label in scene.labels) * mm / 25.4 * 72 >= 7, name
        assert scene.width * mm <= 160 and scene.height * mm <= 220, name
        assert broken_words(label.text for label in scene.labels) == [], name


def test_three_columns_stand_side_by_side(visit):
    with visit("three/") as page:
        a, b, c = (page.locator(f"text:text-is('{own}'):visible").bounding_box() for own in "ABC")
    assert a["y"] == b["y"] == c["y"] and a["x"] < b["x"] < c["x"]


@pytest.mark.parametrize("settings", [PHONE, {}], ids=["phone", "desktop"])
def test_a_table_of_31_rows_shows_whole_and_keeps_its_headings(visit, settings):
    with visit("table/", **settings) as page:
        assert page.locator(".roc-grid tbody tr").count() == 31
        assert page.locator(".roc-scroll").evaluate("box => box.scrollHeight <= box.clientHeight")
        page.locator("th", has_text="Ward 25").evaluate(
            "row => row.scrollIntoView({block: 'center'})"
        )
        page.wait_for_function("""() => {
          const { x, y } = document.querySelector('thead th').getBoundingClientRect();
          return scrollY > 300 && document.elementFromPoint(x + 5, y + 5)?.closest('thead');
        }""")


def test_no_heading_ends_a_printed_page(visit, program):
    with visit("headings/") as page:
        headings = page.locator("article h2, caption, .roc-prose strong").all_text_contents()
        sheets = printed(page, program)
    assert len(sheets) > 5
    assert [sheet[-1][0] for sheet in sheets if sheet and sheet[-1][0] in headings] == []
