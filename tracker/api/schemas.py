"""The API's schemas. Tasks, pull requests and results have the same fields as in the JSON export."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from ninja import Field
from pydantic import BaseModel

T = TypeVar("T")
Text = Annotated[str, Field(max_length=1000, pattern=r"^[^\x00]*$")]
TaskStatus = Literal[
    "open", "claimed", "proposal_open", "proposal_accepted", "in_review", "partly_done", "done", "withdrawn"
]
TurnName = Literal["reviewer", "author", "merge", "superseded"]


class Error(BaseModel):
    code: str
    message: str


def or_errors(schema: Any, status: int = 200) -> dict[int, Any]:
    """Returns an operation's responses by status: its own schema, and the errors that all share."""
    return dict.fromkeys((400, 401, 403, 404, 409, 422, 429), Error) | {status: schema}


class Reason(BaseModel):
    reason: Text


class Paging(BaseModel):
    limit: int = Field(100, ge=1, le=500)
    offset: int = Field(0, ge=0, le=10_000_000)

    def window(self, rows: Any) -> tuple[int, list[Any]]:
        """Returns the total number of rows, and the rows of this page."""
        count = len(rows) if isinstance(rows, Sequence) else rows.count()
        return count, list(rows[self.offset : self.offset + self.limit])

    def of(self, rows: Any, describe: Callable[[Any], object]) -> dict[str, object]:
        """Returns one page of the rows, each converted by ``describe``."""
        count, shown = self.window(rows)
        return {"count": count, "items": [describe(row) for row in shown]}


class Page(BaseModel, Generic[T]):
    count: int
    items: list[T]


class EventOut(BaseModel):
    slug: str
    title: str
    prefix: str
    repositories: list[str]
    closed_at: datetime | None
    settings: dict[str, str] = Field(description="As `docathon import --set` takes them.")


class WorkOut(BaseModel):
    login: str
    status: TaskStatus
    pulls: list[str]


class TaskOut(BaseModel):
    id: str
    title: str
    track: str | None
    difficulty: str | None
    reviewer: str | None
    url: str | None
    issue: str | None = Field(description="The task's own issue as OWNER/NAME#N, if it has one.")
    paths: list[str]
    status: TaskStatus
    done_by: str | None
    shares: dict[str, int] = Field(description="Each person's percentage of the credit, if it is shared.")
    claims: list[WorkOut]


class ClaimOut(BaseModel):
    task: str
    login: str
    since: datetime


class Refusal(Error):
    task: str


class ClaimResult(BaseModel):
    claimed: list[str]
    refused: list[Refusal]
    free: list[str]
    warnings: list[str]


class NothingClaimed(Error):
    claimed: list[str] = []
    refused: list[Refusal] = []
    free: list[str] = []


class CollisionOut(BaseModel):
    login: str | None
    pull: str | None
    tasks: list[str]
    paths: list[str]


class VerdictOut(BaseModel):
    login: str
    verdict: Literal["approved", "changes_requested"]


class PullOut(BaseModel):
    ref: str
    title: str
    author: str | None
    state: Literal["open", "closed", "merged"]
    tasks: list[str]
    evidence: dict[str, list[str]] = Field(
        description="For each task, what links it: title, keyword, reference, name, files, claim, list or "
        "correction."
    )
    partial: bool
    turn: TurnName | None
    reason: str | None
    since: datetime | None
    reviewer: str | None
    finished_by: list[str]
    collisions: list[CollisionOut]
    unconfirmed_reviews: list[VerdictOut] = Field(description="Reviews by unconfirmed reviewers.")


class FindingOut(BaseModel):
    fingerprint: str
    path: str
    line: int
    rule: str
    severity: Literal["error", "warning", "style"]
    message: str
    fix: dict[str, Any] | None
    dismissed: bool


class PullWithFindings(PullOut):
    checked: bool = Field(description="False until its head commit has been checked without a failure.")
    findings: list[FindingOut]
    findings_left_out: int = Field(description="The number of findings beyond the 500 that are kept.")


class Counts(BaseModel):
    claimed: int
    submitted: int
    done: int


class TrackOut(Counts):
    track: str | None
    total: int


class PointOut(Counts):
    at: datetime


class ProgressOut(BaseModel):
    statuses: dict[TaskStatus, int]
    tracks: list[TrackOut]
    burn_up: list[PointOut]
    queue: dict[TurnName, int]
    median_hours_to_first_response: float | None


class AwardOut(BaseModel):
    task: str
    pull: str | None
    rule: str
    points: float


class ScoreOut(BaseModel):
    rank: int | None
    login: str
    points: float
    awards: list[AwardOut]


class RulingOut(BaseModel):
    id: int
    kind: Literal["assign", "release", "link", "unlink", "status", "credit"]
    task: str | None
    login: str | None
    pull: str | None
    status: TaskStatus | None
    shares: dict[str, int] = Field(description="Each person's percentage of the credit.")


class ActivityOut(BaseModel):
    at: datetime
    verb: str
    task: str | None
    login: str | None
    pull: str | None
    organizer: str | None
    reason: str
