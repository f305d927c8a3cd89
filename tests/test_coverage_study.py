"""The recorded coverage is that of today's methods, and meets the goal."""

import pytest
from msgspec import json

from coverage_study import Design, covers, rejects
from coverage_study.running import NAMES, design_file, is_reproduced, simulate
from roc_docs_plugin.config.changes import changes_of
from roc_docs_plugin.hosts.sections.coverage_figures import section
from roc_docs_plugin.hosts.sections.coverage_figures.section import (
    FOLDER,
    CoverageFigures,
    read_figures,
)


def test_every_file_of_designs_has_figures_and_no_others_are_left():
    assert sorted(file.stem for file in FOLDER.glob("*.json")) == sorted(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_the_figures_are_of_todays_method(name):
    module, figures = design_file(name), read_figures(FOLDER / f"{name}.json")
    remedy = f"run `python tasks.py coverage {name}`"
    assert figures.method == module.METHOD and figures.is_current, remedy
    recorded = list(dict.fromkeys(cell.design for cell in figures.cells))
    assert recorded == [design.words for design in module.DESIGNS], remedy
    for design in module.DESIGNS:
        own = [cell for cell in figures.cells if cell.design == design.words]
        assert is_reproduced(design, own), f"{design.words}: {remedy}"


@pytest.mark.parametrize("name", NAMES)
def test_the_figures_meet_the_goal(name):
    cells = read_figures(FOLDER / f"{name}.json").cells
    assert not [(cell.design, cell.default) for cell in cells if not cell.meets_goal]


def normal_design(reach):
    def study(rng):
        z = rng.normal()
        result = {"z.low": z - reach, "z.high": z + reach, "p": rng.random()}
        return {"z": covers(result, "z", 0), "p": rejects(result, "p")}

    return Design("One normal draw", study, 2000)


def test_a_narrow_interval_is_found_out():
    interval, test = simulate(normal_design(1.645), 2000)
    assert interval.share == pytest.approx(0.90, abs=0.02) and not interval.meets_goal
    assert test.share == pytest.approx(0.05, abs=0.015) and test.meets_goal
    assert is_reproduced(normal_design(1.645), [interval, test])
    assert not is_reproduced(normal_design(1.96), [interval, test])


def test_the_page_counts_what_meets_the_goal_and_shows_no_stale_figure(tmp_path, monkeypatch):
    monkeypatch.setattr(section, "FOLDER", tmp_path)
    cells = simulate(normal_design(1.645), 2000)
    for method, lag in (("roc", 0), ("readers", 1)):
        figures = CoverageFigures(method, len(changes_of(method)) - lag, cells)
        (tmp_path / f"{method}.json").write_bytes(json.encode(figures))
    text = section.markdown()
    assert "1 of 2 figures meet" in text
    assert f"covers {cells[0].share:.1%}" in text and f"rejects {cells[1].share:.1%}" in text
    assert (
        "`method: roc`" in text
        and "`method: readers`" not in text
        and "There are no figures for" in text
    )
