"""``docathon scan``."""

import json
import sys
from argparse import Namespace

from tracker.language import gettext as _
from tracker.lint.cli.common import cores, open_tree, run_command
from tracker.lint.cli.workspace import find_workspace
from tracker.lint.config import UsageError, matches, read_config
from tracker.lint.files.cache import Cache
from tracker.lint.loader import Loader
from tracker.lint.project import Project
from tracker.lint.python.library import open_library
from tracker.lint.rules import is_rule_name
from tracker.parsing.writing import csv_text, markdown_table
from tracker.scan.proposals import MISSING, Proposal, faulty_pages, missing_pages


def run(options: Namespace) -> int:
    return run_command(_run, options)


def _run(options: Namespace, cache: Cache) -> int:
    proposals = _scan(options, cache)
    numbered = [(number, *proposal) for number, proposal in enumerate(proposals, 1)]
    rows = [("id", "title", "files", "faults"), *numbered]
    if options.format == "json":
        text = json.dumps({"tasks": [proposal._asdict() for proposal in proposals]}) + "\n"
    else:
        text = csv_text(rows) if options.format == "csv" else markdown_table(rows)
    sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
    sys.stdout.flush()
    print(_("Tasks proposed: %(count)d.") % {"count": len(proposals)}, file=sys.stderr)
    return 0


def _scan(options: Namespace, cache: Cache) -> list[Proposal]:
    for name in sorted(options.rule):
        if not is_rule_name(name):
            raise UsageError(_("there is no rule “%(name)s”") % {"name": name})
    tree = open_tree(find_workspace(options.repo, []), options.head)
    config = read_config(tree, options.profile, tree.files, cache).enabling(options.rule)
    library = open_library(options.source, cache) if options.source else None
    project = Project(tree, config, Loader(cache, options.jobs or cores()), library)

    def show_progress(done: int, total: int) -> None:
        if options.progress:
            print(100 * done // total, flush=True)

    if options.kind == MISSING:
        if not library:
            raise UsageError(_("To find missing pages, give the library's source with --source."))
        return list(missing_pages(project, library, options.only))
    matches_no_page = options.only and not any(matches(path, options.only) for path in project.pages)
    # Only the site asks for progress, and it wants an empty result instead of an error.
    if matches_no_page and not options.progress:
        raise UsageError(_("There is no file or folder %(path)s.") % {"path": ", ".join(options.only)})
    return list(faulty_pages(project, options.only, options.rule, show_progress))
