"""The reference of keys and outputs, from the declarations that validate them."""

import json
import re
from collections.abc import Collection, Iterator

from msgspec import structs

from roc_docs_plugin.config.methods import keys_of, working_methods
from roc_docs_plugin.config.options import Options
from roc_docs_plugin.config.presentation import PageKeys
from roc_docs_plugin.config.templates import render
from roc_docs_plugin.problems import Place
from roc_docs_plugin.render.views import view_of
from roc_docs_plugin.site import Site
from roc_engine.keys.checking import describe, fields
from roc_engine.keys.data import StudyKeys
from roc_engine.keys.declaring import Keys
from roc_engine.keys.outline import OutlinedKey, default_of, outline


def markdown(site: Site, page: str, place: Place) -> str:
    data = fields(StudyKeys)
    explained: set[type[Keys]] = set()

    def rows(keys: type[Keys], skipped: Collection[str] = ()) -> list[tuple[str, ...]]:
        return list(_rows(outline(keys, explained, skipped)))

    def data_keys(method: str) -> list[str]:
        own = fields(keys_of(method)).items()
        return [name for name, key in own if name in data and data[name].type == key.type]

    shared = {"Page keys": rows(PageKeys), "Data keys": rows(StudyKeys)}
    methods = [
        {
            "name": method,
            "about": keys_of(method).__doc__,
            "data_keys": data_keys(method),
            "rows": rows(keys_of(method), data_keys(method)),
            "view": view_of(method),
        }
        for method in working_methods()
    ]
    return render(
        "markdown/reference.md.jinja",
        shared=shared,
        methods=methods,
        options=rows(Options),
        data=data,
    )


def _rows(entries: list[OutlinedKey], prefix: str = "") -> Iterator[tuple[str, ...]]:
    """Yield a row for each key, and then for the keys inside it."""
    for name, key, choices, inner in entries:
        takes = re.sub(r" with the keys .*?(?= or |$)", "", describe(choices))
        yield prefix + name, choices[0].description, takes, _default(key)
        for containers, _, own in inner:
            steps = "".join(".NAME" if container is dict else "[]" for container in containers)
            yield from _rows(own, f"{prefix}{name}{steps}.")


def _default(key: structs.FieldInfo) -> str:
    if key.required:
        return "required"
    default = default_of(key)
    return "" if default in (None, [], {}) else f"`{json.dumps(default).replace(chr(34), '')}`"
