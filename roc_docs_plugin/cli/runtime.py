"""Download the calculator's Python for a site to host: `roc-docs runtime`."""

import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import click
from packaging.utils import parse_wheel_filename

from roc_docs_plugin.calculator.runtime import AT_START, ON_DEMAND, PYODIDE
from roc_docs_plugin.config.files import write_atomically

_LOCK = "pyodide-lock.json"
_CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", _LOCK)
# PyPI has no builds for the browser of the versions that Pyodide's lock names.
_COMPILED = {"numpy": "2.6.0", "msgspec": "0.23.0", "python-calamine": "0.12.0"}
# Nor any of these, which work without their compiled parts.
_OPTIONALLY_COMPILED = ("markupsafe", "pyyaml")
# Most of NumPy's files, which every reader would wait to download and unpack.
_NEVER_IMPORTED = r"/tests/|\.(pyi|a|h)$"


class _DownloadError(click.ClickException):
    exit_code = 2


def copy_runtime(folder: Path) -> None:
    """Download Pyodide and its packages. Nothing is written until everything has arrived."""
    if (npm := shutil.which("npm")) is None:
        raise _DownloadError("this needs npm, which comes with Node.js. Install that first.")
    with TemporaryDirectory(prefix="roc-docs-") as temporary:
        work = Path(temporary)
        # Run from here, npm still finds this project's own settings.
        _run("npm", npm, "pack", f"pyodide@{PYODIDE}", "--pack-destination", temporary)
        files = _core_files(next(work.glob("*.tgz")))
        lock = json.loads(files[_LOCK])
        lock["packages"] = _needed(lock["packages"])
        _download_wheels(lock, work)
        for wheel in work.glob("*.whl"):
            name, version, _, _ = parse_wheel_filename(wheel.name)
            file_name, unused = wheel.name, _NEVER_IMPORTED
            if name in _OPTIONALLY_COMPILED:
                file_name, unused = f"{name}-{version}-py3-none-any.whl", rf"{unused}|\.so$"
            content = _without(wheel, unused)
            files[file_name] = content
            lock["packages"][name] |= {
                "file_name": file_name,
                "version": str(version),
                "sha256": sha256(content).hexdigest(),
            }
    files[_LOCK] = json.dumps(lock).encode()
    for file_name, content in files.items():
        write_atomically(folder / file_name, content)
    megabytes = sum(map(len, files.values())) / 1e6
    click.echo(f"Wrote Pyodide {PYODIDE} to {folder} ({megabytes:.0f} MB).")


def _run(program: str, *command: str) -> None:
    ended = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if ended.returncode:
        said = "\n".join(ended.stderr.strip().splitlines()[-6:])
        raise _DownloadError(f"{program} could not download the runtime. It said:\n{said}")


def _core_files(tarball: Path) -> dict[str, bytes]:
    with tarfile.open(tarball) as archive:
        members = {name: archive.extractfile(f"package/{name}") for name in _CORE}
        return {name: member.read() for name, member in members.items() if member}


def _needed(packages: dict[str, Any]) -> dict[str, Any]:
    """Return the lock's entries for what the calculator loads, and for what that depends on."""
    names = [*AT_START, *(name for group in ON_DEMAND.values() for name in group)]
    for name in names:
        names += [other for other in packages[name]["depends"] if other not in names]
    return {name: packages[name] for name in sorted(names)}


def _download_wheels(lock: dict[str, Any], work: Path) -> None:
    versions = {name: entry["version"] for name, entry in lock["packages"].items()} | _COMPILED
    browser = f"pyemscripten_{lock['info']['abi_version']}_wasm32"
    platforms = {
        browser: versions.keys() - set(_OPTIONALLY_COMPILED),
        "manylinux2014_x86_64": set(_OPTIONALLY_COMPILED),
    }
    for platform, names in platforms.items():
        # pip is one of our dependencies, for an environment that uv makes has none of its own.
        _run(
            "pip",
            *(sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:"),
            *("--platform", platform, "--python-version", lock["info"]["python"]),
            *("--dest", str(work), *(f"{name}=={versions[name]}" for name in sorted(names))),
        )


def _without(wheel: Path, unused: str) -> bytes:
    """Return the wheel without the files whose names fit a pattern."""
    content = io.BytesIO()
    with ZipFile(wheel) as original, ZipFile(content, "w") as copy:
        for entry in original.infolist():
            if not re.search(unused, entry.filename):
                copy.writestr(entry, original.read(entry), ZIP_DEFLATED)
    return content.getvalue()
