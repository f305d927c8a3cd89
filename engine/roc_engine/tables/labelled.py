"""Cells whose codes have value labels, as in SPSS and Stata."""

from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from roc_engine.keys.spelling import Meaning, meaning, tidy
from roc_engine.stats.sample import Indices
from roc_engine.tables.cells import Cells, NumberCells, Numbers, WordCells, either


class LabelledCells(Struct, frozen=True):
    """Read as numbers these are the codes, and as words the labels. A code may have no label."""

    codes: Cells
    labels: Mapping[Meaning, str]  # by code

    @classmethod
    def of(cls, codes: Cells, labels: Mapping[str, str]) -> "LabelledCells":
        """Label the codes. Codes that share a label stay apart, as `Other (8)` and `Other (9)`."""
        labels = {tidy(code): tidy(label) for code, label in labels.items() if tidy(label)}
        bare = {meaning(tidy(code)) for code in codes.words().spellings} - set(map(meaning, labels))
        uses = Counter([*map(meaning, labels.values()), *bare])
        return cls(
            codes,
            {
                meaning(code): label if uses[meaning(label)] == 1 else f"{label} ({code})"
                for code, label in labels.items()
            },
        )

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, rows: Indices) -> "LabelledCells":
        return replace(self, codes=self.codes.take(rows))

    def numbers(self, decimal: str | None) -> Numbers:
        return self.codes.numbers(decimal)

    def words(self) -> WordCells:
        cells = self.codes.words()
        labels = [self.labels.get(meaning(tidy(code)), code) for code in cells.spellings]
        return WordCells(cells.codes, labels)

    def named(self, meant: Meaning) -> Meaning:
        """Return the meaning of the label that a key names, by itself or else by its code."""
        if meant in self.labels and meant not in map(meaning, self.labels.values()):
            return meaning(self.labels[meant])
        return meant

    def code_of(self, word: str) -> Meaning:
        """Return the code of one of `words()`."""
        codes = (code for code, label in self.labels.items() if meaning(label) == meaning(word))
        return next(codes, meaning(word))

    def without(self, missing: Collection[Meaning]) -> "LabelledCells":
        """Return these cells, empty where their label or code is among `missing`."""
        dropped = set(map(self.named, missing))
        cells = self.codes.words()
        is_dropped = np.array([meaning(tidy(word)) in dropped for word in self.words().spellings])
        if not is_dropped.any():
            return self
        if isinstance(self.codes, NumberCells):
            masked = either(self.codes.masked, is_dropped[cells.codes])
            return replace(self, codes=NumberCells(self.codes.values, masked))
        kept = np.where(is_dropped, "", np.array(cells.spellings, object)).tolist()
        return replace(self, codes=WordCells(cells.codes, kept))
