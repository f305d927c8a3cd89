"""Methods from other packages, which declare columns that the engine has never heard of."""

import subprocess
import sys
from typing import Annotated

import msgspec
import numpy as np
import pytest

from roc_engine import InputError, Result
from roc_engine.entry import takes
from roc_engine.keys.columns import column_roles, reading_keys
from roc_engine.keys.data import OutcomeKeys, StudyKeys, TableKeys
from roc_engine.keys.declaring import column
from roc_engine.keys.limits import Limits
from roc_engine.results.findings import Findings
from roc_engine.study import load_rows, load_study
from roc_engine.study.clean import clean_copy
from tests.engine.data.loading import file, keys_for


class AgreementKeys(TableKeys, frozen=True, kw_only=True):
    first: Annotated[str, column("The first method's column.", "number")]
    second: Annotated[str, column("The second method's column.", "number")]
    patient: Annotated[str | None, column("Whose row it is.", "id")] = None
    times: Annotated[str | None, column("How often it was seen.", "weight")] = None
    scale: float = 1


@takes(AgreementKeys)
def agreement(keys, limits):
    rows, findings = load_rows(keys, limits), Findings("agreement")
    rows.describe(findings)
    first, second = rows["first"], rows["second"]
    if (second.values < 0).any():
        raise rows.error(second, np.argmax(second.values < 0), "which is negative.")
    findings.add("bias", keys.scale * np.mean(first.values - second.values), "number")
    return Result(findings)


class SummaryKeys(OutcomeKeys, frozen=True, kw_only=True):
    columns: Annotated[
        list[str] | dict[str, str], column("Any columns.", "number or label", keep_missing=True)
    ]


class AdjustedKeys(StudyKeys, frozen=True, kw_only=True):
    covariate: Annotated[str, column("What to adjust for.", "number")]


@takes(AdjustedKeys)
def adjusted(keys, limits):
    study, findings = load_study(keys, limits), Findings("adjusted")
    study.describe(findings)
    for sample in study.samples:
        product = sample.scores @ sample.variables["covariate"].values
        sample.describe(findings).add("product", product, "number")
    return Result(findings)


@pytest.fixture
def copied(tmp_path, monkeypatch):
    """The clean copy, and the keys that a reproduce script would have."""
    monkeypatch.chdir(tmp_path)

    def write(declared, **keys):
        copy = clean_copy(keys_for(declared, **keys), Limits())
        for name, content in copy.files.items():
            (tmp_path / name).write_bytes(content)
        return copy, {key: keys[key] for key in keys.keys() - copy.replaces} | copy.arguments

    return write


def test_roles_are_known_without_numpy():
    assert column_roles(AdjustedKeys)["covariate"] == "number"
    assert "where" in reading_keys(AgreementKeys) and "scale" not in reading_keys(AgreementKeys)
    code = "import sys, roc_engine.keys.columns, roc_engine.keys.data; exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


PAIRS = "who,a,b,w,site\nAda,5,3,2,x\nBob,,1,1,x\nCy,4,,3,x\nAda,9,1,1,x\nDi,1,-1,4,y\nEd,2,2,1,\n"


def test_a_method_without_an_outcome(copied):
    keys = {"data": file(PAIRS), "first": "a", "second": "b", "patient": "who", "times": "w"}
    keys |= {"where": {"site": "x"}, "scale": 2}
    result = dict(agreement(**keys))
    assert result == {
        "n": 3,
        "selected": 7,
        "rows": 12,
        "filtered": 4,
        "filtered.site": 4,
        "excluded": 5,
        "excluded.where": 1,
        "bias": 8,
        "excluded.patient": 0,
        "excluded.times": 0,
        "excluded.first": 1,
        "excluded.second": 3,
    }
    copy, again = copied(AgreementKeys, **keys)
    assert copy.files == {"data.csv": b"who,w,a,b\n1,2,5,3\n2,1,,\n3,3,4,\n1,1,9,1\n"}
    (source,) = msgspec.to_builtins(copy.sources)
    assert source["columns"] == {"patient": "who", "times": "w", "first": "a", "second": "b"}
    assert {name for name, value in agreement(**again).items() if value != result[name]} == {
        *("rows", "filtered", "excluded", "excluded.where")
    }
    assert copy.omits == {"rows", "filtered", "filtered.site", "excluded", "excluded.where"}


def test_a_method_can_point_at_a_line():
    with pytest.raises(InputError, match="line 6, `b` has `-1`, which is negative"):
        agreement(file(PAIRS), first="a", second="b", times="w")


def test_arrays_and_smallest_group():
    assert agreement(first=[3, 4, None], second=np.array([1, 1, 1]))["bias"] == 2.5
    keys = keys_for(AgreementKeys, data=file(PAIRS), first="a", second="b", smallest_group=5)
    assert load_rows(keys, Limits()).smallest_group == 5


@pytest.mark.parametrize("columns", [["age", "sex"], {"age": "AGE", "sex": "Sex"}])
def test_a_list_of_mixed_columns_keeps_missing_cells(columns, copied):
    data = file("y,age,sex\nill,40,F\nwell,,M\n,33,M\nwell,52.5,\n")
    keys = {"data": data, "outcome": "y", "positive": "ill", "columns": columns}
    for given in (keys, copied(SummaryKeys, **keys)[1]):
        checked = keys_for(SummaryKeys, **given)
        rows = load_rows(checked, Limits())
        age, sex = (variable for variable in rows.each("columns").values())
        assert [name.lower() for name in rows.each("columns")] == ["age", "sex"]
        assert (age.values[~age.missing].tolist(), age.labels) == ([40, 52.5], None)
        assert (sex.values.tolist(), sex.labels) == ([0, 1, -1], ["F", "M"])
        assert rows.is_case(checked).tolist() == [True, False, False]
        assert rows.excluded == {"outcome": 1}


def test_a_slip_among_numbers_does_not_make_them_labels():
    keys = keys_for(SummaryKeys, data=file("y,x\n1,4\n0,5\n1,6o\n"), outcome="y", columns=["x"])
    with pytest.raises(InputError, match="line 4, `x` has `6o`, which is not a number"):
        load_rows(keys, Limits())


TRIAL = (
    "y,s,t,z,g,c\n1,1,1,10,a,p\n0,2,,20,a,q\n1,3,3,,a,p\n0,4,4,40,a,r\n"
    "1,5,5,50,b,p\n0,6,6,60,b,q\n,7,7,70,b,q\n"
)
BY_G = {"a": {"where": {"g": "a"}}, "b": {"where": {"g": "b"}}}


@pytest.mark.parametrize(
    ("design", "products"),
    [
        ({"score": "s"}, {"product": 820}),
        ({"score": ["s", "t"]}, {"s.product": 780, "t.product": 780}),
        ({"score": ["s", "t"], "missing": "pairwise"}, {"s.product": 820, "t.product": 780}),
        ({"score": "s", "group": "g"}, {"a.product": 210, "b.product": 610}),
        ({"score": "s", "samples": BY_G}, {"a.product": 210, "b.product": 610}),
        ({"score": "s", "samples": BY_G, "cluster": "c"}, {"a.product": 210, "b.product": 610}),
    ],
)
def test_a_further_column_follows_its_rows(design, products, copied):
    keys = {"data": file(TRIAL), "outcome": "y", "covariate": "z", **design}
    result = adjusted(**keys)
    assert {name: result[name] for name in products} == products
    assert (result["excluded.covariate"], result["excluded.outcome"]) == (1, 1)
    copy, again = copied(AdjustedKeys, **keys)
    assert all(source.columns["covariate"] == "z" for source in copy.sources)
    recomputed = adjusted(**again)
    assert {name for name in result if result[name] != recomputed.get(name)} == copy.omits


def test_a_source_without_columns_refuses_a_further_one():
    with pytest.raises(InputError, match="`covariate` has no use with `cases`"):
        adjusted(cases=[1], controls=[2], covariate="z")
