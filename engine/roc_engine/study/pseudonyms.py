"""Make pseudonyms for the ids in `where`, and turn them back with the data file.

A pseudonym is a digest of the id that is keyed with the file's content, so it says nothing to
somebody who lacks the file, or who has only its SHA-256.
"""

import hmac
from collections.abc import Iterable, Mapping
from functools import partial

from msgspec import structs

from roc_engine.errors import InputError, KeyPath
from roc_engine.keys.data import Condition, TableKeys, Where, is_hidden_id, labels_of
from roc_engine.keys.limits import Limits
from roc_engine.keys.spelling import Meaning
from roc_engine.machine import unix_line_ends
from roc_engine.study.imputed_sets import count_sets
from roc_engine.tables.column import Column
from roc_engine.tables.fetching import fetch
from roc_engine.tables.file import DataFile
from roc_engine.tables.source import opened

_DIGITS = 16


class IdColumn:
    """A column of a data file, whose labels may be ids."""

    def __init__(self, column: Column, files: list[DataFile], sets: int = 1) -> None:
        self._labels = column.labels(ids=True)
        self.distinct, self.rows = len(self._labels.words), len(self._labels.codes) // sets
        self._files = files
        self._as_in_file = {meant: meant for meant in self._labels.meanings}  # 7.0 may be 7 there

    def digest(self, label: str) -> str | None:
        """Return the digest of a label, or None if no row has it."""
        [meant] = self._labels.named(label)
        return self._digest(self._as_in_file[meant]) if meant in self._as_in_file else None

    def by_digest(self) -> dict[str, str]:
        """Return each label under its digest."""
        return dict(zip(map(self._digest, self._labels.meanings), self._labels.words, strict=True))

    def _digest(self, meant: Meaning) -> str:
        key = b"".join(file.once("id key", partial(_key, file)) for file in self._files)
        return hmac.digest(key, str(meant).encode(), "sha256").hex()[:_DIGITS]


def _key(file: DataFile) -> bytes:
    # Git may change a file's line ends.
    return hmac.digest(b"ids", unix_line_ends(file.content), "sha256")


def _files(keys: TableKeys, limits: Limits) -> list[DataFile]:
    """Open the files of a table. All of them key its pseudonyms, as one may be public."""
    each = (opened(holder.data, limits) for holder in keys.own_data)
    return [file for file in each if isinstance(file, DataFile)]


def tested_columns(sources: Iterable[TableKeys], name: str, limits: Limits) -> list[IdColumn]:
    """Read a column in each of these sources that is a file, and whose `where` tests it."""
    path, tested = ("where", name), []
    for source in sources:
        if name in (source.where or {}) and (files := _files(source, limits)):
            table, columns = fetch(source, {path: name}, limits)
            tested.append(IdColumn(columns[path], files, count_sets(source, table, limits)))
    return tested


def with_real_ids(keys: TableKeys, columns: Mapping[KeyPath, Column], limits: Limits) -> Where:
    """Return the keys' `where`, with the id that each pseudonym stands for."""
    where = dict(keys.where or {})
    for name, test in where.items():
        if not any(map(is_hidden_id, labels := labels_of(test))):
            continue
        files = _files(keys, limits)
        ids = IdColumn(columns["where", name], files).by_digest() if files else {}
        real = [_real_id(label, ids, name) if is_hidden_id(label) else label for label in labels]
        where[name] = (
            structs.replace(test, other_than=real) if isinstance(test, Condition) else real
        )
    return where


def _real_id(pseudonym: str, ids: Mapping[str, str], column: str) -> str:
    for digest in pseudonym.split():
        if digest in ids:
            return ids[digest]
    raise InputError(
        f"`where` has a hidden id that this data file cannot reveal. Ask the authors which "
        f"`{column}` it stands for, and put that in its place.",
        "where",
        column,
    )
