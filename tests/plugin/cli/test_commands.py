import json
import re

import jsonschema
import pandas
import pytest
import yaml

from tests.plugin.sites import CT, RATINGS, STUDY, block, words


def test_run_prints_the_tables(site):
    site.write(
        "ct.yml", f"{RATINGS}\ncutoffs: {{planned: {{value: 4, prespecified: true}}, other: 5}}\n"
    )
    output = site.cli("run", "ct.yml").output
    assert all(
        text in output
        for text in ("0.833 to 0.953", "(74.3% to 93.2%)", "fixed in advance", "given")
    )
    assert output.count("fixed in advance") == 1


def test_run_prints_strict_json(site):
    site.write(
        "b.yml",
        "\ufeffcases: [.inf, .inf]\r\ncontrols: [1, .inf]\r\nderive: {gini: 2 * auc - 1}\r\n",
    )
    values = json.loads(site.cli("run", "b.yml", "--json").stdout, parse_constant=pytest.fail)
    assert (values["auc"], values["gini"], values["at.youden.odds_ratio"]) == (0.75, 0.5, None)
    assert values["at.youden.threshold"] == "Infinity"


@pytest.mark.parametrize(("line", "status"), [("expect: auc > 0.9", 1), ("levl: 0.9", 2)])
def test_run_fails_with_file_and_line(site, line, status):
    site.write("b.yml", f"{RATINGS}\n{line}\n")
    assert site.cli("run", "b.yml", status=status).stderr.startswith("b.yml:2: ")


@pytest.mark.parametrize("page", ["docs/sub/a.md", "sub/a.md"])
def test_values(site, page):
    lines = [
        line.split(None, 1)
        for line in site.page(CT, name="sub/a.md").cli("values", page).output.splitlines()
    ]
    assert ["roc:ct.auc.ci", "0.8330 to 0.9534"] in lines
    assert "Did you mean `sub/a.md`?" in site.cli("values", "sub/b.md", status=2).output


def test_commands_find_a_site_elsewhere_and_skip_excluded_pages(
    site, monkeypatch, tmp_path_factory
):
    site.configure(exclude_docs="drafts/")
    site.page(CT).page("`roc:no.such`", name="drafts/a.md")
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    assert "mkdocs.yml:1:" in site.cli("lock", status=2).output
    site.cli("lock", "-f", str(site.root / "mkdocs.yml"))
    assert site.build() == "" and (site.root / "roc.lock").exists()


def test_init_overwrites_nothing(site):
    assert "already has mkdocs.yml" in site.cli("init", ".", status=2).output
    assert not (site.root / "docs").exists()


@pytest.mark.parametrize(
    ("lines", "is_valid"),
    [
        ([*STUDY, "cutoffs: {a: 3, b: {sensitivity: 0.9}, c: roc:x.y}", "show: [curve]"], True),
        (["method: accuracy", "table: {tp: 1, fp: 1, fn: 1, tn: 1}"], True),
        (["from: a", "test: t", "prevalence: null"], True),
        ([RATINGS, "levl: 0.9"], False),
        ([RATINGS, "level: 95"], False),
        ([RATINGS, "show: [curv]"], False),
        (["method: accuracy", "band: true"], False),
        (["from: a", "nonsense: 1"], False),
    ],
)
def test_block_schema(site, lines, is_valid):
    schema = json.loads(site.cli("schema").output)
    assert (
        jsonschema.Draft202012Validator(schema).is_valid(yaml.safe_load("\n".join(lines)))
        == is_valid
    )


def test_options_schema(site):
    schema = json.loads(site.cli("schema", "options").output)
    jsonschema.validate({"cache": False, "limits": {"rows": 5}}, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"limits": {"rows": 0}}, schema)


def test_the_validation_page(site):
    site.configure({"validation_page": "about/validation.md"})
    site.page(
        block(
            "id: a",
            "simulate: {seed: 77, n: 99, prevalence: 0.3, auc: 0.9}",
            "band: true",
            "expect: 2 * auc * 1 > 1",
        )
    )
    text = words(site.built("about/validation/index.html"))
    assert "AUC 0.893171 0.89317106 agrees" in text and "cannot establish" in text
    assert "index.md#a roc computed data 77, resampling 1 1" in text and "2 * auc * 1 > 1" in text
    assert re.match(r"Validation All \d+ reference values agree", text)
    content = site.html("about/validation/index.html").select_one("[role=main]")
    for link in content.select("a[href^='#']"):
        assert words(content.find(id=link["href"][1:]))


def test_a_wrong_reference_value_fails_the_build(site, monkeypatch):
    from roc_docs_plugin.config import methods

    read = methods.method_file
    monkeypatch.setattr(
        methods, "method_file", lambda name: read(name).replace("0.893171", "0.893172")
    )
    assert "the reference value is 0.893172" in site.page("<!-- roc-docs: validation -->").failure()


@pytest.mark.parametrize("kind", ["csv", "excel", "parquet"])
def test_the_command_reads_what_pandas_wrote_without_loading_it(site, kind):
    name = f"study.{'xlsx' if kind == 'excel' else kind}"
    frame = pandas.DataFrame(
        {"y": pandas.Categorical(list("aabb")), "x": pandas.array([1, 3, 2, 4])}
    )
    getattr(frame, f"to_{kind}")(name)
    site.write("b.yml", f"{{data: {name}, outcome: y, positive: b, score: x}}")
    ended = site.run("roc_docs_plugin", "run", "b.yml", "--json", PYTHONPROFILEIMPORTTIME="1")
    assert '"auc": 0.75,' in ended.stdout and "pandas.core" not in ended.stdout
