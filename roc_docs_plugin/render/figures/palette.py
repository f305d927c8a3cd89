"""Colours, dashes and marker shapes. The style sheet gives each colour its dark twin."""

import math
from typing import Literal

from roc_docs_plugin.render.figures.chart import FigureStyle

# A part of the frame, or the style of a series.
Colour = Literal["ink", "muted", "grid", "paper"] | int

FRAME = {"ink": "#1c1c1c", "muted": "#767676", "grid": "#e4e4e4", "paper": "#ffffff"}
# Each stands out from white, and from the others with any of the common kinds of colour blindness.
SERIES = ("#0072b2", "#be3800", "#29a37b", "#cf71a9", "#b58d00", "#59249c", "#222222", "#6a2a1a")
GREYS = ("#000000", "#666666", "#333333", "#8c8c8c")
DASHES = (
    (),
    (4, 1.5),
    (1, 1.4),
    (5, 1.3, 1, 1.3),
    (8, 2),
    (2.2, 2.2),
    (6, 1.2, 1, 1.2, 1, 1.2),
    (1, 3),
)
REFERENCE_DASH = (4, 4)


def colour(style: int | None) -> Colour:
    return "muted" if style is None else style


def code(colour: Colour, look: FigureStyle) -> str:
    """Return the colour on white paper, as `#rrggbb`."""
    if isinstance(colour, str):
        return FRAME[colour]
    if look.greyscale:
        return GREYS[colour % len(GREYS)]
    return look.colours[colour] if colour < len(look.colours) else SERIES[colour % len(SERIES)]


def name(colour: Colour, look: FigureStyle) -> str:
    """Name the colour as the style sheet does. That lightens an author's own on a dark page."""
    if isinstance(colour, str):
        return f"{colour}-line"
    if look.greyscale or colour < len(look.colours):
        return "own-colour"
    return f"series-{colour % len(SERIES) + 1}"


def dashes(style: int | None) -> tuple[float, ...]:
    """Choose the dash pattern, so that no two curves have the same colour and pattern."""
    if style is None:
        return REFERENCE_DASH
    return DASHES[(style + style // len(SERIES)) % len(DASHES)]


def _polygon(corners: int, turn: float, *radii: float) -> list[tuple[float, float]]:
    angles = [math.radians(turn + 360 * corner / corners) for corner in range(corners)]
    reach = [radii[corner % len(radii)] for corner in range(corners)]
    return [(r * math.sin(a), -r * math.cos(a)) for r, a in zip(reach, angles, strict=True)]


RADIUS = 4.8
SHAPES: tuple[list[tuple[float, float]], ...] = (
    [],  # a circle, of that radius
    _polygon(4, 45, 6.0),
    _polygon(3, 0, 6.8),
    _polygon(4, 0, 6.2),
    _polygon(3, 180, 6.8),
    _polygon(10, 0, 7.2, 3.4),
    _polygon(8, 45, 7.2, 3.0),
    _polygon(3, 90, 6.8),
)
