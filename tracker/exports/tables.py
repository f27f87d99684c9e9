"""Tasks and results as rows. The headers are those that an import reads, in any language of the site."""

from tracker.exports.documents import plain_number
from tracker.models import Event
from tracker.parsing.writing import written_shares
from tracker.queries.scores import awards_of, leaderboard
from tracker.queries.task_states import Participant, TaskState, task_states

Row = list[str | int | float]


def task_rows(event: Event) -> list[Row]:
    """Returns a header and a row for each task. The column of shares is there only if a task has any."""
    states = task_states(event)
    has_shares = any(state.shares for state in states)
    header: Row = [
        "id",
        "title",
        "track",
        "difficulty",
        "status",
        "people",
        "reviewer",
        "files",
        "url",
        "faults",
    ]
    if has_shares:
        header.append("shares")
    rows = [header]
    for state in states:
        row = _task_row(state)
        if has_shares:
            row.append(written_shares({person.handle: percent for person, percent in state.shares.items()}))
        rows.append(row)
    return rows


def result_rows(event: Event) -> list[Row]:
    """Returns a header and a row for each award, in the order of the leaderboard."""
    rows: list[Row] = [["rank", "login", "total", "task", "title", "pull request", "rule", "points"]]
    for score in leaderboard(event, awards_of(event)):
        who: Row = [score.rank or "", score.person.handle, plain_number(score.points)]
        for award in score.awards:
            what: Row = [award.task.number, award.task.title, award.pull.ref if award.pull else ""]
            rows.append([*who, *what, award.rule, plain_number(award.points)])
    return rows


def _task_row(state: TaskState) -> Row:
    task = state.task
    return [
        int(task.number) if task.number.isdigit() else task.number,
        task.title,
        task.track,
        task.difficulty,
        state.status.slug,
        _people_cell(state),
        f"@{task.reviewer}" if task.reviewer else "",
        " ".join(task.paths),
        task.url,
        task.faults,
    ]


def _people_cell(state: TaskState) -> str:
    """Returns a line for each participant. The finisher is first, because an import credits the first."""
    finisher = state.finisher
    lines = []
    for participant in sorted(state.participants, key=lambda participant: participant is not finisher):
        person = participant.person
        if person and not person.is_local and not _has_only_a_share(state, participant):
            refs = [pull.ref for pull in participant.pulls]
            lines.append(" ".join([participant.status.slug, f"@{person.login}", *refs]))
    return "\n".join(lines)


def _has_only_a_share(state: TaskState, participant: Participant) -> bool:
    """Returns whether they only share another's credit. An import would mistake them for the finisher."""
    return bool(state.finisher and participant.person in state.shares and not participant.finish)
