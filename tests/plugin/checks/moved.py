"""Tell drift that a release has recorded from any other."""

from roc_docs_plugin.checks.lock.changes import changes
from roc_docs_plugin.checks.lock.comparison import recorded_names
from roc_docs_plugin.checks.lock.file import read_lock
from roc_docs_plugin.config.changes import changes_of
from roc_docs_plugin.config.project import load_project
from roc_docs_plugin.site import Site


def moved_since_the_lock(folder):
    """For each block that differs, its moved names, and whether a changes.yml covers each."""
    site = Site(load_project(folder.root / "mkdocs.yml"))
    methods = {block.identity: site.plan(block).job.method for block in site.library.blocks}

    def is_recorded(identity, name):
        own = changes_of(methods[identity])
        return any(change.covers(each) for change in own for each in recorded_names(name))

    return {
        change.identity: {v.name: is_recorded(change.identity, v.name) for v in change.values}
        for change in changes(site, read_lock(site.project))
    }
