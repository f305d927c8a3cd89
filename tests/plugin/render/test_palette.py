import re
from itertools import combinations

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from roc_docs_plugin.config.templates import PACKAGE
from roc_docs_plugin.render.figures import palette

STYLES = (PACKAGE / "assets/roc-docs.css").read_text("utf-8")
DARK = re.findall(r"roc-series-\d { color: (#\w+)", STYLES)
# The simulation of Machado, Oliveira and Fernandes at full severity, in linear RGB.
VISIONS = {
    "normal": np.eye(3),
    "protan": [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.0520]],
    "deutan": [[0.3673, 0.8606, -0.2280], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]],
    "tritan": [[1.2555, -0.0767, -0.1788], [-0.0784, 0.9308, 0.1476], [0.0047, 0.6914, 0.3039]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colour):
    rgb = np.array(to_rgb(colour))
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def cielab(colour, vision):
    xyz = TO_XYZ @ np.clip(VISIONS[vision] @ linear(colour), 0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISIONS)
@pytest.mark.parametrize("colours", [palette.SERIES, DARK])
def test_no_two_series_look_alike(colours, vision):
    assert len(colours) == 8
    least = 30 if vision == "normal" else 15
    for a, b in combinations(colours, 2):
        assert np.linalg.norm(cielab(a, vision) - cielab(b, vision)) > least, (a, b)


@pytest.mark.parametrize(
    ("colours", "paper"), [(palette.SERIES + palette.GREYS, "#ffffff"), (DARK, "#1e2129")]
)
def test_every_series_has_a_contrast_of_three_to_one(colours, paper):
    for colour in colours:
        darker, lighter = sorted(TO_XYZ[1] @ linear(c) + 0.05 for c in (colour, paper))
        assert lighter / darker >= 3, colour
