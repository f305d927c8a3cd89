"""Formulas as MathML, which a browser draws with no script, font or network."""

import re
from collections.abc import Callable
from html import escape, unescape

from roc_docs_plugin.pages.page import Page
from roc_docs_plugin.problems import Problem

# As pymdownx.arithmatex writes them with `generic: true`.
_FORMULA = re.compile(r'<(span|div) class="arithmatex">\s*\\([(\[])([^<]*)\\[)\]]\s*</\1>')


def with_mathml(html: str, page: Page, report: Callable[[list[Problem]], None]) -> str:
    """Convert a page's formulas. Each keeps its TeX in `data-tex`, for Word."""
    if '<script type="math/tex' in html:
        message = "`formulas: mathml` needs `generic: true` under `pymdownx.arithmatex`. Add it."
        report([Problem(page.place_of("$"), message)])
    if 'class="arithmatex"' not in html:
        return html
    from math_core import LatexError, LatexToMathML  # the calculator has no need of it

    converter = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)

    def converted(found: re.Match[str]) -> str:
        tag, tex = found[1], unescape(found[3]).strip()
        try:
            mathml = converter.convert_with_global_state(tex, displaystyle=found[2] == "[")
        except LatexError as error:
            # Inline values are filled in by now, so only its start may be as it was typed.
            place = page.place_of(re.split(r"[\d\n]", tex)[0] or "$")
            cause = str(error).partition(": ")[2]
            remedy = r"Correct it, or write \$ for a dollar sign."
            report([Problem(place, f"the formula `{tex}` cannot be typeset. {cause} {remedy}")])
            return found[0]
        # A strict Content-Security-Policy forbids `style`, so our style sheet reads these.
        mathml = re.sub(r' style="color:(#\w+);"', r' mathcolor="\1"', mathml)
        mathml = re.sub(r'(<[^<>]*) style="', r'\1 data-style="', mathml)
        return f'<{tag} class="roc-formula" data-tex="{escape(tex)}">{mathml}</{tag}>'

    return _FORMULA.sub(converted, html)
