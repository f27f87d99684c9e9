"""The text for a pull request: its one comment, its commit status and its suggestions."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from tracker.github.snapshots import Json
from tracker.matching.names import name_to_show
from tracker.models import Event, Finding, Preview, PullRequest, Run, Task
from tracker.parsing.writing import inert, marker
from tracker.publishing.task_names import NamesOnGitHub
from tracker.publishing.wording import fenced, paragraphs, reference, site_link
from tracker.queries.advice import Note, advice_to_author, corrected_title, notes_on
from tracker.queries.naming import numbered, quoted, shows_numbers
from tracker.queries.submissions import Submission
from tracker.site_config import site_url

MOST_LISTED = 30
MOST_SUGGESTIONS = 20
_SIGNS = {"error": "❌", "warning": "⚠️", "style": "💡"}


def section(submission: Submission, findings: Sequence[Finding]) -> str:
    """Returns one event's part of the comment."""
    event = submission.event
    pull = submission.pull
    names = NamesOnGitHub(event, pull.repository)
    tasks = []
    for task, grounds in submission.tasks_with_grounds:
        line = f"- {_task(task, event, names)}"
        if submission.is_linked_by_evidence:
            line += " · " + _("Linked by %(evidence)s") % {"evidence": grounds.text}
        tasks.append(line)
    notes = [f"- ⚠️ {_note(note, pull, names)}" for note in _notes(submission, names)]
    finding_lines = [
        f"- {_SIGNS[finding.severity]} {inert(finding.path[-200:])}:{finding.line} "
        f"{inert(finding.message[:500])} (`{finding.rule}`)"
        for finding in findings
    ]
    title = corrected_title(submission)
    parts = [
        f"**{inert(event.title)}**",
        _listed(tasks),
        _listed(notes),
        _("The title should be") + "\n" + fenced([title]) if title else "",
        _("**Checks:** %(verdict)s") % {"verdict": verdict(submission)},
        _listed(finding_lines),
        _("**Next:** %(advice)s") % {"advice": inert(advice_to_author(submission))},
        site_link(_("Preview of the changed pages"), "pull", event.slug, pull.repository.name, pull.number),
    ]
    return paragraphs(parts)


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
    """Returns the commit status, as GitHub's API takes it."""
    if submission.errors:
        state = "failure"
    elif submission.run and submission.run.failure:
        state = "error"
    else:
        state = "success"
    commit_status = {"state": state, "description": verdict(submission)[:140]}
    pull = submission.pull
    if url := site_url("pull", submission.event.slug, pull.repository.name, pull.number):
        commit_status["target_url"] = url
    return commit_status


def suggestions(run: Run, findings: Sequence[Finding]) -> Iterator[Json]:
    """Yields a review comment for each fix, with at most one for any line.

    Only added lines get one, because only they are certain to be in GitHub's diff.
    """
    free_lines = set()
    for path, rows in Preview.objects.filter(run=run).values_list("path", "rows"):
        free_lines |= {(path, new) for kind, _old, new, _text in rows if kind == "added"}
    for finding in findings:
        if not finding.fix:
            continue
        first = finding.fix["line"]
        last = finding.fix["end_line"]
        lines = {(finding.path, line) for line in range(first, last + 1)}
        if not lines or not lines <= free_lines:
            continue
        free_lines -= lines
        parts = [
            marker(f"fix:{finding.fingerprint}"),
            inert(finding.message),
            fenced(finding.fix["lines"], "suggestion"),
        ]
        comment = {"path": finding.path, "line": last, "side": "RIGHT", "body": "\n\n".join(parts)}
        if first < last:
            comment |= {"start_line": first, "start_side": "RIGHT"}
        yield comment


def _listed(lines: list[str]) -> str:
    shown = lines[:MOST_LISTED]
    if len(lines) > MOST_LISTED:
        shown.append("- " + _("And %(count)s more.") % {"count": len(lines) - MOST_LISTED})
    return "\n".join(shown)


def _task(task: Task, event: Event, names: NamesOnGitHub) -> str:
    if not names.may_name(task):
        return _("a task in another repository")
    label = names.ref(task) or (numbered(task.number) if shows_numbers(event) else "")
    return f"{label} {inert(task.title[:200])}" if label else inert(quoted(name_to_show(task)))


def _notes(submission: Submission, names: NamesOnGitHub) -> Iterator[Note]:
    """Yields the notes that tell nothing about the issues of another private repository, or work on them."""
    has_issues = any(task.issue_state for task in submission.tasks)
    for note in notes_on(submission, names.plain):
        names_hidden_pull = has_issues and note.about and not names.may_read(note.about.repository)
        if all(map(names.may_name, note.tasks)) and not names_hidden_pull:
            yield note


def _note(note: Note, pull: PullRequest, names: NamesOnGitHub) -> str:
    text = names.escaped(note.text[:500], note.tasks)
    other = note.about
    if not other:
        return text
    return text.replace(
        inert(f"#{other.number}"), reference(other.repository.name, other.number, pull.repository), 1
    )
