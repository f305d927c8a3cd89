"""All that a method needs of the engine, but for `stats`. The built-in methods use nothing else.

The names that the manual shows stay as they are from release to release. Those that need NumPy are
in `with_numpy` and load on first use, so a module of keys can import from here and stay quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from roc_engine.errors import InputError, KeyPath, listed, suggestion
from roc_engine.expressions.as_r import as_r, r_literal
from roc_engine.expressions.scalars import derived
from roc_engine.expressions.syntax import Node, names_in, parse_sum
from roc_engine.keys.checking import check, fields
from roc_engine.keys.columns import asked_columns
from roc_engine.keys.cutoffs import (
    CHOSEN_WARNING,
    CRITERIA,
    ORIGINS,
    ClusterInterval,
    Criterion,
    Indeterminate,
    OneRule,
    Prevalence,
    Proportions,
    Rule,
    as_rule,
    refuse_with_cluster,
)
from roc_engine.keys.data import (
    ClassKeys,
    Direction,
    GroupOrder,
    OutcomeKeys,
    SampleKeys,
    Samples,
    StudyKeys,
    TableKeys,
    YesNoKeys,
    check_splitting,
    is_named_like_an_id,
)
from roc_engine.keys.declaring import (
    DEFAULT_SEED,
    Count,
    Keys,
    Label,
    Level,
    Positive,
    Probability,
    Proportion,
    Resamples,
    Role,
    Score,
    Seed,
    about,
    column,
)
from roc_engine.keys.equation import Equation, FittedEquation, Term
from roc_engine.keys.follow_up import (
    FEWEST_FOR_COX,
    CensoringModel,
    Competing,
    RiskKeys,
    TimeUnit,
    time_words,
)
from roc_engine.keys.limits import Limits
from roc_engine.keys.margins import Margin, Margins, margins_of
from roc_engine.keys.names import curve_names, identifier, identifiers, named_numbers
from roc_engine.keys.sampling import (
    SampledInStratum,
    SamplingWeight,
    StrataColumn,
    VerificationChoice,
    VerifiedOnly,
    check_weighting,
    refuse_partial,
    weighting_key,
)
from roc_engine.keys.simulate import Population
from roc_engine.keys.spelling import (
    as_number,
    is_missing,
    is_sheet_error,
    loose_name,
    meaning,
    meanings,
    tidy,
    without_zeros,
)
from roc_engine.keys.subgroups import SubgroupColumns, SubgroupOrder, check_subgroup_order
from roc_engine.method import Method
from roc_engine.results.checks import SMALL_GROUP, check_group_sizes, verdict
from roc_engine.results.curves import (
    aliases,
    equal_sets,
    group_label,
    group_name,
    is_crossed,
    score_name,
)
from roc_engine.results.exclusions import Exclusions, add_counts, add_exclusions
from roc_engine.results.findings import Columns, Findings, Interval, Undefined, Withheld, stored
from roc_engine.results.record import Curve, Kind, Note, Scalar, Value

if TYPE_CHECKING:
    from roc_engine.authoring.with_numpy import *
else:

    def __getattr__(name: str) -> object:
        if name == "__all__":  # which `import *` asks for
            names = {*globals(), *vars(import_module(f"{__name__}.with_numpy"))}
            return sorted(each for each in names if not each.startswith("_"))
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(import_module(f"{__name__}.with_numpy"), name)
