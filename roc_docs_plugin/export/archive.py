"""One page's zip: the engine once, a folder for each block, and scripts that run them all."""

import io
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from roc_docs_plugin.config.fingerprints import ENGINE, PLUGIN, source_of
from roc_docs_plugin.config.templates import render
from roc_docs_plugin.render.kit import Kit
from roc_docs_plugin.render.literals import literal
from roc_engine.results.record import Scalar

_DATASETS, _METHODS = f"{ENGINE}/tables/bundled/", f"{ENGINE}/methods/"


class Derivation(NamedTuple):
    """A derived value, with its formula as the author wrote it and in R."""

    folder: str
    name: str
    formula: str
    operands: dict[str, list[str]]  # the folder and name of each value in the formula
    r: str
    value: Scalar


class SharedSource(NamedTuple):
    """The code that a page's scripts import. Most pages have the same."""

    packages: list[str]
    methods: list[str]  # the engine's functions
    has_r: bool

    @classmethod
    def of(cls, kits: Collection[Kit]) -> "SharedSource":
        packages = {package for kit in kits for package in kit.packages}
        scripts = "\n".join(kit.python for kit in kits)
        methods = set(re.findall(rf"from {ENGINE} import (\w+)", scripts))
        return cls(sorted(packages), sorted(methods), any(kit.r for kit in kits))


def page_zip(source: bytes, kits: Mapping[str, Kit], derivations: Sequence[Derivation]) -> bytes:
    """Add a page's files to the zip of its source. `kits` are by their folder's name."""
    software = {name: pin for kit in kits.values() for name, pin in kit.software.items()}
    in_r = [folder for folder, kit in kits.items() if kit.r]
    scripts = {"README.txt": "python/README.txt", "reproduce.py": "python/page.py"}
    scripts |= {"requirements.txt": "python/requirements.txt"}
    scripts |= {"reproduce.R": "r/page.R"} if in_r else {}
    names = {"kits": kits, "in_r": in_r, "derivations": derivations, "software": software}
    files = {
        name: render(f"{template}.jinja", literal=literal, **names).encode()
        for name, template in scripts.items()
    }
    for folder, kit in kits.items():
        files |= {f"{folder}/{name}": content for name, content in kit.files.items()}
        for path in (f"{_DATASETS}{name}.csv" for name in kit.datasets):
            files[path] = source_of(ENGINE)[path]
    for name in ("preparing.R", "resampling.R", "weighted.R"):
        if any(f"../{name}" in (kit.r or "") for kit in kits.values()):
            files[name] = source_of(PLUGIN)[f"{PLUGIN}/templates/r/{name}"]
    return zip_with(source, files)


def _unused_methods(imported: list[str]) -> tuple[str, ...]:
    """List the folders of the methods that no script imports. They are a third of the engine."""
    imports, used = _imports_between_methods(), list(imported)
    for name in used:
        used += imports.get(name, set()).difference(used)
    return tuple(f"{_METHODS}{name}/" for name in imports if name not in used)


@cache
def _imports_between_methods() -> dict[str, set[str]]:
    imports = defaultdict[str, set[str]](set)
    for path, source in source_of(ENGINE).items():
        if folder := re.match(rf"{_METHODS}(\w+)/", path):
            imports[folder[1]].update(re.findall(rf"{ENGINE}\.methods\.(\w+)", source.decode()))
    return dict(imports)


def source_zip(shared: SharedSource) -> bytes:
    """Zip the source that pages share."""
    # What another package imports is its own affair, so it gets the whole engine.
    unused = _unused_methods(shared.methods) if shared.packages == [ENGINE] else ()
    files = {
        name: content
        for package in shared.packages
        for name, content in _code_of(package).items()
        if (package != ENGINE or name.startswith(_METHODS)) and not name.startswith(unused)
    }
    if shared.has_r:
        files["checks.R"] = source_of(PLUGIN)[f"{PLUGIN}/templates/r/checks.R"]
    return zip_with(_engine_without_methods(), files)


@cache
def _engine_without_methods() -> bytes:
    files = _code_of(ENGINE).items()
    return zip_with(b"", {name: text for name, text in files if not name.startswith(_METHODS)})


def _code_of(package: str) -> dict[str, bytes]:
    """Return a package's files but its data sets, which go only where they are used."""
    return {
        name: content
        for name, content in source_of(package).items()
        if not name.endswith(".pyi") and not (name.startswith(_DATASETS) and ".csv" in name)
    }


def directory_offset(archive: bytes) -> int:
    """Find where a zip's directory begins. Adding files changes nothing before that."""
    return int.from_bytes(archive[-6:-2], "little")  # in the end record, which has no comment


def zip_with(start: bytes, files: Mapping[str, bytes]) -> bytes:
    """Add files to a zip, or to nothing. The result is the same from build to build."""
    archive = io.BytesIO(start)
    with ZipFile(archive, "a") as bundle:
        for name, content in files.items():
            entry = ZipInfo(name)  # dated 1980
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            bundle.writestr(entry, content, ZIP_DEFLATED, 1 if len(content) > 10**6 else 6)
    return archive.getvalue()
