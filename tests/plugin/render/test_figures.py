import io
import re
from itertools import combinations

import numpy as np
import pytest
from matplotlib.image import imread
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, Bbox

from roc_docs_plugin.render.figures import layout
from roc_docs_plugin.render.figures.chart import Axis, Chart, Line
from tests.plugin.sites import RATINGS, block

LONG = "Wide Words " * 9 + "W" * 70


@pytest.mark.parametrize("curves", [1, 8])
@pytest.mark.parametrize(
    "x", [Axis(LONG, -1e-9, 3e-7), Axis("x", 0, 8, [(i, "a long rating") for i in range(9)])]
)
def test_text_neither_overlaps_nor_leaves_the_figure(curves, x):
    lines = [Line([0, 1], [0, 1], style, LONG) for style in range(curves)]
    scene = layout.lay_out(Chart("c", "", x, Axis(LONG, 0, 250_000), lines, [LONG], title=LONG))
    boxes = [Bbox.from_extents(*scene.plot)]
    for label in scene.labels:
        outline = TextPath((0, 0), label.text, label.size)
        back = outline.get_extents().x1 * {"left": 0, "center": 0.5, "right": 1}[label.align]
        place = (
            Affine2D()
            .translate(-back, 0)
            .rotate_deg(90 if label.upward else 0)
            .scale(1, -1)
            .translate(label.x, label.y)
        )
        boxes.append(place.transform_path(outline).get_extents())
    assert all(
        0 <= box.x0 < box.x1 <= scene.width and 0 <= box.y0 < box.y1 <= scene.height
        for box in boxes
    )
    assert not [(a.bounds, b.bounds) for a, b in combinations(boxes, 2) if a.overlaps(b)]
    assert scene.plot.width == pytest.approx(scene.plot.height)


def test_the_drawn_curve_is_the_ratings_own(site):
    svg = site.page(block(RATINGS)).built().svg
    left, top, width, height = map(float, svg["data-plot"].split())
    drawn = np.array(
        re.findall(r"[ML]([\d.]+) ([\d.]+)", svg.select_one(".roc-series-1")["d"]), float
    )
    rates = np.c_[(drawn[:, 0] - left) / width * 58, (top + height - drawn[:, 1]) / height * 51]
    # Straight from point to point, as tied scores are.
    assert np.unique(rates.round(1), axis=0).tolist() == [
        [0, 0],
        [2, 33],
        [13, 44],
        [19, 46],
        [25, 48],
        [58, 51],
    ]
    text = svg.get_text(" ").replace("\xa0", " ")
    assert "AUC 0.893 (95% CI 0.833 to 0.953)" in text
    assert "≥ 4 (highest Youden's J): sensitivity 86.3%, specificity 77.6%" in " ".join(
        text.split()
    )
    assert "0.893" in svg["aria-label"]
    assert not svg.select("[id], style, [style], [clip-path]")


def test_curves_differ_by_more_than_colour(site):
    scores = [
        "radius",
        "texture",
        "perimeter",
        "area",
        "smoothness",
        "compactness",
        "concavity",
        "symmetry",
    ]
    svg = site.page(block("dataset: wdbc", f"score: [mean_{', mean_'.join(scores)}]")).built().svg
    lines = svg.select('[stroke-width="2.2"]')
    assert len({line["color"] for line in lines}) == 8
    assert len({line.get("stroke-dasharray") for line in lines}) == 8
    assert "The test that all the AUCs are equal" in svg.find_parent("figure").figcaption.text


def test_a_million_rows_make_a_small_figure(site):
    page = block(
        "simulate: {seed: 1, n: 1000000, prevalence: 0.4, auc: 0.8}", "figure: {shade: true}"
    )
    assert len(str(site.page(page).built().svg)) < 50_000


def test_downloads(site):
    svg = site.page(block(RATINGS, "figure: {downloads: [svg, pdf, png]}")).built().svg
    inches = float(svg["viewbox"].split()[2]) / 72
    files = site.downloads()
    picture = imread(io.BytesIO(files["roc-curve.png"]))
    assert picture.shape[1] == round(inches * 300) and picture[..., :3].min() < 0.2
    assert (
        files["roc-curve.pdf"].startswith(b"%PDF")
        and b">Sensitivity</text>" in files["roc-curve.svg"]
    )
    assert f",{44 / 51}," in files["index-cutoffs.csv"].decode()


def test_letters_that_a_download_cannot_draw_are_refused(site):
    assert (
        "感度"
        in site.page(block(RATINGS, "figure: {title: 感度, downloads: [svg]}")).built().svg.text
    )
    assert (
        "Ask for `svg`"
        in site.page(block(RATINGS, "figure: {title: 感度, downloads: [png]}")).failure()
    )
