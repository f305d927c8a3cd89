"""One block as it was written."""

import posixpath
import re
from functools import cached_property
from typing import Any
from urllib.parse import quote

from roc_docs_plugin.config.fingerprints import fingerprint
from roc_docs_plugin.config.options import SiteLimits
from roc_docs_plugin.config.presentation import PageKeys
from roc_docs_plugin.config.references import ID
from roc_docs_plugin.pages.yaml_text import YamlError, read_yaml
from roc_docs_plugin.problems import Place, Problem, ProblemError
from roc_engine.errors import InputError, KeyPath
from roc_engine.keys.checking import check, fields

_LOOKS = ("labels", "figure", "tables", "outputs", "expect")


def link_to(page: str, here: str) -> str:
    """Write the target of a Markdown link to a page, from the page `here`."""
    return quote(posixpath.relpath(f"/{page}", posixpath.dirname(f"/{here}")))


class Block:
    """A block, whose `place` is its opening fence. Keys are as typed, and not yet checked."""

    def __init__(
        self, page: str, place: Place, text: str, limits: SiteLimits, is_as_written: bool = True
    ) -> None:
        self.page, self.place, self.text = page, place, text
        self.problems: list[Problem] = []  # those that leave nothing more to check
        self.keys: dict[str, Any] = {}
        self._lines: dict[KeyPath, int] = {}
        self._is_as_written = is_as_written
        # As Markdown got it, if another plugin has changed its words, as one for citations does.
        self.reworded: Block = self
        try:
            self.keys, self._lines = read_yaml(text, limits)
            name = self.keys.get("id")
        except YamlError as error:
            self.problems.append(Problem(self._line(error.line), error.message))
            # With its id known, the sentences that quote it raise no errors of their own.
            found = re.search(rf"^id: *({ID})", text, re.M)
            name = found[1] if found else None
        self.id = str(name) if isinstance(name, str) else None
        if self.id is not None and not re.fullmatch(ID, self.id):
            message = (
                f"`{self.id}` cannot be an id. Start with a letter; use letters, digits, _ and -."
            )
            self.problems.append(Problem(self.line_of("id"), message))

    def _line(self, offset: int) -> Place:
        return (
            self.place._replace(line=self.place.line + 1 + offset)
            if self._is_as_written
            else self.place
        )

    def line_of(self, *key: str | int) -> Place:
        """Find where a key stands, or else the nearest key that holds it."""
        while key and key not in self._lines:
            key = key[:-1]
        return (
            self._line(self._lines[key])
            if key
            else self.place._replace(line=max(self.place.line, 1))
        )

    def error(self, error: InputError) -> ProblemError:
        return ProblemError(Problem(self.line_of(*key), message) for message, key in error.faults)

    @cached_property
    def page_keys(self) -> PageKeys:
        if self.problems:
            raise ProblemError(self.problems)
        try:
            return check(PageKeys, {k: v for k, v in self.keys.items() if k in fields(PageKeys)})
        except InputError as error:
            raise self.error(error) from None

    @property
    def analysis_keys(self) -> dict[str, Any]:
        """Return the keys that `from` passes on."""
        return {k: v for k, v in self.keys.items() if k == "method" or k not in fields(PageKeys)}

    @property
    def anchor(self) -> str:
        return f"roc-{self.id}" if self.id else ""

    def anchor_of(self, part: str) -> str:
        return f"{self.anchor}--{part}" if self.id else ""

    def differs_only_in_words(self, other: "Block") -> bool:
        def unworded(keys: dict[str, Any]) -> dict[str, Any]:
            inner = {k: unworded(v) if isinstance(v, dict) else v for k, v in keys.items()}
            return {k: v for k, v in inner.items() if k not in ("title", "caption", "notes")}

        def parts(keys: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
            looks: dict[str, Any] = {k: keys[k] for k in ("figure", "outputs") if k in keys}
            return unworded(looks), {k: v for k, v in keys.items() if k not in looks}

        return not other.problems and parts(self.keys) == parts(other.keys)

    @property
    def settings_anchor(self) -> str:
        """Name the place at its page's foot where a block that shows nothing has its settings."""
        return f"roc-{self.id or self.identity.rpartition('~')[2]}--settings"

    def address_from(self, page: str, part: str = "") -> str:
        """Write the target of a Markdown link to this block from another page."""
        anchor = self.anchor_of(part) if part else self.anchor
        return f"{link_to(self.page, page)}#{anchor}".removesuffix("#")

    @cached_property
    def identity(self) -> str:
        """Name the block by its page and id or, without an id, by what it computes."""
        computed = {k: v for k, v in self.keys.items() if k not in _LOOKS}
        if isinstance(show := computed.get("show"), list):
            computed["show"] = sorted(map(str, show))
        return f"{self.page}#{self.id or '~' + fingerprint(dict(sorted(computed.items())))[:12]}"
