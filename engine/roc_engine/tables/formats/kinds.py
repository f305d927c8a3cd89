"""Tell a file's kind from its first bytes, since its name may say otherwise."""

import io
import re
from pathlib import PurePath
from typing import Literal

from roc_engine.errors import InputError
from roc_engine.tables.file import DataFile

WorkbookKind = Literal["xlsx", "xls", "ods"]
PackageKind = Literal["sav", "por", "dta", "sas7bdat", "xport"]
Kind = Literal["text", "parquet"] | WorkbookKind | PackageKind

_HEAD_BYTES = 1024
_READ: dict[bytes, Kind] = {
    rb"\xd0\xcf\x11\xe0": "xls",
    rb"PAR1\x15": "parquet",
    rb"\$FL[23]": "sav",
    rb".{0,80}SPSS PORT FILE": "por",
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": "dta",
    rb"\x00{12}\xc2\xea\x81\x60": "sas7bdat",
    rb"HEADER RECORD\*{7}LIB": "xport",
}
_UNPACK = "Unpack it, and name the file inside"
_EXPORT = "Save the table as CSV"
_FROM_R = "Save the data frame with `write.csv`"
_REFUSED = {
    rb"RD[XA][23]\n|[XA]\n\x00\x00\x00": ("an R data file", _FROM_R),
    rb"\x1c\x00{7}ENCRYPTED": ("an SPSS file with a password", "Save a copy without one"),
    rb"PARE(?s:.{0,20})[\x00-\x08]": ("an encrypted Parquet file", "Save a copy that is not"),
    rb"\x1f\x8b": ("compressed with gzip", _UNPACK),
    rb"BZh[1-9]1AY": ("compressed with bzip2", _UNPACK),
    rb"\xfd7zXZ": ("compressed with xz", _UNPACK),
    rb"\x28\xb5\x2f\xfd": ("compressed with Zstandard", _UNPACK),
    rb"7z\xbc\xaf": ("a 7-Zip archive", _UNPACK),
    rb"\x00{12}\xc2\xea\x81\x63": ("a SAS catalogue of formats", "Name the .sas7bdat file"),
    rb"ARROW1\x00|FEA1\x00": ("a Feather file", "Save the table as Parquet"),
    rb"SQLite format 3\x00": ("an SQLite database", _EXPORT),
    rb"%PDF": ("a PDF", _EXPORT),
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml)": ("HTML or XML", _EXPORT),
    rb"version https://git-lfs": ("a Git LFS pointer, not the data", "Run `git lfs pull`"),
}
# R compresses its files, so only their names tell them from other compressed files.
_R_SUFFIXES = (".rds", ".rda", ".rdata")


def kind_of(file: DataFile) -> Kind:
    """Return the kind of a file that can be read. Any other is refused by its name."""
    head = file.content[:_HEAD_BYTES]
    if head.startswith(b"PK\x03\x04"):
        return _zipped_kind(file)
    for start, kind in _READ.items():
        if re.match(start, head, re.DOTALL):
            return kind
    for start, (what, remedy) in _REFUSED.items():
        if re.match(start, head):
            if PurePath(file.name).suffix.lower() in _R_SUFFIXES and remedy == _UNPACK:
                raise _refusal(file, "an R data file", _FROM_R)
            raise _refusal(file, what, remedy)
    return "text"


def _zipped_kind(file: DataFile) -> Kind:
    import zipfile  # it loads the compression libraries

    try:
        names = zipfile.ZipFile(io.BytesIO(file.content)).namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise _refusal(file, "a damaged workbook or zip archive", "Save it again") from None
    parts = {name.replace("\\", "/").lower() for name in names}
    if "content.xml" in parts:
        return "ods"
    if "xl/workbook.bin" in parts:
        raise _refusal(file, "a binary Excel workbook (.xlsb)", "Save it as xlsx")
    if "word/document.xml" in parts:
        raise _refusal(file, "a Word document", _EXPORT)
    if "index/document.iwa" in parts:
        raise _refusal(file, "an Apple Numbers document", "Export it as xlsx")
    if "[content_types].xml" in parts:
        return "xlsx"
    raise _refusal(file, "a zip archive", _UNPACK)


def _refusal(file: DataFile, what: str, remedy: str) -> InputError:
    return InputError(f"the file {file.name} is {what}. {remedy}.", "data")
