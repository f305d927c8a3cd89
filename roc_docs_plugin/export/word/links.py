"""Links within a document, which may be made of several pages."""

import re
from collections.abc import Sequence
from urllib.parse import unquote, urljoin

from bs4 import Tag

from roc_docs_plugin.export.word.markup import element


def make_unique(page: Tag, url: str, urls: Sequence[str]) -> None:
    """Start each id with its page's number, in this page and in its links to any of `urls`."""
    for tag in page.select("[id]"):
        tag["id"] = f"p{urls.index(url)}-{tag['id']}"
    for link in page.select("a[href*='#']"):
        address, _, anchor = str(link["href"]).partition("#")
        if (target := urljoin(url, address)) in urls:
            link["href"] = f"#p{urls.index(target)}-{anchor}"


def settle(page: Tag) -> None:
    """Keep the links that lead somewhere from a document, and the bookmarks that they need."""
    targets, used = {str(tag["id"]) for tag in page.select("[id]")}, set()
    for link in page.select("a"):
        address = str(link.get("href", ""))
        if "roc-ref" in link.get_attribute_list("class"):
            link.string = link.get_text().replace(" ", "\xa0")
        target = unquote(address[1:]) if address.startswith("#") else None
        if target in targets and "roc-value" not in link.get_attribute_list("class"):
            link["href"] = f"#{target}"
            used.add(target)
        elif not re.match("(https?|ftp|mailto):", address, re.I):
            link.name, link.attrs = "span", {"id": link["id"]} if link.has_attr("id") else {}
    for tag in page.select("[id]"):
        if tag["id"] not in used:
            del tag["id"]
        elif tag.name in ("p", "li", "a", "sup", "td", "th", "dt", "dd"):  # pandoc drops their ids
            first = tag.select_one(":scope > p:first-child") or tag
            first.insert(0, element("span", id=str(tag.attrs.pop("id"))))
