"""A block's outputs as HTML, with the files that they link to."""

from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from roc_docs_plugin.config.templates import environment
from roc_docs_plugin.render.figures.chart import Figure, usual_title
from roc_docs_plugin.render.figures.drawing import draw
from roc_docs_plugin.render.kit import Kit
from roc_docs_plugin.render.rendered import Piece, Rendered, served_name, slot
from roc_docs_plugin.render.selectable import named_parts
from roc_docs_plugin.render.spreadsheet import csv_address, table_csv
from roc_docs_plugin.render.views.choices import main_figure
from roc_docs_plugin.render.views.notes import notes_of
from roc_docs_plugin.render.views.parts import Explorer, Part, Table, Warnings
from roc_docs_plugin.render.views.subject import Subject

# A smaller table is written into its link: thousands of tiny files slow a build and an upload.
_LONGEST_IN_LINK = 2000


class Link(NamedTuple):
    name: str
    kind: str
    href: Markup


def render(subject: Subject[Any], show: Sequence[str], kit: Kit | None) -> Rendered:
    """Turn each part that a block shows into HTML, and add "Reproduce this"."""
    macros: Any = environment().get_template("html/parts.html.jinja").module
    files: dict[str, bytes] = {}
    offered: set[str] = set()

    def offer(stem: str, kind: str, content: bytes) -> Link:
        names = (f"{stem}{f'-{n}' if n > 1 else ''}.{kind}" for n in count(1))
        offered.add(name := next(name for name in names if name not in offered))
        if kind == "csv" and len(content) <= _LONGEST_IN_LINK:
            return Link(name, "CSV", Markup(csv_address(content)))
        files[served := served_name(name, content)] = content
        return Link(name, kind.upper(), Markup(slot("download", served)))

    def drawn(figure: Figure) -> tuple[Markup, list[Link]]:
        svg, saved = draw(figure, subject.figure.downloads)
        return Markup(svg), [offer(figure.name, *file) for file in saved.items()]

    def piece(name: str, part: Part) -> Piece:
        if isinstance(part, Table):
            # The notes follow the caption's slot, so that the author's words can replace them.
            table = replace(named.get(name, part), notes=())
            html = macros.table(
                table, [offer(part.name, "csv", table_csv(part))], part.interval_columns
            )
            return Piece(name, "table", str(html), part.caption)
        if isinstance(part, Figure):
            html = macros.figure(*drawn(part))
            return Piece(name, "figure", str(html), usual_title(part), part.caption, name == main)
        if isinstance(part, Explorer):
            stops = {"fields": list(part.stops[0]), "rows": [list(s.values()) for s in part.stops]}
            (curve, links), (bars, more) = drawn(part.curve), drawn(part.distribution)
            html = macros.explorer(part, curve, bars, stops, links, more)
            return Piece(name, "explorer", str(html), "", part.curve.caption, name == main)
        if isinstance(part, Warnings):
            return Piece(name, "warnings", str(macros.warnings(part.texts)))
        return Piece(name, "prose", str(macros.prose(named.get(name, part))), part.heading)

    shown, named = named_parts(subject, show)
    main = main_figure(shown)
    pieces = [_with_notes(piece(each.id, each.part), each.part) for each in shown]
    if show and kit:
        pieces.append(Piece("reproduce", "reproduce", str(macros.reproduce(kit))))
    return Rendered(pieces, files, kit)


def _with_notes(piece: Piece, part: Part) -> Piece:
    # The cache holds plain text only, and a view's may be `Printed`.
    title, caption = str(piece.title), str(piece.caption)
    return replace(piece, title=title, caption=caption, notes=" ".join(notes_of(part)))
