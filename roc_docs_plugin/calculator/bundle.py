"""Pack the source that the browser runs: the very engine and views that built the page."""

from functools import cache

from roc_docs_plugin.config.fingerprints import ENGINE, PLUGIN, source_of
from roc_docs_plugin.export.archive import zip_with

_FOR_BUILDS_ONLY = (
    *("assets", "checks", "cli", "export/word", "hosts"),
    *("templates/markdown", "templates/python", "templates/r", "templates/site"),
)
_UNUSED = (".pyi", ".csv", ".R.jinja", "references.yml")


@cache
def source_bundle() -> bytes:
    """Return a zip that installs by being unpacked."""
    left_out = tuple(f"{PLUGIN}/{folder}/" for folder in _FOR_BUILDS_ONLY)
    files = {
        name: content
        for name, content in (source_of(ENGINE) | source_of(PLUGIN)).items()
        if not name.startswith(left_out) and not name.endswith(_UNUSED)
    }
    return zip_with(b"", files)
