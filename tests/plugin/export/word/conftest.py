import pytest

from tests.plugin.export.word.reading import Docx


@pytest.fixture
def export(site, program):
    """Export the site's page, after writing it if its parts are given."""
    program("pandoc")

    def run(*parts):
        if parts:
            site.page(*parts)
        run.said = site.cli("export", "docs/index.md", "-o", "out/paper.docx").output
        return Docx(site.root / "out/paper.docx")

    return run
