"""Write, build and read a small site."""

import logging
import os
import re
import subprocess
import sys
import zipfile
from textwrap import dedent, indent
from urllib.parse import unquote_to_bytes

import numpy as np
import pytest
import yaml
from bs4 import BeautifulSoup
from click.testing import CliRunner
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

from roc_docs_plugin.cli import main

# Hanley and McNeil (1982): AUC 0.893171; at 4 or above, sensitivity 86.3% and specificity 77.6%.
RATINGS = "dataset: hanley1982"
EXTENSIONS = ["admonition", "attr_list", "md_in_html", "footnotes", "def_list"]
EXTENSIONS += [
    f"pymdownx.{name}"
    for name in ("superfences", "snippets", "details", "arithmatex", "inlinehilite")
]
EXTENSIONS += [{"pymdownx.tabbed": {"alternate_style": True}}]

FILE_LINKS = 'a[download]:not([href^="data:"])'
_IN_LINK = rb'href="data:text/csv,([^"]*)" download="([^"]*)"'


def block(*lines, margin=""):
    return indent("\n".join(["```roc-run", *lines, "```\n"]), margin)


CT = block("id: ct", RATINGS, "show: [summary]")


def study_csv(seed=0, rows=80):
    """Scores with digits enough that none turns up in a page by chance."""
    random = np.random.default_rng(seed)
    lines = [
        f"P{7000 + i},{'ill' if i % 2 else 'well'},{random.normal(20 + 3 * (i % 2), 3):.7f},"
        f"{random.normal(i % 2):.7f},{'north' if i < rows / 2 else 'south'},C{9000 + i // 4}"
        for i in range(rows)
    ]
    return "\n".join(["patient,status,marker,other,site,family", *lines]) + "\n"


STUDY = ["data: data/study.csv", "outcome: status", "positive: ill", "score: marker"]


class Folder:
    def __init__(self, root):
        self.root = root
        self.configure()

    def configure(self, options=None, **settings):
        plugins = [{"roc-docs": options or {}}]
        config = {"site_name": "Test", "plugins": plugins, "markdown_extensions": EXTENSIONS}
        self.write("mkdocs.yml", yaml.safe_dump(config | settings))

    def write(self, name, content):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def edit(self, name, old, new):
        text = (self.root / name).read_text("utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def page(self, *parts, name="index.md"):
        self.write(
            f"docs/{name}", "\n".join(dedent(part) if part[0] == "\n" else part for part in parts)
        )
        return self

    def build(self, dirty=False):
        """Build in this process. Returns what was logged as a warning or an error."""
        self.logged = logged = []
        handler = logging.Handler(logging.WARNING)
        handler.emit = lambda record: logged.append(record.getMessage())
        logging.getLogger("mkdocs").addHandler(handler)
        try:
            build(load_config(str(self.root / "mkdocs.yml")), dirty=dirty)
        finally:
            logging.getLogger("mkdocs").removeHandler(handler)
        return "\n".join(line for line in logged if "'dirty' build" not in line)

    def failure(self):
        with pytest.raises(Abort):
            self.build()
        return "\n".join(self.logged)

    def html(self, name="index.html"):
        return BeautifulSoup((self.root / "site" / name).read_text("utf-8"), "html.parser")

    def built(self, name="index.html"):
        """The content of a page, after a build without warnings."""
        assert self.build() == ""
        return self.html(name).select_one("[role=main], article")

    def output(self):
        """Every file of the built site, with what its zips and its pages' links hold."""
        found = {}
        for path in sorted((self.root / "site").rglob("*.*")):
            found[name := path.relative_to(self.root / "site").as_posix()] = path.read_bytes()
            for at, (table, own) in enumerate(re.findall(_IN_LINK, found[name])):
                found[f"{name}/roc-docs/{at}/{own.decode()}"] = unquote_to_bytes(table)
            if path.suffix == ".zip":
                with zipfile.ZipFile(path) as archive:
                    found |= {
                        f"{name}/{inner}": archive.read(inner) for inner in archive.namelist()
                    }
        return found

    def downloads(self):
        """The built site's downloads, by the names under which a reader saves them."""
        return {
            re.sub(r".*/([0-9a-f]{16}-)?", "", name): content
            for name, content in self.output().items()
            if "roc-docs/" in name and ".zip/" not in name
        }

    def unzip(self, target):
        [path] = (self.root / "site").rglob("*reproduce.zip")
        with zipfile.ZipFile(path) as archive:
            archive.extractall(target)
        return target

    def cli(self, *arguments, status=0):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def run(self, module, *arguments, **variables):
        """Run a Python module in a process of its own."""
        return subprocess.run(
            [sys.executable, "-m", module, *arguments],
            cwd=self.root,
            env=os.environ | {"NO_MKDOCS_2_WARNING": "1"} | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )


def words(element):
    return " ".join(element.get_text().split())
