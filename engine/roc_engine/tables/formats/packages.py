"""Read SPSS, Stata and SAS files, with their labels and declared missing values."""

import io
import re
import struct
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyreadstat

from roc_engine.errors import InputError
from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import tidy
from roc_engine.tables.cells import Cells, NumberCells
from roc_engine.tables.file import DataFile
from roc_engine.tables.formats.decoding import NAME_THE_ENCODING, require_distinct_labels
from roc_engine.tables.formats.kinds import PackageKind
from roc_engine.tables.formats.spss_weight import portable_weight, system_weight
from roc_engine.tables.formats.stored import stored_cells
from roc_engine.tables.labelled import LabelledCells
from roc_engine.tables.table import DataTable, Wanted, find_columns

_READERS: dict[PackageKind, tuple[str, Any]] = {
    "sav": ("SPSS", pyreadstat.read_sav),
    "por": ("SPSS", pyreadstat.read_por),
    "dta": ("Stata", pyreadstat.read_dta),
    "sas7bdat": ("SAS", pyreadstat.read_sas7bdat),
    "xport": ("SAS", pyreadstat.read_xport),
}
_XPORT_RECORD = 80  # bytes
_SAS_CHARACTER_SET_AT, _SAS_UTF8 = 70, b"\x14"
# Formats up to 117, of Stata 13, state no encoding.
_OLD_STATA = re.compile(rb"[^<]|<stata_dta><header><release>117")


class _UndecodableError(InputError):
    """Some text in the file is not in the encoding that it was read in."""


def package_table(
    file: DataFile, kind: PackageKind, wanted: Wanted, limits: Limits, encoding: str | None
) -> DataTable:
    """Return the wanted columns, with text in `encoding` or else in the one that the file states.

    If it states none, or has text in another, each text is read as UTF-8 or else as Windows-1252.
    """
    is_old_stata = kind == "dta" and _OLD_STATA.match(file.content)
    if encoding or not is_old_stata:
        try:
            return _PackageReader(file, kind, encoding).table(wanted, limits)
        except _UndecodableError:
            if encoding or kind == "por":
                raise
    table = _PackageReader(file, kind, "latin1", is_bytewise=True).table(wanted, limits)
    require_distinct_labels(table)
    return table


@dataclass(frozen=True)
class _PackageReader:
    file: DataFile
    kind: PackageKind
    encoding: str | None
    is_bytewise: bool = False  # each byte arrives as one character, for `_text` to decode

    def table(self, wanted: Wanted, limits: Limits) -> DataTable:
        file, mode = self.file, (self.encoding, self.is_bytewise)
        facts = file.once(mode, lambda: self._read(metadataonly=True)[1])
        stored = [name or "" for name in facts.column_names]
        names = list(map(self._text, stored))
        found = find_columns(names, wanted, file.name)
        rows = facts.number_rows or 0  # not every format states it
        limits.require("rows", rows, f"rows in {file.name}", "data")
        limits.require("cells", rows * len(found), f"cells in use in {file.name}", "data")
        in_use = sorted({stored[at] for at in found.values()})
        read = file.once((mode, *in_use), partial(self._columns, in_use))
        labels = {key: facts.column_labels[at] or "" for key, at in found.items()}
        return DataTable(
            {key: (tidy(names[at]), read[stored[at]]) for key, at in found.items()},
            names,
            file.name,
            identity=file.content,
            is_file=True,
            variable_labels={key: tidy(self._text(label)) for key, label in labels.items()},
            weighted_by=self._text(self._weight_column(facts) or ""),
        )

    def _columns(self, names: list[str]) -> dict[str, Cells]:
        try:
            values, facts = self._read(usecols=names)
        except OverflowError:
            for name in names[:-1]:  # the first that fails alone is the one to name
                self._columns([name])
            raise InputError(
                f"`{self._text(names[-1])}` in {self.file.name} has a date outside the years 1 to "
                "9999. Mend it or, if the column holds no dates, give it a number's format.",
                "data",
            ) from None
        return {name: self._cells(name, list(values[name]), facts) for name in names}

    def _cells(self, name: str, values: list[Any], facts: Any) -> Cells:
        if not values:
            raise InputError(f"the file {self.file.name} has no rows.", "data")
        stored_as = facts.readstat_variable_types[name]
        if self.is_bytewise and stored_as == "string":
            decoded = {text: self._text(text or "") for text in set(values)}
            values = [decoded[text] for text in values]
        cells = stored_cells(values)
        # Stata's default type has single precision, where 0.7 is 0.699999988.
        is_single = stored_as == "float"
        if is_single and isinstance(cells, NumberCells) and cells.values.dtype.kind == "f":
            cells = NumberCells(cells.values.astype(np.float32), cells.masked)
        if labels := facts.variable_value_labels.get(name):
            texts = {self._text(_code(code)): self._text(str(labels[code])) for code in labels}
            cells = LabelledCells.of(cells, texts)
        has_text = self.is_bytewise and not isinstance(cells, NumberCells)
        if has_text and any("\ufffd" in word for word in cells.words().spellings):
            raise self._undecodable("UTF-8 or Windows-1252")
        return cells

    def _text(self, text: str) -> str:
        """Decode what was read byte by byte: as UTF-8 if it is that, else as Windows-1252."""
        if not self.is_bytewise:
            return text
        try:
            return text.encode("latin-1").decode()
        except UnicodeDecodeError:
            return text.encode("latin-1").decode("windows-1252", errors="replace")

    def _weight_column(self, facts: Any) -> str | None:
        if self.kind != "sav":
            return portable_weight(self.file.content) if self.kind == "por" else None
        types = facts.readstat_variable_types
        try:
            return system_weight(self.file.content, [n for n in types if types[n] != "string"])
        except (struct.error, IndexError):
            raise self._damaged() from None

    def _read(self, **options: object) -> Any:
        """Call pyreadstat, and turn its errors into ours, except that for a date out of range."""
        if _is_cut_short(self.file.content, self.kind):
            raise self._damaged()
        stream = io.BytesIO(self.file.content)
        if self.encoding:
            options["encoding"] = self.encoding
            if self.kind == "sas7bdat":  # ReadStat refuses an unknown code even then
                stream.seek(_SAS_CHARACTER_SET_AT)
                stream.write(_SAS_UTF8)
                stream.seek(0)
        package, read = _READERS[self.kind]
        try:
            return read(stream, output_format="dict", **options)
        except Exception as error:  # a damaged file can raise nearly anything
            if isinstance(error, OverflowError) and "usecols" in options:
                raise
            if isinstance(error, UnicodeDecodeError) or "convert string" in str(error):
                raise self._undecodable(self.encoding or "the encoding that it states") from error
            if "character set" in str(error):
                named = f"`{self.encoding}`" if self.encoding else "the one that it states"
                raise InputError(
                    f"the {package} file {self.file.name} cannot be read, because its character "
                    f"set, {named}, is unknown. {NAME_THE_ENCODING}.",
                    "encoding" if self.encoding else "data",
                ) from error
            raise self._damaged() from error

    def _undecodable(self, encoding: str) -> InputError:
        message = f"the file {self.file.name} has text that is not in {encoding}."
        return _UndecodableError(f"{message} {NAME_THE_ENCODING}.", "data")

    def _damaged(self) -> InputError:
        problem = "is damaged or cut short. Save it again"
        if self.kind == "sas7bdat":  # ReadStat cannot tell which
            problem = "is damaged, cut short or encrypted. Save it again, without a password"
        return InputError(f"the {_READERS[self.kind][0]} file {self.file.name} {problem}.", "data")


def _is_cut_short(content: bytes, kind: PackageKind) -> bool:
    """Detect a cut that ReadStat would pass, leaving out the last rows or the value labels."""
    if kind == "xport":
        return len(content) % _XPORT_RECORD != 0
    return content.startswith(b"<stata_dta>") and b"</stata_dta>" not in content[-100:]


def _code(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
