"""Put a model's predictors in a clean copy, so that a reader can apply the model again."""

import numpy as np

from roc_engine.stats.sample import Mask
from roc_engine.tables.cells import Numbers, WordCells, either
from roc_engine.tables.predicted import RiskCells
from roc_engine.tables.writing import Sheet


def enter_predictors(sheet: Sheet, risks: RiskCells, unused: Mask | None) -> None:
    """Enter each predictor once, under its own name, and blank in the rows that no curve uses."""
    categories = {term.column for term in risks.model.factors if term.level is not None}
    for name, column in risks.predictors.items():
        if column.name in sheet.columns:
            continue
        if name in categories:
            labels = column.labels()
            codes = labels.codes + 1 if unused is None else np.where(unused, 0, labels.codes + 1)
            sheet.add(column.name, WordCells(codes, ["", *labels.words]))
        else:
            values, absent = column.numbers()
            sheet.add(column.name, Numbers(values, either(absent, unused)))
