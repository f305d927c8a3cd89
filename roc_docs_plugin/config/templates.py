"""The templates, with HTML escaped by default."""

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from roc_docs_plugin.config.methods import method_file
from roc_engine.expressions.as_r import r_literal

if TYPE_CHECKING:
    from jinja2 import Environment

PACKAGE = Path(__file__).parents[1]


@cache
def environment() -> "Environment":
    import jinja2  # `roc-docs run` has no need of it

    loaders = [jinja2.FileSystemLoader(PACKAGE / "templates"), jinja2.FunctionLoader(method_file)]
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=jinja2.select_autoescape(["html.jinja"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        optimized=False,  # folding constants costs more than it saves in one run
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    templates.filters |= {"r": r_literal, "markdown": markdown_text, "code": markdown_code}
    return templates


def render(template: str, /, **names: object) -> str:
    return environment().get_template(template).render(names)


def markdown_text(text: object) -> str:
    """Escape text so that Markdown leaves it as it is, in a paragraph or a table."""
    return re.sub(
        r"[\\`*_\[\]<>|&$~^{}@=+]", lambda sign: f"&#{ord(sign[0])};", " ".join(str(text).split())
    )


def markdown_code(text: object) -> str:
    """Write a code span, whatever backticks the text has."""
    line = " ".join(str(text).split())
    marks = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{marks} {line} {marks}" if len(marks) > 1 else f"`{line}`"
