"""Have pandoc write the Word file."""

import zipfile
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

from roc_docs_plugin.config.pandoc import run_pandoc

_HERE = Path(__file__).parent
# What takes the place of the same part in pandoc's own reference document.
_OWN_PARTS = {
    "word/styles.xml": "styles.xml",
    "word/document.xml": "document.xml",
    "word/footer1.xml": "footer1.xml",
    "word/_rels/document.xml.rels": "document.xml.rels",
}


def convert(html: str, files: Mapping[str, bytes], language: str) -> tuple[bytes, list[str]]:
    """Run pandoc, and return the Word file and its warnings.

    `files` are the images, by their names in the HTML.
    """
    content, warnings = run_pandoc(
        *("--from=html-auto_identifiers", "--to=docx", "--output=-"),
        *("--reference-doc=reference.docx", f"--lua-filter={_HERE / 'filter.lua'}"),
        f"--metadata=lang:{language}",
        text=html,
        files={**files, "reference.docx": _reference()},
    )
    return content, [f"pandoc: {text}" for text in warnings]


def _reference() -> bytes:
    """Make the document whose styles, page and footer pandoc copies."""
    usual = run_pandoc("--print-default-data-file=reference.docx")[0]
    with zipfile.ZipFile(BytesIO(usual)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts |= {name: (_HERE / "reference" / own).read_bytes() for name, own in _OWN_PARTS.items()}
    with zipfile.ZipFile(made := BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return made.getvalue()
