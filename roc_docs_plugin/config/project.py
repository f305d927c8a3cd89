"""Read a site's folders and settings, for any builder or command."""

import os
import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

import yaml

from roc_docs_plugin.config import internals
from roc_docs_plugin.config.options import Options
from roc_docs_plugin.problems import Place, Problem, ProblemError
from roc_engine.errors import InputError
from roc_engine.keys.checking import check

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

PLUGIN = "roc-docs"
EXTENSION = "roc_docs_plugin.extension"
RESULTS = "roc.results"
PAGE_FOLDER = "$page_dir"  # in snippets' `base_path`, the folder of the page that is being read
SNIPPETS = "pymdownx.snippets"
ZENSICAL_TOML = "zensical.toml"
_MARKDOWN = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
_CONFIG_NAMES = ("properdocs.yml", "properdocs.yaml", "mkdocs.yml", "mkdocs.yaml")
# `exclude_docs` adds to these patterns, so it can take a file back.
_EXCLUDED_BY_DEFAULT = (".*", "/templates/")


@dataclass(frozen=True)
class Project:
    """A site's folders, files and options."""

    root: Path  # the folder of mkdocs.yml
    docs: Path
    options: Options = field(default_factory=Options)
    snippets: Mapping[str, Any] | None = None  # that extension's settings, if it is on
    theme_folder: Path | None = None
    exclude_docs: "GitIgnoreSpec | None" = None
    draft_docs: "GitIgnoreSpec | None" = None
    sub_sites: tuple[internals.SubSite, ...] = ()
    config_file: Path | None = None
    confined: bool = True  # False for a command on the user's own block, which may read any file
    names_extension: bool = False  # the configuration lists our Markdown extension, for Zensical
    # The files other than pages that were read or looked for, as they were just before.
    _stamps: dict[Path, object] = field(default_factory=dict, init=False, compare=False)

    def depends_on(self, path: Path) -> None:
        """Note a file's present state, so that a server can tell when it changes."""
        self._stamps.setdefault(path, stamp(path))

    def is_outdated(self) -> bool:
        """Tell whether a file that the site depends on has changed, appeared or gone."""
        return any(stamp(path) != seen for path, seen in list(self._stamps.items()))

    @classmethod
    def of_folder(cls, folder: Path, *, confined: bool = True) -> "Project":
        """Make a project for a block or a text that belongs to no site."""
        return cls(folder, folder / "docs", Options(cache=False), confined=confined)

    @property
    def lock_file(self) -> Path:
        return self.root / "roc.lock"

    @property
    def results_folder(self) -> Path:
        return self.root / RESULTS

    @property
    def runtime_folder(self) -> Path | None:
        """Return the folder under docs/ that the `runtime` option names, if it names one."""
        address = self.options.runtime or "/"
        if urlsplit(address).scheme or address.startswith("/") or ".." in address.split("/"):
            return None
        return self.docs / unquote(address)

    def shown(self, path: Path) -> str:
        """Write a path as messages give it, from the project's folder."""
        try:
            return Path(os.path.relpath(path, self.root)).as_posix()
        except ValueError:  # on another drive
            return path.as_posix()

    @cached_property
    def _files(self) -> dict[str, Path]:
        folders = [("", self.docs), *((site.prefix, site.docs) for site in self.sub_sites)]
        return {
            posixpath.normpath(posixpath.join(prefix, name)): folder / name
            for prefix, folder in folders
            for name in files_under(folder)
        }

    def file(self, path: str) -> Path:
        """Locate the file that has this path in the site."""
        return self._files.get(path, self.docs / path) if self.sub_sites else self.docs / path

    @cached_property
    def files(self) -> list[str]:
        """List every file under docs/ and the sub-sites' docs/, by its path in the site."""
        return sorted(self._files)

    def is_draft(self, path: str) -> bool:
        return self.draft_docs is not None and self.draft_docs.match_file(path)

    @cached_property
    def published(self) -> list[str]:
        """List the files that a build publishes."""
        from pathspec import GitIgnoreSpec  # `roc-docs run` has no need of it

        excluded = GitIgnoreSpec.from_lines(_EXCLUDED_BY_DEFAULT)
        if self.exclude_docs:
            excluded = GitIgnoreSpec([*excluded.patterns, *self.exclude_docs.patterns])
        kept = {
            path for path in self.files if not (excluded.match_file(path) or self.is_draft(path))
        }
        indexes = (path for path in kept if posixpath.basename(path) == "index.md")
        return sorted(kept - {path.removesuffix("index.md") + "README.md" for path in indexes})

    @cached_property
    def pages(self) -> list[str]:
        """List the pages that a build publishes."""
        return [path for path in self.published if path.endswith(_MARKDOWN)]


def files_under(top: Path) -> Iterator[str]:
    """Yield every file's path from `top`. Links are followed, as builders follow them."""
    for folder, subfolders, names in os.walk(top, followlinks=True):
        subfolders[:] = [name for name in subfolders if name != ".git"]
        inside = folder.removeprefix(str(top)).replace(os.sep, "/").lstrip("/")
        yield from (f"{inside}/{name}" if inside else name for name in names)


def stamp(path: Path) -> object:
    """Return a value that changes when the file does."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    # The inode tells when a link was pointed at another file of the same date and size.
    return status.st_mtime_ns, status.st_size, status.st_ino


def find_config(folder: Path) -> Path:
    """Find the site's configuration, in ProperDocs' order. Without one, return mkdocs.yml."""
    found = (folder / name for name in _CONFIG_NAMES if (folder / name).is_file())
    return next(found, folder / "mkdocs.yml")


def refuse_zensical_toml(folder: Path) -> None:
    """Stop at a zensical.toml. Zensical would build from it, and never call us."""
    if (folder / ZENSICAL_TOML).exists():
        message = (
            "Zensical would read this file instead of mkdocs.yml, and publish your blocks and "
            "values as you typed them. Move its settings to mkdocs.yml, and delete it."
        )
        raise ProblemError.at(Place(ZENSICAL_TOML, 1), message)


def load_project(config_file: Path) -> Project:
    """Read mkdocs.yml without loading its theme or plugins, which need not be installed."""
    from mkdocs.exceptions import ConfigurationError
    from mkdocs.utils.yaml import get_yaml_loader, yaml_load
    from pathspec import GitIgnoreSpec

    root, place = config_file.absolute().parent, Place(config_file.name, 1)
    refuse_zensical_toml(root)
    loader = get_yaml_loader(yaml.SafeLoader)
    loader.add_multi_constructor("tag:yaml.org,2002:python/", lambda *_: None)
    loader.add_constructor("!relative", lambda _, node: _Relative(node.value))
    try:
        with config_file.open("rb") as file:
            config = yaml_load(file, loader)
    except OSError as error:
        remedy = "Run this in a site's folder, or name its mkdocs.yml with -f."
        raise ProblemError.at(place, f"{error.strerror}. {remedy}") from None
    except (ConfigurationError, TypeError) as error:
        raise ProblemError.at(place, str(error)) from None
    if not isinstance(config, dict):
        raise ProblemError.at(place, "this is not a site's configuration.")
    docs = root / config.get("docs_dir", "docs")
    if not docs.is_dir():
        raise ProblemError.at(place, f"there is no folder `{docs.name}` of pages.")
    snippets = _settings(config.get("markdown_extensions"), SNIPPETS)
    if snippets is not None:
        bases = snippets.get("base_path", ".")
        folders = [
            base.under(root, docs) if isinstance(base, _Relative) else str(base)
            for base in (bases if isinstance(bases, list) else [bases])
        ]
        # The builder starts from the current folder, which is usually the project's.
        snippets["base_path"] = [
            *folders,
            *(str(root / folder) for folder in folders if PAGE_FOLDER not in folder),
        ]
    theme = config.get("theme")
    custom = theme.get("custom_dir") if isinstance(theme, dict) else None
    exclude_docs, draft_docs = (
        GitIgnoreSpec.from_lines(str(config.get(key) or "").splitlines())
        for key in ("exclude_docs", "draft_docs")
    )
    plugins = config.get("plugins")
    is_monorepo = _plugin_settings(plugins, "monorepo") is not None
    return Project(
        root,
        docs,
        checked_options(_plugin_settings(plugins, PLUGIN) or {}, config_file),
        snippets,
        root / custom if custom else None,
        exclude_docs,
        draft_docs,
        sub_sites(config.get("nav"), config_file) if is_monorepo else (),
        config_file.absolute(),
        names_extension=_settings(config.get("markdown_extensions"), EXTENSION) is not None,
    )


def sub_sites(nav: list[Any] | None, config_file: Path) -> tuple[internals.SubSite, ...]:
    try:
        return tuple(internals.monorepo_sites(nav or [], config_file.absolute()))
    except ImportError:
        message = "the sub-sites cannot be found without mkdocs-monorepo-plugin. Install it."
    except SystemExit:  # it has logged why
        message = "a sub-site in `nav` cannot be read. Correct its `!include`."
    raise ProblemError.at(Place(config_file.name, 1), message)


class _Relative(str):
    """A path that is written as MkDocs' `!relative $config_dir/…`."""

    def under(self, root: Path, docs: Path) -> str:
        if not self.startswith("$"):
            return f"{PAGE_FOLDER}/{self}"
        return self.replace("$config_dir", str(root)).replace("$docs_dir", str(docs))


def _entries(listed: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each plugin or extension with its settings, from a list or a mapping."""
    for entry in [listed] if isinstance(listed, dict) else listed or []:
        for name, settings in entry.items() if isinstance(entry, dict) else [(entry, None)]:
            yield name, dict(settings) if isinstance(settings, dict) else {}


def _settings(listed: Any, wanted: str) -> dict[str, Any] | None:
    return next((settings for name, settings in _entries(listed) if name == wanted), None)


def _plugin_settings(listed: Any, wanted: str) -> dict[str, Any] | None:
    """Find a plugin's settings, also in a Material `group` that is off: it may be on in CI."""
    groups = [group for name, group in _entries(listed) if name in ("group", "material/group")]
    groups.sort(key=lambda group: not group.get("enabled"))
    found = [_settings(listed, wanted)]
    found += [_plugin_settings(group.get("plugins"), wanted) for group in groups]
    return next((settings for settings in found if settings is not None), None)


def _lines(config_file: Path) -> list[str]:
    return (
        config_file.read_text("utf-8-sig", "replace").splitlines() if config_file.is_file() else []
    )


def checked_options(given: Mapping[str, object], config_file: Path) -> Options:
    """Check the plugin's options, and report each fault at its line of the configuration."""
    try:
        return check(Options, given)
    except InputError as error:
        lines = _lines(config_file)
        start = next((i for i, line in enumerate(lines) if f"{PLUGIN}:" in line), 0)

        def line_of(key: object) -> int:
            return next((i for i in range(start, len(lines)) if f"{key}:" in lines[i]), start) + 1

        raise ProblemError(
            Problem(Place(config_file.name, line_of(key[-1] if key else PLUGIN)), message)
            for message, key in error.faults
        ) from None
