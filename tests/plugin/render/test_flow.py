"""The flow diagram, against counts made row by row."""

import random
import re
import subprocess
import sys

import pytest

from roc_docs_plugin.config.presentation import FigureKeys, Labels
from roc_docs_plugin.render.figures import layout, lettering
from roc_docs_plugin.render.views import view_of
from roc_docs_plugin.render.views.subject import Subject
from roc_engine import accuracy, roc
from tests.plugin.sites import RATINGS, STUDY, block, study_csv, words

chance = random.Random(1)
POOLS = {"y": [0, 1], "a": [1, 2, 3], "b": [1, 2, 3], "age": [9, 40, 50], "site": list("ABC")}
POOLS |= {"g": ["F", "M"], "t": [0, 1]}
ROWS = [
    {name: chance.choice([*pool * 4, None]) for name, pool in POOLS.items()}
    | {"w": chance.randrange(3)}
    for _ in range(400)
]
ROWS.append({"y": 1, "a": 1, "b": 1, "age": 40, "site": "A", "g": "X", "t": 1, "w": 1})
DATA = {"data": {name: [row[name] for row in ROWS] for name in ROWS[0]}, "outcome": "y"}
WHERE = {"where": {"age": {"min": 18}, "site": ["A", "B"]}}
SAMPLES = {"samples": {name: {"where": {"g": name}} for name in "FM"}}


def flows(result, **labels):
    subject = Subject(result.inputs, result.record(), Labels(**labels), FigureKeys())
    return view_of(subject.record.method).outputs["flow"].parts(subject)


def counts(text):
    return list(map(int, re.findall(r"n\xa0=\xa0(-?\d+)", text)))


def stages(stage):
    return [stage, *(each for later in stage.then for each in stages(later))]


def assert_adds_up(flow):
    for stage in stages(flow.start):
        lost, *reasons = counts(stage.leaving) or [0]
        assert lost == sum(reasons) and min([*reasons, *counts(stage.text)]) >= 0
        size, later = sum(counts(stage.text)), [sum(counts(each.text)) for each in stage.then]
        if later and re.match(r"([ab] |Cut-off)", stage.then[0].text):  # the same people again
            assert set(later) == {size - lost}
        elif later:
            assert sum(later) == size - lost


@pytest.mark.parametrize("weight", [{}, {"weight": "w"}])
@pytest.mark.parametrize("split", [{}, {"group": "g"}, SAMPLES])
@pytest.mark.parametrize("missing", ["complete", "pairwise"])
@pytest.mark.parametrize("score", ["a", ["a", "b"]])
@pytest.mark.parametrize("cutoffs", [{}, {"mid": 2}, {"mid": 2, "none": 9}])
def test_the_numbers_add_up(weight, split, missing, score, cutoffs):
    keys = DATA | WHERE | weight | split
    found = flows(roc(**keys, score=score, missing=missing, cutoffs=cutoffs))
    assert len(found) == (2 if split is SAMPLES else 1)
    for flow in found:
        assert counts(flow.start.text) == [sum(row["w"] if weight else 1 for row in ROWS)]
        assert_adds_up(flow)


def test_each_box_has_its_own_rows():
    def count(test, rows=ROWS):
        return sum(map(test, rows))

    adults = [row for row in ROWS if row["age"] != 9]
    eligible = [row for row in adults if row["age"] and row["site"] in ("A", "B")]
    used = [row for row in eligible if None not in (row["y"], row["a"])]
    labels = {"columns": {"age": "age at entry"}, "units": {"age": "years"}}
    [flow] = flows(roc(**DATA, **WHERE, score="a", cutoffs={"mid": 2}), **labels)
    text = flow.description.replace("\xa0", " ")
    for words_, expected in {
        "Age at entry below 18 years": len(ROWS) - len(adults),
        "Site other than “A” or “B”": count(lambda row: row["site"] == "C", adults),
        "Eligible": len(eligible),
        "No reference standard result": count(lambda row: row["y"] is None, eligible),
        "Analysed": len(used),
        "Test positive": count(lambda row: row["a"] >= 2, used),
        "< 2. Reference standard; Cases": count(lambda row: (row["a"], row["y"]) == (1, 1), used),
    }.items():
        assert f"{words_} (n = {expected})" in text


def test_a_yes_no_test_and_a_typed_table():
    assert_adds_up(*flows(accuracy(**DATA, **WHERE, test="t", group="g")))
    [flow] = flows(accuracy(table={"tp": 45, "fp": 0, "fn": 5, "tn": 90}))
    assert counts(flow.description) == [140, 45, 45, 0, 95, 5, 90]


def test_long_labels_stay_inside_the_figure():
    long = "people with a very long description " * 4
    keys = DATA | WHERE | {"group": "g", "score": ["a", "b"], "cutoffs": {"one": 2, "two": 3}}
    scene = layout.lay_out(*flows(roc(**keys), cases=long, columns={"age": long, "g": "x" * 90}))
    for label in scene.labels:
        width = lettering.width(label.text, label.size, label.bold)
        left = label.x - (width / 2 if label.align == "center" else 0)
        assert 0 <= left <= scene.width - width and label.y < scene.height


def test_a_withheld_cut_off_gives_no_counts(site):
    site.write("data/study.csv", study_csv(rows=8))
    text = words(site.page(block(*STUDY, "show: [flow]")).built().figure)
    assert "withheld" in text and "Test positive" not in text and "Cases (n = 4)" in text


def test_it_is_a_figure_like_any_other(site):
    site.configure({"numbering": True})
    look = "figure: {downloads: [svg, pdf, png, tiff], greyscale: true}"
    joined = block("method: panels", "panels: [ct.flow, ct.curve]")
    content = site.page("`roc:ct.ref.flow`", block("id: ct", RATINGS, "show: flow", look), joined)
    assert words(content.built().figcaption).startswith("Figure 1. Flow of participants.")
    files = site.downloads()
    assert {"flow.pdf", "flow.png", "flow.tiff"} < files.keys()
    assert "Test positive (n = 57)" in " ".join(files["panels.svg"].decode().split())


@pytest.mark.parametrize("split", ["group: g", "samples: {F: {where: {g: F}}, M: {where: {g: M}}}"])
def test_both_scripts_count_the_filtered_rows(site, tmp_path, r_with_proc, split):
    lines = [["" if cell is None else str(cell) for cell in row.values()] for row in ROWS]
    site.write("data/rows.csv", "\n".join(map(",".join, [ROWS[0], *lines])))
    where = "where: {age: {min: 18, not: 50}, site: [A, B], t: {not: [NA]}}"
    keys = "data: data/rows.csv", "outcome: y", "score: [a, b]", "weight: w", "show: flow"
    site.page(block(*keys, where, split)).built()
    folder = site.unzip(tmp_path / "reader")
    assert not list(folder.rglob("where-*.csv"))
    python = [sys.executable, "reproduce.py", site.root / "data/rows.csv", "--export"]
    for command in (python, ["Rscript", "reproduce.R"]):
        printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
        expected = sum(row["w"] for row in ROWS if row["age"] in (9, 50))
        assert re.search(rf"(?m)^(F\.a\.)?filtered\.age +{expected}\b", printed.stdout)
