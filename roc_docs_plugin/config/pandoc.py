"""Run pandoc, which formats citations and writes Word files."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from click import ClickException

_OLDEST = (2, 17)  # an older one loses tables with merged cells, without a word
_EARLIEST_ZIP_DATE = "315532800"  # 1980; a fixed date gives the same bytes each time
_INSTALL = (
    "as with `apt install pandoc`, `brew install pandoc`, `winget install JohnMacFarlane.Pandoc` "
    "or `conda install -c conda-forge pandoc`."
)


class PandocError(ClickException):
    exit_code = 2


class NoPandocError(PandocError):
    """Pandoc is missing, or too old."""


def find_pandoc() -> str:
    """Return the path of a pandoc that is new enough."""
    if (program := shutil.which("pandoc")) is None:
        raise NoPandocError(f"pandoc is needed, and is not on the PATH. Install it, {_INSTALL}")
    if (version := _version(program)) < _OLDEST:
        found, needed = (".".join(map(str, each)) for each in (version, _OLDEST))
        raise NoPandocError(
            f"pandoc {needed} or later is needed, and {program} is version {found or 'unknown'}. "
            f"Install a newer one, {_INSTALL}"
        )
    return program


@cache
def _version(program: str) -> tuple[int, ...]:
    said = subprocess.run([program, "--version"], capture_output=True).stdout
    found = re.match(rb"\S+ (\d+(?:\.\d+)*)", said)
    return tuple(map(int, found[1].split(b"."))) if found else ()


def run_pandoc(
    *arguments: str, text: str = "", files: Mapping[str, bytes] = {}
) -> tuple[bytes, list[str]]:
    """Run pandoc on `text`, in a folder that holds only `files`. Returns output and warnings."""
    with TemporaryDirectory(prefix="roc-docs-") as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        done = subprocess.run(
            [find_pandoc(), "--data-dir=.", *arguments],
            input=text.encode(),
            cwd=folder,
            env={"SOURCE_DATE_EPOCH": _EARLIEST_ZIP_DATE, **os.environ},
            capture_output=True,
        )
    said = done.stderr.decode("utf-8", "replace").strip()
    if done.returncode:
        raise PandocError(f"pandoc failed: {said}")
    return done.stdout, [each.strip() for each in said.split("[WARNING]") if each.strip()]
