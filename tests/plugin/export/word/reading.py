"""Read a .docx as XML."""

import io
import zipfile
from xml.etree import ElementTree

from PIL import Image

SPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "r": "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
}


def every(element, path):
    return element.findall(path, SPACES)


def attribute(element, name):
    space, _, own = name.partition(":")
    return element.get(f"{{{SPACES[space]}}}{own}")


def values(element, path):
    return [attribute(found, "w:val") for found in every(element, path)]


def text(element):
    ends = ("}br", "}p")
    parts = (" " if e.tag.endswith(ends) else e.text or "" for e in element.iter())
    return " ".join("".join(parts).split())


def cells(table):
    return [[text(cell) for cell in every(row, "w:tc")] for row in every(table, "w:tr")]


class Docx:
    def __init__(self, path):
        with zipfile.ZipFile(path) as archive:
            self.parts = {name: archive.read(name) for name in archive.namelist()}
        self.body = self.xml("word/document.xml")[0]
        self.text, self.tables = text(self.body), every(self.body, "w:tbl")
        styles = every(self.xml("word/styles.xml"), "w:style")
        self.styles = {attribute(style, "w:styleId"): style for style in reversed(styles)}

    def xml(self, name):
        return ElementTree.fromstring(self.parts[name])

    def in_style(self, style):
        return [text(p) for p in every(self.body, ".//w:p") if style in values(p, "*/w:pStyle")]

    def is_kept_with_next(self, paragraph):
        names = values(paragraph, "*/w:pStyle")
        while names and not every(self.styles[names[0]], "w:pPr/w:keepNext"):
            names = values(self.styles[names[0]], "w:basedOn")
        return bool(names)

    def after_bookmark(self, name):
        elements = list(self.body.iter())
        [at] = [i for i, each in enumerate(elements) if attribute(each, "w:name") == name]
        return next(filter(None, (e.text for e in elements[at:] if e.tag.endswith("}t"))))

    def pictures(self):
        """Each image with its width in millimetres."""
        files = {r.get("Id"): r.get("Target") for r in self.xml("word/_rels/document.xml.rels")}
        for drawing in every(self.body, ".//wp:inline"):
            name = files[attribute(every(drawing, ".//a:blip")[0], "r:embed")]
            width = int(every(drawing, "wp:extent")[0].get("cx")) / 36000
            yield Image.open(io.BytesIO(self.parts[f"word/{name}"])), width
