"""Compare what the calculator shows with what `roc-docs run` prints."""

import re

from bs4 import BeautifulSoup

from tests.plugin.sites import words


def soup(html):
    return BeautifulSoup(html, "html.parser")


def letters(text):
    """Without what a terminal prints otherwise: spaces, brackets and the minus sign."""
    return re.sub(r"[\s()`]", "", text).replace("−", "-").lower()


def assert_as_printed(html, printed):
    """Each row of each table, and each paragraph, is in the terminal's text."""
    page, printed = soup(html), letters(printed)
    rows, paragraphs = page.select(".roc-table tbody tr"), page.select(".roc-prose :is(p, li)")
    assert rows and paragraphs
    for row in rows:
        details = "".join(small.extract().get_text() for small in row.select("small"))
        assert letters(row.get_text() + details) in printed
    for paragraph in [*paragraphs, *page.select(".roc-warnings p")]:
        assert letters(words(paragraph)) in printed, words(paragraph)


def run_copied(site, html):
    site.write("block.yml", soup(html).select_one(".roc-copied").get_text())
    return site.cli("run", "block.yml").output
