import io
import math
import re
import subprocess
import sys
from itertools import combinations, pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font
from msgspec.structs import replace
from PIL import Image

from roc_docs_plugin.render.figures import geometry, layout, lettering, panels, scales
from roc_docs_plugin.render.figures.chart import (
    Annotation,
    Axis,
    Chart,
    FigureStyle,
    Line,
    Points,
    Row,
    Rows,
)
from roc_docs_plugin.render.figures.drawing import draw
from roc_docs_plugin.render.figures.geometry import Box
from roc_docs_plugin.render.figures.scene import Circle
from roc_engine.errors import InputError
from tests.plugin.render import examples

KINDS = ["svg", "pdf", "png", "tiff"]


def chart_of(*layers, x=None, **more):
    return Chart("c", "d", x or Axis(""), Axis("", ticks=[]), layers, **more)


def coloured(scene):
    return [shape for shape in scene.shapes if 0 in (shape.stroke, shape.fill)]


def in_a_process(code):
    start = "from roc_docs_plugin.render.figures.drawing import draw\n"
    start += "from tests.plugin.render import examples\nimport hashlib, sys\n"
    command = [sys.executable, "-c", start + code]
    return subprocess.check_output(command, cwd=Path(__file__).parents[3], text=True).strip()


@pytest.mark.parametrize(
    ("axis", "labels"),
    [
        (Axis(""), "0.0 0.2 0.4 0.6 0.8 1.0"),
        (Axis("", -0.11, 0.2), "−0.10 −0.05 0.00 0.05 0.10 0.15 0.20"),
        (Axis("", 0, 250), "0 50 100 150 200 250"),
        (Axis("", percent=True), "0% 20% 40% 60% 80% 100%"),
        (Axis("", 0, 0.02, percent=True), "0.0% 0.5% 1.0% 1.5% 2.0%"),
        (Axis("", 0.1, 10, log=True), "0.1 0.2 0.5 1 2 5 10"),
        (Axis("", 0.01, 1000, log=True), "0.01 0.1 1 10 100 1000"),
        (Axis("", 0.7, 1.6, log=True), "0.8 1 1.2 1.4 1.6"),
        (Axis("", 1e-5, 1e5, log=True), "0.0001 0.01 1 100 10000"),
    ],
)
def test_ticks_are_round_numbers(axis, labels):
    assert [text.text for text in layout.lay_out(chart_of(x=axis)).labels] == labels.split()


def test_ticks_take_the_decimal_mark():
    scene = layout.lay_out(chart_of(look=FigureStyle(decimal_mark=",")))
    assert [label.text for label in scene.labels][:2] == ["0,0", "0,2"]


def test_a_log_axis_gives_equal_ratios_equal_lengths():
    points = Points([0.1, 1, 10], [0.5] * 3, sizes=[9, 4, 1])
    scene = layout.lay_out(chart_of(points, x=Axis("", 0.1, 100, log=True)))
    circles = [shape.outline for shape in coloured(scene)]
    shares = [(circle.centre[0] - scene.plot.left) / scene.plot.width for circle in circles]
    assert shares == pytest.approx([0, 1 / 3, 2 / 3])
    assert [circle.radius / circles[2].radius for circle in circles] == pytest.approx([3, 2, 1])


@pytest.mark.parametrize(
    ("values", "whisker", "arrows", "markers"),
    [
        ((1, 0.1, 10), [0, 1], [], 1),
        ((1, 0, 1), [0, 0.5], [0], 1),
        ((1, 0.01, math.inf), [0, 1], [0, 1], 1),
        ((50, 1, 90), [0.5, 1], [1], 0),
        ((50, 20, 90), [], [1], 0),
        ((1, math.nan, math.nan), [], [], 1),
        ((math.nan, math.nan, math.nan), [], [], 0),
    ],
)
def test_an_interval_ends_in_an_arrow_where_it_is_cut(values, whisker, arrows, markers):
    x, low, high = values
    points = Points([x], [0.5], x_low=[low], x_high=[high])
    scene = layout.lay_out(chart_of(points, x=Axis("", 0.1, 10, log=True)))
    others = [shape for shape in coloured(scene) if not isinstance(shape.outline, Circle)]
    ends = [end for shape in others if shape.fill is None for end in shape.outline[0]]
    tips = [run[0] for shape in others if shape.fill == 0 for run in shape.outline]
    for found, expected in ((ends, whisker), (tips, arrows)):
        shares = [(x - scene.plot.left) / scene.plot.width for x, _ in found]
        assert shares == pytest.approx(expected, abs=1e-4)
    assert len(coloured(scene)) - len(others) == markers


@pytest.mark.parametrize("room", [750, 360, 180])
def test_each_marker_is_level_with_its_row_however_the_names_wrap(room):
    rows = [Row("a long name " * (i % 3 * 3), right=[f"#{i}"]) for i in range(30)]
    chart = Chart("c", "", Axis(""), Rows(rows), [Points([0.5] * 30, range(30))])
    scene = layout.lay_out(chart, room)
    middles = [label.y - 4 for label in scene.labels if label.text[0] == "#"]
    assert [shape.outline.centre[1] for shape in coloured(scene)] == pytest.approx(middles, abs=1)
    assert all(below - above > 15 for above, below in pairwise(middles))


def test_undefined_and_infinite_values_on_rows():
    layers = [Points([0.5], [math.nan]), Line([0.5, 0.5], [-math.inf, math.inf])]
    scene = layout.lay_out(Chart("c", "", Axis(""), Rows([Row("a"), Row("b")]), layers))
    [line] = coloured(scene)
    ends = [y for _, y in line.outline[0]]
    assert ends == pytest.approx([scene.plot.top, scene.plot.bottom], abs=0.01)


def test_panels_share_row_names_only_if_they_are_the_same():
    def names(figure):
        return [label.text for label in panels.joined(figure).labels].count("Lindqvist 2010")

    paired = examples.paired_forests()
    first, second = paired.charts
    reordered = replace(second, y=replace(second.y, rows=second.y.rows[::-1]))
    assert names(paired) == 1
    assert names(replace(paired, columns=1)) == 2
    assert names(replace(paired, charts=[first, reordered])) == 2


def test_annotations_stay_on_the_plot_and_off_each_other():
    scene = layout.lay_out(chart_of(annotations=[Annotation(1, 0, "A cut-off")] * 3))
    notes = [label for label in scene.labels if label.text == "A cut-off"]
    assert all(scene.plot.contains((note.x, note.y)) for note in notes)
    assert [b - a > 14 for a, b in pairwise(sorted(note.y for note in notes))] == [True, True]


@pytest.mark.parametrize("powers", [[0.3], [0.15, 0.3, 0.5]])
def test_many_annotations_keep_off_the_curves_and_the_marks(powers):
    x, marked = np.linspace(0, 1, 4000), np.linspace(0.05, 0.8, 12 // len(powers))
    layers = [Line(x, x**power, at) for at, power in enumerate([*powers, 1])]
    layers += [Points(marked, marked**power, 0) for power in powers]
    notes = [Annotation(at, at**power, f"≥ {at:.2f} mg/L") for power in powers for at in marked]
    scene = layout.lay_out(
        chart_of(*layers, annotations=[*notes, Annotation(0.5, 0.5, "A", "centre")])
    )
    plot, boxes = scene.plot, []
    for label in (label for label in scene.labels if label.text.startswith("≥")):
        width = lettering.width(label.text, label.size)
        left = label.x - width * {"left": 0, "center": 0.5, "right": 1}[label.align]
        boxes.append(Box(left, label.y - label.size * 0.8, left + width, label.y + 2))
    drawn = [
        (plot.left + at * plot.width, plot.bottom - at**power * plot.height)
        for power in (*powers, 1)
        for at in x
    ]
    assert len(boxes) == 12 and not any(box.contains(at) for box in boxes for at in drawn)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    # The author's own words stay where they were put, even on a line.
    [own] = (label for label in scene.labels if label.text == "A")
    assert own.x == pytest.approx(plot.left + plot.width / 2)


def test_every_svg_is_well_formed_and_text_stays_text():
    odd = "<b>&nbsp;\"' \x00\x0b\ufffe ]]>"
    awkward = Chart(odd, odd, Axis(odd), Axis(odd, ticks=[(0, odd)]), [Line([0], [0], 0, odd)])
    for figure in [
        *examples.all_figures(),
        awkward,
        replace(examples.paired_forests(), description=odd, title=odd),
    ]:
        markup, files = draw(figure, ["svg"])
        for tree in map(ElementTree.fromstring, (markup, files["svg"])):
            assert not [e for e in tree.iter() if "style" in e.attrib or e.tag.endswith("}b")]
            assert not any("nan" in element.get("d", "") for element in tree.iter())


def test_a_journal_figure_has_its_width_and_resolution():
    files = draw(examples.readers(FigureStyle(width_mm=85, dpi=600)), KINDS)[1]
    assert ElementTree.fromstring(files["svg"]).get("width") == "85mm"
    points = float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", files["pdf"])[1])
    assert points / 72 * 25.4 == pytest.approx(85)
    for kind in ("png", "tiff"):
        picture = Image.open(io.BytesIO(files[kind]))
        assert (picture.format, picture.mode, picture.width) == (kind.upper(), "RGB", 2008)
        assert list(map(float, picture.info["dpi"])) == pytest.approx([600, 600], abs=0.01)


def test_a_picture_too_large_for_memory_is_refused():
    with pytest.raises(InputError, match="lower resolution"):
        draw(examples.readers(FigureStyle(width_mm=500, dpi=2400)), ["tiff"])


def test_given_colours_and_greyscale():
    def colours(look):
        markup, files = draw(examples.readers(look), ["svg"])
        return [set(re.findall(r"#(\w{6})", svg)) for svg in (markup, files["svg"].decode())]

    assert all(
        "123456" in used and "0072b2" not in used
        for used in colours(FigureStyle(colours=["#123456"]))
    )
    assert all(c == c[:2] * 3 for used in colours(FigureStyle(greyscale=True)) for c in used)


def test_files_are_the_same_in_every_process():
    code = f"drawn = draw(examples.all_figures()[-1], {KINDS})\n"
    code += "print(hashlib.sha256(repr(drawn).encode()).hexdigest())"
    assert in_a_process(code) == in_a_process(code)


def test_svg_needs_neither_matplotlib_nor_numpy():
    code = "[draw(figure, ['svg']) for figure in examples.all_figures()]\n"
    assert in_a_process(code + "print({'numpy', 'matplotlib'} & set(sys.modules))") == "set()"


def test_letter_widths_are_those_of_the_downloads_font():
    font = FT2Font(font_manager.findfont("DejaVu Sans"))
    font.set_size(100, 72)
    for character in "".join(
        Path(lettering.__file__).with_name("letter_widths.txt").read_text("utf-8").split()
    ):
        true = font.load_char(ord(character)).linearHoriAdvance / 65536
        assert lettering.width(character, 100) == pytest.approx(true + 0.5, abs=0.51), character


def test_a_simplified_line_stays_close_to_the_original():
    steps = np.random.default_rng(1).choice([0.0, 0.1], (3000, 2))
    line = list(map(tuple, steps.cumsum(axis=0)))
    kept = geometry.simplified(line)
    dense = np.concatenate([np.linspace(a, b, 400) for a, b in pairwise(kept)])
    assert len(kept) < 300 and (kept[0], kept[-1]) == (line[0], line[-1])
    assert max(np.hypot(*(dense - point).T).min() for point in line[::7]) < 0.21


def test_clipping_cuts_at_the_edge():
    box = Box(0, 0, 4, 4)
    runs = geometry.clipped_line([(-2, 0), (2, 2), (2, 6), (3, 6), (3, 3)], box)
    assert runs == [[(0, 1), (2, 2), (2, 4)], [(3, 4), (3, 3)]]
    corners = geometry.clipped_polygon([(2, 0), (6, 2), (2, 4)], box)
    assert corners == [(2, 0), (4, 1), (4, 3), (2, 4)]


def test_any_axis_gets_ticks_that_are_true_as_printed():
    random = np.random.default_rng(2)
    for _ in range(500):
        log, percent, negative = random.random(3) < 0.5
        low = 10 ** random.uniform(-9, 9) if negative else random.uniform(0.5, 1)
        high = low * (1 + 10 ** random.uniform(-6, 6))
        limits = (-high, low) if negative and not log else (low, high)
        axis, most = Axis("", *limits, log=log, percent=percent), random.integers(2, 9)
        ticks = scales.ticks(axis, FigureStyle(), lambda ticks, most=most: len(ticks) <= most)
        assert 1 <= len(ticks) <= most, axis
        for at, text in ticks:
            printed = float(text.replace("−", "-").rstrip("%")) / (100 if percent else 1)
            assert printed == pytest.approx(at, rel=1e-12, abs=0)
            assert -1e-6 <= scales.scale(axis, 0, 1)(at) <= 1 + 1e-6
