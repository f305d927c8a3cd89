"""What runs in the reader's browser: from the form to finished HTML.

The data are the reader's own, so the result stands before the privacy gate.
"""

import json
import re
from functools import lru_cache
from typing import Any

import msgspec
from markupsafe import Markup
from msgspec import Struct, structs

from roc_docs_plugin.calculator import columns
from roc_docs_plugin.calculator.form import (
    MOST_BYTES,
    MOST_ROWS,
    Choice,
    Form,
    settings,
    typed_rows,
)
from roc_docs_plugin.calculator.runtime import ON_DEMAND
from roc_docs_plugin.compute.computed import Computed
from roc_docs_plugin.config.options import SiteLimits
from roc_docs_plugin.config.presentation import Labels
from roc_docs_plugin.config.templates import environment
from roc_docs_plugin.pages.yaml_text import YamlError, read_yaml
from roc_docs_plugin.render.html import render
from roc_docs_plugin.render.literals import as_yaml
from roc_docs_plugin.render.look import Look
from roc_docs_plugin.render.rendered import standalone_html
from roc_docs_plugin.render.views import view_of
from roc_docs_plugin.render.views.subject import joined
from roc_engine.errors import InputError
from roc_engine.keys.checking import Bare, check
from roc_engine.keys.data import SOURCE_KEYS
from roc_engine.methods.roc.analysis import roc
from roc_engine.methods.roc.keys import RocKeys
from roc_engine.tables.file import DataFile

_LIMITS = SiteLimits(rows=MOST_ROWS, cells=10 * MOST_ROWS, file_bytes=20 * MOST_BYTES)
_NO_WORKBOOKS = "the part that reads workbooks could not be loaded. Try again, or paste the cells."
_NOT_LOADED = {
    "scipy": "these settings need SciPy, which could not be loaded. It is used to compare "
    "independent groups or three scores, and for exact intervals and smooth curves. Try again, "
    "leave those out, or run this block on your own computer with `roc-docs run`.",
    "python_calamine": _NO_WORKBOOKS,
    "xlrd": _NO_WORKBOOKS,
    "bs4": "the part that reads accented letters could not be loaded. Try again.",
}


class Request(Struct, frozen=True):
    form: Form
    look: Look


class Answer(Struct):
    form: Form  # with the picks that fit the table
    sheets: list[str] = []
    choices: list[Choice] | None = None  # None if no table was read
    ask: str = ""  # what is still to be picked
    result: str = ""
    error: str = ""
    needs: list[str] = []  # packages to load before asking again; `error` is for if they fail


def answer(request: str, upload: Any = b"") -> str:
    """JSON in and JSON out. `upload` is the content of the file that the form names."""
    asked = msgspec.json.decode(request, type=Request)
    found, block = Answer(asked.form), ""
    try:
        more = _more_keys(asked.form.more)
        file = _read_table(found, bytes(upload), more) if asked.form.source == "table" else None
        if not found.ask:
            keys, block = _block(found.form, more, asked.look.show)
            found.result = _result(found.form, keys, file, asked.look, block)
    except InputError as error:
        found.error = _error_html([fault.message for fault in error.faults])
    except ModuleNotFoundError as error:
        if (module := str(error.name).partition(".")[0]) not in ON_DEMAND:
            raise
        found.needs, found.error = ON_DEMAND[module], _error_html([_NOT_LOADED[module]], block)
    found.form = structs.replace(found.form, text="")
    return msgspec.json.encode(found).decode()


def _more_keys(text: str) -> dict[str, Any]:
    if all(line.lstrip()[:1] in ("", "#") for line in text.splitlines()):
        return {}
    try:
        return read_yaml(text, _LIMITS)[0]
    except YamlError as error:
        line = max(error.line, 0) + 1
        raise InputError(f"in “More settings”, line {line}, {error.message}") from None


@lru_cache(maxsize=1)
def _file(name: str, content: bytes) -> DataFile:
    """Other settings for the same table do not parse it again."""
    return DataFile(name, content)


def _read_table(found: Answer, upload: bytes, more: dict[str, Any]) -> DataFile:
    """Note the table's sheets and columns as soon as they are known, whatever fails later."""
    form = found.form
    if not (form.file_name or form.text.strip()):
        raise InputError("there are no data yet. Paste a table, or choose a file.")
    file = _file(form.data_name, upload if form.file_name else form.text.encode())
    tops = columns.first_rows(file, _LIMITS)
    sheet = form.sheet if form.sheet in tops else next(iter(tops))
    found.sheets = list(tops) if len(tops) > 1 else []
    found.form = form = structs.replace(form, sheet=sheet if found.sheets else "")
    header = (True if "header" in more else None) if form.has_header else False
    found.choices = columns.choices(file, sheet, tops[sheet], header, _LIMITS)
    found.form = columns.fitted(form, found.choices)
    if lacking := columns.still_to_pick(found.form, found.choices):
        found.ask = f"Choose {joined(lacking)}, and compute again."
    return file


def _block(form: Form, more: dict[str, Any], show: list[str]) -> tuple[dict[str, Any], str]:
    """The keys to run, and the same keys as a block for a guide."""
    rows, own = typed_rows(form), settings(form)
    for key in more:
        if key in own or key in SOURCE_KEYS:
            raise InputError(
                f"the form above already gives `{key}`. Take it out of “More settings”."
            )
    if "cutoffs" not in more:
        own.setdefault("cutoffs", {})
    lines = [
        *(f"{key}: {_in_brackets(value)}" for key, value in rows.items()),
        as_yaml(own),
        form.more,
        f"show: [{', '.join(name for name in show if name != 'calculator')}]",
    ]
    text = "\n".join(filter(None, map(str.rstrip, lines)))
    return rows | own | more, f"```roc-run\n{text}\n```"


def _in_brackets(value: dict[str, Any] | list[Bare]) -> str:
    """Typed values as YAML, which its own writer would take seconds over."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_in_brackets(each)}' for key, each in value.items())}}}"
    words = (json.dumps(v, ensure_ascii=False) if v.number() is None else v for v in value)
    return f"[{', '.join(words)}]"


def _result(form: Form, keys: dict[str, Any], file: DataFile | None, look: Look, block: str) -> str:
    labels = check(Labels, keys.pop("labels", {}))
    # The form opens with the default cut-off typed in, which is not yet a choice of the reader's.
    gives_cutoffs = look.gives_cutoffs or keys.get("cutoffs") != {"youden": "youden"}
    look = structs.replace(look, labels=labels, gives_cutoffs=gives_cutoffs)
    arguments = msgspec.to_builtins(check(RocKeys, keys))
    result = roc(**arguments | ({"data": file} if file else {}), limits=_LIMITS.of_engine)
    computed = Computed(result.record(view_of("roc").needs(look.show)), json.dumps(arguments))
    rendered = render(look.subject(computed), look.show, kit=None)
    parts = standalone_html(rendered)
    return str(_macros().result(form, Markup(parts), block))


def _error_html(messages: list[str], block: str = "") -> str:
    # A reader cannot change a site's options.
    own_computer = "For more, run roc-docs on your own computer."
    messages = [re.sub(r"If you mean it, raise .*", own_computer, text) for text in messages]
    unnamed = "untick “The columns have names”"
    messages = [re.sub(r"add `header: false` and [^.]*", unnamed, text) for text in messages]
    names_a_key = any(
        key in RocKeys.__struct_fields__ and key not in Form.__struct_fields__
        for text in messages
        for key in re.findall(r"`(\w+)", text)
    )
    return str(_macros().error(messages, names_a_key, block))


def _macros() -> Any:
    return environment().get_template("html/calculator.html.jinja").module
