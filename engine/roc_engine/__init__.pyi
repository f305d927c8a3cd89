# Written by `python tasks.py stubs`. To change it, change the declared keys.

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from numpy.typing import NDArray

from roc_engine.errors import InputError
from roc_engine.method import Method
from roc_engine.methods.accuracy.analysis import AccuracyResult
from roc_engine.methods.calibration.analysis import CalibrationResult
from roc_engine.methods.decision_curve.analysis import DecisionCurveResult
from roc_engine.methods.meta_analysis.analysis import MetaAnalysisResult
from roc_engine.methods.model.analysis import ModelResult
from roc_engine.methods.multiclass.analysis import MulticlassResult
from roc_engine.methods.precision_recall.analysis import PrecisionRecallResult
from roc_engine.methods.readers.analysis import ReadersResult
from roc_engine.methods.roc.result import RocResult
from roc_engine.methods.sample_size.analysis import SampleSizeResult
from roc_engine.methods.simulation.analysis import SimulationResult
from roc_engine.methods.time_dependent.result import TimeDependentResult
from roc_engine.results.result import Estimate, Result
from roc_engine.tables.datasets import load_dataset
from roc_engine.tables.file import DataFile

__all__ = [
    "DataFile",
    "Estimate",
    "InputError",
    "Method",
    "Result",
    "accuracy",
    "calibration",
    "decision_curve",
    "describe",
    "formula",
    "imported",
    "load_dataset",
    "meta_analysis",
    "model",
    "multiclass",
    "precision_recall",
    "readers",
    "roc",
    "sample_size",
    "simulate",
    "simulation",
    "time_dependent",
]
__version__: str

def accuracy(
    data: object = None,
    test: object = None,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    unweighted: bool | None = None,
    dataset: Literal["hanley1982", "wdbc"] | None = None,
    publish: bool | Literal["exact"] | None = None,
    smallest_group: int | None = None,
    missing_codes: str
    | float
    | Iterable[str | float]
    | Mapping[Any, str | float | Iterable[str | float]]
    | None = None,
    decimal: Literal["point", "comma"] | None = None,
    dates: Literal["day-first", "month-first"] | None = None,
    stack: Mapping[Any, Mapping[Any, Mapping[str, Any]]] | None = None,
    join: Mapping[str, Any] | Iterable[Mapping[str, Any]] | None = None,
    define: Mapping[Any, str | float | Mapping[str, Any]] | None = None,
    where: Mapping[Any, str | float | Iterable[str | float] | Mapping[str, Any]] | None = None,
    one_row: Mapping[str, Any] | None = None,
    imputation: str | None = None,
    outcome: object = None,
    weight: object = None,
    cluster: object = None,
    positive: str | float | Iterable[str | float] | None = None,
    negative: str | float | Iterable[str | float] | None = None,
    test_positive: str
    | float
    | Iterable[str | float]
    | Mapping[Any, str | float | Iterable[str | float]]
    | None = None,
    test_negative: str
    | float
    | Iterable[str | float]
    | Mapping[Any, str | float | Iterable[str | float]]
    | None = None,
    group: object = None,
    group_order: Iterable[str | float] | None = None,
    missing: Literal["complete", "pairwise"] = "complete",
    table: Mapping[str, Any] | None = None,
    indeterminate: str | float | Iterable[str | float] | None = None,
    sampling_weight: object = None,
    strata: object = None,
    sampled_in_stratum: object = None,
    verification: Literal["partial", "verified-only"] | None = None,
    level: float = 0.95,
    proportions: Literal["auto", "wilson", "exact"] = "auto",
    cluster_interval: Literal["design-effect", "bootstrap"] = "design-effect",
    prevalence: float | None = None,
    subgroups: object = None,
    subgroup_order: Mapping[Any, Iterable[str | float]] = {},
    margin: float | Mapping[str, Any] | None = None,
    resamples: int = 2000,
    seed: int = 1,
    limits: Mapping[str, int] | None = None,
) -> AccuracyResult:
    """Estimate a yes/no test's sensitivity, specificity, predictive values and ratios."""

def calibration(
    data: object = None,
    score: object = None,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    unweighted: bool | None = None,
    dataset: Literal["hanley1982", "wdbc"] | None = None,
    publish: bool | Literal["exact"] | None = None,
    smallest_group: int | None = None,
    missing_codes: str
    | float
    | Iterable[str | float]
    | Mapping[Any, str | float | Iterable[str | float]]
    | None = None,
    decimal: Literal["point", "comma"] | None = None,
    dates: Literal["day-first", "month-first"] | None = None,
    stack: Mapping[Any, Mapping[Any, Mapping[str, Any]]] | None = None,
    join: Mapping[str, Any] | Iterable[Mapping[str, Any]] | None = None,
    define: Mapping[Any, str | float | Mapping[str, Any]] | None = None,
    where: Mapping[Any, str | float | Iterable[str | float] | Mapping[str, Any]] | None = None,
    one_row: Mapping[str, Any] | None = None,
    imputation: str | None = None,
    outcome: object = None,
    weight: object = None,
    cluster: object = None,
    positive: str | float | Iterable[str | float] | None = None,
    negative: str | float | Iterable[str | float] | None = None,
    simulate: Mapping[str, Any] | None = None,
    counts: Mapping[str, Any] | None = None,
    cases: object = None,
    controls: object = None,
    direction: Literal["higher", "lower"]
    | Iterable[Literal["higher", "lower"]]
    | Mapping[Any, Literal["higher", "lower"]]
    | None = None,
    levels: Iterable[str | float] | Mapping[Any, Iterable[str | float]] | None = None,
    group: object = None,
    group_order: Iterable[str | float] | None = None,
    samples: Mapping[Any, Mapping[str, Any]] | None = None,
    missing: Literal["complete", "pairwise"] = "complete",
    time: object = None,
    horizon: float | None = None,
    competing: str | float | Iterable[str | float] | None = None,
    time_unit: str | None = None,
    censoring: Literal["auto", "kaplan-meier", "cox"] = "auto",
    bins: int = 10,
    robust: bool = True,
    proportions: Literal["auto", "wilson", "exact"] = "auto",
    subgroups: object = None,
    subgroup_order: Mapping[Any, Iterable[str | float]] = {},
    sampling_weight: object = None,
    strata: object = None,
    sampled_in_stratum: object = None,
    level: float = 0.95,
    limits: Mapping[str, int] | None = None,
) -> CalibrationResult:
    """Compare risks with outcomes: calibration slope and intercept, O/E ratio and Brier score."""

def decision_curve(
    data: object = None,
    score: object = None,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    unweighted: bool | None = None,
    dataset: Literal["hanley1982", "wdbc"] | None = None,
    publish: bool | Literal["exact"] | None = None,
    smallest_group: int | None = None,
    missing_codes: str
    | float
    | Iterable[str | float]
    | Mapping[Any, str | float | Iterable[str | float]]
    | None = None,
    decimal: Literal["point", "comma"] | None = None,
    dates: Literal["day-first", "month-first"] | None = None,
    stack: Mapping[Any, Mapping[Any, Mapping[str, Any]]] | None = None,
    join: Mapping[str, Any] | Iterable[Mapping[str, Any]] | None = None,
    define: Mapping[Any, str | float | Mapping[str, Any]] | None = None,
    where: Mapping[Any, str | float | Iterable[str | float] | Mapping[str, Any]] | None = None,
    one_row: Mapping[str, Any] | None = None,
    imputation: str | None = None,
    outcome: object = None,
    weight: object = None,
    cluster: object = None,
    positive: str | float | Iterable[str | float] | None = None,
    negative: str | float | Iterable[str | float] | None = None,
    simulate: Mapping[str, Any] | None = None,
    counts: Mapping[str, Any] | None = None,
    cases: object = None,
    controls: object = None,
    direction: Literal["higher", "lower"]
    | Iterable[Literal["higher", "lower"]]
    | Mapping[Any, Literal["higher", "lower"]]
    | None = None,
    levels: Iterable[str | float] | Mapping[Any, Iterable[str | float]] | None = None,
    group: object = None,
    group_order: Iterable[str | float] | None = None,
    samples: Mapping[Any, Mapping[str, Any]] | None = None,
    missing: Literal["complete", "pairwise"] = "complete",
    time: object = None,
    horizon: float | None = None,
    competing: str | float | Iterable[str | float] | None = None,
    time_unit: str | None = None,
    censoring: Literal["auto", "kaplan-meier", "cox"] = "auto",
    thresholds: Iterable[float] | Mapping[Any, float] | float = [0.05, 0.1, 0.2, 0.3, 0.5],
    range: Iterable[float] | None = None,
    prevalence: float | None = None,
    sampling_weight: object = None,
    strata: object = None,
    sampled_in_stratum: object = None,
    verification: Literal["partial", "verified-only"] | None = None,
    level: float = 0.95,
    limits: Mapping[str, int] | None = None,
) -> DecisionCurveResult:
    """Estimate the net benefit of treating those whose predicted risk reaches a threshold."""

def describe(
    data: object = None,
    score: object = None,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    unweighted: bool | None = None,
    dataset: Literal["hanley1982", "wdbc"] | None = None,
    publish: bool | Literal["exact"] | None = None,
    smallest_group: int | None = None,
    missing_codes: str
    | float
    | Iterable[str | float]
    | Mapping[Any, str | float | Iterable[str | float]]
    | None = None,
    decimal: Literal["point", "comma"] | None = None,
    dates: Literal["day-first", "month-first"] | None = None,
    stack: Mapping[Any, Mapping[Any, Mapping[str, Any]]] | None = None,
    join: Mapping[str, Any] | Iterable[Mapping[str, Any]] | None = None,
    define: Mapping[Any, str | float | Mapping[str, Any]] | None = None,
    where: Mapping[Any, str | float | Iterable[str | float] | Mapping[str, Any]] | None = None,
    one_row: Mapping[str, Any] | None = None,
    imputation: str | None = None,
    outcome: object = None,
    weight: object = None,
    cluster: object = None,
    positive: str | float | Iterable[str | float] | None = None,
    negative: str | float | Iterable[str | float] | None = None,
    indeterminate: str | float | Iterable[str | float] | None = None,
    required: object = None,
    columns: object,
    group: object = None,
    group_order: Iterable[str | float] | None = None,
    sampling_weight: object = None,
    strata: object = None,
    sampled_in_stratum: object = None,
    samples: Mapping[Any, Mapping[str, Any]] | None = None,
    categories: Iterable[str] | Mapping[Any, Iterable[str | float]] = [],
    standardized: bool = False,
    missing: Literal["complete", "pairwise"] = "complete",
    limits: Mapping[str, int] | None = None,
) -> Result:
    """Summarize columns, overall and by outcome or group."""

def formula(
    *,
    variable: str,
    range: Iterable[float],
    define: Mapping[Any, int | float | str],
    at: Mapping[Any, float] | Iterable[float] = [],
    plot: Iterable[str] = [],
    percent: bool | Iterable[str] = False,
    log: bool = False,
    limits: Mapping[str, int] | None = None,
) -> Result:
    """Evaluate formulas of one variable, such as a predictive value against the prevalence."""

def imported(
    data: object,
    *,
    publish: bool | None = None,
    decimal: Literal["point", "comma"] | None = None,
    limits: Mapping[str, int] | None = None,
) -> Result:
    """Read the named values in a JSON or CSV file. Nothing is computed."""

def meta_analysis(
    data: object = None,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    unweighted: bool | None = None,
    dataset: Literal["hanley1982", "wdbc"] | None = None,
    publish: bool | Literal["exact"] | None = None,
    smallest_group: int | None = None,
    missing_codes: str
    | float
    | Iterable[str | float]
    | Mapping[Any, str | float | Iterable[str | float]]
    | None = None,
    decimal: Literal["point", "comma"] | None = None,
    dates: Literal["day-first", "month-first"] | None = None,
    stack: Mapping[Any, Mapping[Any, Mapping[str, Any]]] | None = None,
    join: Mapping[str, Any] | Iterable[Mapping[str, Any]] | None = None,
    define: Mapping[Any, str | float | Mapping[str, Any]] | None = None,
    where: Mapping[Any, str | float | Iterable[str | float] | Mapping[str, Any]] | None = None,
    one_row: Mapping[str, Any] | None = None,
    imputation: str | None = None,
    tp: object = "tp",
    fp: object = "fp",
    fn: object = "fn",
    tn: object = "tn",
    study: object = None,
    group: object = None,
    group_order: Iterable[str | float] | None = None,
    interval: Literal["t", "wald"] = "t",
    level: float = 0.95,
    proportions: Literal["auto", "wilson", "exact"] = "auto",
    limits: Mapping[str, int] | None = None,
) -> MetaAnalysisResult:
    """Estimate a test's summary sensitivity and specificity from each study's two-by-two table."""

def model(
    data: object = None,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    unweighted: bool | None = None,
    dataset: Literal["hanley1982", "wdbc"] | None = None,
    publish: bool | Literal["exact"] | None = None,
    smallest_group: int | None = None,
    missing_codes: str
    | float
    | Iterable[str | float]
    | Mapping[Any, str | float | Iterable[str | float]]
    | None = None,
    decimal: Literal["point", "comma"] | None = None,
    dates: Literal["day-first", "month-first"] | None = None,
    stack: Mapping[Any, Mapping[Any, Mapping[str, Any]]] | None = None,
    join: Mapping[str, Any] | Iterable[Mapping[str, Any]] | None = None,
    define: Mapping[Any, str | float | Mapping[str, Any]] | None = None,
    where: Mapping[Any, str | float | Iterable[str | float] | Mapping[str, Any]] | None = None,
    one_row: Mapping[str, Any] | None = None,
    imputation: str | None = None,
    outcome: object = None,
    weight: object = None,
    cluster: object = None,
    positive: str | float | Iterable[str | float] | None = None,
    negative: str | float | Iterable[str | float] | None = None,
    predictors: object,
    added: object = None,
    log: Iterable[str] | None = None,
    reference: Mapping[Any, str | float] | None = None,
    per: Mapping[Any, float] | None = None,
    at: Mapping[Any, float] | None = None,
    penalty: Literal["firth"] | None = None,
    level: float = 0.95,
    resamples: int = 500,
    seed: int = 1,
    limits: Mapping[str, int] | None = None,
) -> ModelResult:
    """Fit a logistic regression, correct its AUC for optimism, and test any added predictors."""

def multiclass(
    data: object = None,
    score: object = None,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    unweighted: bool | None = None,
    dataset: Literal["hanley1982", "wdbc"] | None = None,
    publish: bool | Literal["exact"] | None = None,
    smallest_group: int | None = None,
    missing_codes: str
    | float
    | Iterable[str | float]
    | Mapping[Any, str | float | Iterable[str | float]]
    | None = None,
    decimal: Literal["point", "comma"] | None = None,
    dates: Literal["day-first", "month-first"] | None = None,
    stack: Mapping[Any, Mapping[Any, Mapping[str, Any]]] | None = None,
    join: Mapping[str, Any] | Iterable[Mapping[str, Any]] | None = None,
    define: Mapping[Any, str | float | Mapping[str, Any]] | None = None,
    where: Mapping[Any, str | float | Iterable[str | float] | Mapping[str, Any]] | None = None,
    one_row: Mapping[str, Any] | None = None,
    imputation: str | None = None,
    outcome: object = None,
    weight: object = None,
    cluster: object = None,
    classes: Iterable[str | float] | None = None,
    direction: Literal["higher", "lower"] = "higher",
    bootstrap: bool = False,
    level: float = 0.95,
    resamples: int = 2000,
    seed: int = 1,
    limits: Mapping[str, int] | None = None,
) -> MulticlassResult:
    """Estimate Hand and Till's AUC, from a score for each class, or one and ordered `classes`."""

def precision_recall(
    data: object = None,
    score: object = None,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    unweighted: bool | None = None,
    dataset: Literal["hanley1982", "wdbc"] | None = None,
    publish: bool | Literal["exact"] | None = None,
    smallest_group: int | None = None,
    missing_codes: str
    | float
    | Iterable[str | float]
    | Mapping[Any, str | float | Iterable[str | float]]
    | None = None,
    decimal: Literal["point", "comma"] | None = None,
    dates: Literal["day-first", "month-first"] | None = None,
    stack: Mapping[Any, Mapping[Any, Mapping[str, Any]]] | None = None,
    join: Mapping[str, Any] | Iterable[Mapping[str, Any]] | None = None,
    define: Mapping[Any, str | float | Mapping[str, Any]] | None = None,
    where: Mapping[Any, str | float | Iterable[str | float] | Mapping[str, Any]] | None = None,
    one_row: Mapping[str, Any] | None = None,
    imputation: str | None = None,
    outcome: object = None,
    weight: object = None,
    cluster: object = None,
    positive: str | float | Iterable[str | float] | None = None,
    negative: str | float | Iterable[str | float] | None = None,
    simulate: Mapping[str, Any] | None = None,
    counts: Mapping[str, Any] | None = None,
    cases: object = None,
    controls: object = None,
    direction: Literal["higher", "lower"]
    | Iterable[Literal["higher", "lower"]]
    | Mapping[Any, Literal["higher", "lower"]]
    | None = None,
    levels: Iterable[str | float] | Mapping[Any, Iterable[str | float]] | None = None,
    group: object = None,
    group_order: Iterable[str | float] | None = None,
    samples: Mapping[Any, Mapping[str, Any]] | None = None,
    missing: Literal["complete", "pairwise"] = "complete",
    prevalence: float | None = None,
    verification: Literal["partial", "verified-only"] | None = None,
    level: float = 0.95,
    resamples: int = 2000,
    seed: int = 1,
    limits: Mapping[str, int] | None = None,
) -> PrecisionRecallResult:
    """Estimate the average precision of each score, at the sample's or a stated prevalence."""

def readers(
    data: object = None,
    score: object = None,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    unweighted: bool | None = None,
    dataset: Literal["hanley1982", "wdbc"] | None = None,
    publish: bool | Literal["exact"] | None = None,
    smallest_group: int | None = None,
    missing_codes: str
    | float
    | Iterable[str | float]
    | Mapping[Any, str | float | Iterable[str | float]]
    | None = None,
    decimal: Literal["point", "comma"] | None = None,
    dates: Literal["day-first", "month-first"] | None = None,
    stack: Mapping[Any, Mapping[Any, Mapping[str, Any]]] | None = None,
    join: Mapping[str, Any] | Iterable[Mapping[str, Any]] | None = None,
    define: Mapping[Any, str | float | Mapping[str, Any]] | None = None,
    where: Mapping[Any, str | float | Iterable[str | float] | Mapping[str, Any]] | None = None,
    one_row: Mapping[str, Any] | None = None,
    imputation: str | None = None,
    outcome: object = None,
    weight: object = None,
    cluster: object = None,
    positive: str | float | Iterable[str | float] | None = None,
    negative: str | float | Iterable[str | float] | None = None,
    simulate: Mapping[str, Any] | None = None,
    counts: Mapping[str, Any] | None = None,
    cases: object = None,
    controls: object = None,
    direction: Literal["higher", "lower"]
    | Iterable[Literal["higher", "lower"]]
    | Mapping[Any, Literal["higher", "lower"]]
    | None = None,
    levels: Iterable[str | float] | Mapping[Any, Iterable[str | float]] | None = None,
    reader: object,
    modality: object,
    subject: object,
    cutoffs: Mapping[Any, int | float | str] = {},
    chosen: Iterable[str] = [],
    covariance: Literal["jackknife", "delong"] = "jackknife",
    interval: Literal["auto", "wald"] = "auto",
    degrees_of_freedom: Literal["auto", "hillis"] = "auto",
    level: float = 0.95,
    limits: Mapping[str, int] | None = None,
) -> ReadersResult:
    """Compare modalities by their readers' mean AUC, with the Obuchowski-Rockette test."""

def roc(
    data: object = None,
    score: object = None,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    unweighted: bool | None = None,
    dataset: Literal["hanley1982", "wdbc"] | None = None,
    publish: bool | Literal["exact"] | None = None,
    smallest_group: int | None = None,
    missing_codes: str
    | float
    | Iterable[str | float]
    | Mapping[Any, str | float | Iterable[str | float]]
    | None = None,
    decimal: Literal["point", "comma"] | None = None,
    dates: Literal["day-first", "month-first"] | None = None,
    stack: Mapping[Any, Mapping[Any, Mapping[str, Any]]] | None = None,
    join: Mapping[str, Any] | Iterable[Mapping[str, Any]] | None = None,
    define: Mapping[Any, str | float | Mapping[str, Any]] | None = None,
    where: Mapping[Any, str | float | Iterable[str | float] | Mapping[str, Any]] | None = None,
    one_row: Mapping[str, Any] | None = None,
    imputation: str | None = None,
    outcome: object = None,
    weight: object = None,
    cluster: object = None,
    positive: str | float | Iterable[str | float] | None = None,
    negative: str | float | Iterable[str | float] | None = None,
    simulate: Mapping[str, Any] | None = None,
    counts: Mapping[str, Any] | None = None,
    cases: object = None,
    controls: object = None,
    direction: Literal["higher", "lower"]
    | Iterable[Literal["higher", "lower"]]
    | Mapping[Any, Literal["higher", "lower"]]
    | None = None,
    levels: Iterable[str | float] | Mapping[Any, Iterable[str | float]] | None = None,
    group: object = None,
    group_order: Iterable[str | float] | None = None,
    samples: Mapping[Any, Mapping[str, Any]] | None = None,
    missing: Literal["complete", "pairwise"] = "complete",
    indeterminate: str | float | Iterable[str | float] | None = None,
    adjust: object = None,
    sampling_weight: object = None,
    strata: object = None,
    sampled_in_stratum: object = None,
    verification: Literal["partial", "verified-only"] | None = None,
    level: float = 0.95,
    interval: Literal["auto", "delong", "logit", "hanley-mcneil", "bootstrap"] = "auto",
    proportions: Literal["auto", "wilson", "exact"] = "auto",
    cluster_interval: Literal["design-effect", "bootstrap"] = "design-effect",
    cutoffs: Mapping[
        Any,
        int
        | float
        | Literal["youden", "closest"]
        | str
        | Mapping[str, Any]
        | Mapping[Any, int | float | Literal["youden", "closest"] | str | Mapping[str, Any]],
    ] = {"youden": "youden"},
    prevalence: float | None = None,
    partial: Mapping[str, Any] | None = None,
    band: bool | Literal["pointwise", "simultaneous"] = False,
    optimism: bool | Literal["quick", "bootstrap", "cross-validation"] | None = None,
    smooth: bool | Literal["binormal", "maximum-likelihood"] = False,
    bands: Iterable[int | float | str] | Mapping[Any, Iterable[int | float | str]] | None = None,
    folds: object = None,
    subgroups: object = None,
    subgroup_order: Mapping[Any, Iterable[str | float]] = {},
    permutation: bool = False,
    margin: float | Mapping[str, Any] | None = None,
    resamples: int = 2000,
    seed: int = 1,
    limits: Mapping[str, int] | None = None,
) -> RocResult:
    """Estimate the ROC curve and AUC of one or more scores, with cut-offs and comparisons."""

def sample_size(
    *,
    auc: float | None = None,
    against: float | None = None,
    correlation: float | None = None,
    sensitivity: float | None = None,
    specificity: float | None = None,
    power: float | None = None,
    width: float | None = None,
    cases: int | None = None,
    controls: int | None = None,
    ratio: float | None = None,
    prevalence: float | None = None,
    level: float = 0.95,
    sides: int = 2,
    cluster_size: float | None = None,
    icc: float | None = None,
    limits: Mapping[str, int] | None = None,
) -> SampleSizeResult:
    """Plan for an AUC, the difference of two, or a sensitivity and specificity."""

def simulate(
    *,
    distribution: Literal["normal", "log-normal", "ordinal", "risk"] | None = None,
    auc: float | None = None,
    mean: float | Mapping[str, Any] | None = None,
    sd: float | Mapping[str, Any] | None = None,
    categories: int | None = None,
    round: int | None = None,
    slope: float | None = None,
    intercept: float | None = None,
    n: int | None = None,
    prevalence: float | None = None,
    cases: int | None = None,
    controls: int | None = None,
    sizes: Literal["fixed", "random"] = "fixed",
    scores: Mapping[Any, Mapping[str, Any]] | None = None,
    correlation: float | Iterable[Iterable[float]] | None = None,
    seed: int,
    cluster_size: int | None = None,
    icc: float | None = None,
    limits: Mapping[str, int] | None = None,
) -> dict[str, NDArray[Any]]:
    """Draw synthetic columns: `outcome`, 1 for a case, and `score` or the named scores."""

def simulation(
    *,
    simulate: Mapping[str, Any],
    score: str | None = None,
    repeats: int = 2000,
    cutoffs: Mapping[Any, int | float | Literal["youden", "closest"] | str | Mapping[str, Any]] = {
        "youden": "youden"
    },
    level: float = 0.95,
    proportions: Literal["auto", "wilson", "exact"] = "auto",
    seed: int = 1,
    limits: Mapping[str, int] | None = None,
) -> SimulationResult:
    """Simulate the coverage of intervals, and the bias of a cut-off chosen from the data."""

def time_dependent(
    data: object = None,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    unweighted: bool | None = None,
    dataset: Literal["hanley1982", "wdbc"] | None = None,
    publish: bool | Literal["exact"] | None = None,
    smallest_group: int | None = None,
    missing_codes: str
    | float
    | Iterable[str | float]
    | Mapping[Any, str | float | Iterable[str | float]]
    | None = None,
    decimal: Literal["point", "comma"] | None = None,
    dates: Literal["day-first", "month-first"] | None = None,
    stack: Mapping[Any, Mapping[Any, Mapping[str, Any]]] | None = None,
    join: Mapping[str, Any] | Iterable[Mapping[str, Any]] | None = None,
    define: Mapping[Any, str | float | Mapping[str, Any]] | None = None,
    where: Mapping[Any, str | float | Iterable[str | float] | Mapping[str, Any]] | None = None,
    one_row: Mapping[str, Any] | None = None,
    imputation: str | None = None,
    outcome: object = None,
    weight: object = None,
    cluster: object = None,
    positive: str | float | Iterable[str | float] | None = None,
    negative: str | float | Iterable[str | float] | None = None,
    time: object,
    competing: str | float | Iterable[str | float] | None = None,
    score: object,
    direction: Literal["higher", "lower"]
    | Iterable[Literal["higher", "lower"]]
    | Mapping[Any, Literal["higher", "lower"]]
    | None = None,
    horizons: Mapping[Any, float] | Iterable[float] | float,
    time_unit: str | None = None,
    cutoffs: Mapping[Any, int | float | Mapping[Any, int | float]] = {},
    origins: Mapping[
        Any, Literal["carried", "chosen"] | Mapping[Any, Literal["carried", "chosen"]]
    ] = {},
    censoring: Literal["auto", "kaplan-meier", "cox"] = "auto",
    interval: Literal["auto", "wald"] = "auto",
    level: float = 0.95,
    limits: Mapping[str, int] | None = None,
) -> TimeDependentResult:
    """Estimate the AUC at each horizon and the concordance, with censoring and competing events."""
