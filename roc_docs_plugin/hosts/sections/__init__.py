"""Sections that a page asks for with a line such as `<!-- roc-docs: validation -->`."""

from roc_docs_plugin.hosts.sections import reference, validation
from roc_docs_plugin.problems import Place, ProblemError
from roc_docs_plugin.site import Site
from roc_engine.errors import suggestion

SECTIONS = {"validation": validation.markdown, "reference": reference.markdown}


def section_lines(name: str, site: Site, page: str, place: Place) -> list[str]:
    """Write a section's Markdown."""
    if name not in SECTIONS:
        raise ProblemError.at(place, f"there is no section `{name}`. {suggestion(name, SECTIONS)}")
    return SECTIONS[name](site, page, place).split("\n")
