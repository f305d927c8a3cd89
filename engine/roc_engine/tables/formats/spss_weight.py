"""Find the column that an SPSS file was saved as weighted by. pyreadstat does not report it.

The layouts are those of the appendixes on system and portable files in PSPP's developer guide.
"""

import re
import struct
from collections.abc import Sequence

_LAYOUT_CODE, _WEIGHT_INDEX, _FIRST_RECORD = 64, 76, 176  # offsets in a system file
_PORTABLE_START = re.compile(rb"SPSSPORT.8/.{8}6/.{6}")  # with the version, date and time


def system_weight(content: bytes, numeric_names: Sequence[str]) -> str | None:
    """Return the name of a .sav file's weight column, given its numeric columns in order."""
    order = "<" if content[_LAYOUT_CODE] else ">"
    (index,) = struct.unpack_from(f"{order}i", content, _WEIGHT_INDEX)
    if index <= 0:
        return None
    # The index counts records, of which a column of text has one for every 8 bytes.
    offset, numeric = _FIRST_RECORD, 0
    for _ in range(index - 1):
        _, width, has_label, missing_values = struct.unpack_from(f"{order}4i", content, offset)
        numeric += width == 0
        offset += 32
        if has_label:
            (length,) = struct.unpack_from(f"{order}i", content, offset)
            offset += 4 + (length + 3) // 4 * 4
        offset += 8 * abs(missing_values)
    return numeric_names[numeric]


def portable_weight(content: bytes) -> str | None:
    """Return the name of a .por file's weight column."""
    lines = (line.ljust(80) for line in content[:4000].splitlines())
    rest = _PORTABLE_START.split(b"".join(lines), maxsplit=1)[-1]
    # A record is a tag and a number in base 30, which but for tags 4 and 5 is a text's length.
    while record := re.match(rb"([1-6]) *([0-9A-T]+)/", rest):
        end = record.end() + (0 if record[1] in b"45" else int(record[2], 30))
        if record[1] == b"6":
            return rest[record.end() : end].decode("latin-1")
        rest = rest[end:]
    return None
