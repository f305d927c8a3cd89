"""Fingerprints of inputs, and of the code and libraries that turn them into results."""

import json
import os
import re
import sys
from functools import cache
from hashlib import sha256
from importlib import util
from io import FileIO
from pathlib import Path

import roc_engine
from roc_docs_plugin.config.methods import distribution_of, method_named
from roc_engine.machine import unix_line_ends

# What the engine needs for any analysis, and to read files; then what draws and lays out.
ENGINE_LIBRARIES = ("msgspec", "numpy")
FILE_LIBRARIES = ("beautifulsoup4", "pyarrow", "pyreadstat", "python-calamine", "xlrd")
VIEW_LIBRARIES = ("jinja2", "matplotlib", "pillow")

ENGINE, PLUGIN = "roc_engine", "roc_docs_plugin"

_snapshots: dict[str, dict[str, bytes]] = {}


def fingerprint(*parts: object) -> str:
    return sha256(json.dumps(parts, separators=(",", ":")).encode()).hexdigest()


def _read_source(package: str) -> dict[str, bytes]:
    spec = util.find_spec(package)
    assert spec is not None
    found: dict[str, str] = {}
    for folder in spec.submodule_search_locations or ():
        found |= _files_in(folder, package)
    if not found and spec.origin:
        found[Path(spec.origin).name] = spec.origin
    return {name: _portable(found[name]) for name in sorted(found)}


def _files_in(folder: str, prefix: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for entry in list(os.scandir(folder)):
        if not entry.name.startswith((".", "__pycache__")) and not entry.name.endswith("~"):
            name = f"{prefix}/{entry.name}"
            found |= _files_in(entry.path, name) if entry.is_dir() else {name: entry.path}
    return found


def _portable(path: str) -> bytes:
    """Read a file's content, with line ends that do not depend on the checkout."""
    with FileIO(path) as file:
        content = file.readall()
    return content if b"\0" in content else unix_line_ends(content)


def source_of(package: str) -> dict[str, bytes]:
    """Return a package's files, as they were when it was first asked for."""
    if package not in _snapshots:
        _snapshots[package] = _read_source(package)
    return _snapshots[package]


def note_source() -> None:
    """Read our files now, close to when Python read them: a server may need them much later."""
    source_of(ENGINE)
    source_of(PLUGIN)


def source_is_current() -> bool:
    """Tell whether our files are unedited. If not, the code that runs may be old, new or a mix."""
    return all(_read_source(package) == source for package, source in _snapshots.items())


@cache
def source_fingerprint(package: str) -> str:
    files = source_of(package).items()
    return fingerprint({name: sha256(content).hexdigest() for name, content in files})[:16]


@cache
def version_of(library: str) -> str:
    """Return an installed library's version."""
    from importlib import metadata  # it loads `email`

    # `metadata.version` would parse the whole description, which can have thousands of lines.
    about = metadata.distribution(library).read_text("METADATA") or ""
    return found[1] if (found := re.search(r"^Version: (\S+)", about, re.M)) else "unknown"


@cache
def package_versions(method: str) -> dict[str, str]:
    """Name the release of the engine and, for another package's method, of that package."""
    versions = {"engine": roc_engine.__version__}
    if method_named(method).package != ENGINE and (owner := distribution_of(method)):
        versions[owner.name] = owner.version
    return versions


@cache
def code_versions(method: str) -> dict[str, str]:
    """Give `package_versions`, with a fingerprint of each package's source."""
    versions = package_versions(method)
    packages = zip(versions, (ENGINE, method_named(method).package), strict=False)
    return versions | {f"{name} source": source_fingerprint(own) for name, own in packages}


@cache
def library_versions(method: str, *, reads_files: bool = True) -> dict[str, str]:
    """Give the version of each of the libraries that a method's code runs on."""
    names = [*ENGINE_LIBRARIES, *(FILE_LIBRARIES if reads_files else ())]
    if method_named(method).package != ENGINE and (owner := distribution_of(method)):
        from packaging.requirements import Requirement
        from packaging.utils import canonicalize_name

        needs = map(Requirement, owner.requires or ())
        needed = (n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""}))
        names += [name for name in needed if canonicalize_name(name) != "roc-docs"]
    return {name: version_of(name) for name in sorted(names)}


def versions_of(method: str) -> dict[str, str]:
    """Give the version of all that can change a value, other than the block and its data."""
    return code_versions(method) | library_versions(method)


@cache
def environment_fingerprint(method: str) -> str:
    """Fingerprint all that can change a block's result, or how it looks."""
    view = method_named(method).view.partition(":")[0].partition(".")[0]
    sources = source_fingerprint(PLUGIN), source_fingerprint(view)
    drawing = list(map(version_of, VIEW_LIBRARIES))
    return fingerprint(versions_of(method), sources, drawing, sys.version_info[:3])
