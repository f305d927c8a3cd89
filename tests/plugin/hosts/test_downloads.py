"""What a reader saves: its name, and a CSV's columns."""

import csv
import io
from urllib.parse import unquote_to_bytes

import pytest

from roc_docs_plugin.render.spreadsheet import table_csv
from roc_docs_plugin.render.views.parts import Cell, Table
from roc_docs_plugin.render.views.typesetting import Printed
from roc_engine.results.record import Value
from tests.plugin.sites import CT, EXTENSIONS, RATINGS, block

OWN = """| Reader | AUC (95% CI) | Images |
|---|---|---|
| *A* &amp; B | `roc:ct.auc:.2f` (`roc:ct.auc.ci:.2f`) | `roc:ct.cases` of `roc:ct.n` |
| =1+1 | | `roc:ct.n` |
"""


def rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def saved(content):
    return [link["download"] for link in content.select(".roc-downloads a")]


def test_downloads_are_named_for_their_page_and_item(site):
    site.configure(markdown_extensions=[*EXTENSIONS, "pymdownx.blocks.caption"])
    unnamed = block(RATINGS, "show: [summary]")
    site.page(CT, unnamed, unnamed, OWN, "\n| No | values |\n|-|-|\n| 1 | 2 |", name="ct/index.md")
    site.page("---\nnumbering: S\n---", CT, OWN, "/// table-caption\nOwn\n///", name="More data.md")
    content = site.built("ct/index.html")
    assert saved(content) == [
        "ct-ct-summary.csv",
        "ct-summary.csv",
        "ct-summary-2.csv",
        "ct-table.csv",
    ]
    assert content.select_one(".roc-page-download")["download"] == "ct-reproduce.zip"
    numbered = saved(site.html("More data/index.html"))
    assert numbered == ["more-data-table-s1.csv", "more-data-table-s2.csv"]


def test_a_table_written_by_hand_has_its_values_in_full(site):
    content = site.page(CT, OWN).built()
    address = content.select_one(".roc-own-table a")["href"]
    header, first, second = rows(unquote_to_bytes(address.partition(",")[2]))
    assert header == ["Reader", "AUC", "AUC 95% CI lower", "AUC 95% CI upper", "Images"]
    assert (first[0], first[4], second) == ("A & B", "51 of 109", ["'=1+1", "", "", "", "109"])
    # pROC's
    assert list(map(float, first[1:4])) == pytest.approx([0.893171, 0.832952, 0.953390], abs=1e-6)


def test_no_column_is_empty_and_no_heading_is_doubled():
    one = Value(1, "count")
    limits = Printed("1 to 1", {"95% CI lower": one, "95% CI upper": one})
    estimate = Cell(Printed("1", {"": one}), limits)
    table = Table("", "", ["", "Gap (95% CI)", "Blank", "p", "p"], [["a", estimate, "", "x", "y"]])
    expected = ["", "Gap", "Gap 95% CI lower", "Gap 95% CI upper", "p", "p 2"]
    assert rows(table_csv(table))[0] == expected
