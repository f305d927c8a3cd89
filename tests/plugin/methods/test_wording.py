"""Generated text reads as a person wrote it, in every output of every method."""

import json
import re
from contextlib import chdir

import pytest
import yaml

from roc_docs_plugin.cli.run import lone_block
from roc_docs_plugin.compute.stored_file import read_stored
from roc_docs_plugin.render.figures.chart import Chart, Figure, Panels
from roc_docs_plugin.render.html import usual_title
from roc_docs_plugin.render.views import view_of
from roc_docs_plugin.render.views.notes import notes_of
from roc_docs_plugin.render.views.parts import Explorer, Prose, Table, Warnings
from roc_docs_plugin.render.views.showing import parts_of
from tests.plugin.changes.snapshot import ANALYSES, DATA
from tests.plugin.methods.every_method import BLOCKS, FEW, ONE, write_data
from tests.plugin.sites import Folder

BANDS = {"band": {"cut": "age_y", "at": [40, 60]}}
STUDIES = {"method": "meta-analysis", "data": "data/simulated-studies.csv", "study": "study"}
AWKWARD = [
    ONE | FEW | {"define": BANDS, "group": "band", "cutoffs": {"from5": 5, "c": {"miss_cost": 1}}},
    ONE | {"where": {"age_y": {"min": 1}}, "direction": "lower", "interval": "delong"},
    ONE | {"where": {"centre_c": "East"}, "subgroups": ["sex_c"], "cutoffs": {"hi_2": 9}},
    {"simulate": {"seed": 1, "cases": 1261, "controls": 1500, "auc": 0.8}, "cutoffs": {"at1": 1}},
    ONE | {"publish": True, "cutoffs": {"at1": 12}, "verification": "partial"},
    ONE | {"publish": True, "cutoffs": {"at1": 12}, "sampling_weight": "noise_x"},
    ONE | {"subgroups": [], "indeterminate": "failed"},
    STUDIES | {"where": {"study": ["Study A", "Study B", "Study C"]}},
    STUDIES | {"where": {"setting": "hospital", "study": {"not": "Study A"}}},
    {"cases": [3], "controls": [1, 2, 4], "cutoffs": {"at3": 3}},
]
ADVICE = r"(?:^|[.;] )(?i:check|report|remove|use|do not|take|add|give|set|judge|rescale) "
FAULTS = {
    "rows for participants": r"\b[Rr]ows?\b",
    "advice": ADVICE,
    "a key or a short name": r"`|[a-z]_[a-z\d]|\b(from5|band was|at[13]|hi 2)\b",
    "a plural of one": r"(?<![\d.,] )(?<![\d.,])1 (participants|cases|controls|false alarms|years)",
    "a singular of many": r"\b([2-9]|\d\d+) (participant|case|control|study|cluster)\b(?!-)",
    "thousands without a comma": r"(?<![\d.,])\d{4,} (cases|controls|participants)|n = \d{4}",
    "a capital inside a sentence": r"\b(of|for|in|by|and) (The|Score|Test)\b",
    "a word twice": r"(?i)\b([a-z]{2,}) \1\b",
    "a unit after a word": r"\b(Unknown|Missing|Female|Male) years",
    "a study's study": r"whose study was",
    "stray punctuation": r"\.\.| [,.;:](?!\d)|\(\)|  |\bNone\b",
}


def read(part):
    """Yield a part's texts, each with whether it is a title, whole sentences or other words."""
    yield from (("sentences", text) for text in notes_of(part))
    if isinstance(part, Table):
        yield "title", part.caption
        cells = (text for row in part.cells for cell in row for text in cell if text)
        yield from (("words", text) for text in (*part.header, *cells))
    elif isinstance(part, Prose | Warnings):
        texts = part.paragraphs if isinstance(part, Prose) else part.texts
        # An equation is for a program to read, and so has the file's names.
        yield from (("sentences", text) for text in texts if not text.startswith("Risk = "))
    elif isinstance(part, Explorer | Panels):
        for chart in part.charts if isinstance(part, Panels) else (part.curve, part.distribution):
            yield from read(chart)
    elif isinstance(part, Chart):
        labels = (part.x.label, part.y.label, *(layer.label for layer in part.layers))
        yield from (("words", text) for text in labels)
    if isinstance(part, Figure):
        yield "title", usual_title(part)
        yield "words", part.description


def texts_of(keys):
    outputs = view_of(keys.get("method", "roc")).outputs
    show = [name for name in outputs if name not in ("calculator", "reproduce")]
    site, block = lone_block("block", yaml.safe_dump(keys | {"show": show}, sort_keys=False))
    shown = parts_of(site.look(block).subject(site.computed(block)), show)
    return [(kind, text.replace("\xa0", " ")) for each in shown for kind, text in read(each.part)]


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    """The text of the labelled examples, and of the analyses that cover each method's keys."""
    site = Folder(tmp_path_factory.mktemp("wording"))
    write_data(site)
    for file in DATA.iterdir():
        site.write(file.name, file.read_bytes())
    recorded = [
        {"method": method} | json.loads(json.dumps(keys))
        for method, own in ANALYSES.items()
        for keys in (own if method != "imported" else ())
    ]
    with chdir(site.root):
        return sorted({text for keys in BLOCKS + AWKWARD + recorded for text in texts_of(keys)})


@pytest.mark.parametrize("fault", FAULTS)
def test_no_text_has(texts, fault):
    around = re.compile(FAULTS[fault])
    found = (hit for _, text in texts for hit in around.finditer(text))
    assert sorted({hit.string[max(hit.start() - 40, 0) : hit.end() + 20] for hit in found}) == []


def test_titles_begin_with_a_capital(texts):
    assert [text for kind, text in texts if kind == "title" and text[0].islower()] == []


def test_notes_and_paragraphs_end_with_a_full_stop(texts):
    assert [text for kind, text in texts if kind == "sentences" and text[-1] != "."] == []


def test_the_stored_results_of_the_release_give_readers_no_advice():
    files = (DATA.parent / "roc.results").iterdir()
    notes = [note for file in files for note in read_stored(file)[1].result.record.notes]
    assert any(note.advice for note in notes)
    assert [note.text for note in notes if re.search(ADVICE, note.text)] == []
