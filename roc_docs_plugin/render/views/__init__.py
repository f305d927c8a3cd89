"""What the methods' views share. A view turns a record into tables, charts and words."""

from functools import cache

from msgspec.structs import replace

from roc_docs_plugin.config.methods import method_named, part_of
from roc_docs_plugin.render.views.parts import Output, View


@cache
def view_of(method: str) -> View:
    named = part_of(method, method_named(method).view)
    view: View = named() if callable(named) else named
    # Every block that prints anything ends with its scripts, so this needs no parts of its own.
    alone = Output("Only “Reproduce this”, for a block that prose alone quotes.", lambda _: [])
    return replace(view, outputs={**view.outputs, "reproduce": alone})
