"""Put a block's finished parts inside the calculator, as its example."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from markupsafe import Markup
from msgspec import structs, to_builtins

from roc_docs_plugin.calculator import runtime
from roc_docs_plugin.calculator.bundle import source_bundle
from roc_docs_plugin.calculator.example import example
from roc_docs_plugin.calculator.form import MOST_BYTES
from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.config.templates import environment
from roc_docs_plugin.render.look import Look
from roc_docs_plugin.render.rendered import Piece, Rendered, served_name, slot

_ASSETS = Path(__file__).parents[1] / "assets"
_FILES = ("calculator.css", "calculator.js", "calculator-worker.js")


def with_calculator(
    rendered: Rendered, computed: Computed, look: Look, address: str | None
) -> Rendered:
    """Wrap a block's parts in the form. `address` is the site's `runtime` option."""
    macros: Any = environment().get_template("html/calculator.html.jinja").module
    files = {name: (_ASSETS / name).read_bytes() for name in _FILES}
    files["calculator.zip"] = source_bundle()
    served = {name: served_name(name, content) for name, content in files.items()}
    form, choices = example(computed)
    # The author's words describe the author's study, and never the reader's.
    plain = Look(look.show, style=look.style)
    setup = {
        "form": structs.replace(form, text=""),  # the text stands in its box
        "choices": choices,
        "look": plain,
        "packages": runtime.AT_START,
        "mostBytes": MOST_BYTES,
    }
    address = (address or runtime.DEFAULT_RUNTIME).rstrip("/") + "/"
    is_in_site = not urlsplit(address).scheme and not address.startswith("/")
    opening = macros.opening(
        form,
        to_builtins(setup),
        {name: Markup(slot("download", own)) for name, own in served.items()},
        Markup(f"{slot('root')}/") + address if is_in_site else address,
        urlsplit(address).hostname,
    )
    pieces = [
        Piece("calculator-form", "calculator", str(opening)),
        *rendered.pieces,
        Piece("calculator-end", "calculator", str(macros.closing())),
    ]
    files = rendered.files | {served[name]: content for name, content in files.items()}
    return structs.replace(rendered, pieces=pieces, files=files)
