"""The ``docathon`` command. It loads Django only for the commands that need the database."""

import atexit
import gc
import os
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

from tracker.language import LANGUAGE
from tracker.language import gettext as _
from tracker.lint.sites.profiles import PROFILES


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    options = make_parser().parse_args(arguments)
    try:
        if options.command in ("lint", "scan"):
            # With its defaults, the garbage collector would take a fifth of the time, partly at exit.
            gc.set_threshold(100_000, 50)
            atexit.register(gc.freeze)
            return _run(options)
        return _run_with_database(options)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader closed the pipe. A normal exit would try to flush the output, and fail again.
        os._exit(141)


def _run(options: Namespace) -> int:
    return int(import_module(options.module).run(options) or 0)


def _run_with_database(options: Namespace) -> int:
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import OperationalError
    from django.utils import translation

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "docathon.settings")
    try:
        django.setup()
    except (ImproperlyConfigured, OSError) as error:
        return _refuse(_("The settings cannot be used: %(reason)s") % {"reason": error})

    from tracker.commands.migrate import migrate
    from tracker.refusals import Refused

    translation.activate(LANGUAGE)
    try:
        migrate()
        return _run(options)
    except Refused as refusal:
        return _refuse(refusal.message)
    except OperationalError as error:
        return _refuse(_("The database cannot be used: %(reason)s") % {"reason": error})


def _refuse(message: str) -> int:
    print(message, file=sys.stderr)
    return 1


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="docathon", description=_("Run documentation sprints on GitHub."))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, module: str, summary: str) -> ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(module=module)
        return subparser

    add = command("serve", "docathon.server", _("Run the site, its worker and its scheduler.")).add_argument
    add("--host", default="127.0.0.1", help=_("the address to listen on (default: %(default)s)"))
    add("--port", type=int, default=8000, help=_("the port to listen on (default: %(default)s)"))
    add("--sample", action="store_true", help=_("load the sample events, unless they were deleted"))
    add(
        "--only",
        action="append",
        choices=["web", "sync", "validation", "beat"],
        help=_("run only this part; start the others separately"),
    )
    add(
        "--threads",
        type=_positive,
        metavar="N",
        help=_("how many pull requests of one repository each worker handles at the same time (default: 2)"),
    )

    add = command(
        "import", "tracker.commands.imports", _("Create or update an event from a task list.")
    ).add_argument
    add(
        "source",
        nargs="?",
        metavar="SOURCE",
        help=_("an issue's URL, OWNER/NAME#N, or a .md, .csv or .xlsx file"),
    )
    add("--label", metavar="NAME", help=_("in place of SOURCE: each issue with this label is a task"))
    add("--event", required=True, metavar="SLUG", help=_("the event's name in URLs"))
    add(
        "--repo",
        action="append",
        default=[],
        metavar="OWNER/NAME",
        help=_("a repository where the event's pull requests are opened"),
    )
    add("--prefix", metavar="TEXT", help=_("the text before “No.” in pull request titles"))
    add(
        "--since",
        metavar="DATE",
        help=_("ignore pull requests opened before this date (default: when the issue was opened)"),
    )
    add("--set", action="append", default=[], metavar="NAME=VALUE", help=_("an event setting"))
    add("--dry-run", action="store_true", help=_("show what would be imported, and save nothing"))

    add = command(
        "sync",
        "tracker.commands.sync",
        _("Sync with GitHub once: read changes, check pull requests and publish."),
    ).add_argument
    add("slug", nargs="?", metavar="SLUG", help=_("one event (default: all)"))

    add = command("report", "tracker.commands.report", _("Print a report of the event so far.")).add_argument
    add("slug", metavar="SLUG")

    add = command("export", "tracker.commands.export", _("Print an event's tasks or results.")).add_argument
    add("slug", metavar="SLUG")
    add(
        "--format",
        choices=["json", "csv", "xlsx", "markdown"],
        help=_("default: from the extension of FILE, otherwise json"),
    )
    add("--results", action="store_true", help=_("export each person's points instead of the tasks"))
    add("--output", type=Path, metavar="FILE", help=_("write to a file"))

    add = command(
        "token", "tracker.commands.token", _("Print an API token for each GitHub login.")
    ).add_argument
    add("logins", nargs="+", metavar="LOGIN", help=_("GitHub login, or local:NAME"))
    add("--revoke", action="store_true", help=_("revoke all their tokens instead"))

    add = command(
        "backup", "tracker.commands.backup", _("Back up all data to a file. The site can keep running.")
    ).add_argument
    add("file", metavar="FILE", help=_("a new file, or - for standard output"))

    add = command("restore", "tracker.commands.restore", _("Load a backup into the database.")).add_argument
    add("file", metavar="FILE", help=_("a backup, or - for standard input"))
    add("--force", action="store_true", help=_("replace the existing data"))

    command("migrate", "tracker.commands.migrate", _("Create or upgrade the database, and do nothing else."))

    command("doctor", "tracker.commands.doctor", _("Check the setup, and explain how to fix any problem."))
    command(
        "admin-link",
        "tracker.commands.admin_link",
        _("Print a one-time sign-in link for the first administrator."),
    )

    lint = command("lint", "tracker.lint.cli.command", _("Check reStructuredText and Markdown pages."))
    _add_reading_options(lint)
    add = lint.add_argument
    add("paths", nargs="*", metavar="PATH", help=_("report only on these files or folders"))
    add("--base", metavar="REV", help=_("report only what is new since the merge base"))
    add("--format", choices=["text", "json", "github", "sarif"], default="text")
    add("--fix", action="store_true", help=_("apply the safe fixes"))
    add("--apart", type=str.split, default=[], help=SUPPRESS)  # the places of dismissed findings

    scan = command("scan", "tracker.scan.command", _("Propose tasks from a repository, as a list to import."))
    _add_reading_options(scan)
    add = scan.add_argument
    add(
        "kind", choices=["findings", "missing"], help=_("pages with findings, or public objects with no page")
    )
    add("--only", action="append", default=[], metavar="PATTERN", help=_("a folder, or a name like 'pkg.*_'"))
    add(
        "--rule",
        action="append",
        default=[],
        metavar="NAME",
        help=_("only these rules (default: all errors)"),
    )
    add("--format", choices=["csv", "markdown", "json"], default="csv")
    add("--progress", action="store_true", help=SUPPRESS)
    return parser


def _add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--repo", type=Path, metavar="DIR", help=_("the repository (default: the one you are in)"))
    add("--head", metavar="REV", help=_("check this commit, not the work tree"))
    add("--profile", choices=[*PROFILES, "none"], help=_("page conventions (default: the project's own)"))
    add("--source", type=Path, metavar="DIR", help=_("also check against the library's source"))
    add(
        "--jobs", type=_positive, metavar="N", help=_("how many processes to use (default: one per CPU core)")
    )
    add("--no-cache", action="store_true", help=_("do not read or write the cache"))
    add("--cache-dir", type=Path, metavar="DIR", help=_("where to keep the cache"))
    add("--memory-limit", type=int, help=SUPPRESS)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(_("must be 1 or more"))
    return int(text)
