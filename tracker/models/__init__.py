"""Tables, constraints and queries. The database holds facts; status is a query over them."""

from tracker.models.activity import Activity
from tracker.models.claims import Claim, Command
from tracker.models.events import Event, Membership, Repository, SampleLoad, TrackingIssue
from tracker.models.outbox import Job
from tracker.models.people import ApiToken, Person
from tracker.models.pulls import Intake, Link, PullRequest
from tracker.models.reviews import Assignment, Dismissal, Remark
from tracker.models.runs import Finding, Picture, Preview, Run
from tracker.models.status import Status
from tracker.models.tasks import Task

__all__ = [
    "Activity",
    "ApiToken",
    "Assignment",
    "Claim",
    "Command",
    "Dismissal",
    "Event",
    "Finding",
    "Intake",
    "Job",
    "Link",
    "Membership",
    "Person",
    "Picture",
    "Preview",
    "PullRequest",
    "Remark",
    "Repository",
    "Run",
    "SampleLoad",
    "Status",
    "Task",
    "TrackingIssue",
]
