"""What holds for every output of every method."""

import csv
import io
import re
from functools import cache
from xml.etree import ElementTree

import pytest

from roc_engine import __version__
from tests.plugin.methods.every_method import (
    BLOCKS,
    COLUMNS,
    INSTALLED,
    WITHOUT_WORDS,
    every_output,
)
from tests.plugin.sites import Folder


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Folder(tmp_path_factory.mktemp("every"))


@pytest.fixture(scope="module")
def read(site):
    """All that a reader sees or hears in a style, one piece of text a line."""

    @cache
    def text(style):
        lines = []
        for each in every_output(site, {"decimal_mark": ","} if style == "comma" else style):
            lines += each.stripped_strings
            lines += [tag["aria-label"] for tag in each.select("[aria-label]")]
            lines += [
                re.sub(r",[\d.,]+\]", "]", tag["data-stops"]) for tag in each.select("[data-stops]")
            ]
        return "\n".join(dict.fromkeys(lines)).replace(__version__, "").replace("\xa0", " ")

    return text


def found(pattern, text):
    return "\n".join(
        sorted({match[0] for match in re.finditer(f".{{0,40}}(?:{pattern}).{{0,20}}", text)})
    )


def test_no_method_is_left_out():
    assert {keys.get("method", "roc") for keys in BLOCKS} == INSTALLED - WITHOUT_WORDS


def test_a_decimal_comma_leaves_no_point(read):
    assert found(r"\d\.\d", read("comma")) == ""


def test_apa_drops_the_zero_of_what_cannot_exceed_one(read):
    bounded = "AUC|AUCs|precision|Brier score|correlation|Youden's J|concordance|margin|p"
    assert found(rf"\b({bounded})( (was|of|is|below|=|<))? −?0\.\d", read("apa")) == ""
    assert found(r"CI −?[\d.]+%?(,| to)", read("apa")) == ""


def test_ama_has_its_comma_and_its_capital_p(read):
    assert found(r"% CI −?\d|\bp\b|P [=<>] 0", read("ama")) == ""


def test_no_internal_name_reaches_a_reader(read):
    names = r"\b(youden|ppv|npv|auc|clipped|(cutoff|cost)[_ ]1)\b|[a-z]_[a-z\d]|[a-z]{2}\.[a-z]{2}"
    assert found("|".join([names, *COLUMNS]), read("ama")) == ""


def test_downloads_are_well_formed(site, read):
    read("ama")
    files = {name: data for name, data in site.output().items() if ".zip" not in name}
    drawings = [data for name, data in files.items() if name.endswith(".svg")]
    tables = {name: data for name, data in files.items() if name.endswith(".csv")}
    assert len(drawings) > len(BLOCKS) < len(tables)
    for drawing in drawings:
        assert ElementTree.fromstring(drawing).tag == "{http://www.w3.org/2000/svg}svg"
    worded = []
    for name, table in tables.items():
        header, *rows = csv.reader(io.StringIO(table.decode("utf-8-sig")))
        for heading, *cells in list(zip(header, *rows, strict=True))[1:]:
            if not heading.endswith(" note"):
                numbers = (cell for cell in cells if re.search(r"\d", cell))
                plain = r"-?\d+(\.\d+)?(e-?\d+)?"
                worded += [(name, heading, n) for n in numbers if not re.fullmatch(plain, n)][:1]
    assert worded == []
