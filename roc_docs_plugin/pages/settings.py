"""The YAML files that hold a site's titles. Their text never goes through Markdown."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from roc_docs_plugin.config.project import Project
from roc_docs_plugin.config.references import INLINE_VALUE, MENTION
from roc_docs_plugin.problems import Place, Problem

_NAVIGATION_FILES = (".nav.yml", ".pages")  # of awesome-nav and awesome-pages
_COMMENT = re.compile(r"(?:^|[ \t])#.*", re.M)
_INHERIT = re.compile(r"""^INHERIT: *["']?(.+?)["']? *(?: #.*)?$""", re.M)


def references_in_settings(project: Project) -> Iterator[Problem]:
    """Refuse references in settings such as `nav`, which would print them as they are."""
    message = "an inline value cannot stand here. Put it in a page's heading or `title`."
    files = [project.config_file] if project.config_file else []
    files += [site.config_file for site in project.sub_sites]
    files += [project.file(f) for f in project.files if posixpath.basename(f) in _NAVIGATION_FILES]
    for file in files:
        text = file.read_text("utf-8-sig", "replace") if file.is_file() else ""
        parents = (Path(file.parent, name).resolve() for name in _INHERIT.findall(text))
        files += [parent for parent in parents if parent not in files]
        section = ""
        for number, line in enumerate(_COMMENT.sub("", text).split("\n"), 1):
            section = key[0] if (key := re.match(r"\w+", line)) else section
            # A macro may put backticks around a variable from `extra`.
            if (INLINE_VALUE if section == "extra" else MENTION).search(line):
                yield Problem(Place(project.shown(file), number), message)
