"""Fetch columns as a study does, and look at the table itself."""

from pathlib import Path

from roc_engine.keys.limits import Limits
from roc_engine.tables.fetching import fetch
from roc_engine.tables.file import DataFile
from tests.engine.data.loading import keys_for

FILES = Path(__file__).parent / "files"


def saved(name):
    return DataFile(name, (FILES / name).read_bytes())


def fetched(data, header=None, missing_codes=None, **names):
    keys = keys_for(data=data, header=header, missing_codes=missing_codes)
    table, columns = fetch(keys, {(role,): name for role, name in names.items()}, Limits())
    return table, {role: column for (role,), column in columns.items()}


def words(column):
    cells = column.cells.words()
    return [cells.spellings[code] for code in cells.codes]
