"""Offer an author's own tables of inline values as CSV, as a block's are."""

import re
from collections.abc import Callable, Mapping
from html import unescape
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.extensions.toc import render_inner_html, strip_tags

from roc_docs_plugin.render.spreadsheet import csv_address, table_csv
from roc_docs_plugin.render.views.parts import Table
from roc_docs_plugin.render.views.typesetting import Printed
from roc_docs_plugin.site.values import Quoted
from roc_engine.results.record import Value

# What may stand around an estimate and its limits, and adds nothing to them.
_BETWEEN = r"(?:[\s()\[\],;:–-]|to|\d\d(?:\.\d)?%\sCI)*"
_LIMITS = {"ci": ["lower", "upper"], "low": ["lower"], "high": ["upper"]}


def offer_tables(
    root: Element, md: Markdown, quoted: Mapping[Element, Quoted], name: Callable[[str], str]
) -> None:
    """Put a link below each table that has a `quoted` element. `name` names it for its label."""
    for parent, table in [(p, t) for p in root.iter() for t in p.findall("table")]:
        if quoted.keys().isdisjoint(table.iter()) or len({*map(len, table.iter("tr"))}) != 1:
            continue
        rows = [[_cell(cell, md, quoted) for cell in row] for row in table.iter("tr")]
        label = parent.findtext("figcaption//span[@class='caption-prefix']", "")
        is_labelled = "roc-captioned" in parent.get("class", "")
        saved = name(label if is_labelled else "table")
        note = Element("p", {"class": "roc-note roc-own-table", "data-search-exclude": ""})
        offer = SubElement(note, "span", {"class": "roc-downloads"})
        address = csv_address(table_csv(Table("", "", rows[0], rows[1:])))
        link = SubElement(
            offer, "a", {"href": address, "download": saved, "aria-label": f"Download {saved}"}
        )
        offer.text, link.text = "Download: ", "CSV"
        parent.insert(len(parent) if is_labelled else list(parent).index(table) + 1, note)


def _cell(cell: Element, md: Markdown, quoted: Mapping[Element, Quoted]) -> str:
    """Return a cell's text, with its values if it is only an estimate, its limits or both."""
    rest = text = unescape(strip_tags(render_inner_html(cell, md)))
    values: list[tuple[str, Value]] = []
    for own in (quoted[each] for each in cell.iter() if each in quoted):
        keys = _LIMITS.get(own.reference.name.rpartition(".")[2], [""])
        values += zip(keys, own.values, strict=False)
        rest = rest.replace(" ".join(own.text.split()), "", 1)
    is_plain = re.fullmatch(_BETWEEN, rest) and len(dict(values)) == len(values)
    return Printed(text, dict(values)) if is_plain else text
