"""The page that a command's argument names."""

from pathlib import Path

from roc_docs_plugin.config.project import Project
from roc_docs_plugin.problems import Place, ProblemError
from roc_engine.errors import suggestion


def page_named(project: Project, name: str) -> str:
    """Find a page by its path from the current folder, the project's folder, or docs/."""
    places = {(base / name).resolve() for base in (Path.cwd(), project.root, project.docs)}
    path = next((path for path in project.pages if project.file(path).resolve() in places), None)
    if path is None:
        raise ProblemError.at(
            Place(name, 1), f"there is no such page. {suggestion(name, project.pages)}"
        )
    return path
