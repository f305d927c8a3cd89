"""The names of `roc_engine.authoring` that load NumPy. Import them from there."""

from roc_engine.entry import takes
from roc_engine.errors import CellError
from roc_engine.keys.imputation import agreed, rows_per_person
from roc_engine.results.counted import CountedResult
from roc_engine.results.result import Estimate, Estimated, Named, Result, Values
from roc_engine.study import Classes, CompleteRows, load_classes, load_rows, load_study, load_test
from roc_engine.study.apparent import with_apparent
from roc_engine.study.dichotomy import is_binary
from roc_engine.study.endings import read_endings
from roc_engine.study.indeterminate import advise_on_missing_codes
from roc_engine.study.markers import asked_scores, by_name, directions
from roc_engine.study.natural_order import natural_order
from roc_engine.study.people import add_nesting, add_size
from roc_engine.study.sampling import samplings
from roc_engine.study.scored import positive_outcome, read_scored, split_outcome
from roc_engine.study.splitting import split_rows
from roc_engine.study.subgroups import Subgroup, add_subgroups
from roc_engine.synthetic.drawing import draw_studies, true_auc, true_rates
from roc_engine.tables.cells import EXACT_INTEGERS, NumberCells
from roc_engine.tables.column import Column, ColumnLabels
from roc_engine.tables.fetching import fetch
from roc_engine.tables.file import DataFile
from roc_engine.tables.formats.decoding import decoded
from roc_engine.tables.formats.kinds import kind_of
from roc_engine.tables.labelled import LabelledCells
from roc_engine.tables.predicted import RiskCells, log_odds, risks, term_values, unusable
from roc_engine.tables.source import opened
