"""Order the calculator's results, both the example's and the reader's."""

from msgspec import structs

from roc_docs_plugin.render.rendered import Rendered


def warnings_first(rendered: Rendered) -> Rendered:
    """Move the warnings that concern every output, such as a wrong direction, to the top."""
    pieces = sorted(rendered.pieces, key=lambda piece: piece.id != "warnings")
    return structs.replace(rendered, pieces=pieces)
