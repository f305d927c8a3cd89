import numpy as np
import pytest

from coverage_study.designs.readers_designs import overlapping, unpaired
from data.simulate_readers import reader_study, split_plot
from roc_engine import readers
from tests.plugin.privacy.study import as_csv
from tests.plugin.sites import block, words

COLUMNS = ["reader: reader", "modality: modality", "subject: subject"]
KEYS = ["id: study", "method: readers", "data: data/readings.csv", *COLUMNS]
KEYS += ["outcome: outcome", "score: score"]
EVERYTHING = (
    "show: [curve, forest, summary, comparison, readers, report, cutoffs, cutoff-comparison]"
)


def readings(modalities=("CT", "MRI"), cases=20, edit=lambda scores: scores):
    study = reader_study(1, [1.0] * len(modalities), readers=3, cases=cases, controls=20)
    study["modality"] = np.array(modalities)[study["modality"] - 1]
    study["reader"] = np.array(["=Ada", "2.0", "<b>"])[study["reader"] - 1]
    study["subject"] = [f"P{7000 + subject}" for subject in study["subject"]]
    scores = edit(study["score"].reshape(len(modalities), 3, -1))
    study["score"] = [f"{score:.7f}" for score in scores.ravel()]
    rows = [study, *zip(*study.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def test_a_private_study_builds_without_its_file_and_shows_no_row(site):
    site.write("data/readings.csv", text := readings())
    site.page(block(*KEYS, EVERYTHING), "AUC `roc:study.CT.auc`.").cli("lock")
    page = words(site.built())
    assert "Each of 3 readers scored the same 20 cases and 20 controls" in page
    assert "spans at least 5" in page and "<b>" in page and "Reader 2" in page
    (site.root / "data/readings.csv").unlink()
    assert words(site.built()) == page
    stored = [path.read_bytes() for path in (site.root / "roc.results").rglob("*.*")]
    everything = b"".join([*site.output().values(), *stored])
    for line in text.splitlines()[1:]:
        _, _, subject, _, score = line.split(",")
        assert subject.encode() not in everything and score.encode() not in everything


def test_a_private_curve_does_not_tell_the_order_of_neighbours(tmp_path):
    def curve(swap, **keys):
        # One reader's two lowest scores are a case's and a control's.
        def edit(scores):
            scores[0, 0, [0, -1]] = [-4.001, -4.002] if swap else [-4.002, -4.001]
            return scores

        (tmp_path / "readings.csv").write_text(readings(edit=edit))
        columns = {name: name for name in ("reader", "modality", "subject", "outcome", "score")}
        return readers(tmp_path / "readings.csv", **columns, **keys).record().series["CT.curve"]

    assert curve(True) != curve(False)
    assert curve(True, smallest_group=5) == curve(False, smallest_group=5)


def test_too_few_cases_withhold_the_curves(site):
    site.write("data/readings.csv", readings(cases=4))
    page = words(site.page(block(*KEYS)).built())
    assert "Withheld: the averaged curves" in page and "mean sensitivity" not in page


def test_where_withholds_a_private_study_only_if_it_leaves_a_few_subjects(site):
    site.write("data/readings.csv", readings())
    site.page(block(*KEYS, "where: {subject: {not: P7001}}"))
    assert "the same 19 cases and 20 controls" in words(site.built())
    site.page(block(*KEYS, "where: {subject: [P7001, P7002, P7039, P7040]}"))
    assert "Mean AUC" not in words(site.built())


def test_a_missing_reading_is_reported_with_its_line(site):
    site.write("data/readings.csv", "".join(readings().splitlines(keepends=True)[:-1]))
    failure = site.page(block(*KEYS)).failure()
    assert "index.md:7" in failure and "line 121, `subject` has `P7040`" in failure


def test_a_cutoff_that_was_chosen_in_the_same_subjects_is_warned_of(site):
    site.write("data/readings.csv", readings())
    first = ["id: one", KEYS[2], *KEYS[-2:], "where: {modality: CT, reader: 2}", "show: []"]
    second = [*KEYS, "where: {modality: MRI}", "show: [cutoffs, report]"]
    for cutoff, warnings in {"roc:one.at.youden.threshold": 2, "0.5": 0}.items():
        site.page(block(*first), block(*second, f"cutoffs: {{x: {cutoff}}}"))
        assert words(site.built()).count("chosen from these data") == warnings


def test_the_command_runs_a_study(site):
    site.write("data/readings.csv", readings())
    site.write("block.yml", "\n".join(KEYS))
    assert "CT − MRI" in site.cli("run", "block.yml").output


@pytest.mark.usefixtures("r_with_proc")
def test_both_scripts_reproduce_ordinary_and_degenerate_studies(site):
    studies = {
        "three": (readings(("ER+", "ER-", "1.0")), "direction: lower\ncutoffs: {x: 0.5}"),
        "delong": (readings(), "covariance: delong"),
        "single": (readings(("CT",)), "level: 0.9"),
        "one_case": (readings(cases=1), "cutoffs: {x: 0.5}"),
        "same": (readings(edit=lambda scores: scores[[0, 0]]), ""),
        "alike": (readings(edit=lambda scores: scores[:, [0, 0, 0]]), ""),
    }
    blocks = []
    for name, (text, key) in studies.items():
        site.write(f"data/{name}.csv", text)
        own = [f"id: {name}", "method: readers", f"data: data/{name}.csv", *KEYS[3:]]
        blocks.append(block(*own, key, "publish: true", EVERYTHING))
    assert "Scripts: 12 passed, 0 failed, 0 skipped." in site.page(*blocks).cli("verify").output


def test_a_private_split_plot_says_its_design_and_hides_no_small_block(site):
    site.write("data/readings.csv", as_csv(split_plot(reader_study(1, readers=4, cases=21), 2)))
    page = words(site.page(block(*KEYS, "cutoffs: {x: 0.5}", EVERYTHING)).built())
    assert "split-plot design of 2 blocks" in page and "who each scored 35 to 36" in page
    assert "With score ≥ 0.5 as positive, the mean sensitivity was" in page
    site.write("data/readings.csv", as_csv(split_plot(reader_study(1, readers=4, cases=9), 2)))
    assert "reader `2` in modality `1` has fewer than 5 cases" in site.failure()


@pytest.mark.usefixtures("r_with_proc")
def test_both_scripts_reproduce_studies_that_are_not_crossed(site):
    study = reader_study(2, (1.5, 1.2), readers=5, cases=30, controls=35)
    rated = study | {"score": np.array(["no", "maybe", "yes"])[np.digitize(study["score"], [0, 1])]}
    studies = {
        "blocks": (split_plot(study, 2), "cutoffs: {x: 0.5, all: -9, few: 2.4}"),
        "own": (split_plot(study, 5), "cutoffs: {x: 0.5}\ninterval: wald\ncovariance: delong"),
        "overlap": (overlapping(rated), "levels: ['no', maybe, 'yes']\ncutoffs: {x: maybe}"),
        "unpaired": (unpaired(study), "cutoffs: {x: 1}"),
    }
    blocks = []
    for name, (columns, keys) in studies.items():
        site.write(f"data/{name}.csv", as_csv(columns))
        own = [f"id: {name}", "method: readers", f"data: data/{name}.csv", *KEYS[3:]]
        blocks.append(block(*own, keys, "publish: true", EVERYTHING))
    assert "Scripts: 8 passed, 0 failed, 0 skipped." in site.page(*blocks).cli("verify").output
