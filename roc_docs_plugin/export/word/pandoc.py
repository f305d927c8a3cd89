"""Run pandoc, in a folder that holds all that it may read."""

import os
import shutil
import subprocess
import zipfile
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from click import ClickException

_HERE = Path(__file__).parent
# What takes the place of the same part in pandoc's own reference document.
_OWN_PARTS = {
    "word/styles.xml": "styles.xml",
    "word/document.xml": "document.xml",
    "word/footer1.xml": "footer1.xml",
    "word/_rels/document.xml.rels": "document.xml.rels",
}
_EARLIEST_ZIP_DATE = "315532800"  # 1980; a fixed date gives the same bytes each time


class PandocError(ClickException):
    exit_code = 2


def find_pandoc() -> str:
    if program := shutil.which("pandoc"):
        return program
    raise PandocError(
        "A Word file needs pandoc, which is not on the PATH. Install it, as with "
        "`apt install pandoc`, `brew install pandoc` or `winget install JohnMacFarlane.Pandoc`."
    )


def convert(html: str, files: Mapping[str, bytes], language: str) -> tuple[bytes, list[str]]:
    """Run pandoc, and return the Word file and its warnings.

    `files` are the images, by their names in the HTML.
    """
    with TemporaryDirectory(prefix="roc-docs-") as folder:
        for name, content in {**files, "reference.docx": _reference(folder)}.items():
            Path(folder, name).write_bytes(content)
        done = _run(
            folder,
            *("--from=html-auto_identifiers", "--to=docx", "--output=-"),
            *("--reference-doc=reference.docx", f"--lua-filter={_HERE / 'filter.lua'}"),
            f"--metadata=lang:{language}",
            given=html.encode(),
        )
    warnings = done.stderr.decode("utf-8", "replace").split("[WARNING]")
    return done.stdout, [f"pandoc: {text.strip()}" for text in warnings if text.strip()]


def _reference(folder: str) -> bytes:
    """Make the document whose styles, page and footer pandoc copies."""
    usual = _run(folder, "--print-default-data-file=reference.docx").stdout
    with zipfile.ZipFile(BytesIO(usual)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts |= {name: (_HERE / "reference" / own).read_bytes() for name, own in _OWN_PARTS.items()}
    with zipfile.ZipFile(made := BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return made.getvalue()


def _run(folder: str, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    done = subprocess.run(
        [find_pandoc(), "--data-dir=.", *arguments],
        input=given,
        cwd=folder,
        env={"SOURCE_DATE_EPOCH": _EARLIEST_ZIP_DATE, **os.environ},
        capture_output=True,
    )
    if done.returncode:
        cause = done.stderr.decode("utf-8", "replace").strip()
        raise PandocError(f"pandoc failed. A Word file needs version 2.17 or later.\n{cause}")
    return done
