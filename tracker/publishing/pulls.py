"""What a pull request is told: its one comment, its commit status and its suggestions."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from tracker.github.snapshots import Json
from tracker.models import Finding, Preview, PullRequest, Run
from tracker.parsing.writing import inert, marker
from tracker.publishing.wording import fenced, reference, site_link
from tracker.queries.advice import Note, advice_to_author, corrected_title, notes_on
from tracker.queries.submissions import Submission
from tracker.site_config import site_url

MOST_LISTED = 30
MOST_SUGGESTIONS = 20
_SIGNS = {"error": "❌", "warning": "⚠️", "style": "💡"}


def section(submission: Submission, findings: Sequence[Finding]) -> str:
    """One event's part of the comment."""
    event, pull = submission.event, submission.pull
    tasks = [f"- No.{task.number} {inert(task.title[:200])}" for task in submission.tasks]
    notes = [f"- ⚠️ {_note(note, pull)}" for note in notes_on(submission)]
    found = [
        f"- {_SIGNS[each.severity]} {inert(each.path[-200:])}:{each.line} "
        f"{inert(each.message[:500])} (`{each.rule}`)"
        for each in findings
    ]
    title = corrected_title(submission)
    parts = [
        f"**{inert(event.title)}**",
        _listed(tasks),
        _listed(notes),
        title and _("The title should be") + "\n" + fenced([title]),
        _("**Checks:** %(verdict)s") % {"verdict": verdict(submission)},
        _listed(found),
        _("**Next:** %(advice)s") % {"advice": inert(advice_to_author(submission))},
        site_link(_("Preview of the changed pages"), "pull", event.slug, pull.repository.name, pull.number),
    ]
    return "\n\n".join(filter(None, parts))


def _note(note: Note, pull: PullRequest) -> str:
    text, other = inert(note.text[:500]), note.about
    if not other:
        return text
    return text.replace(
        inert(f"#{other.number}"), reference(other.repository.name, other.number, pull.repository), 1
    )


def closing_text(pull: PullRequest) -> str:
    return {
        "merged": _("Merged. Thank you!"),
        "closed": _("This pull request is closed, and no longer holds its tasks."),
        "open": _("This pull request no longer counts for any task."),
    }[pull.state]


def verdict(submission: Submission) -> str:
    run = submission.run
    if run and run.failure and not submission.counts:
        return _("Not checked.") + f" {Run.Failure(run.failure).label}"
    if not (run and run.pages):
        return _("Nothing to check: no page was changed.")
    counts = {name: submission.counts[name] for name in Finding.Severity.values}
    text = _("Errors: %(error)d, warnings: %(warning)d, style: %(style)d.") % counts
    if run.findings_left_out:
        text += " " + _("Findings not shown: %(count)s.") % {"count": run.findings_left_out}
    return text


def status(submission: Submission) -> Json:
    pull, is_unchecked = submission.pull, submission.run and submission.run.failure
    state = "failure" if submission.errors else "error" if is_unchecked else "success"
    url = site_url("pull", submission.event.slug, pull.repository.name, pull.number)
    return {"state": state, "description": verdict(submission)[:140]} | ({"target_url": url} if url else {})


def suggestions(run: Run, findings: Sequence[Finding]) -> Iterator[Json]:
    """On added lines alone, which are in GitHub's diff however it cuts its hunks. One for any line."""
    previews = Preview.objects.filter(run=run).values_list("path", "rows")
    free = {(path, new) for path, rows in previews for kind, _old, new, _text in rows if kind == "added"}
    for finding in (each for each in findings if each.fix):
        assert finding.fix
        first, last = finding.fix["line"], finding.fix["end_line"]
        if (lines := {(finding.path, line) for line in range(first, last + 1)}) and lines <= free:
            free -= lines
            text = [
                marker(f"fix:{finding.fingerprint}"),
                inert(finding.message),
                fenced(finding.fix["lines"], "suggestion"),
            ]
            start = {"start_line": first, "start_side": "RIGHT"} if first < last else {}
            yield {"path": finding.path, "line": last, "side": "RIGHT", "body": "\n\n".join(text)} | start


def _listed(lines: list[str]) -> str:
    rest = ["- " + _("And %(count)s more.") % {"count": len(lines) - MOST_LISTED}] * (
        len(lines) > MOST_LISTED
    )
    return "\n".join(lines[:MOST_LISTED] + rest)
