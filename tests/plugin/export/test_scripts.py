import re
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata

import pytest

from roc_docs_plugin.export import verifying
from roc_engine import roc
from roc_engine.results.published import read_published
from tests.plugin.sites import CT, RATINGS, STUDY, block, study_csv


def python(folder, *arguments):
    return subprocess.run(
        [sys.executable, "reproduce.py", *arguments],
        cwd=folder,
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
    )


def test_the_zip_runs_on_its_own_engine_and_names_its_needs(site, tmp_path):
    shown = site.page(CT).built().select_one(".roc-python").text
    folder = site.unzip(tmp_path / "reader")
    assert (folder / "ct/reproduce.py").read_text() == shown
    header = re.search(r"(?s)# /// script\n(.*)# ///", shown)[1]
    needs = tomllib.loads(re.sub("(?m)^# ", "", header))["dependencies"]
    assert f"numpy=={metadata.version('numpy')}" in needs and not any(
        "roc" in need for need in needs
    )
    assert (folder / "requirements.txt").read_text().split()[-len(needs) :] == needs
    ended = python(folder)
    assert ended.returncode == 0 and re.search(r"(?m)^auc +0\.893171", ended.stdout)

    assert not (folder / "roc_engine/methods/multiclass").exists()

    formula = folder / "roc_engine/stats/distributions.py"
    formula.write_text(formula.read_text().replace("(1 - level) / 2)", "(1 - level))"))
    ended = python(folder)
    assert ended.returncode == 1 and re.search(r"(?m)^auc\.low .* DIFFERS", ended.stdout)


def in_r(program, folder):
    return subprocess.run([program, "reproduce.R"], cwd=folder, capture_output=True, text=True)


def publish(folder, name, value):
    """Put another number in place of a published one."""
    file = folder / "published.csv"
    text, count = re.subn(rf'(?m)^("{name}","\w+",)"[^"]*"', rf'\1"{value}"', file.read_text())
    assert count == 1
    file.write_text(text)


def test_r_ends_with_one_verdict_and_confirms_no_value_by_unchecked_ones(
    site, tmp_path, r_with_proc
):
    site.write("data/study.csv", study_csv())
    sums = "derive: {twice: 2 * auc, mixed: roc:private.auc - auc, further: mixed + 1, more: n + 1}"
    clustered = "simulate: {seed: 1, cases: 30, controls: 60, auc: 0.8, cluster_size: 3, icc: 0.5}"
    site.page(
        block("id: ct", RATINGS, sums),
        block("id: private", *STUDY),
        block("id: last", clustered, "cluster: cluster", "interval: logit"),
        "`roc:ct.auc` `roc:private.auc`",
    )
    public, private = (value["data-source"] for value in site.built().select("a.roc-value"))
    assert "are private" in private and "private" not in public
    publish((folder := site.unzip(tmp_path / "reader")) / "ct", "auc", 0.9)
    ended = in_r(r_with_proc, folder)
    verdict = ended.stdout.splitlines()[-1]
    assert verdict.startswith("FAILED in ct. INCOMPLETE, as private could not be run.")
    assert ended.returncode == 1 and "NULL" not in ended.stdout
    publish(folder / "ct", "auc", roc(dataset="hanley1982")["auc"])
    for ended in (in_r(r_with_proc, folder), python(folder)):
        assert ended.returncode == 2 and "ct.more = n + 1 = 110" in ended.stdout
        assert re.findall(r"(?m)^ct\.(\w+) .*is not checked", ended.stdout) == ["mixed", "further"]


SMALL = "simulate: {seed: 1, cases: 40, controls: 50, auc: 0.75"
# For each block, a value that rests on resamples or on a plan, and a wrong one.
RESAMPLED = [
    ([SMALL + "}", "optimism: bootstrap"], "at.youden.corrected.sensitivity", 0.03),
    ([SMALL + "}", "interval: bootstrap", "cutoffs: {}"], "auc.low", 0.04),
    ([SMALL + "}", "partial: {sensitivity: [0.5, 1]}", "cutoffs: {}"], "partial_auc.se", 0.02),
    ([SMALL + "}", "method: precision-recall"], "average_precision.se", 0.03),
    (
        [SMALL + ", scores: {a: {}, b: {auc: 0.7}}}", "permutation: true", "cutoffs: {}"],
        "a.vs.b.permutation.p",
        0.2,
    ),
    (
        [*STUDY[:3], "publish: true", "method: model", "predictors: [marker]", "added: [other]"],
        "corrected.auc",
        0.01,
    ),
    (["method: simulation", SMALL + ", round: 1}"], "at.youden.youden.optimism", 0.03),
    (["method: sample-size", "sensitivity: 0.9", "width: 0.1", "prevalence: 0.2"], "n", 1),
    (
        [
            *("method: sample-size", "auc: 0.8", "against: 0.7", "correlation: -0.3", "sides: 1"),
            *("power: 0.9", "width: 0.2", "cluster_size: 2.5", "icc: 0.2"),
        ],
        "clusters",
        1,
    ),
]


def test_r_checks_resampled_values_and_sample_sizes(site, tmp_path, r_with_proc):
    site.write("data/study.csv", study_csv())
    blocks = [block(f"id: b{at}", *own[0], "show: []") for at, own in enumerate(RESAMPLED)]
    site.page(*blocks, "`roc:b0.auc`").built()
    folder = site.unzip(tmp_path / "reader")
    assert in_r(r_with_proc, folder).stdout.splitlines()[-1].startswith("PASSED.")
    for at, (_, name, error) in enumerate(RESAMPLED):
        right = read_published(folder / f"b{at}/published.csv")[name].plain
        publish(folder / f"b{at}", name, right + error)
    outputs = in_r(r_with_proc, folder).stdout.split("\n== b")[1:]
    for output, (_, name, _) in zip(outputs, RESAMPLED, strict=True):
        assert re.search(rf"(?m)^{name} .* DIFFERS", output)


def test_r_fails_if_a_value_differs(site, tmp_path, r_with_proc):
    site.page(block(RATINGS, "band: true")).built()
    folder = site.unzip(tmp_path / "reader")
    [published] = folder.glob("*/published.csv")
    published.write_text(published.read_text().replace("0.893171", "0.893172"))
    ended = in_r(r_with_proc, folder)
    assert ended.returncode == 1 and re.search(r"(?m)^auc .* DIFFERS", ended.stdout)
    assert "band.10.sensitivity.low" in ended.stdout.partition("Not checked")[2]


def test_a_private_file_is_asked_for_and_checked(site, tmp_path):
    site.write("data/study.csv", study_csv())
    site.write("data/other.csv", study_csv(1))
    site.page(block(*STUDY)).built()
    folder = site.unzip(tmp_path / "reader")
    missing, wrong = python(folder), python(folder, site.root / "data/other.csv")
    assert (missing.returncode, wrong.returncode) == (2, 2)
    assert "Get study.csv from the authors" in missing.stderr and "SHA-256" in wrong.stderr
    assert python(folder, site.root / "data/study.csv", "--export").returncode == 0
    [clean] = folder.glob("*/clean/data.csv")
    assert clean.read_text().startswith("status,marker\n")
    site.write("data/checkout.csv", study_csv().replace("\n", "\r\n"))
    assert python(folder, site.root / "data/checkout.csv").returncode == 0


def test_one_zip_prints_every_number_of_its_page(site, tmp_path, r_with_proc):
    site.page(block("id: far", "cases: [2, 4]", "controls: [1, 3]", "show: []"), name="b.md")
    hidden = block("id: ct", RATINGS, "derive: {gap: auc - roc:b.md#far.auc}", "show: []")
    content = site.page(hidden, "`roc:ct.gap`").built()
    link = content.select_one(".roc-page-download[download]")
    with zipfile.ZipFile(site.root / "site" / link["href"]) as archive:
        archive.extractall(folder := tmp_path / "reader")
    assert len(list(folder.rglob("roc_engine"))) == 1
    for ended in (python(folder), in_r(r_with_proc, folder)):
        assert ended.returncode == 0 and re.search(r"(?m)^auc +0\.75", ended.stdout)
        assert re.search(r"gap +=? *auc - roc:b.md#far.auc += +0\.143171", ended.stdout)


def test_a_missing_package_is_named_with_how_to_install_it(site, tmp_path):
    site.page(CT).built()
    command = [sys.executable, "-S", "reproduce.py"]  # without site-packages
    ended = subprocess.run(command, cwd=site.unzip(tmp_path / "z"), capture_output=True, text=True)
    assert ended.returncode and "pip install" in ended.stderr and "Traceback" not in ended.stderr


AWKWARD = 'état;"=x ""\\y";grade;w\n' + "".join(
    f"{'-+'[i % 2]};{f'{i * 7 % 11},5' * (i != 3)};{'+' * (1 + i * 2 % 7 % 3)};{i % 4}\n"
    for i in range(30)
)
TABLE = ["data: data/awkward.csv", "outcome: état", "positive: +"]
RULES = (
    "cutoffs: {a: youden, b: closest, c: {sensitivity: 0.9}, d: {specificity: 0.9}, "
    "e: {miss_cost: 5, prevalence: 0.1}, f: 21}"
)
BLOCKS = [
    [
        *TABLE[:1],
        "publish: true",
        "method: multiclass",
        "outcome: w",
        "score: '=x \"\\y'",
        "classes: [0, 1, 2, 3]",
        "direction: lower",
        "resamples: 50",
    ],
    [
        *STUDY,
        RULES,
        "proportions: exact",
        "prevalence: 0.05",
        "interval: logit",
        "show: [thresholds, counts]",
    ],
    [
        *STUDY[:3],
        "publish: true",
        "score: [marker, other]",
        "direction: [higher, lower]",
        "margin: 0.1",
        "level: 0.9",
    ],
    [
        *STUDY,
        "publish: true",
        "group: site",
        "cutoffs: {x: {rule: youden, chosen_in: north}}",
        "partial: {sensitivity: [0.7, 1]}",
    ],
    [
        *STUDY,
        "publish: true",
        "cluster: family",
        "resamples: 50",
        "samples: {a: {where: {site: north}}, b: {where: {site: south}}}",
    ],
    [
        *TABLE,
        "publish: true",
        "score: {x: '=x \"\\y', g: grade}",
        "levels: {g: [+, ++, +++]}",
        "weight: w",
        "missing: pairwise",
        "show: [counts]",
    ],
    [*TABLE, "method: accuracy", "test: grade", "test_positive: [++, +++]", "test_negative: +"],
    ["method: accuracy", "table: {tp: 9, fp: 0, fn: 2, tn: 14}", "prevalence: 0.1", "show: []"],
    ["cases: [.inf, .inf]", "controls: [1, .inf]", "cutoffs: {a: youden, b: {specificity: 1}}"],
    [
        "counts: {scores: [no, maybe, yes], controls: [9, 4, 1], cases: [1, 3, 8]}",
        "cutoffs: {x: {value: maybe}}",
        "smooth: true",
    ],
    [
        "simulate: {seed: 3, cases: 30, controls: 60, auc: 0.8, cluster_size: 3, icc: 0.5}",
        "cluster: cluster",
        "resamples: 50",
    ],
]


@pytest.mark.usefixtures("r_with_proc")
def test_both_scripts_reproduce_every_kind_of_block(site):
    site.write("data/study.csv", study_csv())
    site.write("data/awkward.csv", AWKWARD.encode("cp1252"))
    output = site.page(*(block(*lines) for lines in BLOCKS)).cli("verify").output
    assert f"Scripts: {2 * len(BLOCKS)} passed, 0 failed, 0 skipped." in output


def test_a_skipped_script_is_no_pass(site, monkeypatch):
    monkeypatch.setattr(verifying, "_rscript", lambda: None)
    assert "1 passed, 0 failed, 1 skipped" in site.page(CT).cli("verify", status=1).output
    assert "1 passed, 0 failed, 0 skipped" in site.cli("verify", "--only", "python").output


@pytest.mark.usefixtures("r_with_proc")
def test_r_catches_a_wrong_engine_that_agrees_with_itself(site, release):
    ended = site.page(CT).run("roc_docs_plugin", "verify", **release())
    assert ended.returncode == 1 and "Python passed" in ended.stdout
    assert "R failed: auc.se" in ended.stdout
