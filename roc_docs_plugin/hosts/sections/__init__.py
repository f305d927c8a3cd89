"""Sections that a page asks for with a line such as `<!-- roc-docs: validation -->`."""

from contextlib import suppress
from importlib import import_module

from roc_docs_plugin.answers import Answers
from roc_docs_plugin.config.fingerprints import environment_fingerprint, fingerprint
from roc_docs_plugin.config.methods import method_names, working_methods
from roc_docs_plugin.problems import Place, ProblemError
from roc_engine.errors import InputError, suggestion

SECTIONS = ("validation", "reference")


def section_lines(name: str, answers: Answers, page: str, place: Place) -> list[str]:
    if name not in SECTIONS:
        raise ProblemError.at(place, f"there is no section `{name}`. {suggestion(name, SECTIONS)}")
    # A section covers every installed method, and the blocks on this language's pages.
    code = dict.fromkeys(method_names(), "")
    for method in code:
        with suppress(InputError, ImportError):
            code[method] = environment_fingerprint(method)
    markdown = answers.ask(
        None,
        fingerprint(name, page, code, sorted(answers.library.withheld)),
        str,
        lambda site: import_module(f"{__name__}.{name}").markdown(site, page, place),
        lasts=lambda _: working_methods() == method_names(),
    )
    return markdown.split("\n")
