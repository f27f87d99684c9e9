"""Tasks and results as rows. The headers are those that an import reads, in any language of the site."""

from tracker.exports.documents import plain_number
from tracker.models import Event
from tracker.parsing.writing import written_shares
from tracker.queries.scores import awards_of, leaderboard
from tracker.queries.task_states import Participant, TaskState, task_states

Row = list[str | int | float]


def task_rows(event: Event) -> list[Row]:
    header: Row = ["id", "title", "track", "difficulty", "status", "people", "reviewer", "files", "url"]
    tasks = task_states(event)
    rows = [[*header, "faults"], *map(_task_row, tasks)]
    if any(each.shares for each in tasks):
        shares = ({person.handle: percent for person, percent in each.shares.items()} for each in tasks)
        for row, cell in zip(rows, ["shares", *map(written_shares, shares)], strict=True):
            row.append(cell)
    return rows


def result_rows(event: Event) -> list[Row]:
    rows: list[Row] = [["rank", "login", "total", "task", "title", "pull request", "rule", "points"]]
    for score in leaderboard(event, awards_of(event)):
        who: Row = [score.rank or "", score.person.handle, plain_number(score.points)]
        for award in score.awards:
            what: Row = [award.task.number, award.task.title, award.pull.ref if award.pull else ""]
            rows.append([*who, *what, award.rule, plain_number(award.points)])
    return rows


def _task_row(state: TaskState) -> Row:
    task = state.task
    # The first to finish comes first, which is how an import knows whose credit it is.
    in_order = sorted(state.participants, key=lambda work: work is not state.finisher)
    people = (
        " ".join([work.status.slug, f"@{work.person.login}", *(pull.ref for pull in work.pulls)])
        for work in in_order
        if work.person and not work.person.is_local and not _only_shares(state, work)
    )
    return [
        int(task.number) if task.number.isdigit() else task.number,
        task.title,
        task.track,
        task.difficulty,
        state.status.slug,
        "\n".join(people),
        task.reviewer and f"@{task.reviewer}",
        " ".join(task.paths),
        task.url,
        task.faults,
    ]


def _only_shares(state: TaskState, work: Participant) -> bool:
    """Listed as done, they would pass for the first to finish."""
    return bool(state.finisher and work.person in state.shares and not work.finish)
